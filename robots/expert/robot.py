"""The two upper tiers of Chinese Classical."""

from collections.abc import Sequence

from mjserver.rules.moves import Move
from mjserver.rules.view import View
from robots.expert.evaluator import Evaluator
from robots.robot import Robot
from robots.simple import STEP, Hurrier


class Expert(Robot):
    """Takes the move with the best expected settlement."""

    def weigh(self, view: View, moves: Sequence[Move]) -> list[float]:
        return _settlements(view, moves)


class LightExpert(Hurrier):
    """Plays for speed, and lets the settlement choose between its best two if they are as quick."""

    def weigh(self, view: View, moves: Sequence[Move]) -> list[float]:
        values = super().weigh(view, moves)
        best = sorted(range(len(moves)), key=values.__getitem__, reverse=True)[:2]
        if len(best) == 2 and values[best[0]] - values[best[1]] < STEP / 2:
            first, second = _settlements(view, [moves[index] for index in best])
            # Both stay ahead of the rest, and as far apart as their settlements.
            floor = values[best[0]] + 1 - min(first, second)
            values[best[0]], values[best[1]] = floor + first, floor + second
        return values


def _settlements(view: View, moves: Sequence[Move]) -> list[float]:
    choices = Evaluator(view).choices(moves)
    best: list[float] = choices.values[choices.best_of_each()].tolist()
    return best
