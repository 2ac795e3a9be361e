"""A winning hand as every scorer but Classical's takes it."""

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
    double_riichi: bool = False
    """Riichi was declared in the first turn. `riichi` is then true too."""
    indicators: tuple[Tile, ...] = ()
    """The dora indicators that are shown."""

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
