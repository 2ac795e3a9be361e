"""How a hand is likely to end, by the value network."""

import numpy as np

from robots.expert.features import Features
from robots.expert.network import Floats, Network, chance, run, smooth

WIN, WIN_SCORE, LOSS, LOSS_SCORE = range(4)
"""The rows of prospects. Each score is multiplied by its chance, so that prospects add up."""

LOSER_SCORE_FLOOR = 4
"""Added to a loser's present score before the network multiplies it, since it may be 0."""


def prospects(network: Network, seen: Features) -> Floats:
    """The first layer sums up each suit alike. The rest see the whole hand."""
    suits = smooth(run(network[:1], seen.suits, smooth))
    return from_outputs(run(network[1:], whole_hand(suits, seen), smooth), seen)


def whole_hand(suits: Floats, seen: Features) -> Floats:
    likeliest = np.einsum("sfh,sh->fh", suits, seen.likeliest.astype(np.float32))
    return np.concatenate([suits.sum(axis=0), likeliest, seen.overall])


def from_outputs(raw: Floats, seen: Features) -> Floats:
    chances, growth = chance(raw[::2]), np.exp(np.minimum(raw[1::2], 5))
    result = np.empty_like(raw)
    result[WIN] = chances[0]
    result[LOSS] = (1 - chances[0]) * chances[1]
    result[WIN_SCORE] = result[WIN] * growth[0] * seen.winning
    result[LOSS_SCORE] = result[LOSS] * growth[1] * (seen.losing + LOSER_SCORE_FLOOR)
    return result
