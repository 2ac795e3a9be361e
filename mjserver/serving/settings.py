"""Everything that can be chosen about a running server."""

import ssl
from collections.abc import Callable
from pathlib import Path

from attrs import Factory, frozen

from mjserver.records.session import GameSession
from mjserver.table.house import HouseRules
from protocol.address import Address, TcpAddress


@frozen(kw_only=True)
class Settings:
    address: Address
    rules: HouseRules = Factory(HouseRules)
    new_game: Callable[[], GameSession] | None = None
    """The game for a table that a client opens. With none, only the host opens tables."""
    alone: bool = False
    """Whether the process does nothing else, so that its other tasks can be kept waiting."""
    store: Path | None = None
    save_dir: Path = Path()
    save_on_exit: bool = False
    hand_history: bool = False
    export_dir: Path | None = None
    tls: ssl.SSLContext | None = None
    metrics: TcpAddress | None = None
    report: Callable[[str], None] = lambda text: None
    """Takes results, a line or a few at a time. It must not wait."""
    wire_log: Callable[[str], None] | None = None
    """Takes every message in and out. It must not wait."""
