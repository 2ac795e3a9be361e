"""Whether a Classical hand is complete. Unlike `forms`, this allows for declared pairs."""

from collections.abc import Iterator, Sequence

from mjserver.rules.melds import Meld, Shape
from mjserver.rules.shapes import (
    Counts,
    is_thirteen_wonders,
    list_tiles,
    standard_arrangements,
    standard_waits,
    with_tile,
)
from protocol.tiles import FIRST_FLOWER, FIRST_WIND, PLAYING, Tile


def arrangements(
    counts: Counts, melds: Sequence[Meld], seven_pairs: bool
) -> Iterator[tuple[Meld, ...]]:
    """Every way to declare `counts` as concealed melds that complete `melds`."""
    pairs = [meld.shape for meld in melds].count(Shape.PAIR)
    if any(counts[FIRST_FLOWER:]) or sum(counts) + 3 * len(melds) - pairs != 14:
        return
    yield from standard_arrangements(counts, 1 - pairs)
    if seven_pairs and pairs == len(melds) and not any(count % 2 for count in counts):
        yield tuple(Meld(Shape.PAIR, tile) for tile in list_tiles(counts)[::2])
    if not melds and is_thirteen_wonders(counts):
        yield (Meld(Shape.WONDERS, counts.index(2)),)


def _may_be_sets(counts: Counts) -> bool:
    """Whether there is no lone honour, and the suits have the numbers for sets and a pair."""
    if 1 in counts[FIRST_WIND:]:
        return False
    spare = sum(counts[:9]) % 3, sum(counts[9:18]) % 3, sum(counts[18:FIRST_WIND]) % 3
    return 1 not in spare and spare.count(2) < 2


def is_complete(counts: Counts, melds: Sequence[Meld], seven_pairs: bool) -> bool:
    """Whether the tiles in hand and the declared melds make a complete hand."""
    # Every discard asks this of three hands, and nearly all have a tile that fits in nowhere.
    # Thirteen Unique Wonders have 12 lone tiles, and seven pairs have none.
    if not _may_be_sets(counts) and counts.count(1) != 12 and (1 in counts or not seven_pairs):
        return False
    return next(arrangements(counts, melds, seven_pairs), None) is not None


def waits(counts: Counts, melds: Sequence[Meld], seven_pairs: bool) -> list[Tile]:
    """The kinds that would complete the hand, whether or not any is left to be had."""
    # Thirteen Unique Wonders wait with 11 or 13 lone tiles, and seven pairs with 1 or none.
    irregular = counts.count(1) >= 11 or (seven_pairs and counts.count(1) <= 1)
    has_pair = any(meld.shape is Shape.PAIR for meld in melds)
    tried = PLAYING if irregular or has_pair else standard_waits(counts)
    return [tile for tile in tried if is_complete(with_tile(counts, tile), melds, seven_pairs)]
