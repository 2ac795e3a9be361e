"""The two lower tiers, which go by rules of thumb and know nothing of scores."""

from collections.abc import Sequence

from mjserver.rules import moves as mv
from mjserver.rules.moves import Move
from mjserver.rules.shapes import Counts
from mjserver.rules.view import View
from protocol.tiles import FIRST_WIND, Tile
from robots.outlook import kept_after, missing_after_discards, missing_from
from robots.robot import KONGS, Robot

STEP = 60.0
"""Points for being a tile nearer to a win."""
_EAGERNESS = {mv.Chow: STEP, mv.Pass: 0.0, mv.FinishOpening: 0.0}


def _company(counts: Counts, tile: Tile, weights: tuple[float, float, float]) -> float:
    """The tiles in hand that are like this one, next to it, or two away, weighted in that order."""
    alike, beside, apart = weights
    if tile >= FIRST_WIND:
        return alike * counts[tile]
    rank = tile % 9
    return (
        alike * counts[tile]
        + beside * ((rank > 0 and counts[tile - 1]) + (rank < 8 and counts[tile + 1]))
        + apart * ((rank > 1 and counts[tile - 2]) + (rank < 7 and counts[tile + 2]))
    )


class Beginner(Robot):
    """Makes a beginner's mistakes.

    It claims every chow it can, useful or not, but overlooks pungs and kongs. It takes honours for
    dead weight, even in pairs. It keeps the tiles that are close together, without working out the
    sets in them, and never looks at the discards.
    """

    def weigh(self, view: View, moves: Sequence[Move]) -> list[float]:
        return [
            -_company(view.mine.counts, move.tile, (10, 12, 5))
            if isinstance(move, mv.Discard)
            else _EAGERNESS.get(type(move), -9 * STEP)
            for move in moves
        ]


class Hurrier(Robot):
    """Plays for the fewest tiles to a win, and of equal discards throws the loneliest."""

    def weigh(self, view: View, moves: Sequence[Move]) -> list[float]:
        counts, tiles = view.mine.counts, [m.tile for m in moves if type(m) is mv.Discard]
        missing = iter(missing_after_discards(view, tiles) if tiles else ())
        return [
            -STEP * next(missing) - _company(counts, move.tile, (3, 2, 1.5))
            if type(move) is mv.Discard
            else self._value(view, move)
            for move in moves
        ]

    def _value(self, view: View, move: Move) -> float:
        value = -STEP * missing_from(view, kept_after(view, move))
        # A claim must save a whole tile, and a kong must not cost one.
        return value - isinstance(move, mv.Chow | mv.Pung) + isinstance(move, KONGS)
