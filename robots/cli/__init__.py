"""The commands mj-player and mj-arena."""
