"""The ways in which a hand could finish: how far off each is, and which tiles bring it nearer."""

from functools import cache

import numpy as np
from numpy.typing import NDArray

from protocol.tiles import FIRST_WIND, PLAYING
from robots import distance
from robots.expert import layout as at
from robots.expert.layout import Hands, Indices
from robots.expert.network import Floats

ANY, ALL_CHOWS, SUIT_AND_HONOURS, ONE_SUIT, ALL_PUNGS, PAIRS = range(6)
OUT_OF_REACH = 9

Flags = NDArray[np.bool_]

_GROUP = np.array(distance.GROUP)
_STEP = np.array(distance.STEP)
_PLACE_VALUES = (np.eye(4)[_GROUP] * _STEP[:, None]).astype(np.float32)
_STARTS = np.array([0, 0, 0, distance.HONOURS_START])
_IN_SUIT = np.arange(3)[:, None] == _GROUP
_HONOUR = _GROUP == 3


class _Tables:
    def __init__(self, tables: distance.Tables) -> None:
        self.profile = np.frombuffer(tables.profile, np.uint8)
        self.join = np.frombuffer(tables.join, np.uint8).reshape(256, 256)
        self.missing = np.frombuffer(tables.missing, np.uint8)

    def profiles(self, held: Floats) -> tuple[Indices, Indices]:
        """Of each group as it is, and of each tile's group with one more of that tile."""
        codes = (held @ _PLACE_VALUES).astype(np.intp) + _STARTS
        more = self.profile.take(codes[:, _GROUP] + _STEP, mode="clip")
        return self.profile[codes].astype(np.intp), more.astype(np.intp)

    def whole(self, now: Indices, more: Indices, sets: Indices) -> tuple[Indices, Flags]:
        halves = self.join[now[:, [2, 2, 0, 0]], now[:, [3, 3, 1, 1]]]
        rests = sets + (self.join[halves, now[:, [1, 0, 3, 2]]].astype(np.intp) << 8)
        missing = self.missing[rests[:, :1] + now[:, :1]]
        return missing[:, 0].astype(np.intp), self.missing.take(rests[:, _GROUP] + more) < missing


@cache
def _tables() -> list[_Tables]:
    return [_Tables(tables) for tables in distance.tables()]


def plans(hands: Hands, held: Floats, settings: Floats) -> tuple[Indices, Flags, Flags]:
    """By plan and hand: the tiles missing, and the kinds that help. Then the likeliest suit."""
    any_sets, chows = _tables()
    declared = hands[:, at.SETS].astype(np.intp)
    sets, rows = declared[:, None] << 16, np.arange(len(hands))
    missing = np.empty((6, len(hands)), np.intp)
    helps = np.empty((6, len(hands), len(PLAYING)), np.bool_)
    possible = np.ones((6, len(hands)), np.bool_)

    now, more = any_sets.profiles(held)
    missing[ANY], helps[ANY] = any_sets.whole(now, more, sets)

    # A pair that scores spoils the double for four chows.
    plain = held.copy()
    plain[:, FIRST_WIND:] *= settings[:, at.DOUBLES] == 0
    missing[ALL_CHOWS], helps[ALL_CHOWS] = chows.whole(*chows.profiles(plain), sets)
    helps[ALL_CHOWS, :, FIRST_WIND:] &= settings[:, at.DOUBLES] == 0
    possible[ALL_CHOWS] = hands[:, at.CHOWS] == declared

    suit_sets = hands[:, at.SUIT_SETS]
    mixed = any_sets.missing[sets + (now[:, 3:] << 8) + now[:, :3]]
    suit = (held @ _IN_SUIT.T.astype(np.float32) + 100 * suit_sets - 4.0 * mixed).argmax(axis=1)
    in_suit, own = _IN_SUIT[suit], now[rows, suit][:, None]
    lacking = mixed[rows, suit]
    partner = np.where(_HONOUR, own, now[:, 3:]) << 8
    nearer = any_sets.missing.take(sets + partner + more) < lacking[:, None]
    missing[SUIT_AND_HONOURS], helps[SUIT_AND_HONOURS] = lacking, nearer & (in_suit | _HONOUR)
    possible[SUIT_AND_HONOURS] = suit_sets[rows, suit] == suit_sets.sum(axis=1)
    pure = any_sets.missing[sets + own]
    missing[ONE_SUIT] = pure[:, 0]
    helps[ONE_SUIT] = (any_sets.missing.take(sets + more) < pure) & in_suit
    possible[ONE_SUIT] = suit_sets[rows, suit] == declared

    single, pair = held == 1, held == 2
    threes, twos = (held >= 3).sum(axis=1), pair.sum(axis=1)
    places = 5 - declared - threes
    missing[ALL_PUNGS] = 2 * places - 1 - np.minimum(twos, places)
    helps[ALL_PUNGS] = pair | (single & (twos < places)[:, None])
    possible[ALL_PUNGS] = hands[:, at.CHOWS] == 0

    missing[PAIRS] = 7 - twos - threes - (held == 4).sum(axis=1)
    helps[PAIRS] = single | (held == 3)
    possible[PAIRS] = (declared == 0) & (settings[:, at.SEVEN_PAIRS] > 0)

    helps &= possible[:, :, None]
    return np.where(possible, missing, OUT_OF_REACH), helps, in_suit
