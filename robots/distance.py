"""How many tiles a hand lacks, from the tables that scripts/training/distances.py writes.

Each suit, and the honours, is a number in base 5 that a table turns into a one-byte profile.
"""

import zlib
from functools import cache
from pathlib import Path

from attrs import frozen

from mjserver.rules.shapes import Counts
from protocol.tiles import MAJORS, PLAYING, Tile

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


def wonders(counts: Counts) -> tuple[int, list[Tile]]:
    """The tiles lacking for Thirteen Unique Wonders, and the kinds that help."""
    absent = [tile for tile in MAJORS if not counts[tile]]
    if any(counts[tile] > 1 for tile in MAJORS):
        return len(absent), absent
    return len(absent) + 1, list(MAJORS)
