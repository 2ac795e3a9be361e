"""The two upper tiers."""

from collections.abc import Sequence

import numpy as np

from mjserver.rules.moves import Move
from mjserver.rules.view import View
from robots.expert.judge import Choices, Judge
from robots.expert.network import Floats
from robots.robot import Robot

# The search is bounded by work: so many hands, of those within so many points of the best.
_SEARCHED, _CLOSE = 4, 6.0


class Expert(Robot):
    """Takes the move with the best expected settlement."""

    def weigh(self, view: View, moves: Sequence[Move]) -> list[float]:
        judge = Judge(view)
        choices = judge.choices(moves)
        values = self.values(judge, choices)
        best: list[float] = values[choices.best_of_each(values)].tolist()
        return best

    def values(self, judge: Judge, choices: Choices) -> Floats:
        return choices.values


class Wizard(Expert):
    """Looks a turn ahead when moves are close."""

    def values(self, judge: Judge, choices: Choices) -> Floats:
        values = choices.values.copy()
        best = np.argsort(-values, kind="stable")[:_SEARCHED]
        close = best[values[best] > values[best[0]] - _CLOSE]
        if len(close) > 1 and judge.can_look_ahead():
            shifts = judge.look_ahead(choices, close) - values[close]
            # None of them may fall behind a move that was not examined.
            values[close] += shifts - shifts.min()
        return values
