"""When each item of `classical_table` applies."""

from collections.abc import Callable, Collection, Sequence
from functools import cached_property

from attrs import define

from mjserver.rules.classical_table import ITEMS, Item
from mjserver.rules.melds import Meld, Shape
from mjserver.rules.moves import Seat
from mjserver.rules.options import Options
from mjserver.rules.patterns import NINE_GATES
from mjserver.rules.sets.classical.complete import waits
from mjserver.rules.shapes import count_tiles
from mjserver.rules.standing import LONGEST_RUN
from mjserver.rules.win import Source, Win
from protocol import tiles as t
from protocol.tiles import TILE_BY_CODE, Tile, Wind


@define(slots=False)
class DeclaredHand:
    """A hand as it is scored. `win` is None for a loser."""

    melds: Sequence[Meld]
    bonus: Sequence[Tile]
    undeclared: Sequence[Tile]
    seat: Seat
    wind: Wind
    options: Options
    win: Win | None = None

    @cached_property
    def kinds(self) -> set[Tile]:
        return {tile for meld in self.melds for tile in meld.tiles} | set(self.undeclared)

    @cached_property
    def suits(self) -> set[int]:
        return {tile // 9 for tile in self.kinds if tile < t.FIRST_WIND}

    @cached_property
    def pungs(self) -> list[Meld]:
        """Pungs and kongs."""
        return [meld for meld in self.melds if meld.is_pung_or_kong]

    @cached_property
    def pairs(self) -> list[Meld]:
        return self.shaped(Shape.PAIR)

    @property
    def standard(self) -> bool:
        return len(self.melds) == 5

    @property
    def one_suit(self) -> bool:
        return len(self.suits) == 1 and self.kinds.isdisjoint(t.HONOURS)

    def shaped(self, shape: Shape) -> list[Meld]:
        return [meld for meld in self.melds if meld.shape is shape]

    def only(self, kinds: Collection[Tile]) -> bool:
        return all(tile in kinds for tile in self.kinds)

    def sets_of(self, kinds: range) -> int:
        return sum(meld.tile in kinds for meld in self.pungs)

    def little(self, kinds: range) -> bool:
        """Sets of all the kinds but one, and a pair."""
        return self.sets_of(kinds) == len(kinds) - 1 and any(m.tile in kinds for m in self.pairs)

    def concealed(self, meld: Meld) -> bool:
        claimed_kong = meld.shape is Shape.KONG and not meld.annexed
        return not meld.exposed or (claimed_kong and self.options.kong_has3_types)

    @cached_property
    def fully_concealed(self) -> bool:
        won_off_discard = self.win is None or self.win.source is Source.DISCARD
        return not won_off_discard and all(map(self.concealed, self.melds))

    @property
    def semi_concealed(self) -> bool:
        waiting = self.melds[: self.win.sets_before] if self.win else self.melds
        return not self.fully_concealed and all(map(self.concealed, waiting))

    def waiting_tiles(self, win: Win) -> list[int]:
        """As counts, what the winner held just before the winning tile."""
        counts = count_tiles(tile for m in self.melds[win.sets_before :] for tile in m.tiles)
        counts[win.tile] = max(0, counts[win.tile] - 1)
        return counts


SET_POINTS = {
    (shape, exposed, major): ITEMS[
        f"{'Exposed' if exposed else 'Concealed'} {'major' if major else 'minor'} {shape.value}"
    ]
    for shape in (Shape.PUNG, Shape.KONG)
    for major in (False, True)
    for exposed in (True, False)
}
"""By shape, whether exposed, and whether of majors."""

BONUS_TILE = ITEMS["Flower or season"]

_HonourTest = Callable[[DeclaredHand, Tile], bool]
_HONOURS: list[tuple[str, _HonourTest]] = [
    ("dragons", lambda h, tile: tile in t.DRAGONS),
    ("own wind", lambda h, tile: tile == t.FIRST_WIND + h.seat),
    ("prevailing wind", lambda h, tile: tile == t.FIRST_WIND + h.wind),
]
EACH_PAIR = [(ITEMS[f"Pair of {name}"], test) for name, test in _HONOURS]
EACH_SET = [(ITEMS[f"Set of {name}"], test) for name, test in _HONOURS]

_Test = Callable[[DeclaredHand], bool]
_WinTest = Callable[[DeclaredHand, Win], bool]


def _has_bonus(*firsts: Tile) -> _Test:
    return lambda h: all(first + h.seat in h.bonus for first in firsts)


def _has_bouquet(first: Tile) -> _Test:
    return lambda h: all(first + n in h.bonus for n in range(4))


BONUS_HANDS: list[tuple[Item, _Test]] = [
    (ITEMS["Own flower"], _has_bonus(t.FIRST_FLOWER)),
    (ITEMS["Own season"], _has_bonus(t.FIRST_SEASON)),
    (ITEMS["Own flower and season"], _has_bonus(t.FIRST_FLOWER, t.FIRST_SEASON)),
    (ITEMS["All four flowers"], _has_bouquet(t.FIRST_FLOWER)),
    (ITEMS["All four seasons"], _has_bouquet(t.FIRST_SEASON)),
]

ALL_HANDS: list[tuple[Item, _Test]] = [
    (ITEMS["Little Three Dragons"], lambda h: h.little(t.DRAGONS)),
    (ITEMS["Big Three Dragons"], lambda h: h.sets_of(t.DRAGONS) == 3),
    (ITEMS["Little Four Winds"], lambda h: h.little(t.WINDS)),
    (ITEMS["Big Four Winds"], lambda h: h.sets_of(t.WINDS) == 4),
    (ITEMS["Three concealed pungs"], lambda h: sum(map(h.concealed, h.pungs)) >= 3),
]


def _one_suit_with_honours(hand: DeclaredHand) -> bool:
    # A loser's undeclared bonus tile stands in for the suit, as it does in the reference.
    stray_bonus = not hand.suits and not hand.kinds.isdisjoint(t.BONUS)
    return (len(hand.suits) == 1 or stray_bonus) and not hand.kinds.isdisjoint(t.HONOURS)


PURITY: list[tuple[Item, _Test]] = [
    (ITEMS["One suit only"], lambda h: h.one_suit),
    (ITEMS["One suit with honours"], _one_suit_with_honours),
    (ITEMS["All majors"], lambda h: h.only(t.MAJORS)),
    (ITEMS["All honours"], lambda h: h.only(t.HONOURS)),
    (ITEMS["All terminals"], lambda h: h.only(t.TERMINALS)),
    (ITEMS["Semi-concealed"], lambda h: h.semi_concealed),
]


def _fishes_the_eyes(hand: DeclaredHand, win: Win) -> bool:
    if not hand.standard:
        return False
    return hand.pairs[0].tile == win.tile if win.supplier is None else hand.pairs[0].exposed


def _fills_the_only_place(hand: DeclaredHand, win: Win) -> bool:
    if not hand.standard:
        return False
    places = waits(hand.waiting_tiles(win), hand.melds[: win.sets_before], hand.options.seven_pairs)
    return all(tile == win.tile or tile in win.exhausted for tile in places)


def _scores_nothing(hand: DeclaredHand, win: Win) -> bool:
    if len(hand.shaped(Shape.CHOW)) != 4:
        return False
    return not any(applies(hand, hand.pairs[0].tile) for _, applies in EACH_PAIR)


def _is_nine_gates(hand: DeclaredHand, win: Win) -> bool:
    if not hand.one_suit or win.sets_before:
        return False
    start = win.tile // 9 * 9
    return hand.waiting_tiles(win)[start : start + 9] == NINE_GATES


def _is_wriggling_snake(hand: DeclaredHand, win: Win) -> bool:
    def numbers(melds: list[Meld]) -> list[int]:
        return sorted(meld.tile % 9 + 1 for meld in melds)

    body = numbers(hand.pairs), numbers(hand.shaped(Shape.CHOW))
    snakes = (([2], [3, 6]), ([5], [2, 6]), ([8], [2, 5]))
    return hand.one_suit and numbers(hand.pungs) == [1, 9] and body in snakes


def _won_with(code: str, *sources: Source) -> _WinTest:
    return lambda h, w: w.tile == TILE_BY_CODE[code] and w.source in sources


_on_the_moon = _won_with("1D", Source.WALL, Source.DISCARD)

WINNER: list[tuple[Item, _WinTest]] = [
    (ITEMS["Going out"], lambda h, w: True),
    (ITEMS["Seven pairs"], lambda h, w: len(h.pairs) == 7),
    (ITEMS["Winning from the wall"], lambda h, w: w.source is Source.WALL),
    (
        ITEMS["Fishing the eyes, minor"],
        lambda h, w: w.tile not in t.MAJORS and _fishes_the_eyes(h, w),
    ),
    (
        ITEMS["Fishing the eyes, major"],
        lambda h, w: w.tile in t.MAJORS and _fishes_the_eyes(h, w),
    ),
    (ITEMS["Filling the only place"], _fills_the_only_place),
    (ITEMS["No score hand"], _scores_nothing),
    (ITEMS["No chows"], lambda h, w: len(h.pungs) == 4),
    (ITEMS["Fully concealed"], lambda h, w: h.fully_concealed),
    (ITEMS["Winning with a loose tile"], lambda h, w: w.source is Source.LOOSE),
    (ITEMS["Bottom of the sea"], lambda h, w: w.wall_empty),
    (ITEMS["Robbing a kong"], lambda h, w: w.source is Source.ROBBED),
    (ITEMS["Original Call"], lambda h, w: w.called),
    (ITEMS["Heaven's Blessing"], lambda h, w: w.seat == 0 and w.discards == 0),
    (ITEMS["Earth's Blessing"], lambda h, w: w.source is Source.DISCARD and w.discards == 1),
    (ITEMS["Gathering Plum Blossom from the Roof"], _won_with("5D", Source.LOOSE)),
    (
        ITEMS["Catching the Moon from the Bottom of the Sea"],
        lambda h, w: w.wall_empty and _on_the_moon(h, w),
    ),
    (ITEMS["Scratching a Carrying Pole"], _won_with("2B", Source.ROBBED)),
    (ITEMS["Kong upon Kong"], lambda h, w: w.kong_run == 2),
    (ITEMS["Four Kongs"], lambda h, w: len(h.shaped(Shape.KONG)) == 4),
    (ITEMS["Buried Treasure"], lambda h, w: h.fully_concealed and len(h.pungs) == 4),
    (
        ITEMS["Three Great Scholars"],
        lambda h, w: h.sets_of(t.DRAGONS) == 3 and len(h.pungs) == 4,
    ),
    (ITEMS["Four Blessings o'er the Door"], lambda h, w: h.sets_of(t.WINDS) == 4),
    (ITEMS["All Honours"], lambda h, w: h.only(t.HONOURS)),
    (ITEMS["Heads and Tails"], lambda h, w: h.only(t.TERMINALS)),
    (ITEMS["Imperial Jade"], lambda h, w: h.only(t.GREEN)),
    (ITEMS["Nine Gates"], _is_nine_gates),
    (ITEMS["Wriggling Snake"], _is_wriggling_snake),
    (ITEMS["Concealed Clear Suit"], lambda h, w: h.one_suit and h.fully_concealed),
    (ITEMS["Thirteen Unique Wonders"], lambda h, w: bool(h.shaped(Shape.WONDERS))),
    (
        ITEMS["East's 13th consecutive win"],
        lambda h, w: w.seat == 0 and w.east_wins == LONGEST_RUN - 1,
    ),
]
