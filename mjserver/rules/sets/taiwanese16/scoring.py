"""The tai of a hand in the Taiwanese 16-tile game. The dealer's tai belong to the payments."""

from collections.abc import Collection
from functools import cache

from attrs import evolve

from mjserver.rules import patterns as p
from mjserver.rules import tally
from mjserver.rules.forms import Forms, sets_and_pair
from mjserver.rules.options import Options
from mjserver.rules.patterns import Reading, Wait
from mjserver.rules.score import Entry, Score
from mjserver.rules.shapes import count_tiles, standard_waits
from mjserver.rules.tally import Item
from mjserver.rules.win import Source, WinningHand
from protocol.tiles import BONUS, Tile

UNIT = "tai"
FORMS = Forms((sets_and_pair,))

_PLAIN = "[123C] 678C 456D 777B 23B 99C +4B"
_CLOSED = "123C 678C 456D 777B 23B 99C +4B"


def _sole_wait(r: Reading) -> bool:
    if all(wait is Wait.OPEN for wait in r.waits) or p.all_claimed(r):
        return False
    others = (k for k in standard_waits(count_tiles(r.hand.concealed)) if k != r.hand.tile)
    return all(r.tiles.count(kind) == 4 for kind in others)


def _chows_won_at_an_open_end(r: Reading) -> bool:
    return p.all_chows(r) and not r.self_drawn and Wait.OPEN in r.waits


def _in_first_turn(r: Reading) -> bool:
    return r.hand.first_turn and r.hand.seat != 0


ALL_CHOWS = Item(
    "All Chows",
    2,
    "Five chows, at least one claimed, won with another player's tile on a two-sided wait.",
    "[123C] 678C 456D 789B 23B 55C +1B",
    lambda r: not r.closed and _chows_won_at_an_open_end(r),
    ("Sole wait",),
)
TRADITIONAL_ALL_CHOWS = evolve(
    ALL_CHOWS,
    meaning="Five chows, no honours or flowers, and another player's tile on a two-sided wait.",
    test=lambda r: not r.has_honours and not r.hand.bonus and _chows_won_at_an_open_end(r),
)

ITEMS = (
    Item(
        "Self-drawn",
        1,
        "You drew the winning tile yourself.",
        f"{_PLAIN} --drawn",
        lambda r: r.self_drawn,
    ),
    Item(
        "Concealed", 1, "You claimed no set before the winning tile.", _CLOSED, lambda r: r.closed
    ),
    Item(
        "Fully concealed",
        1,
        "Both concealed and self-drawn, so that the three make 3 tai.",
        f"{_CLOSED} --drawn",
        lambda r: r.closed and r.self_drawn,
    ),
    Item(
        "Seat wind",
        1,
        "A pung or kong of your own wind.",
        "[SW SW SW] 678C 456D 777B 23B 99C +4B --seat S",
        p.seat_wind_pung,
    ),
    Item(
        "Round wind",
        1,
        "A pung or kong of the round's wind, even if it is also your own.",
        "[SW SW SW] 678C 456D 777B 23B 99C +4B --round S",
        p.round_wind_pung,
    ),
    Item(
        "Dragon pung",
        1,
        "Each pung or kong of dragons.",
        "[RD RD RD] 678C 456D 777B 23B 99C +4B",
        p.dragon_pungs,
    ),
    Item(
        "Sole wait",
        1,
        "Only one kind could win: the pair, the middle of a chow, the 3 of 123 or the 7 of 789.",
        "[123C] 678C 456D 777B 13B 99C +2B",
        _sole_wait,
    ),
    Item(
        "Robbing a kong",
        1,
        "You won with a tile that another player was adding to a pung.",
        f"{_PLAIN} --robbed",
        lambda r: r.hand.source is Source.ROBBED,
    ),
    Item(
        "Replacement win",
        1,
        "You won with the replacement for a kong or a flower.",
        "{1111C} 678C [456D] 777B 23B 99C +4B --drawn --loose",
        lambda r: r.hand.source is Source.LOOSE,
    ),
    Item(
        "Last tile drawn",
        1,
        "You drew the winning tile, and the live wall is empty.",
        f"{_PLAIN} --drawn --last-tile",
        lambda r: r.self_drawn and r.hand.last_tile,
    ),
    ALL_CHOWS,
    Item(
        "All Claimed",
        2,
        "Five claimed sets, and a pair made with another player's tile.",
        "[123C] [678C] [456D] [777B] [234B] 9C +9C",
        lambda r: p.all_claimed(r) and not r.self_drawn,
    ),
    Item(
        "Three concealed pungs",
        2,
        "Three pungs or kongs made without another player's tile.",
        "[123C] 666C 444D 777B 23B 99C +4B",
        lambda r: r.concealed_pungs == 3,
    ),
    Item(
        "All Pungs", 4, "Five pungs or kongs.", "[111C] [666C] 444D 777B 22B 99C +2B", p.all_pungs
    ),
    Item(
        "Half Flush",
        4,
        "One suit and honours.",
        "[123C] 345C 678C 999C 23C NW NW +4C",
        p.half_flush,
    ),
    Item(
        "Small Three Dragons",
        4,
        "Two pungs of dragons and a pair of the third.",
        "[RD RD RD] GD GD GD WD WD 123C 789B 45D +6D",
        p.small_three_dragons,
        ("Dragon pung",),
    ),
    Item(
        "Four concealed pungs",
        5,
        "Four pungs or kongs made without another player's tile.",
        "111C 666C 444D 777B 23B 99C +4B",
        lambda r: r.concealed_pungs == 4,
    ),
    Item(
        "Five concealed pungs",
        8,
        "Five pungs or kongs made without another player's tile. All Pungs scores too.",
        "111D 333D 555B 777B 999C 2C +2C",
        lambda r: r.concealed_pungs == 5,
    ),
    Item(
        "Full Flush",
        8,
        "One suit, and no honours.",
        "[123D] [234D] 345D 678D 999D 5D +5D",
        p.full_flush,
    ),
    Item(
        "Great Three Dragons",
        8,
        "Pungs of all three dragons.",
        "[RD RD RD] GD GD GD WD WD WD 123C 99B 45D +6D",
        p.great_three_dragons,
        ("Dragon pung",),
    ),
    Item(
        "Small Four Winds",
        8,
        "Three pungs of winds and a pair of the fourth.",
        "[SW SW SW] [WW WW WW] NW NW NW EW EW 123C 45D +6D",
        p.small_four_winds,
        ("Seat wind", "Round wind"),
    ),
    Item(
        "Great Four Winds",
        16,
        "Pungs of all four winds.",
        "[EW EW EW] [SW SW SW] WW WW WW NW NW NW 99C 45D +6D",
        p.great_four_winds,
        ("Seat wind", "Round wind"),
    ),
    Item(
        "All Honours",
        16,
        "Only winds and dragons. All Pungs and the pungs themselves score too.",
        "[EW EW EW] [SW SW SW] WW WW WW RD RD RD GD GD WD WD +GD",
        p.all_honours,
    ),
    Item(
        "Human Hand",
        16,
        "You won with a discard before your first draw, and before any claim or kong.",
        f"{_CLOSED} --seat S --first-turn",
        lambda r: _in_first_turn(r) and not r.self_drawn,
        ("Concealed",),
    ),
    Item(
        "Earthly Hand",
        16,
        "You are not East, and won with your first draw, before any claim or kong.",
        f"{_CLOSED} --seat S --drawn --first-turn",
        lambda r: _in_first_turn(r) and r.self_drawn,
        ("Concealed", "Fully concealed"),
    ),
    Item(
        "Heavenly Hand",
        24,
        "East wins with the dealt tiles.",
        f"{_CLOSED} --drawn --first-turn",
        p.on_dealt_tiles,
        ("Concealed", "Fully concealed", "Sole wait", "Replacement win"),
    ),
)

FLOWERS = (
    Item(
        "Own flower",
        1,
        "Each flower or season that has your seat's number.",
        f"{_PLAIN} 1F",
        p.own_bonus_tiles,
    ),
    Item(
        "Flower set",
        1,
        "All four flowers, or all four seasons. Your own among them scores too.",
        f"{_PLAIN} 1F 2F 3F 4F",
        p.bonus_sets,
    ),
)

EIGHT_FLOWERS = Item(
    "Eight flowers",
    8,
    "All eight bonus tiles win at once, and nothing else is scored.",
    "1F 2F 3F 4F 1S 2S 3S 4S",
)
SEVEN_ROB_ONE = Item(
    "Seven rob one",
    8,
    "Seven bonus tiles win at once against whoever has the eighth, and nothing else is scored.",
    "1F 2F 3F 4F 1S 2S 3S --robbed",
)


@cache
def _items(flowers: bool, traditional_all_chows: bool) -> tuple[Item, ...]:
    all_chows = TRADITIONAL_ALL_CHOWS if traditional_all_chows else ALL_CHOWS
    return tuple(all_chows if item is ALL_CHOWS else item for item in ITEMS) + FLOWERS * flowers


def _in_force(options: Options) -> tuple[Item, ...]:
    return _items(options.flowers, bool(options.value_of("AllChows")))


def cap(options: Options) -> int | None:
    return options.value_of("TaiCap") or None


def table(options: Options) -> tuple[Entry, ...]:
    flower_wins = (EIGHT_FLOWERS, SEVEN_ROB_ONE) * options.flowers
    return tally.entries(_in_force(options) + flower_wins, UNIT)


def score(hand: WinningHand, options: Options) -> Score | None:
    """The best reading's score; None if the hand is not complete."""
    items = _in_force(options)
    way = tally.best(p.readings(hand, FORMS), lambda r: tally.earned(items, r, UNIT))
    return way and tally.total(*way, UNIT, cap(options))


def flower_win(bonus: Collection[Tile], robbed: bool, options: Options) -> Score | None:
    """The win that these bonus tiles make alone, if any. `robbed`: another has shown the eighth."""
    if len(bonus) + robbed < len(BONUS):
        return None
    return tally.bonus_win(SEVEN_ROB_ONE if robbed else EIGHT_FLOWERS, bonus, UNIT, cap(options))
