"""Write robots/data/distances.z, the tables behind `robots.distance`.

A group (one suit, or the honours) is summed up by its profile: how many tiles it lacks for each
number of sets, without and with a pair. Few profiles exist, so each gets a number of one byte,
and two groups are joined by looking up their numbers.
"""

import itertools
import sys
import zlib
from pathlib import Path

import numpy as np

TARGET = Path(__file__).resolve().parents[2] / "robots" / "data" / "distances.z"
GOALS = [(sets, pairs) for pairs in (0, 1) for sets in range(5)]
MOST_TILES = 14


def lacking(kinds, shapes, sets, pairs):
    """For every holding of a group, the fewest tiles to add so that it contains the goal."""
    table = np.full((5,) * kinds, 3 * sets + 2 * pairs, np.uint8)
    eyes = [(kind, kind) for kind in range(kinds)] if pairs else [()]
    # Sets that this group cannot supply are built from nothing in another, at three tiles each.
    for here in range(sets + 1):
        for *chosen, eye in (
            (*some, eye)
            for some in itertools.combinations_with_replacement(shapes, here)
            for eye in eyes
        ):
            counts = np.bincount(np.array([*itertools.chain(*chosen), *eye], int), minlength=kinds)
            if counts.max() <= 4:
                table[tuple(counts)] = min(table[tuple(counts)], 3 * (sets - here))
    for axis in range(kinds):
        along = np.moveaxis(table, axis, 0)
        for count in range(1, 5):
            np.minimum(along[count], along[count - 1], out=along[count])
        for count in range(3, -1, -1):
            np.minimum(along[count], along[count + 1] + 1, out=along[count])
    return table.ravel(order="F")


def joined(one, other, furthest):
    return tuple(
        min(furthest, *(one[5 * p + s] + other[5 * (pairs - p) + sets - s]
                        for s in range(sets + 1) for p in range(pairs + 1)))
        for sets, pairs in GOALS
    )  # fmt: skip


def family(with_pungs, furthest):
    """The three tables for hands of any sets, or of chows alone. Distances stop at `furthest`."""
    fewest = {}  # profile: the fewest tiles that have it, in the order of their numbers
    numbered = b""
    for kinds in (9, 7):
        shapes = [(kind,) * 3 for kind in range(kinds) if with_pungs]
        shapes += [(low, low + 1, low + 2) for low in range(7) if kinds == 9]
        sizes = np.indices((5,) * kinds, np.uint8).sum(axis=0, dtype=np.uint8).ravel()
        codes = np.flatnonzero(sizes <= MOST_TILES)
        codes = codes[np.argsort(sizes[codes], kind="stable")]
        rows = np.stack([lacking(kinds, shapes, *goal)[codes] for goal in GOALS], axis=1)
        rows = np.minimum(rows, furthest)
        keys = rows @ 16 ** np.arange(len(GOALS))
        _, firsts, inverse = np.unique(keys, return_index=True, return_inverse=True)
        profiles = [tuple(rows[first].tolist()) for first in firsts]
        for first, profile in sorted(zip(firsts, profiles, strict=True)):
            fewest[profile] = min(fewest.get(profile, MOST_TILES), int(sizes[codes[first]]))
        table = np.zeros(5**kinds, np.uint8)
        table[codes] = np.array([list(fewest).index(profile) for profile in profiles])[inverse]
        numbered += table.tobytes()
    joins, before = {}, None
    while before != fewest:
        before = dict(fewest)
        for one, other in itertools.product(before, repeat=2):
            if (size := before[one] + before[other]) <= MOST_TILES:
                both = joins[one, other] = joins.get((one, other)) or joined(one, other, furthest)
                fewest[both] = min(fewest.get(both, size), size)
    number = {profile: index for index, profile in enumerate(fewest)}
    join = np.zeros((256, 256), np.uint8)
    missing = np.zeros((5, 256, 256), np.uint8)
    for (one, other), both in joins.items():
        join[number[one], number[other]] = number[both]
        missing[:, number[one], number[other]] = both[:4:-1]
    return numbered + join.tobytes() + missing.tobytes()


if __name__ == "__main__":
    target = Path(sys.argv[1]) if sys.argv[1:] else TARGET
    target.write_bytes(zlib.compress(family(True, 14) + family(False, 6), 9))
