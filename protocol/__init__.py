"""The xmj line protocol: tiles, messages, their codec and connections. It knows no rules."""
