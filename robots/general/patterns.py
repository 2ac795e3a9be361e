"""The sorts of hand that rule books reward. A rule set's scorer says which are worth having."""

from collections.abc import Iterable, Sequence
from itertools import combinations, combinations_with_replacement, permutations

from attrs import frozen

from mjserver.records.tiers import limits_chows
from mjserver.rules import forms
from mjserver.rules.melds import Meld, Shape, starts_chow
from mjserver.rules.options import Options
from protocol.tiles import DRAGONS, HONOURS, MAJORS, PLAYING, SUITS, WINDS, Tile, parse_tiles
from robots.families import Family

ANY_HAND = "any hand"
_SUITED = range(HONOURS.start)


@frozen
class Plan:
    """A hand with these sets for its core, and the rest from one family and these kinds."""

    core: tuple[Meld, ...] = ()
    kinds: Sequence[Tile] = PLAYING
    family: Family = Family.ANY


def _chows(lows: Iterable[Tile]) -> tuple[Meld, ...]:
    return tuple(Meld(Shape.CHOW, low) for low in lows)


def _pungs(tiles: Iterable[Tile]) -> tuple[Meld, ...]:
    return tuple(Meld(Shape.PUNG, tile) for tile in tiles)


def _mixed(firsts: range, step: int) -> list[tuple[Tile, ...]]:
    """A tile in each suit, with numbers `step` apart."""
    orders = permutations((0, 9, 18)) if step else [(0, 9, 18)]
    return [(a + n, b + n + step, c + n + 2 * step) for a, b, c in orders for n in firsts]


def _pure(firsts: range, step: int) -> list[range]:
    return [range(s.start + n, s.start + n + 3 * step, step) for s in SUITS for n in firsts]


def _numbers(low: int, high: int) -> list[Plan]:
    return [Plan(kinds=tuple(tile for tile in _SUITED if low <= tile % 9 + 1 <= high))]


def patterns(own: Sequence[Tile], options: Options) -> dict[str, list[Plan]]:
    """By a name for people. `own` are the dragons, the seat's wind and the round's."""
    half_flushes = [(*suit, *HONOURS) for suit in SUITS]
    pung_and_pair = ((Shape.PUNG, Shape.PUNG), (Shape.PUNG, Shape.PAIR), (Shape.PAIR, Shape.PUNG))
    return {
        ANY_HAND: [Plan()],
        "all pungs": [Plan(family=Family.PUNGS)],
        "all chows": [Plan(kinds=_SUITED, family=Family.CHOWS)],
        "one suit only": [Plan(kinds=suit) for suit in SUITS],
        "one suit with honours": [Plan(kinds=kinds) for kinds in half_flushes],
        "one suit with a scoring pung of honours": [
            Plan(_pungs([tile]), kinds) for kinds in half_flushes for tile in own
        ],
        "a scoring pung of honours": [Plan(_pungs([tile])) for tile in own],
        "two scoring pungs of honours": [Plan(_pungs(two)) for two in combinations(own, 2)],
        "no terminals or honours": _numbers(2, 8),
        "chows with no terminals": [
            Plan(kinds=tuple(tile for tile in PLAYING if tile not in MAJORS), family=Family.CHOWS)
        ],
        "only the numbers 1 to 4": _numbers(1, 4),
        "only the numbers 4 to 6": _numbers(4, 6),
        "only the numbers 6 to 9": _numbers(6, 9),
        "1 to 9 in one suit": [Plan(_chows(three)) for three in _pure(range(1), 3)],
        "1 to 9 across the three suits": [Plan(_chows(three)) for three in _mixed(range(1), 3)],
        "the same chow in each suit": [Plan(_chows(three)) for three in _mixed(range(7), 0)],
        "a chow in each suit, rising by one": [Plan(_chows(t)) for t in _mixed(range(5), 1)],
        "three rising chows in one suit": [
            Plan(_chows(three)) for three in _pure(range(5), 1) + _pure(range(3), 2)
        ],
        "the same pung in each suit": [Plan(_pungs(three)) for three in _mixed(range(9), 0)],
        "a pung in each suit, rising by one": [Plan(_pungs(t)) for t in _mixed(range(7), 1)],
        "all three suits, winds and dragons": [
            Plan((Meld(first, wind), Meld(second, dragon)), _SUITED, Family.SPREAD)
            for wind in WINDS
            for dragon in DRAGONS
            for first, second in pung_and_pair
        ],
        **(_few_chows() if limits_chows(options) else {}),
    }


def _few_chows() -> dict[str, list[Plan]]:
    lows = [tile for tile in PLAYING if starts_chow(tile)]
    return {
        "pungs and one chow": [Plan(_chows([low]), family=Family.PUNGS) for low in lows],
        "pungs and two chows": [
            Plan(_chows(two), family=Family.PUNGS) for two in combinations_with_replacement(lows, 2)
        ],
        "a hand with a pung": [Plan(_pungs([tile])) for tile in PLAYING],
    }


_PAIRS = "seven pairs", parse_tiles("2277C 3399D 1155B NW NW")
IRREGULAR: dict[forms.Form, tuple[str, tuple[Tile, ...]]] = {
    forms.seven_pairs: _PAIRS,
    forms.seven_different_pairs: _PAIRS,
    forms.thirteen_orphans: ("one of each terminal and honour", (0, *sorted(MAJORS))),
    forms.honours_and_knitted: (
        "single honours and knitted tiles",
        parse_tiles("147C 258D 36B EW SW WW NW RD GD"),
    ),
    forms.knitted_straight: ("a knitted straight", parse_tiles("147C 258D 369B 123B NW NW")),
}
"""The other forms, each with a name and an ordinary example."""
