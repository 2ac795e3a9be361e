"""Personalities: the strategy flags, as points added to what a robot thinks of each move."""

import math
import random
from collections.abc import Iterable, Sequence

from attrs import frozen

from mjserver.records.people import PersonalityName
from mjserver.rules import moves as mv
from mjserver.rules.melds import Shape
from mjserver.rules.moves import Move
from mjserver.rules.shapes import list_tiles
from mjserver.rules.view import View
from protocol.tiles import FIRST_WIND, MAJORS, SUITS, Tile
from robots.families import nearest_sets
from robots.outlook import kept_after

# Points for a tile, or a set, in the direction of a flag at full strength.
_PULL = 80.0
_NOISE = 30.0


@frozen(kw_only=True)
class Style:
    randomness: float = 0.0
    chowness: float = 0.0
    hiddenness: float = 0.0
    majorness: float = 0.0
    suitness: float = 0.0

    def adjust(
        self, view: View, moves: Sequence[Move], values: list[float], seed: int
    ) -> list[float]:
        """The values of the moves to a robot of this style."""
        mine = view.mine
        # Noise comes from the position, so that a move is the same after a reconnection.
        noise = random.Random(f"{seed} {view.serial} {view.live_tiles} {mine.counts}")
        return [
            -math.inf
            if self._forbids(move, moves)
            else value + self._liking(view, move) + noise.gauss(0, _NOISE * self.randomness)
            for move, value in zip(moves, values, strict=True)
        ]

    def _forbids(self, move: Move, moves: Sequence[Move]) -> bool:
        if isinstance(move, mv.Discard):
            minors = (m for m in moves if isinstance(m, mv.Discard) and m.tile not in MAJORS)
            return self.majorness >= 1 and move.tile in MAJORS and any(minors)
        if mv.Pass() not in moves or isinstance(move, mv.Pass):
            return False
        return self.hiddenness >= 1 or (self.chowness <= -1 and isinstance(move, mv.Chow))

    def _liking(self, view: View, move: Move) -> float:
        """Each term is about 0 for an ordinary hand, so that styles can be compared."""
        counts, melds = kept_after(view, move)
        tiles = [*list_tiles(counts), *(tile for meld in melds for tile in meld.tiles[:3])]
        # After a claim, the tile that suits this style least is as good as gone.
        spare = len(tiles) > view.rules.hand_size
        minors = max(0, sum(tile not in MAJORS for tile in tiles) - spare)
        liking = self.majorness * (6 - minors)
        liking += self.suitness * (4 - max(0, _outside_best_suit(tiles) - spare))
        liking += self.hiddenness * (0.5 - sum(meld.exposed for meld in melds))
        if self.chowness > 0:
            missing, _ = nearest_sets(counts, view.rules.hand_size // 3 - len(melds), ())
            liking += self.chowness * 2 * (3 - missing)
        else:
            alike = sum(count - 1 for count in counts if count) / 2
            sets = sum(-1 if meld.shape is Shape.CHOW else 1 for meld in melds)
            liking -= self.chowness * (alike + sets - 2)
        return _PULL * liking

    def followed(self, view: View) -> float:
        """How well what the seat has discarded and declared in this hand suits this style."""
        thrown, melds = view.mine.discards, view.mine.melds
        shown = [meld.tile + (meld.shape is Shape.CHOW) for meld in melds]
        majors = sum(t in MAJORS for t in shown) - sum(t in MAJORS for t in thrown)
        suit = max(
            3 * sum(t in suit for t in shown) - sum(t in suit for t in thrown) for suit in SUITS
        )
        return (
            self.majorness * (majors + (len(thrown) - len(shown)) / 2)
            + self.suitness * (suit + len(thrown) / 8 - 2 * sum(t < FIRST_WIND for t in shown))
            + self.chowness * sum(1 if meld.shape is Shape.CHOW else -1 for meld in melds)
            - self.hiddenness * sum(meld.exposed for meld in melds)
        )


def _outside_best_suit(tiles: Iterable[Tile]) -> int:
    sizes = [0, 0, 0, 0]
    for tile in tiles:
        sizes[tile // 9] += 1
    return sum(sizes[:3]) - max(sizes[:3])


@frozen
class Personality:
    """Styles to choose among, and how many points better another must be to switch to it."""

    styles: tuple[Style, ...] = (Style(),)
    hysteresis: float = 0.0

    def adjust(
        self, view: View, moves: Sequence[Move], values: list[float], seed: int
    ) -> list[float]:
        # The style in use is read from the seat's own play, so there is nothing to remember.
        current = max(self.styles, key=lambda style: style.followed(view))
        opinions = {style: style.adjust(view, moves, values, seed) for style in self.styles}
        best = max(opinions.values(), key=max)
        return best if max(best) > max(opinions[current]) + self.hysteresis else opinions[current]


PLAIN = Personality()

NAMED: dict[PersonalityName, Personality] = {
    "quick": Personality((Style(chowness=1),)),
    "pungs": Personality((Style(chowness=-1),)),
    "concealed": Personality((Style(hiddenness=1),)),
    "majors": Personality((Style(majorness=0.7),)),
    "oneSuit": Personality((Style(suitness=1),)),
    "erratic": Personality((Style(randomness=1),)),
}
"""Those that a server's own robots can be given."""
