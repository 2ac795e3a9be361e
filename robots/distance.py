"""How many tiles a hand lacks, from the tables that scripts/training/distances.py writes.

Each suit, and the honours, is a number in base 5 that a table turns into a one-byte profile.
"""

import zlib
from functools import cache
from operator import mul
from pathlib import Path

from attrs import frozen

from mjserver.rules.shapes import Counts
from protocol.tiles import FIRST_FLOWER, FIRST_WIND, MAJORS, PLAYING, Tile

HONOURS_START = 5**9
GROUP = tuple(tile // 9 for tile in PLAYING)
STEP: tuple[int, ...] = tuple(5 ** (tile % 9) for tile in PLAYING)

_PROFILES = HONOURS_START + 5**7
_JOINS = 256 * 256


@frozen
class Tables:
    profile: memoryview
    """By a group's code. Profile 0 is that of no tiles."""
    join: memoryview
    """By two profiles: the profile of both together."""
    missing: memoryview
    """By the number of declared sets and two profiles: the tiles lacking for a complete hand."""


@cache
def tables() -> tuple[Tables, Tables]:
    """The tables for hands of any sets, and for hands of chows alone."""
    data = memoryview(zlib.decompress((Path(__file__).parent / "data/distances.z").read_bytes()))
    any_sets, chows = (
        Tables(half[:_PROFILES], half[_PROFILES:][:_JOINS], half[_PROFILES + _JOINS :])
        for half in (data[: len(data) // 2], data[len(data) // 2 :])
    )
    return any_sets, chows


class Distance:
    """The tiles that a hand lacks for four sets and a pair: as it is, or with a tile more or less.

    0 is a complete hand and 1 a waiting one.
    """

    __slots__ = ("_codes", "_missing", "_profile", "_rests", "now")

    def __init__(self, counts: Counts, sets: int) -> None:
        table = tables()[0]
        self._profile, self._missing, join = table.profile, table.missing, table.join
        self._codes = [
            sum(map(mul, counts[:9], STEP)),
            sum(map(mul, counts[9:18], STEP)),
            sum(map(mul, counts[18:FIRST_WIND], STEP)),
            sum(map(mul, counts[FIRST_WIND:FIRST_FLOWER], STEP), HONOURS_START),
        ]
        a, b, c, d = map(table.profile.__getitem__, self._codes)
        ab, cd = join[a << 8 | b] << 8, join[c << 8 | d] << 8
        others = join[cd | b], join[cd | a], join[ab | d], join[ab | c]
        self._rests = [sets << 16 | rest << 8 for rest in others]
        self.now = table.missing[self._rests[0] | a]

    def after(self, tile: Tile, change: int) -> int:
        group = GROUP[tile]
        profile = self._profile[self._codes[group] + change * STEP[tile]]
        return self._missing[self._rests[group] | profile]


def wonders(counts: Counts) -> tuple[int, list[Tile]]:
    """The tiles lacking for Thirteen Unique Wonders, and the kinds that help."""
    absent = [tile for tile in MAJORS if not counts[tile]]
    if any(counts[tile] > 1 for tile in MAJORS):
        return len(absent), absent
    return len(absent) + 1, list(MAJORS)
