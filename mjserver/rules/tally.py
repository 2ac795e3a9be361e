"""Scoring by a table of items whose worths add up."""

from collections.abc import Callable, Iterable

from attrs import frozen

from mjserver.rules.patterns import Groups, Reading
from mjserver.rules.score import Award, Entry, Score, counted
from protocol.tiles import Tile


@frozen
class Item:
    """A row of a scoring table. It is earned once if `test` is true, or once for each group."""

    name: str
    amount: int
    meaning: str
    example: str
    test: Callable[[Reading], bool | Groups] = lambda reading: False
    drops: tuple[str, ...] = ()
    """The items that are not counted in a hand that shows this one."""

    def award(self, unit: str, tiles: tuple[Tile, ...] = ()) -> Award:
        return Award(self.name, tiles, self.amount, unit)


def entries(items: Iterable[Item], unit: str) -> tuple[Entry, ...]:
    return tuple(
        Entry(i.name, counted(i.amount, unit), i.meaning, i.example, i.drops) for i in items
    )


def earned(items: Iterable[Item], reading: Reading, unit: str) -> list[Award]:
    shown = [(item, found) for item in items if (found := item.test(reading))]
    dropped = {name for item, _ in shown for name in item.drops}
    return [
        item.award(unit, tiles)
        for item, found in shown
        if item.name not in dropped
        for tiles in (found if isinstance(found, list) else [()])
    ]


def added(awards: Iterable[Award]) -> int:
    return sum(award.amount for award in awards)


def best(
    readings: Iterable[Reading], awards_for: Callable[[Reading], list[Award]]
) -> tuple[Reading, list[Award]] | None:
    """The first reading that is worth the most, and its awards."""
    ways = ((reading, awards_for(reading)) for reading in readings)
    return max(ways, key=lambda way: added(way[1]), default=None)


def _cut(whole: int, unit: str, limit: int | None) -> tuple[int, str]:
    """The score, and its summary."""
    if limit is None or whole <= limit:
        return whole, counted(whole, unit)
    return limit, f"{counted(whole, unit)}, cut to the limit of {limit}"


def total(
    reading: Reading, awards: list[Award], unit: str, limit: int | None = None, extra: int = 0
) -> Score:
    """The awards added up and cut to the limit. `extra` of them is not towards the minimum."""
    whole = added(awards)
    score, summary = _cut(whole, unit, limit)
    if extra:
        summary += f", or {whole - extra} without bonus tiles"
    return Score(tuple(awards), score, summary, whole - extra, reading.melds)


def bonus_win(item: Item, bonus: Iterable[Tile], unit: str, limit: int | None) -> Score:
    """A win by bonus tiles, in which nothing else is scored."""
    score, summary = _cut(item.amount, unit, limit)
    return Score((item.award(unit, tuple(sorted(bonus))),), score, summary, item.amount, ())
