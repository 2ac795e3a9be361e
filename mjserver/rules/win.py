"""How a hand was won, and the winning hand as a scorer takes it."""

from enum import Enum

from attrs import frozen

from mjserver.rules.melds import Meld
from mjserver.rules.moves import Seat
from protocol.tiles import Tile, Wind


class Source(Enum):
    """Where a tile came from."""

    WALL = "wall"
    LOOSE = "loose"
    DISCARD = "discard"
    ROBBED = "robbed"


WALL, LOOSE, DISCARD, ROBBED = Source  # for the referee, as with the phases


@frozen
class Win:
    """How the hand was won: all that scoring needs besides the winner's melds."""

    seat: Seat
    tile: Tile
    source: Source
    supplier: Seat | None = None
    sets_before: int = 0
    """How many melds the waiting hand had declared. A claimed tile goes into the next one."""
    exhausted: frozenset[Tile] = frozenset()
    """Kinds with all four copies on the table."""
    wall_empty: bool = False
    discards: int = 2
    """How many discards the hand has had."""
    kong_run: int = 0
    """For a kong's replacement, the kongs made in this turn."""
    called: bool = False
    """Whether the winner had declared Original Call, or riichi."""
    east_wins: int = 0
    fourth: bool = False
    """Whether the winning tile's other three copies were in view."""
    first_turn: bool = False
    """Whether the winner had yet to discard, and nobody had declared a set."""


@frozen
class WinningHand:
    """A player's tiles at the moment of winning, and how the last one came."""

    melds: tuple[Meld, ...]
    """The sets declared before the winning tile: those claimed, and concealed kongs."""
    concealed: tuple[Tile, ...]
    """The tiles in hand, without the winning tile."""
    tile: Tile
    source: Source = Source.DISCARD
    """`LOOSE` is any replacement, for a kong or for a bonus tile."""
    bonus: tuple[Tile, ...] = ()
    seat: Seat = 0
    wind: Wind = 0
    """The round's."""
    kong_run: int = 0
    """For a kong's replacement, the kongs made in this turn. 0 for a bonus tile's."""
    last_tile: bool = False
    """The live wall is empty."""
    fourth: bool = False
    """The winning tile's other three copies are in view, in discards and claimed sets."""
    first_turn: bool = False
    """The winner has not yet discarded, and nobody has claimed a tile or made a kong."""
    first_discard: bool = False
    """The winning tile is East's first discard."""
    riichi: bool = False
    """Or, for Classical, Original Call."""
    double_riichi: bool = False
    """Riichi was declared in the first turn. `riichi` is then true too."""
    indicators: tuple[Tile, ...] = ()
    """The dora indicators that are shown."""
    gone: frozenset[Tile] = frozenset()
    """For Classical, the kinds with all four copies on the table."""
    east_wins: int = 0
    """For Classical, East's earlier wins in a row."""

    @property
    def self_drawn(self) -> bool:
        return self.source is Source.WALL or self.source is Source.LOOSE

    @property
    def closed(self) -> bool:
        """No set was made with a claimed tile, the winning one apart."""
        return not any(meld.exposed for meld in self.melds)

    @property
    def tiles(self) -> tuple[Tile, ...]:
        """All but the bonus tiles."""
        return (*(tile for meld in self.melds for tile in meld.tiles), *self.concealed, self.tile)
