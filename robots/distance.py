"""How many tiles a hand lacks, from the tables that scripts/training/distances.py writes.

Each suit, and the honours, is a number in base 5 that a table turns into a one-byte profile.
"""

import zlib
from collections.abc import Iterator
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


def nearest(counts: Counts, sets: int, seven_pairs: bool) -> tuple[int, list[Tile]]:
    """The tiles lacking for the nearest complete hand of any form, and the kinds that help.

    `counts` is a hand between turns: 13 tiles, less three for each declared set.
    """
    distance = Distance(counts, sets)
    wanted = [t for t in PLAYING if counts[t] < 4 and distance.after(t, 1) < distance.now]
    forms = [(distance.now, wanted), *_special_forms(counts, sets, seven_pairs)]
    least = min(missing for missing, _ in forms)
    return least, sorted({tile for missing, tiles in forms if missing == least for tile in tiles})


def missing_from(counts: Counts, sets: int, seven_pairs: bool) -> int:
    """The same number alone, which is quicker, and also for a hand with a discard due."""
    special = (missing for missing, _ in _special_forms(counts, sets, seven_pairs))
    return min([Distance(counts, sets).now, *special])


def _special_forms(
    counts: Counts, sets: int, seven_pairs: bool
) -> Iterator[tuple[int, list[Tile]]]:
    if not sets:
        yield wonders(counts)
        if seven_pairs:
            pairs = sum(count // 2 for count in counts)
            yield 7 - pairs, [tile for tile in PLAYING if counts[tile] % 2]


def wonders(counts: Counts) -> tuple[int, list[Tile]]:
    """The same for Thirteen Unique Wonders alone."""
    absent = [tile for tile in MAJORS if not counts[tile]]
    if any(counts[tile] > 1 for tile in MAJORS):
        return len(absent), absent
    return len(absent) + 1, list(MAJORS)
