"""A Chinese Classical mah-jong server, its rules and its files."""

__version__ = "1.0.0"
