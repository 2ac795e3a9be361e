"""What a table needs from outside itself. Its registry collects these after each call."""

from attrs import field, frozen

from mjserver.records.people import Person
from mjserver.rules.position import Position
from mjserver.table.client import Client
from mjserver.table.snapshot import TableSnapshot


@frozen
class Logged:
    event: str
    person: Person | None


@frozen
class RobotWanted:
    ticket: str = field(repr=False)
    person: Person
    """With the robot's tier, also for a stand-in.

    A robot is given no seed of its own, so that it plays a challenge as it played the first time.
    """


@frozen
class SaveWanted:
    asker: Client
    player_id: int
    name: str


@frozen
class LoadWanted:
    asker: Client
    name: str


@frozen
class HandEnded:
    position: Position


@frozen
class GameEnded:
    """The table now waits to be told to `Finish`, or to play a `NextGame`."""

    last_dealer: int
    early: bool
    """Whether a player's leaving ended it."""


@frozen
class GameReplaced:
    """Another game is on the table in place of this one."""

    snapshot: TableSnapshot


@frozen
class CannotDeal:
    reason: str


@frozen
class Reconnecting:
    """The client has left its seat, and will ask for it again on the same connection."""

    client: Client
    key: str = field(repr=False)
    rules: str
    """The rule sets that the client has said it knows."""


@frozen
class PersonLeft:
    """A person has gone, and has not said that they will connect again."""

    after_the_game: bool


Effect = (
    Logged
    | RobotWanted
    | SaveWanted
    | LoadWanted
    | HandEnded
    | GameEnded
    | GameReplaced
    | CannotDeal
    | Reconnecting
    | PersonLeft
)
