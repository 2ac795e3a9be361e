"""The two lower tiers, which go by rules of thumb and know nothing of scores."""

from collections.abc import Sequence

from mjserver.rules import moves as mv
from mjserver.rules.moves import Move
from mjserver.rules.view import View
from protocol.tiles import FIRST_WIND, TERMINALS, Tile
from robots.distance import Distance
from robots.outlook import kept_after, outlook
from robots.robot import Robot

_STEP = 60.0
"""Points for being a tile nearer to a win."""
_KONGS = (mv.Kong, mv.ConcealedKong, mv.AddToPung)


def _neighbours(view: View, tile: Tile) -> int:
    """How many tiles of the hand could share a chow with this one."""
    if tile >= FIRST_WIND:
        return 0
    low = tile - tile % 9
    return sum(view.mine.counts[max(low, tile - 2) : min(low + 9, tile + 3)])


class Beginner(Robot):
    """Makes a beginner's mistakes.

    It claims whatever it can, useful or not, and sees no point in kongs. It takes honours for dead
    weight, even in pairs, clings to ones and nines, and never looks at the discards.
    """

    def weigh(self, view: View, moves: Sequence[Move]) -> list[float]:
        mine = view.mine
        distance = Distance(mine.counts, len(mine.melds))
        values = []
        for move in moves:
            if not isinstance(move, mv.Discard):
                values.append(self._eagerness(view, move))
            elif move.tile >= FIRST_WIND and mine.counts[move.tile] < 3 and distance.now > 1:
                values.append(_STEP / mine.counts[move.tile])
            else:
                setback = distance.after(move.tile, -1) - distance.now
                clinging = _STEP / 2 * (move.tile in TERMINALS)
                values.append(-_STEP * setback - 3 * _neighbours(view, move.tile) - clinging)
        return values

    def _eagerness(self, view: View, move: Move) -> float:
        if isinstance(move, _KONGS):
            return -4 * _STEP
        if isinstance(move, mv.Pass | mv.FinishOpening):
            return 0.0
        counts, melds = kept_after(view, move)
        return _STEP / (1 + Distance(counts, len(melds)).now)


class Hurrier(Robot):
    """Plays for the fewest tiles to a win, then for the most kinds of tile that help."""

    def weigh(self, view: View, moves: Sequence[Move]) -> list[float]:
        return [self._value(view, move) for move in moves]

    def _value(self, view: View, move: Move) -> float:
        ahead = outlook(view, move)
        value = -_STEP * ahead.missing
        if isinstance(move, mv.Chow | mv.Pung):
            return value - 1  # a claim must save a whole tile
        if isinstance(move, _KONGS):
            return value + _STEP - 1
        if isinstance(move, mv.Discard):
            kinds = sum(unseen > 0 for _, unseen in ahead.helpers)
            return value + 1.5 * kinds - 0.1 * _neighbours(view, move.tile)
        return value
