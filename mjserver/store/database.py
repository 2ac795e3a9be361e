"""A store as a file: making it, checking it, locking it and bringing it up to date.

A process that has a store open must not open that file in any other way: on Unix, closing any
descriptor of a file drops all the locks that SQLite has on it.
"""

import os
import secrets
import shutil
import sqlite3
import stat
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path

from mjserver.records.disk import belongs_to_store, claim_name
from mjserver.records.errors import RecordError, error_context
from mjserver.store import club_schema, schema, version1
from mjserver.system import create_private

MIGRATIONS = {1: version1.migrate, 2: club_schema.create_tables}
"""By version, what makes a store one version later."""

_PATIENCE = 5.0  # seconds to wait for a lock, which a server does only as it starts
_BROKEN = "this store is damaged or cut short; put a backup in its place"


class StoreInUse(RecordError):
    """The store cannot be written, because a server has it."""


@contextmanager
def explained(place: object) -> Iterator[None]:
    """Turn the troubles of SQLite and the disk into a `RecordError` that names the store."""
    with error_context(place):
        try:
            yield
        except sqlite3.ProgrammingError:
            raise  # our own fault
        except UnicodeDecodeError as error:  # SQLite's complaint quotes a damaged schema
            if not error.object.startswith(b"malformed database schema"):
                raise
            raise RecordError(_BROKEN) from error
        except sqlite3.DatabaseError as error:
            reasons = {
                sqlite3.SQLITE_CORRUPT: _BROKEN,
                sqlite3.SQLITE_NOTADB: "this is not a store of mah-jong games, or it is cut short",
            }
            code = getattr(error, "sqlite_errorcode", 0) & 0xFF
            raise RecordError(reasons.get(code, str(error))) from error


def connect(file: Path, query: str = "mode=rw") -> sqlite3.Connection:
    db = sqlite3.connect(
        # Not as_uri alone: SQLite refuses the host that it makes of a Windows share's name.
        f"file://{'//' if file.drive.startswith(os.sep) else ''}{file.as_uri()[7:]}?{query}",
        uri=True,
        timeout=_PATIENCE,
        isolation_level=None,
        check_same_thread=False,
    )
    # One bad byte must spoil one game, not the whole query that meets it.
    db.text_factory = lambda data: data.decode(errors="replace")
    return db


def _beside(file: Path, ending: str) -> Path:
    return Path(f"{file}{ending}")


def _side_files(file: Path) -> list[Path]:
    return [_beside(file, ending) for ending in ("-wal", "-shm", "-journal")]


def _check_file(file: Path) -> None:
    """Before SQLite sees it, which takes an empty file for a new database and deletes its log."""
    status = file.stat()
    if not stat.S_ISREG(status.st_mode):
        raise RecordError("Is a directory" if file.is_dir() else "it is not an ordinary file")
    if not status.st_size:
        raise RecordError("this store is empty; put a backup in its place, or remove it")


def version_of(db: sqlite3.Connection) -> int:
    return int(db.execute("PRAGMA user_version").fetchone()[0])


def _check_contents(file: Path, db: sqlite3.Connection) -> None:
    if db.execute("PRAGMA application_id").fetchone()[0] != schema.APPLICATION_ID:
        raise RecordError("this is not a store of mah-jong games")
    if (version := version_of(db)) > schema.VERSION:
        raise RecordError(f"this store has format {version}, from a later release")
    # SQLite notices that whole pages are missing, but reads the rest of a cut one as zeros.
    if version < 1 or file.stat().st_size % db.execute("PRAGMA page_size").fetchone()[0]:
        raise RecordError(_BROKEN)


def _check_before_recovery(file: Path) -> None:
    """The log that a killed server leaves hides a cut from SQLite, which would write past it."""
    if not _beside(file, "-wal").exists():
        return
    with suppress(sqlite3.DatabaseError), closing(connect(file, "immutable=1")) as without_log:
        without_log.execute("SELECT 1 FROM sqlite_master").fetchall()
        return
    # It looks cut, but so does one whose server was killed during a checkpoint.
    with closing(connect(file, "mode=ro")) as db:
        if db.execute("PRAGMA quick_check(1)").fetchone() != ("ok",):
            raise RecordError(_BROKEN)


@contextmanager
def new_database(file: Path) -> Iterator[sqlite3.Connection]:
    """A private database that appears whole under this name, or not at all. It replaces nothing."""
    draft = file.with_name(f".{secrets.token_hex(8)}.tmp")
    try:
        create_private(draft).close()
        with closing(connect(draft)) as db:
            yield db
        claim_name(file, draft)
    finally:
        for leftover in (draft, *_side_files(draft)):
            with suppress(OSError):
                leftover.unlink()


def _create(file: Path) -> None:
    for stale in _side_files(file):  # of a store that was removed; they would corrupt the new one
        stale.unlink(missing_ok=True)
    with new_database(file) as db:
        db.execute("PRAGMA page_size = 1024")  # each commit writes a whole page
        db.execute("BEGIN")
        schema.create_tables(db)
        club_schema.create_tables(db)
        db.execute(f"PRAGMA application_id = {schema.APPLICATION_ID}")
        db.execute(f"PRAGMA user_version = {schema.VERSION}")
        db.commit()


def _make_private(file: Path) -> None:
    """The store and its log hold the walls of hands in play."""
    with suppress(OSError):  # on Windows, the log that SQLite makes is as open as its folder
        create_private(_beside(file, "-wal")).close()
    for name in (file, *_side_files(file)):
        with suppress(OSError):
            name.chmod(name.stat().st_mode & stat.S_IRWXU)


def _check_one_name(file: Path) -> None:
    """A hard link has a lock file and a log of its own, so moves could be lost or written twice."""
    if file.stat().st_nlink > 1:
        raise RecordError(
            "this store has a second name, a hard link: keep only the name that a server last used"
        )


def _migrate(db: sqlite3.Connection) -> None:
    db.execute("BEGIN IMMEDIATE")  # also for a current store, to learn now if it can be written
    first = version_of(db)
    for version in range(first, schema.VERSION):
        MIGRATIONS[version](db)
    db.execute(f"PRAGMA user_version = {schema.VERSION}")
    db.commit()
    if first < schema.VERSION:
        db.execute("PRAGMA wal_checkpoint(TRUNCATE)")


@contextmanager
def writing(file: Path) -> Iterator[sqlite3.Connection]:
    """The only writer's connection to the store at this resolved path, which may be new."""
    import filelock  # slow to import, and readers do without it

    if file.exists():
        _check_file(file)
    file.parent.stat()  # or filelock would make the folder
    lock = filelock.FileLock(_beside(file, ".lock"), timeout=0, mode=0o600, thread_local=False)
    with ExitStack() as opened:
        try:
            opened.enter_context(lock)
        except filelock.Timeout:
            raise StoreInUse("another server is using this store") from None
        if not file.exists():
            _create(file)
        _check_one_name(file)
        _check_before_recovery(file)
        with closing(connect(file)) as db:
            _check_contents(file, db)
        _make_private(file)
        db = opened.enter_context(closing(connect(file)))
        db.execute("PRAGMA journal_mode = WAL")
        _migrate(db)
        yield db


@contextmanager
def reading(path: Path) -> Iterator[sqlite3.Connection]:
    """The store as it is at this moment, in whichever version it has. Nothing in it changes."""
    with explained(path), ExitStack() as opened:
        file = Path(os.path.realpath(path))
        _check_file(file)
        log, index, _ = _side_files(file)
        writable = os.access(file, os.W_OK) and os.access(file.parent, os.W_OK)
        if not log.exists():
            # SQLite must make side files unless it is told that nothing can change, and removes
            # them afterwards only if it may write.
            query = "mode=rw" if writable else "immutable=1"
        else:
            query = "mode=ro"
            if not index.exists() and not os.access(file.parent, os.W_OK):
                folder = opened.enter_context(tempfile.TemporaryDirectory())
                shutil.copy(log, folder)
                file = Path(shutil.copy(file, folder))
        db = opened.enter_context(closing(connect(file, query)))
        db.execute("PRAGMA query_only = ON")
        db.execute("BEGIN")
        _check_contents(file, db)
        yield db


def back_up(path: Path, copy: Path) -> None:
    """Copy a store, as it is at one moment, to a new private file. A server may be running."""
    file = copy.absolute()
    with reading(path) as source, explained(f"cannot copy it to {copy}"):
        for name in (file, *_side_files(file)):
            if os.path.lexists(name):
                raise RecordError(f"{name.name} exists, and a backup replaces nothing")
        if belongs_to_store(file):
            raise RecordError("that name belongs to a store")
        with new_database(file) as db:
            source.backup(db)  # in one step, or each move would start it again
            db.execute("PRAGMA journal_mode = DELETE")  # it then needs no side files
