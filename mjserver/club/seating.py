"""Seating members so that they meet again as little as they can."""

import math
import random
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import combinations

from attrs import frozen

from mjserver.store.club_rows import Round
from mjserver.table.refusal import Refusal

MAX_SEATED = 400
_STEPS = 60_000
_TEMPERATURE = 0.25


@frozen
class SeatingPlan:
    tables: tuple[tuple[int, ...], ...]
    """The members at each, by place, with 0 for a robot."""
    byes: tuple[int, ...]


def seat_members(
    members: Iterable[int], earlier: Sequence[Round], seed: int, robots: bool
) -> SeatingPlan:
    """Those left over sit with `robots`, spread evenly, or else have byes. Raises `Refusal`."""
    present, chance = sorted(set(members)), random.Random(seed)
    least = 1 if robots else 4
    if not least <= len(present) <= MAX_SEATED:
        raise Refusal(f"Tick from {least} to {MAX_SEATED} members")
    chance.shuffle(present)
    byes_had = Counter(member for each in earlier for member in each.byes)
    present.sort(key=byes_had.__getitem__)
    resting = 0 if robots else len(present) % 4
    byes, playing = present[:resting], present[resting:]
    met: Counter[tuple[int, int]] = Counter()
    for table in (table for each in earlier for table in each.tables):
        for one, other in combinations(table, 2):
            met[one, other] += 1
            met[other, one] += 1
    count = math.ceil(len(playing) / 4)
    tables = _fewest_repeats([playing[n::count] for n in range(count)], met, chance)
    filled = (chance.sample([*table, 0, 0, 0][:4], 4) for table in tables)
    return SeatingPlan(tuple(map(tuple, filled)), tuple(sorted(byes)))


def _fewest_repeats(
    tables: list[list[int]], met: Counter[tuple[int, int]], chance: random.Random
) -> list[list[int]]:
    """Swap members at random, now and then for the worse, and keep the best seating seen."""

    def repeats(table: list[int]) -> int:
        return sum(met[pair] for pair in combinations(table, 2))

    cost = least = sum(map(repeats, tables))
    best = [table.copy() for table in tables]
    for _ in range(_STEPS if len(tables) > 1 else 0):
        if not least:
            break
        one, other = chance.sample(tables, 2)
        i, j = chance.randrange(len(one)), chance.randrange(len(other))
        before = repeats(one) + repeats(other)
        one[i], other[j] = other[j], one[i]
        worse = repeats(one) + repeats(other) - before
        if worse > 0 and chance.random() > math.exp(-worse / _TEMPERATURE):
            one[i], other[j] = other[j], one[i]
        elif (cost := cost + worse) < least:
            least, best = cost, [table.copy() for table in tables]
    return best
