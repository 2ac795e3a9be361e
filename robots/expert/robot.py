"""The two upper tiers."""

from collections.abc import Sequence

import numpy as np

from mjserver.rules.moves import Move
from mjserver.rules.position import Phase
from mjserver.rules.view import View
from protocol.tiles import HIDDEN
from robots.expert.defence import risks
from robots.expert.judge import Choices, Judge
from robots.expert.lookahead import corrections
from robots.expert.network import Floats
from robots.robot import Robot

# The search is bounded by work: so many hands, of those within so many points of the best.
_SEARCHED, _CLOSE = 2, 3.0
# After the draw, the discards tried are that tile and so many of those that look best now.
_FOLLOWING = 4


class Expert(Robot):
    """Takes the move with the best expected settlement, less what its discard gives away."""

    carefree = 24
    """For so many discards of a hand it saves the work of reading its rivals."""

    def weigh(self, view: View, moves: Sequence[Move]) -> list[float]:
        judge = Judge(view)
        choices = judge.choices(moves)
        values = self.values(judge, choices)
        return [float(values[place]) for place in choices.best_of_each(values)]

    def values(self, judge: Judge, choices: Choices) -> Floats:
        return (
            choices.prospects @ judge.worth + choices.haste - risks(judge, choices, self.carefree)
        )


class Wizard(Expert):
    """Defends sooner, and looks a draw ahead when discards are close."""

    carefree = 12

    def values(self, judge: Judge, choices: Choices) -> Floats:
        values = super().values(judge, choices)
        order = np.argsort(-values, kind="stable")
        best = order[:_SEARCHED]
        close = best[values[best] > values[best[0]] - _CLOSE]
        only_discards = judge.view.phase is Phase.TURN and HIDDEN not in choices.thrown[close]
        if len(close) > 1 and only_discards and judge.view.live_tiles > 4:
            spare = [tile for tile in choices.thrown[order].tolist() if tile != HIDDEN][:_FOLLOWING]
            shifts = corrections(judge, choices.hands[close], spare)
            values[close] += shifts - shifts.mean()
        return values
