"""The two upper tiers."""

from collections.abc import Sequence

import numpy as np

from mjserver.rules.moves import Move
from mjserver.rules.view import View
from robots.expert.evaluator import Choices, Evaluator
from robots.expert.network import Floats
from robots.expert.prospects import WIN_SCORE
from robots.robot import Robot

# The search is bounded by work: so many hands, of those that are close to the best. Close is
# within some points, and a share of what the best stands to win.
_SEARCHED, _CLOSE, _CLOSE_SHARE = 4, 4.0, 0.12
# Most draws leave a hand as it is, so one turn shows only part of the network's error.
_ERROR_OVER_SHIFT = 1.15


class Expert(Robot):
    """Takes the move with the best expected settlement."""

    def weigh(self, view: View, moves: Sequence[Move]) -> list[float]:
        evaluator = Evaluator(view)
        choices = evaluator.choices(moves)
        values = self.values(evaluator, choices)
        best: list[float] = values[choices.best_of_each(values)].tolist()
        return best

    def values(self, evaluator: Evaluator, choices: Choices) -> Floats:
        return choices.values


class Wizard(Expert):
    """Looks a turn ahead when moves are close."""

    def values(self, evaluator: Evaluator, choices: Choices) -> Floats:
        values = choices.values.copy()
        best = np.argsort(-values, kind="stable")[:_SEARCHED]
        winnings = choices.prospects[WIN_SCORE, best[0]] * evaluator.worth[WIN_SCORE]
        close = best[values[best] > values[best[0]] - _CLOSE - _CLOSE_SHARE * winnings]
        if len(close) > 1 and evaluator.can_look_ahead():
            shifts = _ERROR_OVER_SHIFT * evaluator.lookahead_gain(choices, close)
            # None of them may fall behind a move that was not examined.
            values[close] += shifts - shifts.min()
        return values
