"""What one seat has in a hand."""

from enum import Enum

from attrs import Factory, define

from mjserver.rules.melds import Meld
from mjserver.rules.moves import Seat
from mjserver.rules.shapes import Counts, count_tiles, list_tiles
from protocol.tiles import HIDDEN, Tile


@define(eq=False)
class Holding:
    """What one seat has."""

    counts: Counts = Factory(lambda: count_tiles(()))
    """The tiles in hand, indexed by tile."""
    melds: list[Meld] = Factory(list)
    bonus: list[Tile] = Factory(list)
    discards: list[Tile] = Factory(list)
    """In order, less those that were claimed."""
    last_drawn: Tile = HIDDEN
    has_discarded: bool = False
    calling: bool = False
    """Whether Original Call, or riichi, has been declared."""
    called_at: int = 0
    """The place in the position's `offers` of the discard that went with the call."""
    called_discard: int = 0
    """Its place in `discards`, which the next discard takes if it is claimed."""
    called_first_turn: bool = False
    last_offer: int = 0
    """How many `offers` came before this seat's latest discard or kong."""
    last_kong: Meld | None = None
    """The latest kong that this seat has made since it last discarded."""
    given: tuple[Tile, ...] = ()
    """The discards that were claimed."""
    suppliers: tuple[tuple[int, Seat], ...] = ()
    """For each claimed set, its place in `melds` and who discarded the tile."""
    bonus_turn: int = -1
    """How many discards this seat had made when it last declared a bonus tile."""
    liable: Seat | None = None
    """Who answers for this seat's `liable_for` threats."""
    liable_for: frozenset[Enum] = frozenset()
    shown: bool = False
    score: int | None = None

    @property
    def discards_made(self) -> int:
        return len(self.discards) + len(self.given)

    @property
    def has_new_bonus(self) -> bool:
        """Whether it has declared a bonus tile and not discarded since."""
        return self.bonus_turn == self.discards_made

    @property
    def tiles(self) -> tuple[Tile, ...]:
        """The tiles in hand, sorted."""
        return list_tiles(self.counts)
