"""The score pad, for a game with real tiles. The browser keeps it, and we work it out."""
