"""Reading and writing whole files, within limits and with errors that name them."""

import os
import re
import secrets
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from mjserver.records.errors import RecordError

MAX_FILE_BYTES = 16 * 2**20
MAX_SETTINGS_BYTES = 2**18
"""For option and wall files."""


@contextmanager
def error_context(place: object) -> Iterator[None]:
    """Put a file's name, or a place in one, in front of any error."""
    try:
        yield
    except RecordError as error:
        raise RecordError(f"{place}: {error}") from None
    except OSError as error:
        raise RecordError(f"{place}: {error.strerror or error}") from None


def within(limit: int, data: bytes) -> bytes:
    if len(data) > limit:
        raise RecordError(f"it is over the limit of {limit:,} bytes")
    return data


def read_file(path: Path, limit: int = MAX_FILE_BYTES) -> bytes:
    with error_context(path), path.open("rb") as file:
        return within(limit, file.read(limit + 1))


def read_settings(path: Path) -> Iterator[tuple[str, str]]:
    """Each line that holds more than a comment: where it is, and its text without the comment."""
    text = read_file(path, MAX_SETTINGS_BYTES).decode("utf-8-sig", "replace")
    if "\0" in text:
        raise RecordError(f"{path}: it is not UTF-8 text; if it is UTF-16, save it as UTF-8")
    for number, line in enumerate(re.split(r"\r\n?|\n", text), 1):
        if content := line.partition("#")[0].strip():
            yield f"{path}: line {number}", content


def is_read_only(path: Path) -> bool:
    """Renaming a draft over a file takes no notice of this, so we must."""
    return path.exists() and not path.stat().st_mode & stat.S_IWUSR


def write_atomically(path: Path, data: bytes) -> None:
    """Afterwards the file holds all of `data`, or what it held before."""
    with error_context(f"cannot write {path}"):
        if exists := path.exists():
            if not path.is_file():
                raise RecordError("it is not an ordinary file")
            if is_read_only(path):
                raise RecordError("it is read-only")
            path = path.resolve()  # a link stays a link
        draft = path.parent / f".{secrets.token_hex(8)}.tmp"
        try:
            with draft.open("xb") as file:
                if exists:
                    draft.chmod(path.stat().st_mode)
                file.write(data)
                file.flush()
                os.fsync(file.fileno())
            draft.replace(path)
        finally:
            with suppress(OSError):
                draft.unlink()
