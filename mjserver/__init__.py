"""A mah-jong server, its rules and its files."""

__version__ = "1.1.0"
