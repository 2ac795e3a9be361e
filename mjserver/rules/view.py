"""What one seat can know."""

from mjserver.rules.events import Event, visible_to
from mjserver.rules.legality import legal_moves
from mjserver.rules.moves import Move, Seat
from mjserver.rules.options import Options
from mjserver.rules.position import Holding, Position
from mjserver.rules.standing import Standing
from protocol.tiles import FIRST_FLOWER, Tile


class View(Position):
    """A hand as one seat sees it. The other seats' tiles in hand are all HIDDEN."""

    __slots__ = ("seat",)

    def __init__(self, options: Options, standing: Standing, seat: Seat) -> None:
        super().__init__(options, standing)
        self.seat = seat

    @property
    def mine(self) -> Holding:
        return self.holdings[self.seat]

    def observe(self, event: Event) -> None:
        """Take in as much of a true event as this seat may see."""
        if seen := visible_to(self.seat, event):
            self.apply(seen)

    def legal_moves(self) -> list[Move]:
        """This seat's moves; none unless the hand is waiting for it."""
        return legal_moves(self, self.seat)

    def unseen(self, tile: Tile) -> int:
        """How many of a kind are in the wall or in other hands."""
        held = 0 if self.mine.shown else self.mine.counts[tile]
        return (4 if tile < FIRST_FLOWER else 1) - self.seen[tile] - held
