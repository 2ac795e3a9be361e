"""The values that go into a store and come out of it.

The field names of `StoredTable` and its parts are keys in the store: never rename or remove one.
A new field needs only a default, which is what earlier rows then have.
"""

from enum import Enum

from attrs import define, field, frozen, validators

from mjserver.records.people import Person
from mjserver.records.session import Tournament
from mjserver.records.standings import Challenge


class GameStatus(Enum):
    OPEN = "open"
    """On a table."""
    PARKED = "parked"
    """Its table was freed for being empty, and comes back when its players do."""
    CLOSED = "closed"
    """Over, or given up. A game that is closed before its first deal is not kept."""
    DAMAGED = "damaged"
    """It cannot be read, and has been set aside. Only the store gives this status."""


@frozen
class StoredPlayer:
    person: Person
    place: int = field(validator=validators.in_(range(4)))
    kind: str = ""
    """What the client said that it is: "person", "robot" or "page". Empty if unknown."""
    token_hash: str = ""
    code_hash: str = ""
    origin: str | None = None
    """The address that it sat down from. None if nobody has sat here yet, or it is unknown."""
    open_to_all: bool = False
    penalty: int = 0
    stand_in_wanted: bool = False
    member: int = 0
    """The club's member whose seat it is."""


@frozen
class ChatLine:
    sender: int
    addressee: int
    text: str
    name: str = ""


@frozen
class HeldOption:
    """A change of an option that waits for the end of the hand."""

    name: str
    value: int
    setter: int


@frozen
class StoredTable:
    """What a table needs besides its game, to be restored."""

    name: str
    game_id: str
    players: tuple[StoredPlayer, ...]
    random_seats: bool = False
    salt: str = ""
    files: tuple[str, ...] = ()
    invitation_hash: str = ""
    opened_from: str = ""
    from_document: bool = False
    turn_clock: float | None = None
    label: str = field(default="", kw_only=True)
    binding: bool = field(default=False, kw_only=True)
    hand_limit: int | None = field(default=None, kw_only=True)
    chat: tuple[ChatLine, ...] = ()
    stood_in: tuple[tuple[int, int], ...] = ()
    """(Hand from 0, place) where a stand-in played, in the current and the last finished hand."""
    began_as: str = ""
    """What the document was: "deal", "save" or "take_over". Empty if that is not known."""
    held_options: tuple[HeldOption, ...] = ()


@define(eq=False)
class GameCursor:
    """Which game of a store this is, and how much of it the store has."""

    number: int
    hands: int = 0
    """The number, from 0, of the first finished hand that has yet to be written."""


@frozen
class GameSummary:
    """What is known of a game without playing it through. Tuples of four go by place."""

    number: int
    table: StoredTable
    """Of a damaged game, this may have only its name and id."""
    status: GameStatus
    started: str | None
    """In UTC, as ``2026-01-31 18:00:00``. None for a game from a store of version 1."""
    updated: str
    """As of the last deal, result or change of players."""
    over: bool
    hands: int
    """How many are finished."""
    wind: int
    rule_set: str
    revision: int
    people: tuple[Person, ...]
    """Empty, as are the totals and penalties, until four have sat down."""
    totals: tuple[int, ...]
    """After penalties."""
    penalties: tuple[int, ...]
    tournament: Tournament | None = None
    manager: int = 0
    training: bool = False
    challenge: Challenge | None = None

    @property
    def match(self) -> int:
        """Which match of its tournament this is, from 0."""
        return len(self.tournament.results) if self.tournament else 0

    @property
    def finished(self) -> bool:
        """Whether it is over, and no match is to follow it."""
        last = self.tournament is None or self.match + 1 == self.tournament.matches
        return self.over and (last or any(self.penalties))
