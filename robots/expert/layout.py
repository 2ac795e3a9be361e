"""Hands and their surroundings as rows of numbers, so that many can be judged at once."""

from collections.abc import Iterable
from functools import cache, lru_cache

import numpy as np
from numpy.typing import NDArray

from mjserver.rules import items
from mjserver.rules.items import DeclaredHand
from mjserver.rules.melds import Meld, Shape
from mjserver.rules.options import Options
from mjserver.rules.scoring import award_for, score_hand
from protocol.tiles import DRAGONS, FIRST_WIND, MAJORS, PLAYING, TERMINALS, WINDS, Tile
from robots.expert.network import Floats

Hands = NDArray[np.int16]
Indices = NDArray[np.intp]

# The columns of a hand. A declared set adds to them.
HELD = slice(0, 34)
OPEN_PUNGS = slice(34, 68)
HONOUR_SETS = slice(68, 75)
SUIT_SETS = slice(75, 78)
SETS, CHOWS, EXPOSED, MINOR_SETS, POINTS = range(78, 83)
HAND_SIZE = 83

# The columns of a setting: all that matters besides the hand.
UNSEEN = slice(0, 34)
DOUBLES = slice(34, 41)
"""By honour: the doubles that a set of it earns."""
BONUS_POINTS, BONUS_DOUBLES, GOING_OUT, LIMIT = range(41, 45)
FULLY_CONCEALED, SEMI_CONCEALED, SEVEN_PAIRS, LOSERS_SETTLE = range(45, 49)
GAP, DISCARDS, LIVE, HAZARD, RIVAL_SETS = range(49, 54)
"""GAP is how many others discard before our next draw."""
SETTING_SIZE = 54

# Outside these bounds play changes little, and under a tiny limit a robot should still try to win.
_LIMITS = (200, 4000)

_TILES = np.arange(len(PLAYING))
_SAME_SUIT = (_TILES[:, None] // 9 == _TILES // 9) & (_TILES < FIRST_WIND)
APART = np.where(_SAME_SUIT, abs(_TILES[:, None] - _TILES), 99)
"""By two tiles: the difference of their numbers, or 99 unless they are of one suit."""
IN_CHOW = (APART[:, [t for t in range(FIRST_WIND) if 0 < t % 9 < 8]] <= 1).astype(np.float32)
"""By tile, and by each of the 21 chows."""
SORTS = np.array(
    [
        [
            t < FIRST_WIND and 2 <= t % 9 <= 6,
            t < FIRST_WIND and t % 9 in (1, 7),
            t in TERMINALS,
            t in WINDS,
            t in DRAGONS,
        ]
        for t in PLAYING
    ],
    np.float32,
)
"""By tile: whether it is a 3 to 7, a 2 or 8, a terminal, a wind or a dragon."""


@cache
def set_row(meld: Meld) -> Hands:
    row = np.zeros(HAND_SIZE, np.int16)
    row[SETS], row[EXPOSED] = 1, meld.exposed
    row[MINOR_SETS] = not MAJORS.issuperset(meld.tiles)
    if meld.tile < FIRST_WIND:
        row[SUIT_SETS][meld.tile // 9] = 1
    else:
        row[HONOUR_SETS][meld.tile - FIRST_WIND] = 1
    if meld.shape is Shape.CHOW:
        row[CHOWS] = 1
    else:
        row[POINTS] = items.SET_POINTS[meld.shape, meld.exposed, meld.tile in MAJORS].worth
        row[OPEN_PUNGS][meld.tile] = meld.shape is Shape.PUNG
    return row


def hand_row(counts: list[int], melds: Iterable[Meld]) -> Hands:
    row = np.zeros(HAND_SIZE, np.int16)
    row[HELD] = counts[HELD]
    for meld in melds:
        row += set_row(meld)
    return row


def each_discard(hands: Hands) -> tuple[Indices, Indices, Hands]:
    """Every way to discard from these hands: which hand, which tile, and what is left."""
    origins, tiles = np.nonzero(hands[:, HELD])
    left = hands[origins]
    left[np.arange(len(left)), tiles] -= 1
    return origins, tiles, left


def standing_score(hand: DeclaredHand) -> tuple[int, int]:
    """The points and doubles of what has been declared."""
    awards = score_hand(hand).awards
    return sum(a.points for a in awards), min(8, sum(a.doubles for a in awards))


def limit_of(options: Options) -> int:
    return _LIMITS[1] if options.no_limit else min(max(options.score_limit, _LIMITS[0]), _LIMITS[1])


def going_out_points(options: Options) -> int:
    award = award_for(items.Item("", "mah_jong_score"), options)
    return limit_of(options) * award.limit_percent // 100 or award.points


def honour_doubles(seat: int, wind: int) -> list[int]:
    return [(each == seat) + (each == wind) for each in range(len(WINDS))] + [1] * len(DRAGONS)


@lru_cache(maxsize=1024)
def fixed_setting(options: Options, seat: int, wind: int, bonus: tuple[Tile, ...]) -> Floats:
    """The part of a setting that discards do not change. Copy it before filling in the rest."""
    row = np.zeros(SETTING_SIZE, np.float32)
    row[DOUBLES] = honour_doubles(seat, wind)
    if bonus:
        flowers = DeclaredHand((), bonus, PLAYING, seat, wind, options)
        row[[BONUS_POINTS, BONUS_DOUBLES]] = standing_score(flowers)
    row[GOING_OUT], row[LIMIT] = going_out_points(options), limit_of(options)
    for column, name in (FULLY_CONCEALED, "concealed_fully"), (SEMI_CONCEALED, "concealed_almost"):
        award = award_for(items.Item("", name), options)
        row[column] = min(2, award.doubles + award.points / 30 + award.limit_percent)
    row[SEVEN_PAIRS], row[LOSERS_SETTLE] = options.seven_pairs, options.losers_settle
    return row
