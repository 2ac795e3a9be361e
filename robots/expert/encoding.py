"""A seat's view, as the columns of `layout`."""

from collections.abc import Iterable
from functools import cache, lru_cache

import numpy as np

from mjserver.rules.classical_table import ITEMS
from mjserver.rules.melds import Meld, Shape
from mjserver.rules.options import Options
from mjserver.rules.sets.classical import items
from mjserver.rules.sets.classical.items import DeclaredHand
from mjserver.rules.sets.classical.scoring import award_for, awards_of
from mjserver.rules.view import View
from protocol.tiles import BONUS, DRAGONS, FIRST_WIND, MAJORS, PLAYING, WINDS, Tile
from robots.expert import layout as at
from robots.expert.network import Floats

# Outside these bounds play changes little, and under a tiny limit a robot should still try to win.
_LIMITS = (200, 4000)


def hand_of(counts: list[int], melds: Iterable[Meld]) -> Floats:
    hand = np.zeros(at.HAND_SIZE, np.float32)
    hand[at.HELD] = counts[at.HELD]
    for meld in melds:
        hand += _added_by(meld)
    return hand


def setting_of(view: View) -> Floats:
    """All but the rows that come from reading the rivals."""
    mine, options = view.mine, view.options
    # Bonus tiles in hand are as good as declared.
    bonus = (*mine.bonus, *(tile for tile in BONUS if mine.counts[tile]))
    setting = _fixed_setting(options, view.seat, view.standing.wind, bonus).copy()
    setting[at.UNSEEN] = [view.unseen(tile) for tile in PLAYING]
    setting[at.DISCARDS], setting[at.LIVE] = view.discard_count, view.live_tiles
    if options.flowers:
        setting[at.BONUS_LEFT] = sum(map(view.unseen, BONUS))
    return setting[:, None]


def seats_of(view: View) -> Floats:
    """What each seat has shown, in order of play from our own."""
    seats = []
    for step in range(4):
        seat = (view.seat + step) % 4
        theirs = view.holdings[seat]
        melds, bonus = tuple(theirs.melds), tuple(theirs.bonus)
        declared = _declared(melds, bonus, seat, view.standing.wind, view.options)
        seats.append(declared + _river(tuple(theirs.discards)))
    return np.array(seats).T[:, :, None]


@cache
def _added_by(meld: Meld) -> Floats:
    rows = np.zeros(at.HAND_SIZE, np.float32)
    rows[at.SETS], rows[at.EXPOSED] = 1, meld.exposed
    rows[at.MINOR_SETS] = not MAJORS.issuperset(meld.tiles)
    if meld.tile < FIRST_WIND:
        rows[at.SUIT_SETS][meld.tile // 9] = 1
    else:
        rows[at.HONOUR_SETS][meld.tile - FIRST_WIND] = 1
    if meld.shape is Shape.CHOW:
        rows[at.CHOWS] = 1
    else:
        rows[at.POINTS] = items.SET_POINTS[meld.shape, meld.exposed, meld.tile in MAJORS].worth
        rows[at.OPEN_PUNGS][meld.tile] = meld.shape is Shape.PUNG
    return rows


@lru_cache(maxsize=256)
def _river(discards: tuple[Tile, ...]) -> Floats:
    rows = np.zeros(at.SEAT_SIZE, np.float32)
    if discards:
        rows += _river(discards[:-1])
        if (tile := discards[-1]) in PLAYING:
            rows[at.LATELY] *= at.FADING
            rows[at.THROWN.start + tile] += 1
            rows[at.LATELY.start + tile] += 1
    return rows


@lru_cache(maxsize=256)
def _declared(
    melds: tuple[Meld, ...], bonus: tuple[Tile, ...], seat: int, wind: int, options: Options
) -> Floats:
    rows = np.zeros(at.SEAT_SIZE, np.float32)
    for meld in melds:
        rows[at.DECLARED.start + meld.tile] += 1
        rows[at.SEAT_CHOWS] += meld.shape is Shape.CHOW
    rows[at.SEAT_SETS], rows[at.STAKE] = len(melds), 1 + (options.east_doubles and seat == 0)
    rows[at.WORTH][FIRST_WIND:] = _honour_doubles(seat, wind)
    points, doubles = _standing_score(melds, bonus, seat, wind, options)
    rows[at.WINNING] = min(points + _going_out_points(options) + 2 << doubles, _limit(options))
    rows[at.LOSING] = min(points << doubles, _limit(options))
    return rows


@lru_cache(maxsize=256)
def _fixed_setting(options: Options, seat: int, wind: int, bonus: tuple[Tile, ...]) -> Floats:
    """The part of a setting that discards do not change."""
    rows = np.zeros(at.SETTING_SIZE, np.float32)
    rows[at.DOUBLES] = _honour_doubles(seat, wind)
    rows[[at.BONUS_POINTS, at.BONUS_DOUBLES]] = _standing_score((), bonus, seat, wind, options)
    rows[at.GOING_OUT], rows[at.LIMIT] = _going_out_points(options), _limit(options)
    named = (at.FULLY_CONCEALED, "Fully concealed"), (at.SEMI_CONCEALED, "Semi-concealed")
    for row, name in named:
        award = award_for(ITEMS[name], options)
        rows[row] = min(2, award.doubles + award.amount / 30 + award.limit_percent)
    rows[at.SEVEN_PAIRS], rows[at.LOSERS_SETTLE] = options.seven_pairs, options.losers_settle
    rows[at.DISC_DOUBLES] = options.disc_doubles
    return rows


def _standing_score(
    melds: tuple[Meld, ...], bonus: tuple[Tile, ...], seat: int, wind: int, options: Options
) -> tuple[int, int]:
    """The points and doubles of what has been declared."""
    if not melds and not bonus:
        return 0, 0
    # The rest of the hand stands in as one of every tile, so that it earns nothing for purity.
    awards = awards_of(DeclaredHand(melds, bonus, PLAYING, seat, wind, options))
    return sum(a.amount for a in awards), min(8, sum(a.doubles for a in awards))


def _limit(options: Options) -> int:
    return _LIMITS[1] if options.no_limit else min(max(options.score_limit, _LIMITS[0]), _LIMITS[1])


def _going_out_points(options: Options) -> int:
    award = award_for(ITEMS["Going out"], options)
    return _limit(options) * award.limit_percent // 100 or award.amount


def _honour_doubles(seat: int, wind: int) -> list[int]:
    return [(each == seat) + (each == wind) for each in range(len(WINDS))] + [1] * len(DRAGONS)
