"""Hands and their surroundings as columns of numbers, so that many can be evaluated at once."""

import numpy as np
from numpy.typing import NDArray

from protocol.tiles import DRAGONS, FIRST_WIND, PLAYING, TERMINALS, WINDS
from robots.expert.network import Floats

Indices = NDArray[np.intp]
KINDS = len(PLAYING)

# The rows of a hand between turns. A declared set adds to them.
HELD = slice(0, 34)
OPEN_PUNGS = slice(34, 68)
HONOUR_SETS = slice(68, 75)
SUIT_SETS = slice(75, 78)
SETS, CHOWS, EXPOSED, MINOR_SETS, POINTS, GAP = range(78, 84)
"""GAP is how many others discard before the hand's next draw."""
HAND_SIZE = 84

# The rows of a setting: all that matters besides the hand.
UNSEEN = slice(0, 34)
DOUBLES = slice(34, 41)
"""By honour: the doubles that a set of it earns."""
BONUS_POINTS, BONUS_DOUBLES, GOING_OUT, LIMIT = range(41, 45)
FULLY_CONCEALED, SEMI_CONCEALED, SEVEN_PAIRS, LOSERS_SETTLE, DISC_DOUBLES = range(45, 50)
DISCARDS, LIVE = range(50, 52)
# Those up to DANGER come from reading the rivals.
RIVAL_SETS, HAZARD, FEAR = range(52, 55)
"""HAZARD is the root of the chance, in percent, that a tile is one that a rival waits for.

FEAR is what a loss costs, in points of a winning score."""
DRAWN, OFFERED, FROM_LEFT = slice(55, 89), slice(89, 123), slice(123, 157)
"""By tile: how readily one unseen copy comes from the wall, from any rival, and from the left."""
DANGER = slice(157, 191)
"""By tile: the chance that somebody goes out on it."""
BONUS_LEFT = 191
"""Unseen flowers and seasons."""
SETTING_SIZE = 192

# The rows of what a seat has shown.
THROWN, LATELY, DECLARED, WORTH = (slice(n * KINDS, (n + 1) * KINDS) for n in range(4))
"""LATELY counts each discard for less as it ages. WORTH is the seat's doubles for a set."""
SEAT_SETS, SEAT_CHOWS, WINNING, LOSING, STAKE = range(4 * KINDS, 4 * KINDS + 5)
"""The scores are those of the declared tiles alone. STAKE is 2 for a doubling East, else 1."""
SEAT_SIZE = 4 * KINDS + 5
FADING = 0.6

_TILES = np.arange(KINDS)
_SAME_SUIT = (_TILES[:, None] // 9 == _TILES // 9) & (_TILES < FIRST_WIND)
APART = np.where(_SAME_SUIT, abs(_TILES[:, None] - _TILES), 99)
"""By two tiles: the difference of their numbers, or 99 unless they are of one suit."""
IN_CHOW = (APART[[t for t in range(FIRST_WIND) if 0 < t % 9 < 8]] <= 1).astype(np.float32)
"""By each of the 21 chows, and by tile."""
SORTS = np.array(
    [
        [t < FIRST_WIND and 2 <= t % 9 <= 6 for t in PLAYING],
        [t < FIRST_WIND and t % 9 in (1, 7) for t in PLAYING],
        *([t in sort for t in PLAYING] for sort in (TERMINALS, WINDS, DRAGONS)),
    ],
    np.float32,
)
"""The tiles that are a 3 to 7, a 2 or 8, a terminal, a wind and a dragon."""


def discarding(hands: Floats, thrown: Indices) -> Floats:
    """Takes each hand's tile out of it, unless that is HIDDEN."""
    (some,) = (thrown < KINDS).nonzero()
    hands[thrown[some], some] -= 1
    hands[GAP, some] = 3
    return hands
