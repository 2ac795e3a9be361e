"""How the server wants its tables run."""

from enum import Enum

from attrs import field, frozen

from mjserver.records.people import DEFAULT_TIER, Tier
from mjserver.records.session import GameSession
from mjserver.table.membership import Membership
from mjserver.table.policy import OneTable, Policy


class Seating(Enum):
    ARRIVAL = "arrival"
    ID = "id"
    RANDOM = "random"


@frozen(kw_only=True)
class TableSettings:
    policy: Policy = field(factory=OneTable)
    robots: int = 0
    tier: Tier | None = None
    seating: Seating = Seating.ARRIVAL
    no_manager: bool = False
    any_seat: bool = False
    """Whether a stranger may take a vacant seat of a game in progress."""
    passwords: dict[int, str] = field(factory=dict, repr=False)
    membership: Membership | None = None
    """If set, the server is for members and for the guests that they invite."""
    pause: int = 0
    """The least time between tile movements, in tenths of a second."""
    end_on_disconnect: bool = False
    exit_on_disconnect: bool = False
    penalties: tuple[int, int, int] = (0, 0, 0)
    """For leaving in a hand, after a hand, and after a round."""
    stand_in: float | None = None
    debug: bool = False
    history: bool = True

    @property
    def has_fixed_task(self) -> bool:
        """Whether the server opens its tables as it starts, and ends when they have closed."""
        return not self.policy.many or self.robots == 4

    def tier_for(self, session: GameSession) -> Tier:
        return self.tier or session.tier or DEFAULT_TIER


@frozen(kw_only=True)
class TableSpec:
    """What the program that embeds the server can choose for a table that it opens."""

    invitation_hash: str = ""
    """If set, the table is private: only those who show the invitation may sit or watch."""
    opened_from: str = ""
    from_document: bool = False
    began_as: str = ""
    """As `StoredTable` has it."""
    random_seats: bool = False
    turn_clock: float | None = None
    """Seconds that a person may keep the table waiting before a robot stands in."""
    label: str = ""
    """What the game is played for. The table keeps it, and never reads it."""
    binding: bool = False
    """The result counts: once the seats are fixed, neither they nor the rules can change, there
    are no hints, and stand-ins play for whoever leaves."""
    members: tuple[int, ...] = ()
    """By place, the members for whom the seats of the game's people are kept."""
    hand_limit: int | None = None
    """The number of hands after which the game ends, if it has not ended sooner."""
