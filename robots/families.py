"""How many tiles a hand lacks for each form that any rule set has.

Sets and a pair come from the tables that scripts/training/families.py writes, which work like
those of `robots.distance`. The upper Classical tiers were trained on that module's, so both stay.
"""

import zlib
from collections.abc import Callable, Iterable, Sequence
from enum import IntEnum
from functools import cache
from operator import itemgetter, mul
from pathlib import Path

from attrs import frozen

from mjserver.rules import forms
from mjserver.rules.shapes import Counts
from protocol.tiles import HONOURS, MAJORS, PLAYING, Tile
from robots.distance import GROUP, HONOURS_START, STEP, wonders

MOST_SETS = 5
GOALS = [(sets, pairs) for pairs in (0, 1) for sets in range(MOST_SETS + 1)]
WITH_PAIR = MOST_SETS + 1
"""Add this to a number of sets for the place in `GOALS` of those sets and a pair."""
CODES_A_FAMILY = HONOURS_START + 5**7

Nearest = tuple[int, list[Tile]]
"""The tiles lacking, and the kinds that help."""
_OUT_OF_REACH: Nearest = (99, [])
_MAJORS_OF = itemgetter(*MAJORS)
_KNITTINGS = [(tiles, itemgetter(*tiles)) for tiles in forms.KNITTED_TILES]


class Family(IntEnum):
    """Which sets a hand may use."""

    ANY = 0
    PUNGS = 1
    CHOWS = 2
    SPREAD = 3
    """No suit has more than one set or pair."""


@frozen
class Tables:
    profiles: int
    profile: memoryview
    """By a family and a group's code."""
    join: memoryview
    """By two profiles: the profile of both together."""
    missing: memoryview
    """By a profile and a goal."""


@cache
def family_tables() -> Tables:
    packed = (Path(__file__).parent / "data/families.z").read_bytes()
    data = memoryview(zlib.decompress(packed)).cast("H")
    joins = 1 + len(Family) * CODES_A_FAMILY
    distances = joins + data[0] ** 2
    return Tables(data[0], data[1:joins], data[joins:distances], data[distances:])


def _missing_for_sets(counts: Counts, sets: int) -> Callable[[int, int], int]:
    """Gives the tiles lacking for that many sets and a pair, once a group's code takes a step."""
    table = family_tables()
    size, profile, join = table.profiles, table.profile, table.join
    values = list(map(mul, counts, STEP))
    codes = sum(values[:9]), sum(values[9:18]), sum(values[18:27]), sum(values[27:], HONOURS_START)
    a, b, c, d = map(profile.__getitem__, codes)
    ab, cd = join[a * size + b] * size, join[c * size + d] * size
    rests = join[cd + b], join[cd + a], join[ab + d], join[ab + c]

    distances, goals, goal = table.missing, len(GOALS), WITH_PAIR + sets

    def missing(group: int, step: int) -> int:
        whole = join[rests[group] * size + profile[codes[group] + step]]
        return distances[whole * goals + goal]

    return missing


def nearest_sets(counts: Counts, sets: int, wanted: Iterable[Tile]) -> Nearest:
    """For that many sets and a pair. Only the `wanted` kinds are tried."""
    missing = _missing_for_sets(counts, sets)
    now = missing(0, 0)
    return now, [t for t in wanted if counts[t] < 4 and missing(GROUP[t], STEP[t]) < now]


def _seven_pairs(counts: Counts, within: int) -> Nearest:
    missing = 7 - counts.count(2) - counts.count(3) - 2 * counts.count(4)
    return _OUT_OF_REACH if missing > within else (missing, [t for t in PLAYING if counts[t] % 2])


def _seven_different_pairs(counts: Counts, within: int) -> Nearest:
    pairs = counts.count(2) + counts.count(3) + counts.count(4)
    if 7 - pairs > within:
        return _OUT_OF_REACH
    new_kinds = max(0, 7 - pairs - counts.count(1))
    return 7 - pairs + new_kinds, [t for t in PLAYING if (not new_kinds) <= counts[t] <= 1]


def _thirteen_orphans(counts: Counts, within: int) -> Nearest:
    return _OUT_OF_REACH if _MAJORS_OF(counts).count(0) > within else wonders(counts)


def _knittings(counts: Counts, most_absent: int) -> list[list[Tile]]:
    return [tiles for tiles, held in _KNITTINGS if held(counts).count(0) <= most_absent]


def _honours_and_knitted(counts: Counts, within: int) -> Nearest:
    """Any fourteen of sixteen kinds will do."""
    near = _knittings(counts, within + 2 - counts[HONOURS.start : HONOURS.stop].count(0))
    absent = ([t for t in (*tiles, *HONOURS) if not counts[t]] for tiles in near)
    return _nearest_of([(len(tiles) - 2, tiles) for tiles in absent])


def _knitted_straight(counts: Counts, sets: int, within: int) -> Nearest:
    ways = []
    for tiles in _knittings(counts, within) if sets >= 3 else ():
        rest, absent = counts.copy(), [tile for tile in tiles if not counts[tile]]
        for tile in tiles:
            rest[tile] -= rest[tile] > 0
        if len(absent) + nearest_sets(rest, sets - 3, ())[0] <= within:
            missing, helpers = nearest_sets(rest, sets - 3, PLAYING)
            ways.append((len(absent) + missing, sorted({*absent, *helpers})))
    return _nearest_of(ways)


_WITH_NO_SETS: dict[forms.Form, Callable[[Counts, int], Nearest]] = {
    forms.seven_pairs: _seven_pairs,
    forms.seven_different_pairs: _seven_different_pairs,
    forms.thirteen_orphans: _thirteen_orphans,
    forms.honours_and_knitted: _honours_and_knitted,
}


def _nearest_of(ways: list[Nearest]) -> Nearest:
    found = [way for way in ways if way is not _OUT_OF_REACH]
    if len(found) < 2:
        return found[0] if found else _OUT_OF_REACH
    least = min(missing for missing, _ in found)
    return least, sorted({tile for missing, tiles in found if missing == least for tile in tiles})


def nearest_irregular(form: forms.Form, counts: Counts, sets: int, within: int) -> Nearest:
    """For a form other than sets and a pair, in a hand with room for `sets` more.

    A distance above `within` may be overstated. A form that is not known here is never in reach.
    """
    if form is forms.knitted_straight:
        return _knitted_straight(counts, sets, within)
    return (
        _WITH_NO_SETS[form](counts, within)
        if sets == 4 and form in _WITH_NO_SETS
        else _OUT_OF_REACH
    )


def nearest_form(
    allowed: forms.Forms, counts: Counts, sets: int, wanted: Iterable[Tile] = PLAYING
) -> Nearest:
    """For the nearest of the forms. With no kinds `wanted`, a discard may be due."""
    regular = nearest_sets(counts, sets, wanted)
    others = (nearest_irregular(form, counts, sets, regular[0]) for form in allowed.forms)
    return _nearest_of([regular, *others])


def missing_without(
    allowed: forms.Forms, counts: Counts, sets: int, tiles: Sequence[Tile]
) -> list[int]:
    """The distance of the nearest form after each of these discards."""
    missing = _missing_for_sets(counts, sets)
    regular = [missing(GROUP[tile], -STEP[tile]) for tile in tiles]
    furthest = max(regular)
    # A discard brings no form nearer, so one that is no better before it can be left out.
    for form in allowed.forms:
        if nearest_irregular(form, counts, sets, furthest)[0] < furthest:
            rests = ([*counts[:t], counts[t] - 1, *counts[t + 1 :]] for t in tiles)
            return [nearest_form(allowed, rest, sets, ())[0] for rest in rests]
    return regular
