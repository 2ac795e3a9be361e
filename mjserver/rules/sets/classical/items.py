"""Everything that scores, declared once: its name, its worth and when it applies.

A worth is written as a score option is, or is the attribute name of the option that holds it.
"""

from collections.abc import Callable, Collection, Sequence
from functools import cached_property

from attrs import define, frozen

from mjserver.rules.melds import Meld, Shape
from mjserver.rules.moves import Seat
from mjserver.rules.option import DOUBLE, LIMIT_PERCENT
from mjserver.rules.options import Options
from mjserver.rules.shapes import count_tiles, waits
from mjserver.rules.standing import LONGEST_RUN
from mjserver.rules.win import Source, Win
from protocol import tiles as t
from protocol.tiles import TILE_BY_CODE, Tile, Wind

LIMIT = 100 * LIMIT_PERCENT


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


@frozen
class Item:
    name: str
    worth: int | str


def _meld_items(shape: Shape, base: int) -> dict[tuple[Shape, bool, bool], Item]:
    name = shape.value
    return {
        (shape, exposed, major): Item(
            f"{'Exposed' if exposed else 'Concealed'} {'major' if major else 'minor'} {name}",
            base * (1 if exposed else 2) * (2 if major else 1),
        )
        for major in (False, True)
        for exposed in (True, False)
    }


SET_POINTS = _meld_items(Shape.PUNG, 2) | _meld_items(Shape.KONG, 8)
"""By shape, whether exposed, and whether of majors."""

BONUS_TILE = Item("Flower or season", 4)

_HonourTest = Callable[[DeclaredHand, Tile], bool]
_HONOURS: list[tuple[str, _HonourTest]] = [
    ("dragons", lambda h, tile: tile in t.DRAGONS),
    ("own wind", lambda h, tile: tile == t.FIRST_WIND + h.seat),
    ("prevailing wind", lambda h, tile: tile == t.FIRST_WIND + h.wind),
]
EACH_PAIR = [(Item(f"Pair of {name}", 2), test) for name, test in _HONOURS]
EACH_SET = [(Item(f"Set of {name}", DOUBLE), test) for name, test in _HONOURS]

_Test = Callable[[DeclaredHand], bool]
_WinTest = Callable[[DeclaredHand, Win], bool]


def _has_bonus(*firsts: Tile) -> _Test:
    return lambda h: all(first + h.seat in h.bonus for first in firsts)


def _has_bouquet(first: Tile) -> _Test:
    return lambda h: all(first + n in h.bonus for n in range(4))


BONUS_HANDS: list[tuple[Item, _Test]] = [
    (Item("Own flower", "flowers_own_each"), _has_bonus(t.FIRST_FLOWER)),
    (Item("Own season", "flowers_own_each"), _has_bonus(t.FIRST_SEASON)),
    (Item("Own flower and season", "flowers_own_both"), _has_bonus(t.FIRST_FLOWER, t.FIRST_SEASON)),
    (Item("All four flowers", "flowers_bouquet"), _has_bouquet(t.FIRST_FLOWER)),
    (Item("All four seasons", "flowers_bouquet"), _has_bouquet(t.FIRST_SEASON)),
]

ALL_HANDS: list[tuple[Item, _Test]] = [
    (Item("Little Three Dragons", DOUBLE), lambda h: h.little(t.DRAGONS)),
    (Item("Big Three Dragons", 2 * DOUBLE), lambda h: h.sets_of(t.DRAGONS) == 3),
    (Item("Little Four Winds", DOUBLE), lambda h: h.little(t.WINDS)),
    (Item("Big Four Winds", 2 * DOUBLE), lambda h: h.sets_of(t.WINDS) == 4),
    (Item("Three concealed pungs", DOUBLE), lambda h: sum(map(h.concealed, h.pungs)) >= 3),
]


def _one_suit_with_honours(hand: DeclaredHand) -> bool:
    # A loser's undeclared bonus tile stands in for the suit, as it does in the reference.
    stray_bonus = not hand.suits and not hand.kinds.isdisjoint(t.BONUS)
    return (len(hand.suits) == 1 or stray_bonus) and not hand.kinds.isdisjoint(t.HONOURS)


PURITY: list[tuple[Item, _Test]] = [
    (Item("One suit only", 3 * DOUBLE), lambda h: h.one_suit),
    (Item("One suit with honours", DOUBLE), _one_suit_with_honours),
    (Item("All majors", DOUBLE), lambda h: h.only(t.MAJORS)),
    (Item("All honours", 2 * DOUBLE), lambda h: h.only(t.HONOURS)),
    (Item("All terminals", 2 * DOUBLE), lambda h: h.only(t.TERMINALS)),
    (Item("Semi-concealed", "concealed_almost"), lambda h: h.semi_concealed),
]
"""For the winner, and for losers under LosersPurity."""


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
    return hand.waiting_tiles(win)[start : start + 9] == [3, 1, 1, 1, 1, 1, 1, 1, 3]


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
    (Item("Going out", "mah_jong_score"), lambda h, w: True),
    (Item("Seven pairs", "seven_pairs_val"), lambda h, w: len(h.pairs) == 7),
    (Item("Winning from the wall", 2), lambda h, w: w.source is Source.WALL),
    (
        Item("Fishing the eyes, minor", 2),
        lambda h, w: w.tile not in t.MAJORS and _fishes_the_eyes(h, w),
    ),
    (
        Item("Fishing the eyes, major", 4),
        lambda h, w: w.tile in t.MAJORS and _fishes_the_eyes(h, w),
    ),
    (Item("Filling the only place", 2), _fills_the_only_place),
    (Item("No score hand", DOUBLE), _scores_nothing),
    (Item("No chows", DOUBLE), lambda h, w: len(h.pungs) == 4),
    (Item("Fully concealed", "concealed_fully"), lambda h, w: h.fully_concealed),
    (Item("Winning with a loose tile", DOUBLE), lambda h, w: w.source is Source.LOOSE),
    (Item("Bottom of the sea", DOUBLE), lambda h, w: w.wall_empty),
    (Item("Robbing a kong", DOUBLE), lambda h, w: w.source is Source.ROBBED),
    (Item("Original Call", DOUBLE), lambda h, w: w.called),
    (Item("Heaven's Blessing", LIMIT), lambda h, w: w.seat == 0 and w.discards == 0),
    (Item("Earth's Blessing", LIMIT), lambda h, w: w.source is Source.DISCARD and w.discards == 1),
    (Item("Gathering Plum Blossom from the Roof", LIMIT), _won_with("5D", Source.LOOSE)),
    (
        Item("Catching the Moon from the Bottom of the Sea", LIMIT),
        lambda h, w: w.wall_empty and _on_the_moon(h, w),
    ),
    (Item("Scratching a Carrying Pole", LIMIT), _won_with("2B", Source.ROBBED)),
    (Item("Kong upon Kong", LIMIT), lambda h, w: w.kong_run == 2),
    (Item("Four Kongs", LIMIT), lambda h, w: len(h.shaped(Shape.KONG)) == 4),
    (Item("Buried Treasure", LIMIT), lambda h, w: h.fully_concealed and len(h.pungs) == 4),
    (
        Item("Three Great Scholars", LIMIT),
        lambda h, w: h.sets_of(t.DRAGONS) == 3 and len(h.pungs) == 4,
    ),
    (Item("Four Blessings o'er the Door", LIMIT), lambda h, w: h.sets_of(t.WINDS) == 4),
    (Item("All Honours", LIMIT), lambda h, w: h.only(t.HONOURS)),
    (Item("Heads and Tails", LIMIT), lambda h, w: h.only(t.TERMINALS)),
    (Item("Imperial Jade", LIMIT), lambda h, w: h.only(t.GREEN)),
    (Item("Nine Gates", LIMIT), _is_nine_gates),
    (Item("Wriggling Snake", LIMIT), _is_wriggling_snake),
    (Item("Concealed Clear Suit", LIMIT), lambda h, w: h.one_suit and h.fully_concealed),
    (Item("Thirteen Unique Wonders", LIMIT), lambda h, w: bool(h.shaped(Shape.WONDERS))),
    (
        Item("East's 13th consecutive win", LIMIT),
        lambda h, w: w.seat == 0 and w.east_wins == LONGEST_RUN - 1,
    ),
]
