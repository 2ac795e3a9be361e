"""The fan that relate chows to chows or pungs to pungs, and which of them count together.

A relation takes the lowest tile of each set, in rising order.
"""

from collections.abc import Callable, Sequence
from functools import lru_cache
from itertools import combinations

from mjserver.rules.patterns import Groups
from protocol.tiles import FIRST_WIND, Tile

Sets = tuple[Tile, ...]
Relation = Callable[[Sets], bool]
Found = list[tuple[Relation, Sets]]


def _pure(sets: Sets, step: int) -> bool:
    """In one suit, each `step` above the one before."""
    first = sets[0]
    return first // 9 == sets[-1] // 9 and all(s == first + step * n for n, s in enumerate(sets))


def _mixed(sets: Sets, step: int) -> bool:
    """Each in another suit, and `step` above one of the others."""
    ranks = tuple(sorted(tile % 9 for tile in sets))
    return len({tile // 9 for tile in sets}) == len(sets) and _pure(ranks, step)


def _relation(size: int, test: Callable[[Sets, int], bool], *steps: int) -> Relation:
    return lambda sets: len(sets) == size and any(test(sets, step) for step in steps)


QUADRUPLE_CHOW = _relation(4, _pure, 0)
FOUR_PURE_SHIFTED_CHOWS = _relation(4, _pure, 1, 2)
PURE_TRIPLE_CHOW = _relation(3, _pure, 0)
PURE_STRAIGHT = _relation(3, _pure, 3)
PURE_SHIFTED_CHOWS = _relation(3, _pure, 1, 2)
MIXED_STRAIGHT = _relation(3, _mixed, 3)
MIXED_TRIPLE_CHOW = _relation(3, _mixed, 0)
MIXED_SHIFTED_CHOWS = _relation(3, _mixed, 1)
PURE_DOUBLE_CHOW = _relation(2, _pure, 0)
MIXED_DOUBLE_CHOW = _relation(2, _mixed, 0)
SHORT_STRAIGHT = _relation(2, _pure, 3)
TWO_TERMINAL_CHOWS = _relation(2, _pure, 6)

FOUR_PURE_SHIFTED_PUNGS = _relation(4, _pure, 1)
PURE_SHIFTED_PUNGS = _relation(3, _pure, 1)
TRIPLE_PUNG = _relation(3, _mixed, 0)
MIXED_SHIFTED_PUNGS = _relation(3, _mixed, 1)
DOUBLE_PUNG = _relation(2, _mixed, 0)

# By how many sets they relate, and then with the one that is preferred first.
_OF_CHOWS = (
    (QUADRUPLE_CHOW, FOUR_PURE_SHIFTED_CHOWS),
    (
        PURE_TRIPLE_CHOW,
        PURE_STRAIGHT,
        PURE_SHIFTED_CHOWS,
        MIXED_STRAIGHT,
        MIXED_TRIPLE_CHOW,
        MIXED_SHIFTED_CHOWS,
    ),
    (PURE_DOUBLE_CHOW, MIXED_DOUBLE_CHOW, SHORT_STRAIGHT, TWO_TERMINAL_CHOWS),
)
_OF_PUNGS = (
    (FOUR_PURE_SHIFTED_PUNGS,),
    (PURE_SHIFTED_PUNGS, TRIPLE_PUNG, MIXED_SHIFTED_PUNGS),
    (DOUBLE_PUNG,),
)


def _among(relations: Sequence[Relation], groups: Sequence[Sets]) -> Found:
    return [(relation, group) for relation in relations for group in groups if relation(group)]


def _counted(sets: Sets, relations: tuple[tuple[Relation, ...], ...]) -> Found:
    """The relations that count: a set joins those already related only once."""
    of_four, of_three, of_two = relations
    if four := _among(of_four, [sets]):
        return four
    if three := _among(of_three, list(combinations(sets, 3)))[:1]:
        (_, used), rest = three[0], list(sets)
        for tile in used:
            rest.remove(tile)
        links = [(min(one, other), max(one, other)) for one in rest for other in used]
        return three + _among(of_two, links)[:1]
    twos = _among(of_two, list(combinations(sets, 2)))
    linked = sum(any(tile in pair for _, pair in twos) for tile in sets)
    # Where there are too many, a repeat of a fan gives way before a fan that is there only once.
    firsts = [two for n, two in enumerate(twos) if n == 0 or two[0] is not twos[n - 1][0]]
    repeats = [two for n, two in enumerate(twos) if n > 0 and two[0] is twos[n - 1][0]]
    return (firsts + repeats)[: linked - 1]


def _with_tiles(found: Found, offsets: tuple[int, ...]) -> dict[Relation, Groups]:
    groups: dict[Relation, Groups] = {}
    for relation, sets in found:
        groups.setdefault(relation, []).append(tuple(low + n for low in sets for n in offsets))
    return groups


@lru_cache(maxsize=4096)
def among_chows(chows: Sets) -> dict[Relation, Groups]:
    return _with_tiles(_counted(chows, _OF_CHOWS), (0, 1, 2))


@lru_cache(maxsize=4096)
def among_pungs(pungs: Sets) -> dict[Relation, Groups]:
    suited = tuple(tile for tile in pungs if tile < FIRST_WIND)
    return _with_tiles(_counted(suited, _OF_PUNGS), (0, 0, 0))
