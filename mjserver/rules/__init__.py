"""The referee and the rule sets. Pure: no I/O, no clock and no hidden randomness."""
