"""Chinese Classical rules. Pure: no I/O, no clock and no hidden randomness."""
