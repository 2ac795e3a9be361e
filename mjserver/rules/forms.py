"""The forms that a complete hand can take. Each yields every way to read the tiles in hand."""

from collections.abc import Callable, Iterator, Sequence
from itertools import permutations

from attrs import frozen

from mjserver.rules.melds import Meld, Shape
from mjserver.rules.shapes import (
    Counts,
    is_thirteen_wonders,
    standard_arrangements,
    standard_waits,
    without,
)
from protocol.tiles import FIRST_FLOWER, HONOURS, PLAYING, Tile

Readings = Iterator[tuple[Meld, ...]]
Form = Callable[[Counts, Sequence[Meld]], Readings]
"""Takes the tiles in hand, with the winning one, and the sets already declared."""

_KNITTINGS = [
    tuple(Meld(Shape.KNITTED, 9 * suit + rank) for rank, suit in enumerate(suits))
    for suits in permutations(range(3))
]
"""1-4-7 of one suit, 2-5-8 of a second and 3-6-9 of the third."""
KNITTED_TILES = [[tile for meld in melds for tile in meld.tiles] for melds in _KNITTINGS]


def sets_and_pair(counts: Counts, melds: Sequence[Meld]) -> Readings:
    """As many sets as the hand has room for, and a pair."""
    return standard_arrangements(counts, 1)


def seven_pairs(counts: Counts, melds: Sequence[Meld]) -> Readings:
    """Four alike may be two pairs."""
    if not melds and counts.count(2) + 2 * counts.count(4) == 7:
        yield tuple(Meld(Shape.PAIR, tile) for tile in PLAYING for _ in range(counts[tile] // 2))


def seven_different_pairs(counts: Counts, melds: Sequence[Meld]) -> Readings:
    if 4 not in counts:
        yield from seven_pairs(counts, melds)


def thirteen_orphans(counts: Counts, melds: Sequence[Meld]) -> Readings:
    if counts.count(1) == 12 and is_thirteen_wonders(counts):
        yield (Meld(Shape.WONDERS, counts.index(2)),)


def honours_and_knitted(counts: Counts, melds: Sequence[Meld]) -> Readings:
    """Fourteen different tiles, from the honours and one knitting."""
    if counts.count(1) != 14:
        return
    held = [tile for tile in PLAYING if counts[tile]]
    for knitting in KNITTED_TILES:
        if all(tile in knitting or tile in HONOURS for tile in held):
            yield tuple(Meld(Shape.SINGLE, tile) for tile in held)


def knitted_straight(counts: Counts, melds: Sequence[Meld]) -> Readings:
    """A whole knitting, one set and a pair."""
    if len(melds) > 1 or counts.count(1) < 4:
        return
    for knitting, tiles in zip(_KNITTINGS, KNITTED_TILES, strict=True):
        if counts[tiles[0]] and (rest := without(counts, tiles)):
            yield from ((*knitting, *others) for others in standard_arrangements(rest, 1))


@frozen
class Forms:
    """The forms that win under a rule set. The caller sees to the number of tiles."""

    forms: tuple[Form, ...]

    def readings(self, counts: Counts, melds: Sequence[Meld]) -> Readings:
        """Every way to make `counts` into concealed melds that complete `melds`."""
        if not any(counts[FIRST_FLOWER:]):
            for form in self.forms:
                yield from form(counts, melds)

    def is_complete(self, counts: Counts, melds: Sequence[Meld]) -> bool:
        return next(self.readings(counts, melds), None) is not None

    def waits(self, counts: Counts, melds: Sequence[Meld]) -> list[Tile]:
        """The kinds that would complete the hand, whether or not any is left to be had."""
        if any(counts[FIRST_FLOWER:]):
            return []
        found = set(standard_waits(counts) if sets_and_pair in self.forms else ())
        others = [form for form in self.forms if form is not sets_and_pair]
        counts = counts.copy()
        for tile in PLAYING if others else ():
            counts[tile] += 1
            found.update(tile for form in others for _ in form(counts, melds))
            counts[tile] -= 1
        return sorted(found)
