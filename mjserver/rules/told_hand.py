"""The end of a hand that no referee saw."""

from attrs import Factory, define

from mjserver.rules.holding import Holding
from mjserver.rules.moves import Seat
from mjserver.rules.options import Options
from mjserver.rules.shapes import Counts, count_tiles
from mjserver.rules.standing import Standing
from mjserver.rules.win import Source, Win
from protocol.tiles import Tile


@define
class ToldHand:
    """A `HandState` with only what players can tell afterwards: enough to settle and deal on."""

    options: Options
    standing: Standing
    holdings: tuple[Holding, ...]
    wins: tuple[Win, ...]
    changes: tuple[int, ...] = (0, 0, 0, 0)

    source: Source = Source.WALL
    offer: Tile | None = None
    offers: bytearray = Factory(bytearray)
    supplier: Seat = 0
    discarded: Counts = Factory(lambda: count_tiles(()))
    indicators: tuple[Tile, ...] = ()
    kong_run: int = 0
    live_tiles: int = 0
    has_loose_tile: bool = False

    @property
    def win(self) -> Win | None:
        return self.wins[0] if self.wins else None
