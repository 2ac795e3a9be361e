"""One way to read a winning hand, and the patterns in it that rule sets give scores for."""

from collections.abc import Iterable, Iterator
from enum import Enum

from mjserver.rules.forms import Forms
from mjserver.rules.melds import Meld, Shape
from mjserver.rules.shapes import Counts, count_tiles
from mjserver.rules.win import WinningHand
from protocol import tiles as t
from protocol.tiles import FIRST_DRAGON, FIRST_WIND, Tile

Groups = list[tuple[Tile, ...]]
"""The tiles that show a pattern, for each time that the hand shows it."""

NINE_GATES = [3, 1, 1, 1, 1, 1, 1, 1, 3]
"""How many of each number of the suit."""


class Wait(Enum):
    """The place that the winning tile fills."""

    PAIR = "pair"
    EDGE = "the 3 for 12, or the 7 for 89"
    CLOSED = "the middle of a chow"
    OPEN = "an end of a chow that could have been made at its other end"


class Reading:
    """A hand whose concealed tiles are made into the melds `formed`. A kong is also a pung."""

    def __init__(self, hand: WinningHand, counts: Counts, formed: tuple[Meld, ...]) -> None:
        self.hand = hand
        self.counts = counts
        """The tiles in hand, with the winning tile."""
        self.formed = formed
        self.melds = hand.melds + formed
        self.self_drawn = hand.self_drawn
        self.closed = hand.closed
        self.tiles = hand.tiles
        self.kinds = frozenset(self.tiles)
        self.suits = len({tile // 9 for tile in self.kinds if tile < FIRST_WIND})
        self.has_honours = max(self.kinds) >= FIRST_WIND

        self.chows = self._shaped(Shape.CHOW)
        self.kongs = self._shaped(Shape.KONG)
        self.pungs = self._shaped(Shape.PUNG) + self.kongs
        self.pairs = self._shaped(Shape.PAIR)
        self.chow_kinds = tuple(sorted([chow.tile for chow in self.chows]))
        """The lowest tile of each."""
        self.pung_kinds = tuple(sorted([pung.tile for pung in self.pungs]))
        self.dragon_pungs = [meld for meld in self.pungs if meld.tile >= FIRST_DRAGON]
        self.wind_pungs = [meld for meld in self.pungs if meld.tile in t.WINDS]
        self.regular = len(self.chows) + len(self.pungs) + 1 == len(self.melds) > 1
        """Whether the hand is chows, pungs and one pair."""
        self.waits = self._waits()
        """The places in this reading, outside a pung, that the winning tile can have filled."""
        self.concealed_pungs = self._concealed_pungs()

    def _shaped(self, shape: Shape) -> list[Meld]:
        return [meld for meld in self.melds if meld.shape is shape]

    def _waits(self) -> list[Wait]:
        waits, tile = [], self.hand.tile
        for meld in self.formed:
            place = tile - meld.tile
            if place == 0 and meld.shape is Shape.PAIR:
                waits.append(Wait.PAIR)
            elif 0 <= place <= 2 and meld.shape is Shape.CHOW:
                edge = (meld.tile % 9, place) in ((0, 2), (6, 0))
                waits.append(Wait.CLOSED if place == 1 else Wait.EDGE if edge else Wait.OPEN)
        return waits

    def _concealed_pungs(self) -> int:
        # Another player's tile exposes the pung that it completes, unless it fits elsewhere.
        opened = None if self.self_drawn or self.waits else self.hand.tile
        return sum(not meld.exposed and meld.tile != opened for meld in self.pungs)

    def only(self, kinds: frozenset[Tile]) -> bool:
        return self.kinds <= kinds

    def pair_in(self, kinds: range) -> bool:
        return len(self.pairs) == 1 and self.pairs[0].tile in kinds

    def every_meld_has(self, kinds: frozenset[Tile]) -> bool:
        return self.regular and not any(kinds.isdisjoint(meld.tiles) for meld in self.melds)


def readings(hand: WinningHand, forms: Forms) -> Iterator[Reading]:
    """Every way in which the hand is complete."""
    counts = count_tiles((*hand.concealed, hand.tile))
    return (Reading(hand, counts, formed) for formed in forms.readings(counts, hand.melds))


def kinds_of(codes: str) -> frozenset[Tile]:
    return frozenset(t.parse_tiles(codes))


def tiles_of(melds: Iterable[Meld]) -> Groups:
    return [meld.tiles for meld in melds]


def all_pungs(r: Reading) -> bool:
    return r.regular and not r.chows


def all_chows(r: Reading) -> bool:
    return r.regular and not r.pungs


def all_claimed(r: Reading) -> bool:
    """Every set was made with a claimed tile, which leaves only the pair in hand."""
    return len(r.hand.concealed) == 1 and all(meld.exposed for meld in r.hand.melds)


def half_flush(r: Reading) -> bool:
    return r.suits == 1 and r.has_honours


def full_flush(r: Reading) -> bool:
    return r.suits == 1 and not r.has_honours


def all_honours(r: Reading) -> bool:
    return r.suits == 0


def all_terminals(r: Reading) -> bool:
    return r.only(t.TERMINALS)


def terminals_and_honours(r: Reading) -> bool:
    return r.has_honours and r.suits > 0 and r.only(t.MAJORS)


def dragon_pungs(r: Reading) -> Groups:
    return tiles_of(r.dragon_pungs)


def seat_wind_pung(r: Reading) -> Groups:
    return [meld.tiles for meld in r.wind_pungs if meld.tile == FIRST_WIND + r.hand.seat]


def round_wind_pung(r: Reading) -> Groups:
    return [meld.tiles for meld in r.wind_pungs if meld.tile == FIRST_WIND + r.hand.wind]


def small_three_dragons(r: Reading) -> bool:
    return len(r.dragon_pungs) == 2 and r.pair_in(t.DRAGONS)


def great_three_dragons(r: Reading) -> bool:
    return len(r.dragon_pungs) == 3


def small_four_winds(r: Reading) -> bool:
    return len(r.wind_pungs) == 3 and r.pair_in(t.WINDS)


def great_four_winds(r: Reading) -> bool:
    return len(r.wind_pungs) == 4


def thirteen_orphans(r: Reading) -> bool:
    return len(r.melds) == 1


def nine_gates(r: Reading) -> bool:
    """Nothing declared, and 1112345678999 of a suit with any one more of it."""
    if not full_flush(r) or r.hand.melds:
        return False
    first = r.hand.tile // 9 * 9
    return all(r.counts[first + rank] >= least for rank, least in enumerate(NINE_GATES))


def nine_gates_waiting(r: Reading) -> bool:
    """Nine Gates in which the one more is the winning tile."""
    return nine_gates(r) and r.counts[r.hand.tile] > NINE_GATES[r.hand.tile % 9]


def on_dealt_tiles(r: Reading) -> bool:
    """East wins before anything has happened but the replacing of bonus tiles."""
    return r.hand.first_turn and r.self_drawn and r.hand.seat == 0


def own_bonus_tiles(r: Reading) -> Groups:
    return [(tile,) for tile in r.hand.bonus if (tile - t.FIRST_FLOWER) % 4 == r.hand.seat]


def bonus_sets(r: Reading) -> Groups:
    """All four flowers, and all four seasons."""
    if len(r.hand.bonus) < 4:
        return []
    groups = [tuple(t.BONUS[:4]), tuple(t.BONUS[4:])]
    return [group for group in groups if all(tile in r.hand.bonus for tile in group)]
