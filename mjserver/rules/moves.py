"""What a seat can do, and what the table can rule."""

from attrs import fields, frozen

from protocol.tiles import CODES, Place, Tile

Seat = int
"""A place in this hand: 0 East, 1 South, 2 West, 3 North."""


def others(seat: Seat) -> list[Seat]:
    return [other for other in range(4) if other != seat]


class IllegalMove(Exception):
    """The rules refuse a move. Nothing has changed, and the message says why."""


_CODES = dict(enumerate(CODES))


def _written(move: "TurnMove | Pass | Chow") -> str:
    """A move with its tile's code, and without what has its default: ``Discard(5B)``."""
    words = []
    for field in fields(type(move)):
        value = getattr(move, field.name)
        if field.name == "tile":
            words.append(_CODES.get(value, repr(value)) if isinstance(value, int) else repr(value))
        elif value != field.default:
            words.append(str(value) if isinstance(value, Place) else f"{field.name}={value!r}")
    return f"{type(move).__name__}({', '.join(words)})"


@frozen
class Discard:
    tile: Tile
    calling: bool = False
    """Make the rule set's call with it: Original Call, or riichi."""

    __repr__ = _written


@frozen
class DeclareBonus:
    tile: Tile

    __repr__ = _written


@frozen
class FinishOpening:
    """End one's opening declarations."""


@frozen
class ConcealedKong:
    tile: Tile

    __repr__ = _written


@frozen
class AddToPung:
    tile: Tile

    __repr__ = _written


@frozen
class Pass:
    timed_out: bool = False

    __repr__ = _written


@frozen
class Chow:
    """Claim the discard for a chow, name its place afterwards, or use a winning tile so."""

    place: Place

    __repr__ = _written


@frozen
class Pung:
    """Claim the discard for a pung, or use a winning tile so."""


@frozen
class Kong:
    """Claim the discard for a kong."""


@frozen
class MahJong:
    """Go out: in one's own turn, on a discard, or by robbing a kong."""


@frozen
class Pair:
    """Use a claimed winning tile for the pair."""


@frozen
class Wonders:
    """Use a claimed winning tile for Thirteen Unique Wonders."""


@frozen
class FormChow:
    tile: Tile
    """The lowest of the three."""


@frozen
class FormPung:
    tile: Tile


@frozen
class FormPair:
    tile: Tile


@frozen
class FormWonders:
    """Declare self-drawn Thirteen Unique Wonders."""


@frozen
class ShowTiles:
    """Finish declaring a losing hand."""


Claim = Chow | Pung | Kong | MahJong
TurnMove = Discard | DeclareBonus | FinishOpening | ConcealedKong | AddToPung
Declaration = Pair | Wonders | FormChow | FormPung | FormPair | FormWonders | ShowTiles
Move = TurnMove | Pass | Claim | Declaration


@frozen
class SetOption:
    name: str
    value: int


@frozen
class SwapTile:
    """Exchange one of the seat's tiles for one still in the wall, to stage a position."""

    old: Tile
    new: Tile


@frozen
class Abandon:
    """End the hand as a wash-out because a player has left."""


Ruling = SetOption | SwapTile | Abandon
"""A change that the table makes. It is recorded like a move, but is never a legal one."""
