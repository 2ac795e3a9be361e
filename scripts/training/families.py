"""Write robots/data/families.z, the tables behind `robots.families`.

They work like those of `distances`, but reach five sets and have more families of hands, so a
profile's number takes two bytes.
"""

import sys
import zlib
from pathlib import Path

import numpy as np

from robots.families import GOALS, MOST_SETS, Family
from scripts.training.distances import lacking

TARGET = Path(__file__).resolve().parents[2] / "robots" / "data" / "families.z"
MOST_TILES = 3 * MOST_SETS + 2
FURTHEST = {Family.ANY: 15, Family.PUNGS: 10, Family.CHOWS: 6, Family.SPREAD: 10}
DIGITS = 16 ** np.arange(len(GOALS), dtype=np.int64)


def group_rows(family, kinds, codes):
    shapes = [(kind,) * 3 for kind in range(kinds) if family is not Family.CHOWS]
    if kinds == 9 and family is not Family.PUNGS:
        shapes += [(low, low + 1, low + 2) for low in range(7)]
    if family is not Family.SPREAD:
        return [lacking(kinds, shapes, *goal)[codes] for goal in GOALS]
    held = [3 - lacking(kinds, shapes, 1, 0)[codes], 2 - lacking(kinds, shapes, 0, 1)[codes]]
    return [3 * s + 2 * p - np.maximum(held[0] * (s > 0), held[1] * p) for s, p in GOALS]


def unpacked(keys):
    return keys[:, None] // DIGITS % 16


def joined(keys, furthest):
    """The key of each two profiles together."""
    rows = unpacked(keys).astype(np.uint8)
    both = np.zeros((len(keys), len(keys)), np.int64)
    for digit, (sets, pairs) in zip(DIGITS, GOALS, strict=True):
        ways = [
            rows[:, None, GOALS.index((s, p))] + rows[None, :, GOALS.index((sets - s, pairs - p))]
            for s in range(sets + 1)
            for p in range(pairs + 1)
        ]
        both += digit * np.minimum(np.min(ways, axis=0), furthest).astype(np.int64)
    return both


def smallest(keys, sizes):
    """The different keys in order, and the fewest tiles that have each."""
    order = np.argsort(sizes, kind="stable")
    different, firsts = np.unique(keys[order], return_index=True)
    return different, sizes[order][firsts]


def tables_of(family):
    """Each group's profile, each two profiles' join, and each profile's distances."""
    places, found, found_sizes = [], [], []
    for kinds, start in ((9, 0), (7, 5**9)):
        sizes = np.indices((5,) * kinds, np.uint8).sum(axis=0, dtype=np.uint8).ravel()
        codes = np.flatnonzero(sizes <= MOST_TILES)
        rows = np.minimum(np.stack(group_rows(family, kinds, codes), axis=1), FURTHEST[family])
        places.append(start + codes)
        found.append(rows @ DIGITS)
        found_sizes.append(sizes[codes])
    found = np.concatenate(found)
    keys, sizes = smallest(found, np.concatenate(found_sizes))
    while True:
        both, size = joined(keys, FURTHEST[family]), sizes[:, None] + sizes
        fits = size <= MOST_TILES
        more, fewer = smallest(both[fits], size[fits])
        if np.array_equal(more, keys) and np.array_equal(fewer, sizes):
            break
        keys, sizes = more, fewer
    profile = np.zeros(5**9 + 5**7, np.int64)
    profile[np.concatenate(places)] = np.searchsorted(keys, found)
    return profile, np.searchsorted(keys, both) * fits, unpacked(keys)


def all_tables():
    """The number of profiles, then the three tables, with the families numbered in turn."""
    profiles, joins, distances = zip(*map(tables_of, Family), strict=True)
    *starts, total = np.cumsum([0, *map(len, joins)])
    join = np.zeros((total, total), np.int64)
    for start, own in zip(starts, joins, strict=True):
        join[start : start + len(own), start : start + len(own)] = start + own
    numbered = [start + own for start, own in zip(starts, profiles, strict=True)]
    parts = [[total], *numbered, join.ravel(), np.concatenate(distances).ravel()]
    return np.concatenate(parts).astype("<u2").tobytes()


if __name__ == "__main__":
    target = Path(sys.argv[1]) if sys.argv[1:] else TARGET
    target.write_bytes(zlib.compress(all_tables(), 9))
