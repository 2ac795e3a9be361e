"""The fields of a document. In JSON `human_seat` is called humanSeat, and so on."""

import re
from typing import Annotated, Any, Literal

from attrs import Factory, frozen

from mjserver.records.documents.converter import Seed
from mjserver.records.people import MAX_ID, PersonalityName, Tier
from mjserver.records.session import MAX_MATCHES
from protocol.tiles import CODES, HIDDEN

SPEC = "1.3.0"
OUR_PART_VERSION = 1

CLASSICAL = "mjserver.classical"
RULES = "mjserver.rules"
"""The game is played under the `ruleset` that it names, as we read those rules."""
OUR_PARTS = {CLASSICAL: "classical", RULES: "rules"}
"""By capability, the top-level object that holds all that is ours."""
EVENT_LOG = "event-log"
BRANCH = "branch"
RESULT = "result"
BONUS_TILES = "bonus-tiles"
VIEW_ONLY = "view-only"
BUNDLE = "tournament-bundle"
CAPABILITIES = frozenset(
    {*OUR_PARTS, EVENT_LOG, BRANCH, RESULT, BONUS_TILES, VIEW_ONLY, BUNDLE, "event-vocab-2"}
)

Kind = Literal["deal", "resume", "result", "tournament-bundle"]
Ruleset = Literal["simplified", "hongkong", "riichi-lite", "mcr", "taiwanese16"]
Mode = Literal["training", "play"]

OneOfFour = Annotated[int, range(4)]
Count = Annotated[int, range(2**31)]
Points = Annotated[int, range(1 - 2**62, 2**62)]
TileCode = Annotated[str, tuple(CODES[:HIDDEN])]
OptionName = Annotated[str, re.compile(r"[A-Za-z0-9]{1,40}")]
Matches = Annotated[int, range(1, MAX_MATCHES + 1)]


@frozen
class GameFields:
    seed: Seed
    ruleset: str
    """A `Ruleset`, or one that a later minor version adds."""
    tier: Tier
    mode: Mode
    seats: Annotated[int, range(1, 9)]
    human_seat: Count
    record_seat: Count
    branch_point_index: Count


@frozen
class Envelope:
    """What the specification fixes. `result` and `meta` may have any shape."""

    format: str
    spec: str
    kind: Kind
    requires: list[str]
    uses: list[str]
    game: GameFields
    tournament: dict[str, Any] | None = None
    events: list[Any] | None = None
    ext: dict[str, Any] | None = None

    @property
    def capabilities(self) -> set[str]:
        return {*self.requires, *self.uses}

    @property
    def our_capability(self) -> str | None:
        """The one that announces our part of the document, if it has such a part."""
        return next(filter(self.capabilities.__contains__, OUR_PARTS), None)


@frozen
class WallFields:
    tiles: str
    deal: str
    """Whose each tile of the deal is, as the letters of the seats."""


@frozen
class StandingFields:
    dealer: OneOfFour
    wind: OneOfFour
    east_wins: Annotated[int, range(14)]
    scores: list[Points]
    hands: Count
    rounds: Count
    counters: Count = 0
    deposits: Count = 0


@frozen
class HandFields:
    """How the hand in `events` began. With no wall, it has that of `game.seed`."""

    options: dict[str, int]
    wall: WallFields | None = None
    revision: Count | None = None
    """Of the rule set. The first release did not say, and played revision 1."""


@frozen
class ResultFields:
    """How a hand ended. Lists are by seat."""

    scores: list[Count]
    changes: list[Points]
    winner: OneOfFour | None = None
    supplier: OneOfFour | None = None


@frozen
class EarlierHand:
    standing: StandingFields
    options: dict[str, int]
    moves: str
    seed: Seed | None = None
    wall: WallFields | None = None
    revision: Count | None = None
    result: ResultFields | None = None
    """The first release wrote none: its payments are told by the next hand's standing."""


@frozen
class PlayerFields:
    id: Annotated[int, range(1, MAX_ID + 1)]
    name: str = ""
    robot: Tier | None = None
    personality: PersonalityName | None = None


@frozen
class ScheduleFields:
    seed: Seed | None = None
    match: bool = False
    wall: WallFields | None = None


@frozen
class TournamentFields:
    seed: Seed
    matches: Matches
    results: list[list[Points]]


@frozen
class OurPart:
    """All that is ours, under any rule set.

    A deal has `wind`, `counters` and `deposits`, a challenge `players` too, and a bundle
    `matches`. A resume or a result has the rest.
    """

    version: int
    options: dict[str, int]
    wind: OneOfFour = 0
    counters: Count = 0
    deposits: Count = 0
    matches: Matches | None = None
    players: list[PlayerFields] = Factory(list)
    manager: Annotated[int, range(-1, MAX_ID + 1)] = 0
    owners: list[str] = Factory(list)
    schedule: ScheduleFields = ScheduleFields()
    tournament: TournamentFields | None = None
    to_beat: Points | None = None
    over: bool = False
    standing: StandingFields | None = None
    hand: HandFields | None = None
    earlier: list[EarlierHand] = Factory(list)


@frozen
class Outcome:
    """Our `result`: how a hand went for the player at `seat`. Lists are by seat."""

    seat: OneOfFour
    gain: Points
    winner: OneOfFour | None
    scores: list[Points]
    changes: list[Points]
    totals: list[Points] | None = None
    """The final totals, in the result of a whole game."""
