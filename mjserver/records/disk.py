"""Reading and writing whole files, within limits and with errors that name them."""

import os
import re
import secrets
import stat
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from mjserver.records.errors import NameTaken, RecordError, error_context
from mjserver.system import create_private

MAX_FILE_BYTES = 16 * 2**20
MAX_SETTINGS_BYTES = 2**18
"""For option and wall files."""

# The first bytes of an SQLite database, and of its write-ahead log in either byte order.
_SQLITE_HEADS = (b"SQLite format 3\0", b"\x37\x7f\x06\x82", b"\x37\x7f\x06\x83")
_BESIDE_A_STORE = re.compile(r"(?i)(-wal|-shm|-journal|\.lock)$")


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


def belongs_to_store(path: Path) -> bool:
    """Whether this is a store, or the name of a file that one keeps beside it, even by a link.

    A store in use is known by its log, and is not opened: on POSIX, closing it again would drop
    the locks that this process holds on it.
    """
    names = {str(path), os.path.realpath(path)}
    names |= {_BESIDE_A_STORE.sub("", name) for name in names}
    present = [file for file in map(Path, names) if file.is_file()]
    return any(os.path.lexists(f"{file}-wal") for file in present) or any(map(_is_sqlite, present))


def _is_sqlite(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(16).startswith(_SQLITE_HEADS)


def write_atomically(path: Path, data: bytes, *, new: bool = False, private: bool = True) -> None:
    """Afterwards the file holds all of `data`, or what it held before. A store is never replaced.

    With `new`, nothing is replaced: of all who ask for one name, all but the first get `NameTaken`.
    A `private` file is its owner's alone from its first byte, whatever it replaces.
    """
    with error_context(f"cannot write {path}"):
        if new and os.path.lexists(path):
            raise NameTaken("the name is taken")
        if belongs_to_store(path):
            raise RecordError("it belongs to a store of games")
        if replacing := not new and path.exists():
            if not path.is_file():
                raise RecordError("it is not an ordinary file")
            if is_read_only(path):
                raise RecordError("it is read-only")
            path = path.resolve()  # a link stays a link
        draft = path.parent / f".{secrets.token_hex(8)}.tmp"
        try:
            with create_private(draft) if private else draft.open("xb") as file:
                if replacing and not private:
                    draft.chmod(path.stat().st_mode)
                file.write(data)
                file.flush()
                os.fsync(file.fileno())
            if new:
                claim_name(path, draft)
            else:
                draft.replace(path)
        finally:
            with suppress(OSError):
                draft.unlink()


def claim_name(path: Path, draft: Path) -> None:
    """Give the finished draft a name that nothing has. A rename would replace what has it."""
    try:
        os.link(draft, path)
    except FileExistsError:
        raise NameTaken("the name is taken") from None
    except OSError:
        _claim_without_links(path, draft)


def _claim_without_links(path: Path, draft: Path) -> None:
    """For FAT and some network drives: only whoever makes the marker may look and rename."""
    marker = path.with_name(f".{path.name}.claim")
    try:
        marker.touch(exist_ok=False)
    except FileExistsError:
        raise NameTaken(f"the name is claimed by {marker.name}") from None
    try:
        if os.path.lexists(path):
            raise NameTaken("the name is taken")
        draft.rename(path)
    finally:
        marker.unlink()
