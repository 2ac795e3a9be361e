"""How a hand is likely to end, by the value network."""

import numpy as np

from robots.expert.features import Features
from robots.expert.network import Floats, Network, gated_tanh, run, sigmoid

WIN, WIN_SCORE, LOSS, LOSS_SCORE = range(4)
"""The rows of prospects. Each score is multiplied by its chance, so that prospects add up."""

LOSER_SCORE_FLOOR = 8
"""The network gives what a loser's score will gain, as a share of this and the present score."""


def prospects(network: Network, seen: Features) -> Floats:
    """The first layer sums up each suit alike. The rest see the whole hand."""
    suits = gated_tanh(run(network[:1], seen.suits, gated_tanh))
    return from_outputs(run(network[1:], whole_hand(suits, seen), gated_tanh), seen)


def whole_hand(suits: Floats, seen: Features) -> Floats:
    likeliest = np.einsum("sfh,sh->fh", suits, seen.likeliest.astype(np.float32))
    return np.concatenate([suits.sum(axis=0), likeliest, seen.overall])


def from_outputs(raw: Floats, seen: Features) -> Floats:
    chances, result = sigmoid(raw[::2]), np.empty_like(raw)
    result[WIN] = chances[0]
    result[LOSS] = (1 - chances[0]) * chances[1]
    result[WIN_SCORE] = result[WIN] * np.exp(np.minimum(raw[WIN_SCORE], 5)) * seen.winning
    gain = raw[LOSS_SCORE] * (seen.losing + LOSER_SCORE_FLOOR)
    result[LOSS_SCORE] = result[LOSS] * (seen.losing + gain)
    return result


def without_wins(ahead: Floats) -> Floats:
    """One hand's prospects, given that it does not win."""
    rest: Floats = ahead / max(1 - ahead[WIN], 1e-6)
    rest[[WIN, WIN_SCORE]] = 0
    return rest
