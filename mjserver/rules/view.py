"""What one seat can know."""

from collections.abc import Sequence

from mjserver.rules.events import Event, visible_to
from mjserver.rules.holding import Holding
from mjserver.rules.legality import legal_moves, shortfall
from mjserver.rules.melds import Meld
from mjserver.rules.moves import Move, Seat
from mjserver.rules.options import Options
from mjserver.rules.position import (
    CLAIMS,
    TURN,
    Position,
)
from mjserver.rules.score import Score
from mjserver.rules.standing import Standing
from mjserver.rules.win import DISCARD, WALL, WinningHand
from protocol.tiles import CODES, FIRST_FLOWER, HIDDEN, HONOURS, WIND_NAMES, Tile, format_tiles


class View(Position):
    """A hand as one seat sees it. The other seats' tiles in hand are all HIDDEN."""

    __slots__ = ("seat",)

    def __init__(self, options: Options, standing: Standing, seat: Seat) -> None:
        super().__init__(options, standing)
        self.seat = seat

    @property
    def mine(self) -> Holding:
        return self.holdings[self.seat]

    def __str__(self) -> str:
        """The table in a few lines, for whoever is debugging a robot."""
        lines = [
            f"{WIND_NAMES[self.seat]}'s view, {WIND_NAMES[self.standing.wind]} round, "
            f"{self.live_tiles} tiles to draw"
        ]
        for seat, holding in enumerate(self.holdings):
            hidden = holding.counts[HIDDEN]
            parts = {
                "hand": f"{hidden} hidden" if hidden else format_tiles(holding.tiles),
                "melds": " ".join(f"[{m}]" if m.exposed else f"({m})" for m in holding.melds),
                "bonus": format_tiles(holding.bonus),
                "discards": format_tiles(holding.discards),
                "called": self.rules.call if holding.calling else "",
            }
            told = "; ".join(f"{name} {text}" for name, text in parts.items() if text)
            lines.append(f"{WIND_NAMES[seat]:<5}  {told}")
        if self.indicators:
            lines.append(f"Dora indicators: {format_tiles(self.indicators)}")
        if self.offer is not None:
            lines.append(f"On offer: {CODES[self.offer]} from {WIND_NAMES[self.supplier]}")
        return "\n".join(lines)

    def observe(self, event: Event) -> None:
        """Take in as much of a true event as this seat may see."""
        if seen := visible_to(self.seat, event):
            self.apply(seen)

    def legal_moves(self) -> list[Move]:
        """This seat's moves; none unless the hand is waiting for it."""
        return legal_moves(self, self.seat)

    def shortfall(self) -> str | None:
        """What this seat's hand lacks, if it could go out now but for the minimum."""
        asked = self.phase in (TURN, CLAIMS) and self.seat in self.awaited()
        return shortfall(self, self.seat) if asked else None

    def score_if(
        self,
        concealed: Sequence[Tile],
        melds: Sequence[Meld],
        tile: Tile,
        *,
        drawn: bool = False,
        calling: bool = False,
    ) -> Score | None:
        """What this seat would score by winning later on `tile`, with those tiles and sets.

        None if that hand is not complete. `rules.lacks` says whether the score is enough.
        """
        hand = WinningHand(
            tuple(melds),
            tuple(concealed),
            tile,
            WALL if drawn else DISCARD,
            tuple(self.mine.bonus),
            self.seat,
            self.standing.wind,
            riichi=calling or self.mine.calling,
            double_riichi=self.mine.called_first_turn,
            indicators=self.indicators,
        )
        return self.rules.score(hand, self.options)

    def unseen(self, tile: Tile) -> int:
        """How many of a kind are in the wall or in other hands."""
        if tile in HONOURS and not self.rules.honours:
            return 0
        held = 0 if self.mine.shown else self.mine.counts[tile]
        return (4 if tile < FIRST_FLOWER else 1) - self.seen[tile] - held
