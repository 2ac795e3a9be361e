"""What the club's page sends. `webtable.parsing.read` checks it."""

from typing import Any, Literal

from attrs import Factory, field, frozen
from attrs.validators import ge, in_, le, matches_re, max_len

from mjserver.club.seating import MAX_SEATED
from mjserver.records.people import DEFAULT_TIER, MAX_ID, Tier
from mjserver.rules.sets.registry import RULE_SETS
from mjserver.store.club_rows import Scoring
from mjserver.table.chat import MAX_CHAT
from webtable.messages import Name

MAX_MINUTES = 366 * 24 * 60
MAX_HANDS = 1000
MAX_TOTAL = 10**9


def _up_to(most: int = MAX_ID, **default: Any) -> Any:
    return field(validator=[ge(0), le(most)], **default)


def _time() -> Any:
    return field(default="", validator=matches_re(r"(\d{4}-\d\d-\d\d \d\d:\d\d:\d\d)?"))


@frozen
class Nothing:
    pass


@frozen
class Id:
    id: int = _up_to()


@frozen
class Switch:
    on: bool
    id: int = _up_to()


@frozen
class SignIn:
    secret: str = field(repr=False)
    device: Name = "Browser"
    name: Name = ""


@frozen
class SignOut:
    device: str


@frozen
class NewMember:
    name: Name


@frozen
class Say:
    text: str = field(validator=max_len(MAX_CHAT))


@frozen
class GameSearch:
    member: int = _up_to(default=0)
    round: int = _up_to(default=0)
    since: str = _time()
    until: str = _time()
    """In UTC."""
    before: int = _up_to(default=0)


@frozen
class RatingsWanted:
    rules: str = field(validator=in_(RULE_SETS))
    offset: int = _up_to(default=0)


@frozen
class StandingsWanted:
    id: int = _up_to()
    offset: int = _up_to(default=0)


@frozen
class ClubSetup:
    name: Name
    rules: str
    options: dict[str, int] = Factory(dict)


@frozen
class NewSeason(ClubSetup):
    scoring: Scoring = "places"


@frozen
class NewEvent(ClubSetup):
    boards: int = 8
    tier: Tier = DEFAULT_TIER
    alone: bool = True
    minutes: int = _up_to(MAX_MINUTES, default=0)
    """Until it closes; with 0, it waits for an organiser."""


@frozen
class NewRound:
    season: int
    members: list[int] = field(validator=max_len(MAX_SEATED))
    remainder: Literal["robots", "byes"] = "robots"
    tier: Tier = DEFAULT_TIER
    hands: int = _up_to(MAX_HANDS, default=0)
    minutes: int = _up_to(MAX_MINUTES, default=0)


@frozen
class EventSeating:
    event: int
    members: list[int] = field(validator=max_len(MAX_SEATED))


@frozen
class BoardWanted:
    event: int
    board: int = _up_to()


@frozen
class Game:
    game: str


@frozen
class RealSeat:
    member: int
    total: int = field(validator=[ge(-MAX_TOTAL), le(MAX_TOTAL)])
    """What they gained or lost, without any points that they started with."""


@frozen
class RealGameOffer:
    season: int
    rules: str
    seats: tuple[RealSeat, RealSeat, RealSeat, RealSeat]
    options: dict[str, int] = Factory(dict)
