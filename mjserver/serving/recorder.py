"""What keeps games safe as they are played: the store, or else files."""

from collections.abc import Callable, Mapping
from typing import NoReturn, Protocol

from mjserver.store.rows import GameStatus
from mjserver.table.registry import TableRegistry
from mjserver.table.services import Loaded
from mjserver.table.snapshot import TableSnapshot
from mjserver.table.table import Table


class Recorder(Protocol):
    @property
    def survives_restart(self) -> bool:
        """Whether the same command would bring every game back as it now is."""

    def close(self) -> None: ...

    def restore(self, registry: TableRegistry, now: float) -> None:
        """Put the unfinished games of an earlier run back on tables. Raises `RecordError`."""

    async def run(self, commit: Callable[[], None]) -> NoReturn:
        """Do the work that time calls for. `commit` has the server call `commit` again."""

    def commit(self, changed: Mapping[Table, bool]) -> bool:
        """Record what `TableRegistry.take_changed` gave, and say whether clients may hear of it.

        What is put off, or fails with a `RecordError`, is tried again by the next call.
        """

    def replace(self, snapshot: TableSnapshot) -> None:
        """This game has made way for another on the same table."""

    def retire(self, snapshot: TableSnapshot, status: GameStatus) -> None:
        """Its table has closed. With `OPEN`, the record is to stay as it is."""

    def uses_file(self, table: str, file: str) -> bool:
        """Whether it keeps a game, in play or parked, in this file of a table's folder."""

    def fetch(self, game_id: str, answer: Loaded) -> None:
        """Start to read back a game that was retired as `PARKED`."""
