"""The faan of a hand in Hong Kong Old Style."""

from collections.abc import Collection

from mjserver.rules import patterns as p
from mjserver.rules import tally
from mjserver.rules.forms import Forms, sets_and_pair, thirteen_orphans
from mjserver.rules.options import Options
from mjserver.rules.patterns import Groups, Reading
from mjserver.rules.score import Award, Entry, Score
from mjserver.rules.tally import Item
from mjserver.rules.win import Source, WinningHand
from protocol.tiles import Tile

UNIT = "faan"
FORMS = Forms((sets_and_pair, thirteen_orphans))

_PLAIN = "[123C] 456D 777B 23B 99C +4B"

PATTERNS = (
    Item("All Chows", 1, "Four chows and any pair.", "[123C] 456D 789B 23B RD RD +4B", p.all_chows),
    Item("All Pungs", 3, "Four pungs or kongs.", "[222C] 444D 777B 33B 99C +3B", p.all_pungs),
    Item(
        "Four Concealed Pungs",
        8,
        "Four pungs or kongs, none made with another player's tile.",
        "222C 444D 777B 333B 9C +9C",
        lambda r: r.concealed_pungs == 4,
        ("All Pungs", "Concealed Hand"),
    ),
    Item("Half Flush", 3, "One suit and honours.", "[123C] 456C 777C 23C NW NW +4C", p.half_flush),
    Item(
        "Full Flush", 7, "One suit, and no honours.", "[123D] 345D 678D 999D 5D +5D", p.full_flush
    ),
    Item(
        "Mixed Terminals",
        1,
        "Only ones, nines and honours, with some of both sorts.",
        "[111C] 999D NW NW NW 11B 99B +9B",
        p.terminals_and_honours,
    ),
    Item(
        "Dragon pung",
        1,
        "Each pung or kong of dragons.",
        "[RD RD RD] 456D 777B 23B 99C +4B",
        p.dragon_pungs,
    ),
    Item(
        "Seat wind pung",
        1,
        "A pung or kong of your own wind.",
        "[SW SW SW] 456D 777B 23B 99C +4B --seat S",
        p.seat_wind_pung,
    ),
    Item(
        "Prevailing wind pung",
        1,
        "A pung or kong of the round's wind, even if it is also your own.",
        "[SW SW SW] 456D 777B 23B 99C +4B --round S",
        p.round_wind_pung,
    ),
    Item(
        "Small Three Dragons",
        3,
        "Two pungs of dragons and a pair of the third. The pungs score too.",
        "[RD RD RD] GD GD GD WD WD 123C 45D +6D",
        p.small_three_dragons,
    ),
    Item(
        "Great Three Dragons",
        5,
        "Pungs of all three dragons. The pungs score too.",
        "[RD RD RD] GD GD GD WD WD WD 99C 45D +6D",
        p.great_three_dragons,
    ),
    Item(
        "Small Four Winds",
        3,
        "Three pungs of winds and a pair of the fourth.",
        "[SW SW SW] WW WW WW NW NW NW EW EW 45D +6D",
        p.small_four_winds,
    ),
    Item(
        "Concealed Hand",
        1,
        "No set was declared before the win, not even a concealed kong.",
        "123C 456D 777B 23B 99C +4B",
        lambda r: not r.hand.melds,
    ),
)

WINNING = (
    Item(
        "Self-drawn",
        1,
        "You drew the winning tile, in turn or as a replacement.",
        f"{_PLAIN} --drawn",
        lambda r: r.self_drawn,
    ),
    Item(
        "Robbing a kong",
        1,
        "You won with a tile that another player was making into a kong.",
        f"{_PLAIN} --robbed",
        lambda r: r.hand.source is Source.ROBBED,
    ),
    Item(
        "Last tile",
        1,
        "You won with the last tile of the live wall, or the discard after it.",
        f"{_PLAIN} --last-tile",
        lambda r: r.hand.last_tile,
    ),
    Item(
        "Kong replacement",
        1,
        "You won with the replacement for a kong.",
        "[1111C] 456D 777B 23B 99C +4B --drawn --loose",
        lambda r: r.hand.kong_run == 1,
    ),
    Item(
        "Kong on kong",
        8,
        "You won with the replacement for a second kong in one turn.",
        "[1111C] {7777B} 456D 23B 99C +4B --kong-on-kong",
        lambda r: r.hand.kong_run > 1,
    ),
)


def _own_bonus_tiles_outside_sets(r: Reading) -> Groups:
    in_sets = [tile for group in p.bonus_sets(r) for tile in group]
    return [group for group in p.own_bonus_tiles(r) if group[0] not in in_sets]


BONUS = (
    Item("No bonus tiles", 1, "You have no flower or season.", _PLAIN, lambda r: not r.hand.bonus),
    Item(
        "Own flower or season",
        1,
        "Each that has your seat's number, unless you have all four of its sort.",
        f"{_PLAIN} 1F",
        _own_bonus_tiles_outside_sets,
    ),
    Item(
        "All four flowers or seasons",
        2,
        "Each whole set of four.",
        f"{_PLAIN} 1F 2F 3F 4F",
        p.bonus_sets,
    ),
)

LIMIT_HANDS = (
    Item(
        "All Honours",
        10,
        "Only winds and dragons.",
        "[EW EW EW] SW SW SW RD RD RD GD GD NW NW +NW",
        p.all_honours,
    ),
    Item(
        "All Terminals", 10, "Only ones and nines.", "[111C] 999C 111D 99D 11B +1B", p.all_terminals
    ),
    Item(
        "Nine Gates",
        10,
        "1112345678999 of a suit and one more of it, with nothing declared.",
        "1112345678999C +5C",
        p.nine_gates,
    ),
    Item(
        "Thirteen Orphans",
        13,
        "One of each terminal and honour, and one more of any of them.",
        "19C 19D 19B EW SW WW NW RD GD WD +RD",
        p.thirteen_orphans,
    ),
    Item(
        "Great Four Winds",
        13,
        "Pungs of all four winds.",
        "[EW EW EW] SW SW SW WW WW WW NW NW 55D +NW",
        p.great_four_winds,
    ),
    Item(
        "Four Kongs",
        13,
        "Four kongs of any sort.",
        "[2222C] [5555D] {7777B} [RD RD RD RD] 9C +9C",
        lambda r: len(r.kongs) == 4,
    ),
    Item(
        "Heavenly Hand",
        13,
        "East wins with the dealt tiles.",
        "123C 456D 777B 23B 99C +4B --drawn --first-turn",
        p.on_dealt_tiles,
    ),
    Item(
        "Earthly Hand",
        13,
        "You won with East's first discard.",
        "123C 456D 777B 23B 99C +4B --seat S --first-discard",
        lambda r: r.hand.first_discard,
    ),
)
"""The highest of these that a hand shows takes the place of all the `PATTERNS`."""

SEVEN_FLOWERS = Item(
    "Seven Flowers",
    3,
    "Seven bonus tiles win at once, and nothing else is scored.",
    "1F 2F 3F 4F 1S 2S 3S",
)
EIGHT_FLOWERS = Item(
    "Eight Flowers",
    8,
    "All eight bonus tiles win at once, and nothing else is scored.",
    "1F 2F 3F 4F 1S 2S 3S 4S",
)


def table(options: Options) -> tuple[Entry, ...]:
    bonus = (*BONUS, SEVEN_FLOWERS, EIGHT_FLOWERS) if options.flowers else ()
    return tally.entries((*PATTERNS, *WINNING, *LIMIT_HANDS, *bonus), UNIT)


def _faan(r: Reading) -> list[Award]:
    if limit_hands := tally.earned(LIMIT_HANDS, r, UNIT):
        return [max(limit_hands, key=lambda award: award.amount), *tally.earned(WINNING, r, UNIT)]
    return tally.earned(PATTERNS + WINNING, r, UNIT)


def score(hand: WinningHand, options: Options) -> Score | None:
    """The best reading's score; None if the hand is not complete."""
    if not (way := tally.best(p.readings(hand, FORMS), _faan)):
        return None
    reading, awards = way
    bonus = tally.earned(BONUS, reading, UNIT) if options.flowers else []
    extra = 0 if options.value_of("BonusTowardsMinimum") else tally.added(bonus)
    return tally.total(reading, awards + bonus, UNIT, options.value_of("Limit"), extra)


def flower_win(bonus: Collection[Tile], options: Options) -> Score | None:
    """The win that these bonus tiles make alone, if any. It needs no minimum."""
    item = {7: SEVEN_FLOWERS, 8: EIGHT_FLOWERS}.get(len(bonus))
    return tally.bonus_win(item, bonus, UNIT, options.value_of("Limit")) if item else None
