"""How the server wants its tables run, and what a table needs from the world outside it."""

import math
from collections.abc import Callable
from enum import Enum
from typing import TYPE_CHECKING, Protocol

from attrs import field, frozen

from mjserver.records.people import DEFAULT_TIER, Tier
from mjserver.records.session import GameSession
from mjserver.rules.position import Position
from mjserver.table.peer import Peer
from mjserver.table.player import Player

if TYPE_CHECKING:
    from mjserver.table.table import Table


class Seating(Enum):
    ARRIVAL = "arrival"
    ID = "id"
    RANDOM = "random"


@frozen(kw_only=True)
class HouseRules:
    tables: int | None = None
    """How many at once. None is the reference's way: one table, and the server ends with it."""
    robots: int = 0
    tier: Tier | None = None
    seating: Seating = Seating.ARRIVAL
    no_manager: bool = False
    any_seat: bool = False
    """Whether a stranger may take a vacant seat of a game in progress."""
    passwords: dict[int, str] = field(factory=dict, repr=False)
    pause: int = 0
    """The least time between tile movements, in tenths of a second."""
    end_on_disconnect: bool = False
    exit_on_disconnect: bool = False
    penalties: tuple[int, int, int] = (0, 0, 0)
    """For leaving in a hand, after a hand, and after a round."""
    stand_in: float | None = None
    abandon_after: float = math.inf
    debug: bool = False
    history: bool = True

    def tier_for(self, session: GameSession) -> Tier:
        return self.tier or session.tier or DEFAULT_TIER


@frozen
class RobotOrder:
    ticket: str = field(repr=False)
    id: int
    name: str
    tier: Tier
    seed: int


class Closing(Enum):
    """Why a table is given up."""

    FINISHED = "finished"
    PLAYER_LEFT = "a player left"
    ABANDONED = "abandoned"
    FAULT = "a fault in the server"
    NO_WALL = "its wall does not suit its options"
    UNUSED = "the client that it was opened for could not sit there"
    BY_HOST = "closed by the host"


class House(Protocol):
    """Files, robots and reports. No method may wait."""

    def save(self, table: "Table", asker: Peer, name: str) -> None:
        """Start to save the game, and answer the asker later. May raise `Refusal`."""

    def load(
        self, table: "Table", asker: Peer, name: str, lay: Callable[[GameSession], None]
    ) -> None:
        """Start to read a game, and `lay` it later. Either may raise `Refusal`."""

    def send_robot(self, order: RobotOrder) -> None: ...

    def hand_ended(self, table: "Table", position: Position) -> None: ...

    def report(self, table: "Table", text: str) -> None:
        """Results, for whoever runs the server."""

    def note(self, table: "Table", player: Player | None, event: str) -> None:
        """A line for the log."""

    def closed(self, table: "Table", why: Closing) -> None: ...
