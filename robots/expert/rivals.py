"""What the other three are up to, judged from what they have shown.

Everything has a last axis for positions, so that training can read many at once. `seats` is what
each seat has shown, in order of play from our own.
"""

import numpy as np
from attrs import frozen

from robots.distance import GROUP
from robots.expert import layout as at
from robots.expert.network import Floats, Network, relu, run, sigmoid

WAITS, PUNGS, HOLDS, GROWTH, THROWS = range(5)
"""The network's outputs."""

_GROUPS = np.array(GROUP)[:, None] == np.array(GROUP)
_OTHER_SUITS = ~_GROUPS & (np.array(GROUP) < 3)
_SAME, _NEAR = np.eye(at.KINDS), (at.APART == 1) | (at.APART == 2)
# Each makes one input, for every tile, out of some rows of a seat.
_RELATIONS = [
    *((at.THROWN, by) for by in (_SAME, _GROUPS, _OTHER_SUITS)),
    *((at.THROWN, n == at.APART) for n in (1, 2, 3)),
    *((at.LATELY, by) for by in (_SAME, _NEAR, _GROUPS)),
    *((at.DECLARED, by) for by in (_NEAR, _GROUPS, _OTHER_SUITS)),
    (at.WORTH, _SAME),
]
_BY_SOURCE = [
    (rows, np.vstack([by for source, by in _RELATIONS if source == rows], dtype=np.float32))
    for rows in (at.THROWN, at.LATELY, at.DECLARED, at.WORTH)
]
_AROUND = np.vstack([_SAME, at.APART == 1, at.APART == 2], dtype=np.float32)
_SUMS = np.vstack([_GROUPS[::9], at.SORTS[0]], dtype=np.float32)
_STEPS = np.arange(4, dtype=np.float32)[:, None, None]


def reading_inputs(settings: Floats, seats: Floats) -> Floats:
    """By input, tile, rival and position: what bears on whether they want that tile."""
    size, unseen = settings.shape[1], settings[at.UNSEEN]
    rivals = seats[:, 1:].reshape(at.SEAT_SIZE, -1)
    related = [(by @ rivals[rows]).reshape(-1, at.KINDS, 3, size) for rows, by in _BY_SOURCE]

    # For each chow, the product of what is unseen of its other two tiles.
    ways = at.IN_CHOW.T @ np.exp(at.IN_CHOW @ np.log(unseen + 0.01)) / (unseen + 0.01)
    of_tile = [at.SORTS[:, :, None, None], (unseen > _STEPS[:3])[:, :, None], ways[None, :, None]]
    of_tile.append(seats[at.LATELY].sum(axis=1, keepdims=True)[None])

    sets, chows = seats[at.SEAT_SETS, 1:], seats[at.SEAT_CHOWS, 1:]
    thrown = (_SUMS @ rivals[at.THROWN]).reshape(-1, 3, size)
    about = [chows == 0, chows == sets, chows, np.log(seats[at.WINNING, 1:])]
    about += [thrown[:3].min(axis=0), thrown[3], thrown[4]]
    of_rival = [(sets > _STEPS)[:, None], np.array(about, np.float32)[:, None]]
    stage = settings[at.DISCARDS].reshape(1, 1, 1, size)

    # A copy that went unclaimed tells much more than one in our hand, though neither is unseen.
    gone = seats[at.THROWN].sum(axis=1)
    around = (_AROUND @ np.hstack([gone, unseen])).reshape(3, at.KINDS, 2, 1, size)
    unclaimed = [(gone > _STEPS[:2])[:, :, None], around[:, :, 0], around[1:, :, 1]]

    # They could have taken a chow from the seat before, and may feed one to the seat after.
    before = (_AROUND @ seats[at.LATELY, :3].reshape(at.KINDS, -1)).reshape(3, at.KINDS, 3, size)
    after = seats[at.THROWN].take([2, 3, 0], axis=1)[None]
    declared = seats[at.DECLARED].sum(axis=1, keepdims=True)[None]

    blocks = [*related, *of_tile, *of_rival, stage, *unclaimed, before, after, declared]
    inputs, start = np.empty((sum(map(len, blocks)), at.KINDS, 3, size), np.float32), 0
    for block in blocks:
        inputs[start : start + len(block)] = block
        start += len(block)
    return inputs


@frozen
class Reading:
    """By tile, rival and position."""

    waits: Floats
    """The chance that they would go out on it."""
    pungs: Floats
    """The chance that they hold two or more of it."""
    holds: Floats
    """The chance that they hold any one unseen copy."""
    score: Floats
    """What they would score by going out on it."""
    throws: Floats
    """How likely each unseen copy is to be their next discard. The mean is about 1."""


def read_rivals(network: Network, settings: Floats, seats: Floats) -> Reading:
    inputs = reading_inputs(settings, seats)
    raw = run(network, inputs.reshape(len(inputs), -1), relu).reshape(-1, *inputs.shape[1:])
    waits, pungs, holds = sigmoid(raw[:GROWTH])
    growth, throws = np.exp(np.minimum(raw[GROWTH:], 3))
    score = np.minimum(seats[at.WINNING, 1:] * growth, settings[at.LIMIT])
    return Reading(waits, pungs * (settings[at.UNSEEN] >= 2)[:, None], holds, score, throws)
