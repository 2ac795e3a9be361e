"""What the page sends, and the limits on it. `parsing.read` checks it."""

from typing import Annotated, Any, Literal

from attrs import Factory, field, frozen
from attrs.validators import ge, in_, le, max_len, optional

from mjserver.records.people import DEFAULT_TIER, PersonalityName, Tier
from mjserver.rules.sets.registry import RULE_SETS
from mjserver.table.broadcast import MAX_DELAY
from mjserver.table.chat import MAX_CHAT

Json = dict[str, Any]

MAX_MESSAGE_BYTES = 8192
MAX_LISTED = 100
MAX_TURN_SECONDS = 3600

Name = Annotated[str, "name"]
"""One printable line."""
_OURS = {"ours": True}
"""Marks a field that the server fills in, whatever the page sends."""


@frozen
class AutoPlay:
    """What a player wants done for them, and how fast."""

    flowers: bool = True
    winning: bool = True
    losing: bool = True
    hints: bool = False
    pace: int = field(default=5, validator=[ge(0), le(MAX_DELAY)])


@frozen
class Key:
    """What lets a page in: an invitation to a game, or the token of a seat in it."""

    game: str = ""
    invite: str = field(default="", repr=False)
    token: str = field(default="", repr=False)
    member: int = field(default=0, metadata=_OURS)
    """The club's member who shows it."""


@frozen
class Hello:
    """The first message on a WebSocket."""

    key: Key
    name: Name = ""
    watch: bool = False
    page: str = field(default="", repr=False, validator=max_len(64))
    """A secret that is the same each time that one page connects."""
    auto_play: AutoPlay = AutoPlay()


@frozen
class Play:
    word: str
    prompt_id: int


@frozen
class Chat:
    text: str = field(validator=max_len(MAX_CHAT))
    to: int = field(default=0, validator=ge(0))


@frozen
class SetOptions:
    values: dict[str, int]


@frozen
class SetAutoPlay:
    auto_play: AutoPlay


@frozen
class FillSeats:
    tier: Tier = DEFAULT_TIER


@frozen
class ManageSeat:
    player: int
    action: Literal["wait", "stand_in", "release", "robot"]
    tier: Tier = DEFAULT_TIER


@frozen
class Press:
    button: Literal["ready", "pause", "save", "declare", "take_back", "leave"]


PageCommand = Play | Chat | SetOptions | SetAutoPlay | FillSeats | ManageSeat | Press


@frozen
class Source:
    """A game to look at: the one at a table, or else a document's."""

    key: Key = Key()
    document: bytes | None = field(default=None, repr=False)
    """A file, code or picture, in base64."""
    match: int | None = field(default=None, validator=optional(ge(0)))
    """Which match of the table's tournament, from 0; the latest if none is given."""
    hand: int | None = None
    """Which of its hands, from 0; the latest if none is given."""
    step: int | None = field(default=None, validator=optional(ge(0)))
    """How many moves into that hand."""
    seat: int | None = field(default=None, validator=optional([ge(0), le(3)]))


@frozen
class Opponent:
    tier: Tier | None = DEFAULT_TIER
    """None keeps the seat for a friend."""
    name: Name = ""
    personality: PersonalityName | None = None


@frozen
class Setup:
    """A new table: for a new game, or for one from `source`."""

    opponents: tuple[Opponent, Opponent, Opponent] | None = None
    """From the opener's right. With none given, robots take all three seats."""
    rules: str | None = field(default=None, validator=optional(in_(RULE_SETS)))
    """The rule set. With none given it is that of `source`, or else the default."""
    options: dict[str, int] = Factory(dict)
    timeout: int | None = None
    """Seconds to claim a tile, in place of those that `source` comes with."""
    random_seats: bool = False
    training: bool = False
    rated: bool = False
    """Only a club has rated games."""
    label: str = field(default="", metadata=_OURS)
    source: Source | None = None
    matches: int | None = None
    """For a tournament that does not say how long it is."""
    turn_clock: int | None = field(default=None, validator=optional([ge(0), le(MAX_TURN_SECONDS)]))
    """Seconds that a person may keep other people waiting; 0 for no limit."""


@frozen
class Rules:
    """A rule set, and those of its options that may differ from the usual."""

    rules: str = field(validator=in_(RULE_SETS))
    options: dict[str, int] = Factory(dict)


@frozen
class Share:
    source: Source
    kind: Literal["deal", "challenge", "result", "position", "save"]


@frozen
class SeatLinkWanted:
    key: Key
    page: str = field(validator=max_len(500))
    """The page's address, as another device would reach it."""


@frozen
class SeatCode:
    code: str = field(repr=False)


@frozen
class Keys:
    keys: list[Key] = field(validator=max_len(MAX_LISTED))
