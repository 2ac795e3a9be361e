"""The melds that moves make."""

from collections.abc import Callable

from mjserver.rules import moves as mv
from mjserver.rules.melds import Meld, Shape, claimed_meld
from mjserver.rules.moves import Move
from mjserver.rules.shapes import Counts, without
from protocol.tiles import Tile

FORMED_SHAPES: dict[type, Shape] = {
    mv.FormChow: Shape.CHOW,
    mv.FormPung: Shape.PUNG,
    mv.FormPair: Shape.PAIR,
}
FORMING: dict[Shape, Callable[[Tile], Move]] = {s: form for form, s in FORMED_SHAPES.items()}
TAKEN_SHAPES: dict[type, Shape] = {
    mv.Chow: Shape.CHOW,
    mv.Pung: Shape.PUNG,
    mv.Kong: Shape.KONG,
    mv.Pair: Shape.PAIR,
}


def take_with(counts: Counts, tile: Tile, move: Move) -> tuple[Meld, Counts] | None:
    """The meld that `move` makes of an offered tile, and what is left in hand; None if none."""
    place = move.place if isinstance(move, mv.Chow) else None
    meld = claimed_meld(TAKEN_SHAPES[move.__class__], tile, place)
    if meld is None:
        return None
    needed = list(meld.tiles)
    needed.remove(tile)
    rest = without(counts, needed)
    return None if rest is None else (meld, rest)


def swaps(meld: Meld, taken: Tile) -> set[Tile]:
    """The kinds that the tiles from the hand would also have made a set with."""
    if meld.shape is Shape.CHOW:
        if taken == meld.tile and taken % 9 < 6:
            return {taken, taken + 3}
        if taken == meld.tile + 2 and taken % 9 > 2:
            return {taken, taken - 3}
    return {taken}
