"""Tiles in hand as counts, indexed by tile, and the ways to split them into sets and a pair."""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import product

from mjserver.rules.melds import Meld, Shape
from protocol.tiles import FIRST_FLOWER, FIRST_WIND, HIDDEN, MAJORS, Tile

Counts = list[int]
_Group = tuple[tuple[Shape, int], ...]


def count_tiles(tiles: Iterable[Tile]) -> Counts:
    counts = [0] * (HIDDEN + 1)
    for tile in tiles:
        counts[tile] += 1
    return counts


def list_tiles(counts: Counts) -> tuple[Tile, ...]:
    return tuple([tile for tile, count in enumerate(counts) if count for _ in range(count)])


@lru_cache(maxsize=2048)  # small, so that a server soon reaches its steady size
def _splits(counts: tuple[int, ...], chows: bool) -> tuple[_Group, ...]:
    """Every way to use up one suit, or the honours, in sets and at most one pair."""
    size = sum(counts)
    if size == 0:
        return ((),)
    if size % 3 == 1:
        return ()
    low = next(i for i, count in enumerate(counts) if count)
    candidates = [(Shape.PUNG, [low] * 3)]
    if size % 3 == 2:
        candidates.append((Shape.PAIR, [low] * 2))
    if chows and low <= 6:
        candidates.append((Shape.CHOW, [low, low + 1, low + 2]))
    found: list[_Group] = []
    for shape, used in candidates:
        rest = list(counts)
        for i in used:
            rest[i] -= 1
        if min(rest) >= 0:
            found += [((shape, low), *others) for others in _splits(tuple(rest), chows)]
    return tuple(found)


def _standard_splits(counts: Counts, pairs_wanted: int) -> list[tuple[_Group, ...]] | None:
    groups = (counts[:9], counts[9:18], counts[18:FIRST_WIND], counts[FIRST_WIND:FIRST_FLOWER])
    splits = []
    for index, group in enumerate(groups):
        pairs_wanted -= sum(group) % 3 == 2
        if not (ways := _splits(tuple(group), index < 3)):
            return None
        splits.append(ways)
    return splits if pairs_wanted == 0 else None


def standard_arrangements(counts: Counts, pairs: int) -> Iterator[tuple[Meld, ...]]:
    """Every way to use up `counts` in sets and this many pairs, which is 0 or 1."""
    if splits := _standard_splits(counts, pairs):
        for choice in product(*splits):
            yield tuple(
                Meld(shape, 9 * index + low)
                for index, group in enumerate(choice)
                for shape, low in group
            )


@lru_cache(maxsize=2048)
def _group_waits(counts: tuple[int, ...], chows: bool) -> list[int]:
    more = ((*counts[:i], count + 1, *counts[i + 1 :]) for i, count in enumerate(counts))
    return [i for i, group in enumerate(more) if _splits(group, chows)]


def standard_waits(counts: Counts) -> list[Tile]:
    """The kinds that would make `counts` into sets and a pair, whether or not any is left."""
    groups = [
        tuple(counts[first : min(first + 9, FIRST_FLOWER)]) for first in (0, 9, 18, FIRST_WIND)
    ]
    spare = [sum(group) % 3 for group in groups]
    if sorted(spare) not in ([0, 0, 0, 1], [0, 0, 2, 2]):
        return []
    broken = [index for index, group in enumerate(groups) if not _splits(group, index < 3)]
    return [
        9 * index + rank
        for index, group in enumerate(groups)
        if spare[index] and broken in ([], [index])
        for rank in _group_waits(group, index < 3)
    ]


def is_thirteen_wonders(counts: Counts) -> bool:
    return all(counts[t] for t in MAJORS) and sum(counts[t] for t in MAJORS) == 14 == sum(counts)


def with_tile(counts: Counts, tile: Tile) -> Counts:
    """A copy of `counts` with one more `tile`."""
    more = counts.copy()
    more[tile] += 1
    return more


def without(counts: Counts, tiles: Iterable[Tile]) -> Counts | None:
    """A copy of `counts` less `tiles`; None if they are not all held."""
    rest = counts.copy()
    for tile in tiles:
        if not rest[tile]:
            return None
        rest[tile] -= 1
    return rest
