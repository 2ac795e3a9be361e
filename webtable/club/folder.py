"""The files in a club's data folder."""

from pathlib import Path

from mjserver.records.errors import RecordError
from mjserver.store.schema import APPLICATION_ID

STORE = "club.sqlite"
CONTROL = "control"
"""While a server runs, it says how the command line can reach it."""


def store_in(folder: Path) -> Path:
    """A backup that is put in a new folder is that folder's store, whatever it is called.

    Call it before this process opens the store, since reading the file would drop SQLite's locks.
    """
    if (folder / STORE).exists() or not folder.is_dir():
        return folder / STORE
    stores = sorted(path for path in folder.iterdir() if _is_store(path))
    if len(stores) > 1:
        raise RecordError(f"{folder} has more than one store: call the club's {STORE}")
    return stores[0] if stores else folder / STORE


def _is_store(path: Path) -> bool:
    if not path.is_file() or path.name == "games.sqlite":  # which is mj-table's
        return False
    with path.open("rb") as file:
        header = file.read(72)
    return header.startswith(b"SQLite format 3\0") and int.from_bytes(header[68:]) == APPLICATION_ID
