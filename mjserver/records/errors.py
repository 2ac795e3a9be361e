"""The errors of reading and writing games."""


class RecordError(Exception):
    """A file or document cannot be read or written. The message is one line that says why."""


class NameTaken(RecordError):
    """A file was to be written under a new name, and something has that name already."""
