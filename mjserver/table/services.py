"""What the registry needs from the world outside the tables."""

from collections.abc import Callable
from typing import Protocol

from mjserver.records.people import Person
from mjserver.records.session import GameSession
from mjserver.table.effects import RobotWanted
from mjserver.table.lifecycle import Closing
from mjserver.table.refusal import Refusal
from mjserver.table.snapshot import TableSnapshot

Loaded = Callable[[float, GameSession | Refusal], None]
"""Takes the time, and a game or the reason why it could not be read."""


class TableServices(Protocol):
    """Files, robots and reports. No method may wait, and answers come in a later call."""

    def save(
        self, snapshot: TableSnapshot, name: str, answer: Callable[[float, str | Refusal], None]
    ) -> None:
        """Start to save a game, and answer with the file's name. May raise `Refusal`."""

    def load(self, snapshot: TableSnapshot, name: str, answer: Loaded) -> None:
        """Start to read a saved game for a table. May raise `Refusal`."""

    def fetch(self, game_id: str, answer: Loaded) -> None:
        """Start to read the game of a parked table."""

    def check_password(
        self, check: Callable[[], bool], answer: Callable[[float, bool | Refusal], None]
    ) -> None:
        """Start to run a slow check."""

    def send_robot(self, game_id: str, wanted: RobotWanted) -> None: ...

    def hand_ended(self, snapshot: TableSnapshot, *, won: bool) -> None: ...

    def game_replaced(self, snapshot: TableSnapshot) -> None: ...

    def closed(self, snapshot: TableSnapshot, why: Closing, *, parked: bool, detail: str) -> None:
        """The game of a `parked` table must be kept for `fetch`."""

    def report(self, text: str) -> None:
        """Results, for whoever runs the server."""

    def log(self, table: str, person: Person | None, event: str) -> None: ...

    def fault(self, table: str | None) -> None:
        """Called from an `except` block, about an exception that is our own fault."""
