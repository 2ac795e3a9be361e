"""The ways in which a hand could finish: how far off each is, and which tiles bring it nearer."""

from functools import cache

import numpy as np
from numpy.typing import NDArray

from protocol.tiles import FIRST_WIND
from robots import distance
from robots.expert import layout as at
from robots.expert.layout import Indices
from robots.expert.network import Floats

ANY, ALL_CHOWS, SUIT_AND_HONOURS, ONE_SUIT, ALL_PUNGS, PAIRS = range(6)
OUT_OF_REACH = 9

Flags = NDArray[np.bool_]
Profiles = NDArray[np.uint8]

_GROUP = np.array(distance.GROUP)
_STEP = np.array(distance.STEP)[:, None]
_IN_GROUP = (np.arange(4)[:, None] == _GROUP).astype(np.float32)
_PLACE_VALUES = (_IN_GROUP * _STEP.T).astype(np.float32)
_STARTS = np.array([[0], [0], [0], [distance.HONOURS_START]])
_SUITS = np.arange(3)[:, None]
_NUMBERS = np.arange(9)[:, None]
# For each group, the other three.
_OTHERS = np.array([[2, 2, 0, 0], [3, 3, 1, 1], [1, 0, 3, 2]])


class _Tables:
    def __init__(self, tables: distance.Tables) -> None:
        self.profile = np.frombuffer(tables.profile, np.uint8)
        self.join = np.frombuffer(tables.join, np.uint8).reshape(256, 256)
        self.missing = np.frombuffer(tables.missing, np.uint8)

    def profiles(self, held: Floats) -> tuple[Indices, Profiles]:
        """Of each group as it is, and of each tile's group with one more of that tile."""
        codes = (_PLACE_VALUES @ held).astype(np.intp) + _STARTS
        more = self.profile.take(codes.take(_GROUP, axis=0) + _STEP, mode="clip")
        return self.profile.take(codes).astype(np.intp), more

    def whole(self, now: Indices, more: Profiles, sets: Indices) -> tuple[Profiles, Flags]:
        one, two, three = now.take(_OTHERS, axis=0)
        rests = sets + (self.join[self.join[one, two], three].astype(np.intp) << 8)
        missing = self.missing.take(rests[0] + now[0])
        return missing, self.missing.take(rests.take(_GROUP, axis=0) + more) < missing


@cache
def _tables() -> list[_Tables]:
    return [_Tables(tables) for tables in distance.tables()]


def plans(hands: Floats, settings: Floats) -> tuple[Floats, Flags, Flags]:
    """The tiles missing by plan, the kinds that help by plan, and which suit is the likeliest."""
    any_sets, chows = _tables()
    held, declared, size = hands[at.HELD], hands[at.SETS], hands.shape[1]
    sets = declared.astype(np.intp) << 16
    missing = np.empty((6, size), np.float32)
    helps = np.zeros((6, at.KINDS, size), np.bool_)
    possible = np.ones((6, size), np.bool_)

    now, more = any_sets.profiles(held)
    missing[ANY], helps[ANY] = any_sets.whole(now, more, sets)

    # A pair that scores spoils the double for four chows.
    plain, worthless = held.copy(), settings[at.DOUBLES] == 0
    plain[FIRST_WIND:] *= worthless
    missing[ALL_CHOWS], helps[ALL_CHOWS] = chows.whole(*chows.profiles(plain), sets)
    helps[ALL_CHOWS, FIRST_WIND:] &= worthless
    possible[ALL_CHOWS] = hands[at.CHOWS] == declared

    suit_sets, with_honours = hands[at.SUIT_SETS], sets + (now[3] << 8)
    mixed = any_sets.missing.take(with_honours + now[:3])
    suit = (_IN_GROUP[:3] @ held + 100 * suit_sets - 4 * mixed).argmax(axis=0)
    each = np.arange(size)
    own, lacking, own_sets = now[suit, each], mixed[suit, each], suit_sets[suit, each]
    tiles = 9 * suit + _NUMBERS
    better = more[tiles, each]
    missing[SUIT_AND_HONOURS] = lacking
    helps[SUIT_AND_HONOURS, tiles, each] = any_sets.missing.take(with_honours + better) < lacking
    helps[SUIT_AND_HONOURS, FIRST_WIND:] = (
        any_sets.missing.take(sets + (own << 8) + more[FIRST_WIND:]) < lacking
    )
    possible[SUIT_AND_HONOURS] = own_sets == suit_sets.sum(axis=0)
    missing[ONE_SUIT] = pure = any_sets.missing.take(sets + own)
    helps[ONE_SUIT, tiles, each] = any_sets.missing.take(sets + better) < pure
    possible[ONE_SUIT] = own_sets == declared

    single, pair = held == 1, held == 2
    threes, twos = (held >= 3).sum(axis=0, dtype=np.uint8), pair.sum(axis=0, dtype=np.uint8)
    places = 5 - declared - threes
    missing[ALL_PUNGS] = 2 * places - 1 - np.minimum(twos, places)
    helps[ALL_PUNGS] = pair | (single & (twos < places))
    possible[ALL_PUNGS] = hands[at.CHOWS] == 0

    missing[PAIRS] = 7.0 - (twos + threes + (held == 4).sum(axis=0, dtype=np.uint8))
    helps[PAIRS] = single | (held == 3)
    possible[PAIRS] = (declared == 0) & (settings[at.SEVEN_PAIRS] > 0)

    helps &= possible[:, None]
    missing[~possible] = OUT_OF_REACH
    if possible[PAIRS].any():
        helps[ANY] &= missing[ANY] <= missing[PAIRS]
        helps[ANY] |= helps[PAIRS] & (missing[PAIRS] <= missing[ANY])
        missing[ANY] = np.minimum(missing[ANY], missing[PAIRS])
    return missing, helps, suit == _SUITS
