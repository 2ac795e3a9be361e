"""The one error of reading and writing games."""


class RecordError(Exception):
    """A file or document cannot be read or written. The message is one line that says why."""
