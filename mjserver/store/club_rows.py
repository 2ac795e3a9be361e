"""What a club keeps besides its games. Each class is a table, and its first field is the key.

The field names are columns of the store: never rename or remove one. Times are Unix times.
"""

from typing import Literal

from attrs import field, frozen

from mjserver.records.people import Tier
from mjserver.records.session import Board

MemberStatus = Literal["active", "suspended", "removed"]
Scoring = Literal["points", "places"]


@frozen
class ClubSettings:
    id: int
    key: str
    """Tells this club's cookie from that of another on the same host."""
    name: str
    url: str
    """Where it was last served, for the links that the command line prints."""
    rule_set: str
    options: dict[str, int]
    """With `rule_set`, the house rules."""


@frozen
class Member:
    id: int
    name: str
    added: int
    status: MemberStatus = "active"
    organiser: bool = False
    muted: bool = False
    password_hash: str = field(default="", repr=False)


@frozen
class Device:
    """A browser that is signed in."""

    secret_hash: str = field(repr=False)
    member: int
    name: str
    added: int


@frozen
class Link:
    """It signs one browser in."""

    secret_hash: str = field(repr=False)
    member: int
    """0 for the link that makes the first organiser."""
    expires: int


@frozen
class Season:
    id: int
    name: str
    rule_set: str
    options: dict[str, int]
    scoring: Scoring
    closed: bool = False


@frozen
class Round:
    id: int
    season: int
    started: int
    ends: int | None
    tables: tuple[tuple[int, ...], ...]
    """The members at each, by place, with 0 for a robot."""
    byes: tuple[int, ...]
    stopped: bool = False
    """Whether its tables have been told to play their last hand."""


@frozen
class RealGame:
    """A game played with real tiles, which counts in a season once all four have confirmed it."""

    id: int
    season: int
    offered: int
    members: tuple[int, ...]
    totals: tuple[int, ...]
    confirmed: tuple[int, ...]
    void: bool = False


@frozen
class Event:
    """A duplicate event."""

    id: int
    name: str
    rule_set: str
    options: dict[str, int]
    tier: Tier
    """Of the robots that fill its seats."""
    boards: tuple[Board, ...] = field(repr=False)
    alone: bool
    """Whether a member may play it when they like, against robots."""
    closes: int | None
    closed: bool = False
    entrants: tuple[int, ...] = ()
    """All who have been given a seat in it."""
    robot_changes: tuple[tuple[int, ...], ...] = ()
    """By board and seat, what the strongest robot gains. Boards are added as it plays them."""


@frozen
class Void:
    game: int
    organiser: int
    at: int


ClubRow = ClubSettings | Member | Device | Link | Season | Round | RealGame | Event | Void
