"""Everything that can be chosen about a running server."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from attrs import Factory, frozen

from mjserver.records.session import GameSession
from mjserver.serving.certificate import Certificate
from mjserver.table.settings import TableSettings
from protocol.address import Address, TcpAddress

if TYPE_CHECKING:  # slow to import
    from mjserver.store.writer import Store


@frozen(kw_only=True)
class Settings:
    address: Address
    tables: TableSettings = Factory(TableSettings)
    new_game: Callable[[], GameSession] | None = None
    """The game for a table that a client opens. With none, only `ServerHandle` opens tables."""
    store: "Path | Store | None" = None
    """One that is open already is closed by whoever opened it."""
    save_dir: Path = Path()
    save_on_exit: bool = False
    hand_history: bool = False
    export_dir: Path | None = None
    certificate: Certificate | None = None
    metrics: TcpAddress | None = None
    report: Callable[[str], None] = lambda text: None
    """Takes results, a line or a few at a time. It must not wait."""
    wire_log: Callable[[str], None] | None = None
    """Takes every message in and out. It must not wait."""

    def folder_of(self, table: str) -> Path:
        return self.tables.policy.folder(self.save_dir, table)
