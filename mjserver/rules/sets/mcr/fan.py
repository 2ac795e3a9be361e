"""The 81 fan of the Mahjong Competition Rules, and an 82nd for two kongs of different sorts."""

from collections.abc import Callable

from mjserver.rules import patterns as p
from mjserver.rules.melds import Shape
from mjserver.rules.patterns import Groups, Reading, Wait
from mjserver.rules.sets.mcr import relations as rel
from mjserver.rules.shapes import standard_waits
from mjserver.rules.tally import Item
from mjserver.rules.win import Source
from protocol.tiles import DRAGONS, FIRST_WIND, GREEN, HONOURS, MAJORS, TERMINALS, WINDS

_PLAIN = "[123C] 456D 777B 23B 99C +4B"
_EVEN = p.kinds_of("2468C 2468D 2468B")
_FIVES = p.kinds_of("5C 5D 5B")


def _only(codes: str) -> Callable[[Reading], bool]:
    kinds = p.kinds_of(codes)
    return lambda r: r.kinds <= kinds


def _ranks(digits: str) -> Callable[[Reading], bool]:
    return _only(f"{digits}C {digits}D {digits}B")


def _chows(relation: rel.Relation) -> Callable[[Reading], bool | Groups]:
    return lambda r: rel.among_chows(r.chow_kinds).get(relation, False)


def _pungs(relation: rel.Relation) -> Callable[[Reading], bool | Groups]:
    return lambda r: rel.among_pungs(r.pung_kinds).get(relation, False)


def _kongs(concealed: int = 0, melded: int = 0) -> Callable[[Reading], bool]:
    return lambda r: (
        len(r.kongs) == concealed + melded and sum(kong.exposed for kong in r.kongs) == melded
    )


def _seven_shifted_pairs(r: Reading) -> bool:
    return (
        len(r.pairs) == len(r.kinds) == 7 and p.full_flush(r) and max(r.kinds) - min(r.kinds) == 6
    )


def _terminal_chows(r: Reading) -> bool:
    """123 twice, 789 twice and a pair of fives, in any suits."""
    return (
        len(r.chows) == 4
        and r.pairs[0].tile in _FIVES
        and sorted(chow.tile % 9 for chow in r.chows) == [0, 0, 6, 6]
    )


def _three_suited_terminal_chows(r: Reading) -> bool:
    if not _terminal_chows(r):
        return False
    suits = [chow.tile // 9 for chow in r.chows]
    return (
        r.suits == 3 and r.pairs[0].tile // 9 not in suits and len({c.tile for c in r.chows}) == 4
    )


def _single_honours(r: Reading) -> int:
    """How many honours a hand of honours and knitted tiles has; 0 for any other hand."""
    return len(r.kinds.intersection(HONOURS)) if len(r.melds) == 14 else 0


def _knitted_sets(r: Reading) -> bool:
    return not r.regular and r.formed[0].shape is Shape.KNITTED


def _all_types(r: Reading) -> bool:
    return r.suits == 3 and not r.kinds.isdisjoint(WINDS) and not r.kinds.isdisjoint(DRAGONS)


def _concealed(r: Reading) -> bool:
    """Nothing is claimed, in a form that has sets and so could have claimed one."""
    return r.closed and len(r.pairs) == 1


def _fully_concealed(r: Reading) -> bool:
    # The two fan that drop this one leave Self-Drawn, which this one would drop.
    return _concealed(r) and r.self_drawn and r.concealed_pungs < 4 and not p.nine_gates_waiting(r)


def _last_of_its_kind(r: Reading) -> bool:
    tile = r.hand.tile
    return r.hand.fourth or (r.counts[tile] == 1 and r.tiles.count(tile) == 4)


def _tile_hogs(r: Reading) -> Groups:
    kongs = [kong.tile for kong in r.kongs]
    return [
        (kind,) * 4 for kind in sorted(r.kinds) if r.tiles.count(kind) == 4 and kind not in kongs
    ]


def _plain_major_pungs(r: Reading) -> Groups:
    pungs = [pung for pung in r.pungs if pung.tile in TERMINALS]
    if len(r.wind_pungs) < 3:
        pungs += [w for w in r.wind_pungs if w.tile - FIRST_WIND not in (r.hand.seat, r.hand.wind)]
    return p.tiles_of(pungs[1:] if p.nine_gates_waiting(r) else pungs)


def _sole_wait(r: Reading, wait: Wait) -> bool:
    """Kinds of which no copy is left count as waits, and so does one for seven pairs."""
    if wait not in r.waits or len(r.pairs) != 1 or p.on_dealt_tiles(r):
        return False
    counts = r.counts.copy()
    counts[r.hand.tile] -= 1
    if _knitted_sets(r):
        for tile in (tile for meld in r.formed[:3] for tile in meld.tiles):
            counts[tile] -= 1
    elif (
        not r.hand.melds and counts.count(1) + counts.count(3) == 1 and not counts[r.hand.tile] % 2
    ):
        return False
    return len(standard_waits(counts)) == 1


CHICKEN_HAND = Item(
    "Chicken Hand",
    8,
    "A hand that earns nothing else, flowers apart.",
    "[123C] [444D] 567B 78D WW WW +9D",
)
MIXED_KONGS = Item(
    "Concealed Kong and Melded Kong",
    5,
    "Two kongs, one concealed and one made with another player's tile.",
    "[2222C] {5555D} 234B 67B 99C +8B",
    _kongs(concealed=1, melded=1),
)
FLOWER_TILES = Item(
    "Flower Tiles",
    1,
    "Each flower or season. These do not count towards the minimum.",
    "[123C] 456C 789C 67B 99D +8B 2F",
    lambda r: [(tile,) for tile in r.hand.bonus],
)

FAN = (
    Item(
        "Big Four Winds",
        88,
        "Pungs of all four winds.",
        "[EW EW EW] SW SW SW WW WW WW NW NW 55D +NW",
        p.great_four_winds,
        drops=(
            "Big Three Winds",
            "All Pungs",
            "Prevalent Wind",
            "Seat Wind",
            "Pung of Terminals or Honors",
        ),
    ),
    Item(
        "Big Three Dragons",
        88,
        "Pungs of all three dragons.",
        "[RD RD RD] GD GD GD WD WD WD 99C 45D +6D",
        p.great_three_dragons,
        drops=("Two Dragons Pungs", "Dragon Pung"),
    ),
    Item(
        "All Green",
        88,
        "Only the 2, 3, 4, 6 and 8 of bamboos and the green dragon.",
        "[234B] 234B 666B 88B GD GD +8B",
        lambda r: r.only(GREEN),
        drops=("Half Flush", "One Voided Suit"),
    ),
    Item(
        "Nine Gates",
        88,
        "You waited with 1112345678999 of a suit. One Pung of Terminals or Honors is not counted.",
        "1112345678999C +5C",
        p.nine_gates_waiting,
        drops=("Full Flush", "Fully Concealed Hand", "Concealed Hand"),
    ),
    Item(
        "Four Kongs",
        88,
        "Four kongs of any sort.",
        "[2222C] [5555D] {7777B} [RD RD RD RD] 9C +9C",
        lambda r: len(r.kongs) == 4,
        drops=("All Pungs", "Single Wait"),
    ),
    Item(
        "Seven Shifted Pairs",
        88,
        "Seven pairs of one suit, with numbers in a row.",
        "2233445566778D +8D",
        _seven_shifted_pairs,
        drops=("Seven Pairs", "Full Flush", "No Honors"),
    ),
    Item(
        "Thirteen Orphans",
        88,
        "One of each terminal and honour, and one more of any of them.",
        "19C 19D 19B EW SW WW NW RD GD WD +RD",
        p.thirteen_orphans,
        drops=("All Terminals and Honors", "All Types"),
    ),
    Item(
        "All Terminals",
        64,
        "Only ones and nines.",
        "[111C] 999C 111D 99D 11B +1B",
        p.all_terminals,
        drops=(
            "All Pungs",
            "Outside Hand",
            "Double Pung",
            "Pung of Terminals or Honors",
            "No Honors",
        ),
    ),
    Item(
        "Little Four Winds",
        64,
        "Three pungs of winds and a pair of the fourth.",
        "[SW SW SW] WW WW WW NW NW NW EW EW 45D +6D",
        p.small_four_winds,
        drops=("Big Three Winds", "Pung of Terminals or Honors"),
    ),
    Item(
        "Little Three Dragons",
        64,
        "Two pungs of dragons and a pair of the third.",
        "[RD RD RD] GD GD GD WD WD 123C 45D +6D",
        p.small_three_dragons,
        drops=("Two Dragons Pungs", "Dragon Pung"),
    ),
    Item(
        "All Honors",
        64,
        "Only winds and dragons.",
        "[EW EW EW] SW SW SW RD RD RD GD GD NW NW +NW",
        p.all_honours,
        drops=("All Pungs", "Outside Hand", "Pung of Terminals or Honors"),
    ),
    Item(
        "Four Concealed Pungs",
        64,
        "Four pungs or kongs, none made with another player's tile.",
        "222C 444D 777B 333B 9C +9C",
        lambda r: r.concealed_pungs == 4,
        drops=("All Pungs", "Fully Concealed Hand", "Concealed Hand"),
    ),
    Item(
        "Pure Terminal Chows",
        64,
        "123 twice, 789 twice and a pair of fives, all in one suit.",
        "[123B] 123B 789B 78B 55B +9B",
        lambda r: r.suits == 1 and _terminal_chows(r),
        drops=("Full Flush", "All Chows", "Pure Double Chow", "Two Terminal Chows", "No Honors"),
    ),
    Item(
        "Quadruple Chow",
        48,
        "The same chow four times.",
        "[234C] 234C 234C 23C 99D +4C",
        _chows(rel.QUADRUPLE_CHOW),
        drops=("Tile Hog",),
    ),
    Item(
        "Four Pure Shifted Pungs",
        48,
        "Four pungs of one suit, with numbers in a row.",
        "[222D] [333D] 444D 55D 99C +5D",
        _pungs(rel.FOUR_PURE_SHIFTED_PUNGS),
        drops=("All Pungs",),
    ),
    Item(
        "Four Pure Shifted Chows",
        32,
        "Four chows of one suit, each one higher than the last, or each two higher.",
        "[123C] 345C 567C 78C 99D +9C",
        _chows(rel.FOUR_PURE_SHIFTED_CHOWS),
    ),
    Item(
        "Three Kongs",
        32,
        "Three kongs of any sort.",
        "[2222C] [5555D] {7777B} 23B 99C +4B",
        lambda r: len(r.kongs) == 3,
    ),
    Item(
        "All Terminals and Honors",
        32,
        "Only ones, nines and honours, with some of both sorts.",
        "[111C] 999D NW NW NW 11B 99B +9B",
        p.terminals_and_honours,
        drops=("All Pungs", "Outside Hand", "Pung of Terminals or Honors"),
    ),
    Item(
        "Seven Pairs",
        24,
        "Seven pairs, with nothing declared. Four alike may be two pairs.",
        "2244C 6688D 3399B RD +RD",
        lambda r: len(r.pairs) == 7,
    ),
    Item(
        "Greater Honors and Knitted Tiles",
        24,
        "One of each honour, and seven different tiles from 147, 258 and 369 in three suits.",
        "147C 25D 36B EW SW WW NW RD GD +WD",
        lambda r: _single_honours(r) == 7,
        drops=("All Types",),
    ),
    Item(
        "All Even Pungs",
        24,
        "Four pungs and a pair, all of twos, fours, sixes and eights.",
        "[222C] 444D 666B 88B 88C +8B",
        lambda r: r.regular and r.only(_EVEN),
        drops=("All Pungs", "All Simples", "No Honors"),
    ),
    Item(
        "Full Flush",
        24,
        "One suit, and no honours.",
        "[123D] 345D 678D 999D 5D +5D",
        p.full_flush,
        drops=("No Honors",),
    ),
    Item(
        "Pure Triple Chow",
        24,
        "The same chow three times.",
        "[234C] 234C 234C 67B 99D +8B",
        _chows(rel.PURE_TRIPLE_CHOW),
    ),
    Item(
        "Pure Shifted Pungs",
        24,
        "Three pungs of one suit, with numbers in a row.",
        "[222D] 333D 444D 67B 99C +8B",
        _pungs(rel.PURE_SHIFTED_PUNGS),
    ),
    Item(
        "Upper Tiles",
        24,
        "Only sevens, eights and nines.",
        "[789C] 789D 777B 88B 99C +8B",
        _ranks("789"),
        drops=("Upper Four", "No Honors"),
    ),
    Item(
        "Middle Tiles",
        24,
        "Only fours, fives and sixes.",
        "[456C] 456D 444B 55B 66C +5B",
        _ranks("456"),
        drops=("All Simples", "No Honors"),
    ),
    Item(
        "Lower Tiles",
        24,
        "Only ones, twos and threes.",
        "[123C] 123D 111B 22B 33C +2B",
        _ranks("123"),
        drops=("Lower Four", "No Honors"),
    ),
    Item(
        "Pure Straight",
        16,
        "123, 456 and 789 of one suit.",
        "[123C] 456C 789C 67B 99D +8B",
        _chows(rel.PURE_STRAIGHT),
    ),
    Item(
        "Three-Suited Terminal Chows",
        16,
        "123 and 789 in each of two suits, and a pair of fives in the third.",
        "[123C] 789C 123D 78D 55B +9D",
        _three_suited_terminal_chows,
        drops=("All Chows", "Mixed Double Chow", "Two Terminal Chows", "No Honors"),
    ),
    Item(
        "Pure Shifted Chows",
        16,
        "Three chows of one suit, each one higher than the last, or each two higher.",
        "[123C] 234C 345C 67B 99D +8B",
        _chows(rel.PURE_SHIFTED_CHOWS),
    ),
    Item(
        "All Five",
        16,
        "Every set and the pair has a five.",
        "[345C] 567C 555D 67B 55B +5B",
        lambda r: r.every_meld_has(_FIVES),
        drops=("All Simples", "No Honors"),
    ),
    Item(
        "Triple Pung",
        16,
        "Pungs of one number in all three suits.",
        "[222C] 222D 222B 67B 99D +8B",
        _pungs(rel.TRIPLE_PUNG),
    ),
    Item(
        "Three Concealed Pungs",
        16,
        "Three pungs or kongs made without another player's tile.",
        "222C 444D 777B 23B 99C +4B",
        lambda r: r.concealed_pungs == 3,
    ),
    Item(
        "Lesser Honors and Knitted Tiles",
        12,
        "Fourteen different tiles: five or six honours, and the rest from 147, 258 and "
        "369 in three suits.",
        "147C 258D 36B EW SW WW NW RD +GD",
        lambda r: _single_honours(r) in (5, 6),
        drops=("All Types",),
    ),
    Item(
        "Knitted Straight",
        12,
        "147 of one suit, 258 of a second and 369 of the third, which stand for three chows.",
        "147C 258D 369B RD RD RD EW +EW",
        lambda r: _knitted_sets(r) or _single_honours(r) == 5,
    ),
    Item(
        "Upper Four",
        12,
        "Only the numbers from 6 to 9.",
        "[678C] 789D 777B 88B 99C +8B",
        _ranks("6789"),
        drops=("No Honors",),
    ),
    Item(
        "Lower Four",
        12,
        "Only the numbers from 1 to 4.",
        "[234C] 123D 111B 22B 44C +2B",
        _ranks("1234"),
        drops=("No Honors",),
    ),
    Item(
        "Big Three Winds",
        12,
        "Three pungs of winds. They do not score as Pungs of Terminals or Honors.",
        "[SW SW SW] WW WW WW NW NW NW 99C 45D +6D",
        lambda r: len(r.wind_pungs) == 3,
    ),
    Item(
        "Mixed Straight",
        8,
        "123, 456 and 789, each in a different suit.",
        "[123C] 456D 789B 23B 99C +4B",
        _chows(rel.MIXED_STRAIGHT),
    ),
    Item(
        "Reversible Tiles",
        8,
        "Only tiles that look the same upside down: 1234589 of circles, 245689 of "
        "bamboos, the white dragon.",
        "[123D] 345D 456B 88B WD WD +8B",
        _only("1234589D 245689B WD"),
        drops=("One Voided Suit",),
    ),
    Item(
        "Mixed Triple Chow",
        8,
        "Chows of the same numbers in all three suits.",
        "[234C] 234D 234B 67B 99C +8B",
        _chows(rel.MIXED_TRIPLE_CHOW),
    ),
    Item(
        "Mixed Shifted Pungs",
        8,
        "Three pungs with numbers in a row, each in a different suit.",
        "[222C] 333D 444B 67B 99C +8B",
        _pungs(rel.MIXED_SHIFTED_PUNGS),
    ),
    CHICKEN_HAND,
    Item(
        "Last Tile Draw",
        8,
        "You drew the winning tile, and the live wall is empty.",
        f"{_PLAIN} --drawn --last-tile",
        lambda r: r.hand.last_tile and r.self_drawn,
        drops=("Self-Drawn",),
    ),
    Item(
        "Last Tile Claim",
        8,
        "You won with the discard that was made with the live wall empty.",
        f"{_PLAIN} --last-tile",
        lambda r: r.hand.last_tile and not r.self_drawn,
    ),
    Item(
        "Out with Replacement Tile",
        8,
        "You won with the replacement for a kong. That for a flower does not count.",
        "[1111C] 456D 777B 23B 99C +4B --drawn --loose",
        lambda r: r.hand.kong_run > 0,
        drops=("Self-Drawn",),
    ),
    Item(
        "Robbing The Kong",
        8,
        "You won with a tile that another player was adding to a pung.",
        f"{_PLAIN} --robbed",
        lambda r: r.hand.source is Source.ROBBED,
        drops=("Last Tile",),
    ),
    Item("All Pungs", 6, "Four pungs or kongs.", "[222C] 444D 777B 33B 99C +3B", p.all_pungs),
    Item("Half Flush", 6, "One suit and honours.", "[123C] 456C 777C 23C NW NW +4C", p.half_flush),
    Item(
        "Mixed Shifted Chows",
        6,
        "Three chows, each in a different suit and one higher than the last.",
        "[123C] 234D 345B 67B 99D +8B",
        _chows(rel.MIXED_SHIFTED_CHOWS),
    ),
    Item(
        "All Types",
        6,
        "All three suits, a wind and a dragon.",
        "[123C] 456D RD RD RD 23B NW NW +4B",
        _all_types,
    ),
    Item(
        "Melded Hand",
        6,
        "Four claimed sets, and a pair made with another player's tile.",
        "[123C] [456D] [777B] [234B] 9C +9C",
        lambda r: p.all_claimed(r) and not r.self_drawn,
        drops=("Single Wait",),
    ),
    Item(
        "Two Concealed Kongs",
        6,
        "Two kongs, both concealed.",
        "{2222C} {7777B} [456D] 23B 99C +4B",
        _kongs(concealed=2),
        drops=("Two Concealed Pungs",),
    ),
    Item(
        "Two Dragons Pungs",
        6,
        "Two pungs of dragons.",
        "[RD RD RD] GD GD GD 456D 23B 99C +4B",
        lambda r: len(r.dragon_pungs) == 2,
        drops=("Dragon Pung",),
    ),
    MIXED_KONGS,
    Item(
        "Outside Hand",
        4,
        "Every set and the pair has a one, a nine or an honour.",
        "[123C] 789D 999B 12B NW NW +3B",
        lambda r: r.every_meld_has(MAJORS),
    ),
    Item(
        "Fully Concealed Hand",
        4,
        "You claimed no set, and drew the winning tile.",
        "123C 456D 777B 23B 99C +4B --drawn",
        _fully_concealed,
        drops=("Self-Drawn",),
    ),
    Item(
        "Two Melded Kongs",
        4,
        "Two kongs, each made with another player's tile.",
        "[2222C] [7777B] 456D 23B 99C +4B",
        _kongs(melded=2),
    ),
    Item(
        "Last Tile",
        4,
        "The other three of the winning tile's kind are in view, as discards or in claimed sets.",
        f"{_PLAIN} --fourth",
        _last_of_its_kind,
    ),
    Item(
        "Dragon Pung", 2, "A pung of dragons.", "[RD RD RD] 456D 777B 23B 99C +4B", p.dragon_pungs
    ),
    Item(
        "Prevalent Wind",
        2,
        "A pung of the round's wind.",
        "[SW SW SW] 456D 777B 23B 99C +4B --round S",
        p.round_wind_pung,
    ),
    Item(
        "Seat Wind",
        2,
        "A pung of your own wind, even if it is also the round's.",
        "[SW SW SW] 456D 777B 23B 99C +4B --seat S",
        p.seat_wind_pung,
    ),
    Item(
        "Concealed Hand",
        2,
        "You claimed no set, and won with another player's tile.",
        "123C 456D 777B 23B 99C +4B",
        lambda r: _concealed(r) and not r.self_drawn,
    ),
    Item(
        "All Chows",
        2,
        "Four chows, and a pair that is not of honours.",
        "[123C] 456D 678B 23B 99C +4B",
        lambda r: len(r.pairs) == 1 and not r.pungs and not r.has_honours,
        drops=("No Honors",),
    ),
    Item(
        "Tile Hog",
        2,
        "Each kind of which you use all four, but not as a kong.",
        "[123C] 456D 777B 89B 99C +7B",
        _tile_hogs,
    ),
    Item(
        "Double Pung",
        2,
        "Each two pungs of one number in different suits.",
        "[777C] 456D 777B 23B 99C +4B",
        _pungs(rel.DOUBLE_PUNG),
    ),
    Item(
        "Two Concealed Pungs",
        2,
        "Two pungs or kongs made without another player's tile.",
        "[123C] 444D 777B 23B 99C +4B",
        lambda r: r.concealed_pungs == 2,
    ),
    Item(
        "Concealed Kong",
        2,
        "One kong, which is concealed.",
        "[123C] 456D {7777B} 23B 99C +4B",
        _kongs(concealed=1),
    ),
    Item(
        "All Simples",
        2,
        "No ones, nines or honours.",
        "[234C] 456D 777B 23B 88C +4B",
        _ranks("2345678"),
        drops=("No Honors",),
    ),
    Item(
        "Pure Double Chow",
        1,
        "Each two chows that are the same.",
        "[123C] 123C 777B 23B 99D +4B",
        _chows(rel.PURE_DOUBLE_CHOW),
    ),
    Item(
        "Mixed Double Chow",
        1,
        "Each two chows of the same numbers in different suits.",
        "[123C] 123D 777B 23B 99C +4B",
        _chows(rel.MIXED_DOUBLE_CHOW),
    ),
    Item(
        "Short Straight",
        1,
        "Each two chows that make six numbers in a row of one suit.",
        "[123C] 456C 777B 23B 99D +4B",
        _chows(rel.SHORT_STRAIGHT),
    ),
    Item(
        "Two Terminal Chows",
        1,
        "Each 123 with the 789 of its suit.",
        "[123C] 789C 777B 23B 99D +4B",
        _chows(rel.TWO_TERMINAL_CHOWS),
    ),
    Item(
        "Pung of Terminals or Honors",
        1,
        "Each pung of ones, of nines, or of a wind that is neither yours nor the round's.",
        "[111C] 456D 777B 23B 99C +4B",
        _plain_major_pungs,
    ),
    Item(
        "Melded Kong",
        1,
        "One kong, which was made with another player's tile.",
        "[2222C] 456D 777B 23B 99C +4B",
        _kongs(melded=1),
    ),
    Item(
        "One Voided Suit",
        1,
        "Two of the three suits, with or without honours.",
        "[123C] 567C 777B 23B NW NW +4B",
        lambda r: r.suits == 2,
    ),
    Item("No Honors", 1, "No winds or dragons.", _PLAIN, lambda r: not r.has_honours),
    Item(
        "Edge Wait",
        1,
        "Only one kind could win, and it is the 3 of 123 or the 7 of 789.",
        "[123C] 456D 777B 12B 99C +3B",
        lambda r: _sole_wait(r, Wait.EDGE),
        drops=("Closed Wait", "Single Wait"),
    ),
    Item(
        "Closed Wait",
        1,
        "Only one kind could win, and it is the middle of a chow.",
        "[123C] 456D 777B 24B 99C +3B",
        lambda r: _sole_wait(r, Wait.CLOSED),
        drops=("Single Wait",),
    ),
    Item(
        "Single Wait",
        1,
        "Only one kind could win, and it makes the pair.",
        "[123C] 456D 777B 234B 9C +9C",
        lambda r: _sole_wait(r, Wait.PAIR),
    ),
    Item(
        "Self-Drawn",
        1,
        "You drew the winning tile yourself.",
        f"{_PLAIN} --drawn",
        lambda r: r.self_drawn,
    ),
    FLOWER_TILES,
)
