"""How a hand is likely to end, and the settlement to expect from that."""

import numpy as np

from robots.expert.features import Features
from robots.expert.network import Floats, Network, chance, run

WIN, WIN_SCORE, LOSS, LOSS_SCORE = range(4)
"""The columns of prospects. Each score is multiplied by its chance, so that prospects add up."""

LOSER_SCORE_FLOOR = 4
"""Added to a loser's present score before the network multiplies it, since it may be 0."""


def prospects(network: Network, seen: Features) -> Floats:
    raw = run(network, seen.inputs)
    chances, growth = chance(raw[:, ::2]), np.exp(np.minimum(raw[:, 1::2], 5))
    result = np.empty_like(raw)
    result[:, WIN] = chances[:, 0]
    result[:, LOSS] = (1 - chances[:, 0]) * chances[:, 1]
    result[:, WIN_SCORE] = result[:, WIN] * growth[:, 0] * seen.winning
    result[:, LOSS_SCORE] = result[:, LOSS] * growth[:, 1] * (seen.losing + LOSER_SCORE_FLOOR)
    return result
