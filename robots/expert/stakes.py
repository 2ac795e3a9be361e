"""What the ends of a hand are worth to a seat, and what each discard may cost it."""

import numpy as np
from attrs import frozen

from robots.expert import layout as at
from robots.expert.layout import Indices
from robots.expert.network import Floats
from robots.expert.prospects import LOSS, LOSS_SCORE, WIN_SCORE
from robots.expert.rivals import Reading

# As seen at the simulated tables: a rival's final score over what it would be now, and the points
# that a winner and a loser add besides, which dwindle over so many discards.
_GROWTH, _WINNER_EXTRA, _LOSER_EXTRA, _EXTRAS_END = 1.27, 14, 10.5, 55
# A rival who waits for a tile may well win without it, so keeping it back saves only this much.
_RISK_SAVED = 0.5
# The points that a rival's pung costs us, and twice as much again for each double in it.
_PUNG_COST = 2.5


@frozen
class Stakes:
    """The last axis is for positions."""

    worth: Floats
    """The points for each row of the prospects."""
    risks: Floats
    """By tile: what discarding it adds to the chance of a loss."""
    charges: Floats
    """By tile: what else that costs, in points."""

    def weigh(
        self, ahead: Floats, losing: Floats, thrown: Indices, positions: Indices
    ) -> tuple[Floats, Floats]:
        """The prospects of some hands with the risk of their discard, and their value in points.

        `thrown` is HIDDEN where nothing is discarded.
        """
        throws, tiles = thrown < at.KINDS, np.minimum(thrown, at.KINDS - 1)
        risk = self.risks[tiles, positions] * throws
        ahead = ahead * (1 - risk)
        ahead[LOSS] += risk
        ahead[LOSS_SCORE] += risk * losing
        values = (ahead * self.worth.take(positions, axis=1)).sum(axis=0)
        return ahead, values - self.charges[tiles, positions] * throws


def compute_stakes(settings: Floats, seats: Floats, reading: Reading) -> tuple[Floats, Stakes]:
    """The settings, complete with the rows that come from the reading, and the stakes."""
    settings, unseen = settings.copy(), settings[at.UNSEEN]
    hidden = unseen.sum(axis=0)
    outs = reading.waits * unseen[:, None] + 1e-9
    hazards = outs.sum(axis=0) / hidden
    earliness = np.maximum(1 - settings[at.DISCARDS] / _EXTRAS_END, 0)
    scores = _GROWTH * (outs * reading.score).sum(axis=0) / (hazards * hidden)
    scores = np.minimum(scores + _WINNER_EXTRA * earliness, settings[at.LIMIT])
    hazard = hazards.sum(axis=0)
    likely = (hazards + 0.01) / (hazard + 0.03)

    stakes = np.maximum(seats[at.STAKE, 1:], seats[at.STAKE, 0])
    settling = stakes * settings[at.LOSERS_SETTLE]
    owed = settling * (_GROWTH * seats[at.LOSING, 1:] + _LOSER_EXTRA * earliness)
    # By rival, should they win: what we owe the other two losers for their scores.
    to_losers = owed.sum(axis=0) - owed
    # Under DiscDoubles about half of all payments are doubled.
    paid = stakes * (1 + settings[at.DISC_DOUBLES] / 2)
    bills = paid * scores + to_losers
    worth = np.zeros((4, len(hidden)), np.float32)
    worth[WIN_SCORE] = paid.sum(axis=0)
    worth[LOSS] = -(likely * bills).sum(axis=0)
    worth[LOSS_SCORE] = ((1 - likely) * settling).sum(axis=0)

    # The prospects allow for an ordinary loss, so only the difference is charged.
    dearer = reading.score * (stakes * (1 + settings[at.DISC_DOUBLES])) + (to_losers + worth[LOSS])
    # Early on, holding a tile back only gives a rival time to pair it.
    pung = stakes * (_PUNG_COST * np.minimum(1, settings[at.DISCARDS] / 30))
    pungs = reading.pungs * (1 + 2 * seats[at.WORTH, 1:]) * pung
    charges = (_RISK_SAVED * reading.waits * dearer + pungs).sum(axis=1)

    in_wall = np.maximum(1 - reading.holds.sum(axis=1), 0.05)
    settings[at.DRAWN] = in_wall * (hidden / (in_wall * unseen).sum(axis=0))
    throws = reading.throws * (hidden / (reading.throws * unseen[:, None]).sum(axis=0))
    settings[at.OFFERED], settings[at.FROM_LEFT] = throws.sum(axis=1), throws[:, 2]
    settings[at.DANGER] = 1 - (1 - reading.waits).prod(axis=1)
    settings[at.RIVAL_SETS] = seats[at.SEAT_SETS, 1:].sum(axis=0)
    settings[at.HAZARD], settings[at.FEAR] = (
        10 * np.sqrt(hazard),
        np.log(-worth[LOSS] / worth[WIN_SCORE]),
    )
    return settings, Stakes(worth, _RISK_SAVED * settings[at.DANGER], charges)
