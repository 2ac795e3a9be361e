"""What the score pad sends. Players are numbered by their seats in the first hand."""

from typing import Any, Literal

from attrs import field, frozen
from attrs.validators import ge, le, max_len, optional

from mjserver.rules.circumstances import MAX_COUNT
from mjserver.rules.sets.classical.scoring import MAX_SCORE
from mjserver.rules.standing import Standing
from webtable.messages import Name, Rules

MAX_HANDS = 150
"""With more, a pad could pass the limit on the values in a request."""
MAX_PAD_BYTES = 256 * 2**10

Names = tuple[Name, Name, Name, Name]


def _up_to(most: int) -> Any:
    return [ge(0), le(most)]


def _if_any(most: int) -> Any:
    return field(default=None, validator=optional(_up_to(most)))


@frozen
class PlayerEntry:
    """What has been entered for one player in one hand."""

    tiles: str = field(default="", validator=max_len(600))
    """Words such as ``claimed-pung:5B``, in the order of tapping."""
    winning: str = ""
    """The winning tile's code. Without one that fits, it is the last that was put in hand."""
    score: int | None = _if_any(MAX_SCORE)
    """In place of the tiles."""
    marks: str = field(default="", validator=max_len(200))
    """The names of the statements that are true, such as ``riichi last_tile``."""


@frozen
class HandEntry:
    players: tuple[PlayerEntry, PlayerEntry, PlayerEntry, PlayerEntry]
    winner: int | None = _if_any(3)
    """None for a wash-out."""
    supplier: int | None = _if_any(3)
    """Whose tile won: the winner's own if it was drawn. None until that has been said."""
    all_won: bool = False
    """The other two won on the same tile."""


@frozen
class Pad:
    version: Literal[1]
    rules: Rules
    names: Names
    hands: list[HandEntry] = field(validator=max_len(MAX_HANDS))


@frozen
class Before:
    """The `Standing` before a hand, which the page hands back so that a tap costs one hand."""

    dealer: int = field(validator=_up_to(3))
    wind: int = field(validator=_up_to(3))
    east_wins: int = field(validator=_up_to(MAX_HANDS))
    totals: tuple[int, int, int, int] = field()
    hands: int = field(validator=_up_to(MAX_HANDS))
    rounds: int = field(validator=_up_to(MAX_HANDS))
    counters: int = field(validator=_up_to(MAX_HANDS))
    deposits: int = field(validator=_up_to(MAX_COUNT * MAX_COUNT))

    @totals.validator
    def _check_totals(self, _: object, totals: tuple[int, ...]) -> None:
        if any(abs(total) >= 2**53 for total in totals):
            raise ValueError("too large a total")

    def standing(self) -> Standing:
        return Standing(
            self.dealer,
            self.wind,
            self.east_wins,
            self.totals,
            self.hands,
            self.rounds,
            self.counters,
            self.deposits,
        )


@frozen
class Draft:
    """One hand, while it is being entered."""

    rules: Rules
    names: Names
    before: Before
    entry: HandEntry
