"""What happens in a hand, and how much of it each seat may see."""

from collections.abc import Iterable

from attrs import evolve, field, frozen

from mjserver.rules.melds import Shape
from mjserver.rules.moves import Claim, Seat
from protocol.tiles import HIDDEN, Place, Tile


class ImpossibleEvent(Exception):
    """An event cannot be applied to the position, so the referee cannot have produced it."""


def _in_order(tiles: Iterable[Tile]) -> tuple[Tile, ...]:
    return tuple(sorted(tiles))


@frozen
class Drew:
    """A tile from the wall. A hand begins with one of these for each tile of the deal."""

    seat: Seat
    tile: Tile
    loose: bool = False


@frozen
class BonusDeclared:
    seat: Seat
    tile: Tile


@frozen
class OpeningFinished:
    seat: Seat


@frozen
class Discarded:
    seat: Seat
    tile: Tile
    serial: int
    calling: bool = False


@frozen
class KongDeclared:
    """A concealed or annexed kong. If the rules allow it, the others may now try to rob it."""

    seat: Seat
    tile: Tile
    serial: int
    annexed: bool
    face_down: bool = field(default=False, eq=False)
    """The others see HIDDEN for its tile."""


@frozen
class KongShown:
    """At the end of the hand, the seat's next face-down kong is turned over."""

    seat: Seat
    tile: Tile


@frozen
class BonusOffered:
    """The bonus tile that the seat has just declared may be robbed, as a kong may."""

    seat: Seat
    tile: Tile
    serial: int


@frozen
class IndicatorShown:
    """A tile of the dead wall is turned up, to name the dora."""

    tile: Tile


@frozen
class Passed:
    seat: Seat
    serial: int
    timed_out: bool = False


@frozen
class Claimed:
    """A claim is lodged. It is settled once all three have answered."""

    seat: Seat
    serial: int
    claim: Claim


@frozen
class ClaimDenied:
    seat: Seat


@frozen
class ChowGranted:
    """The seat may have the tile, and must now say where in the chow it goes."""

    seat: Seat
    tile: Tile


@frozen
class Took:
    """The discarded or robbed tile goes into an exposed meld. Only a chow has a place."""

    seat: Seat
    shape: Shape
    tile: Tile
    place: Place | None = None


@frozen
class DangerAnnounced:
    """The tile just taken was dangerous. `seat` supplied it."""

    seat: Seat
    serial: int
    no_choice: bool


@frozen
class WentOut:
    """Mah-jong. `tile` is HIDDEN when a discard is claimed for it."""

    seat: Seat
    tile: Tile
    robbed: bool = False


@frozen
class Formed:
    """A concealed meld is declared after the mah-jong."""

    seat: Seat
    shape: Shape
    tile: Tile


@frozen
class WondersShown:
    """Thirteen Unique Wonders: the tiles from the hand, and the claimed one or HIDDEN."""

    seat: Seat
    tiles: tuple[Tile, ...] = field(converter=_in_order)
    claimed: Tile = HIDDEN


@frozen
class TilesShown:
    seat: Seat
    tiles: tuple[Tile, ...] = field(converter=_in_order)


@frozen
class Scored:
    seat: Seat
    score: int
    explanation: str = field(default="", eq=False)


@frozen
class Settled:
    changes: tuple[int, ...]
    """By seat."""
    explanation: str = field(default="", eq=False)


@frozen
class Paid:
    """Payments in a hand that nobody has won. `WashedOut` follows."""

    changes: tuple[int, ...]
    explanation: str = field(default="", eq=False)


@frozen
class WashedOut:
    abandoned: bool = field(default=False, eq=False)


@frozen
class OptionSet:
    name: str
    value: int


@frozen
class TileSwapped:
    seat: Seat
    old: Tile
    new: Tile


Event = (
    Drew
    | BonusDeclared
    | OpeningFinished
    | Discarded
    | KongDeclared
    | KongShown
    | BonusOffered
    | IndicatorShown
    | Passed
    | Claimed
    | ClaimDenied
    | ChowGranted
    | Took
    | DangerAnnounced
    | WentOut
    | Formed
    | WondersShown
    | TilesShown
    | Scored
    | Settled
    | Paid
    | WashedOut
    | OptionSet
    | TileSwapped
)

_HIDDEN_DRAWS = [[Drew(seat, HIDDEN, loose) for loose in (False, True)] for seat in range(4)]
_PRIVATE = (ClaimDenied, ChowGranted, TileSwapped, KongDeclared)


def visible_to(seat: Seat | None, event: Event) -> Event | None:
    """What `seat`, or a spectator for None, may know of an event.

    Everything that leaves a table goes through here. Only an event's own seat ever sees more
    than a spectator does.
    """
    if isinstance(event, Drew):
        return event if event.seat == seat else _HIDDEN_DRAWS[event.seat][event.loose]
    if isinstance(event, Passed):
        return event if not event.timed_out or event.seat == seat else None
    if not isinstance(event, _PRIVATE) or event.seat == seat:
        return event
    if isinstance(event, KongDeclared):
        return evolve(event, tile=HIDDEN) if event.face_down else event
    return None
