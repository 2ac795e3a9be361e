"""The errors of reading and writing games."""

from collections.abc import Iterator
from contextlib import contextmanager


class RecordError(Exception):
    """A file or document cannot be read or written. The message is one line that says why."""


class NameTaken(RecordError):
    """A file was to be written under a new name, and something has that name already."""


@contextmanager
def error_context(place: object) -> Iterator[None]:
    """Put a file's name, or a place in one, in front of any error."""
    try:
        yield
    except RecordError as error:
        raise type(error)(f"{place}: {error}") from None
    except OSError as error:
        raise RecordError(f"{place}: {error.strerror or error}") from None
