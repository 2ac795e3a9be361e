"""Reading and writing in a table's folder, never over a file that is not its game's. All block."""

import os
import shutil
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from datetime import date
from itertools import count
from pathlib import Path
from typing import Protocol

from mjserver.records import files
from mjserver.records.disk import is_read_only
from mjserver.records.errors import NameTaken, RecordError
from mjserver.records.session import GameSession
from mjserver.rules.options import Options

MAX_FILES_A_TABLE = 100
AUTOSAVE = "autosave-"
"""How the names of the files that the server keeps up to date begin."""

Copy = Callable[[], GameSession]


class Writer(Protocol):
    def __call__(self, session: GameSession, path: Path, *, new: bool) -> None: ...


def save(folder: Path, own: Sequence[str], name: str, copy: Copy, spare: int) -> str:
    """Returns the file's name. With none given, it is the last of its `own` again, or a new one."""
    session = copy()
    suffix = ".mjs" if session.from_mjs else ".mjpf"
    own = [file for file in own if not file.startswith(AUTOSAVE)]
    if not name and own and not is_read_only(folder / own[-1]):
        name = own[-1]
    with _writing_in(folder, spare):
        if not name:
            return _write_new(files.save_game, session, folder, _dated("game-", suffix))
        if not name.lower().endswith(files.SAVE_SUFFIXES):
            name += suffix
        if name not in own and len(own) >= MAX_FILES_A_TABLE:
            raise RecordError(f"A game can be saved under {MAX_FILES_A_TABLE} names at most")
        try:
            files.save_game(session, folder / name, new=name not in own)
        except NameTaken:
            raise RecordError(f"{name} is not this game's file: choose another name") from None
    return name


def autosave(folder: Path, name: str, copy: Copy, spare: int) -> str:
    """Returns the file's name, which is a new one if none is given."""
    with _writing_in(folder, spare):
        if not name:
            return _write_new(files.save_game, copy(), folder, _dated(AUTOSAVE, ".mjpf"))
        files.save_game(copy(), folder / name)
    return name


def write_hand(write: Writer, folder: Path, stem: str, suffix: str, copy: Copy) -> str:
    """Where another game has taken the name, this one gets a number after it."""
    names = (f"{stem}{f'.{n}' * (n > 1)}{suffix}" for n in count(1))
    with _writing_in(folder, 0):
        return _write_new(write, copy(), folder, names)


def load(folder: Path, name: str, usual: Options) -> GameSession:
    for path in (folder / f"{name}{suffix}" for suffix in (*files.SAVE_SUFFIXES, "")):
        # Errors quote the file, so only what is named as a game may be opened.
        named = path.suffix.lower() in (*files.SAVE_SUFFIXES, ".mjqr")
        if named and path.is_file() and not path.is_symlink():
            with _hiding(folder):
                session = files.load_file(path, usual)
            session.file = files.name_to_save_over(session, path)
            return session
    raise RecordError(f"There is no saved game called {name}")


def remove(folder: Path, name: str) -> None:
    if name:
        (folder / name).unlink(missing_ok=True)


def _dated(prefix: str, suffix: str) -> Iterator[str]:
    return (f"{prefix}{date.today()}-{n}{suffix}" for n in count())


def _write_new(write: Writer, session: GameSession, folder: Path, names: Iterable[str]) -> str:
    for name in names:
        if not os.path.lexists(folder / name):
            with suppress(NameTaken):
                write(session, folder / name, new=True)
                return name
    raise AssertionError("the names have no end")


@contextmanager
def _writing_in(folder: Path, spare: int) -> Iterator[None]:
    folder.mkdir(parents=True, exist_ok=True)
    if shutil.disk_usage(folder).free < spare:
        raise RecordError("The server's disk is nearly full")
    with _hiding(folder):
        yield


@contextmanager
def _hiding(folder: Path) -> Iterator[None]:
    """A client is not told where the server keeps its files."""
    try:
        yield
    except RecordError as error:
        raise RecordError(str(error).replace(f"{folder}{os.sep}", "")) from None
