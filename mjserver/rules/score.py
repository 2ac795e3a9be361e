"""A score under any rule set: what a hand earns, its total, and the rows of a scoring table."""

from attrs import frozen

from mjserver.rules.melds import Meld
from protocol.tiles import Tile, format_tiles

_PLURALS = {"point": "points", "double": "doubles"}


def counted(number: int, unit: str) -> str:
    """Such as "2 points" or "3 faan"."""
    return f"{number} {unit if number == 1 else _PLURALS.get(unit, unit)}"


@frozen
class Award:
    """One line of a score. `tiles` are those that earn it, where it is for a set or a tile."""

    name: str
    tiles: tuple[Tile, ...]
    amount: int
    unit: str

    @property
    def worth(self) -> str:
        return counted(self.amount, self.unit)


@frozen
class Score:
    awards: tuple[Award, ...]
    total: int
    summary: str
    """How the awards make the total."""
    qualifying: int
    """What counts towards the minimum to win."""
    melds: tuple[Meld, ...]
    """The reading that was scored: the declared melds, then those made from the tiles in hand."""

    def explain(self) -> str:
        """Lines for a fixed-width font."""
        labels = [
            f"{award.name} ({format_tiles(award.tiles)})" if award.tiles else award.name
            for award in self.awards
        ]
        width = max(map(len, labels), default=0)
        lines = [
            f"{label:{width}}  {a.worth}" for label, a in zip(labels, self.awards, strict=True)
        ]
        return "\n".join([*lines, self.summary])


@frozen
class Entry:
    """A row of a rule set's scoring table, as people read it."""

    name: str
    """That of its awards."""
    worth: str
    meaning: str
    example: str
    """A hand that earns it, then any flags, as `mj-score` takes them."""
    drops: tuple[str, ...] = ()
    """The items that are not counted with it."""
