"""A contest's figures."""

import math
from collections.abc import Sequence

from attrs import Factory, define, frozen

from robots.arena.contest import Share

_Z95 = 1.96


@frozen
class Figures:
    """One strategy's results, as an average over the seats that it had."""

    strategy: str
    seats: int
    points: float
    """A hand."""
    margin: float | None
    """Half the width of the 95% interval of `points`. None with a single wall."""
    wins: float
    deal_ins: float
    cpu_ms_per_hand: float
    longest_move_ms: float
    best_hand: int
    worst_hand: int


@define
class Tally:
    """Adds up one strategy's shares, hand after hand in order."""

    strategy: str
    entrants: Sequence[int]
    _hands: int = 0
    _wins: int = 0
    _deal_ins: int = 0
    _thought: float = 0.0
    _longest: float = 0.0
    _walls: list[int] = Factory(list)
    _best: tuple[float, int] = (-math.inf, 0)
    _worst: tuple[float, int] = (math.inf, 0)

    def add(self, number: int, shares: Sequence[Share]) -> None:
        if self._hands % 4 == 0:
            self._walls.append(0)
        self._hands += 1
        for share in (shares[entrant] for entrant in self.entrants):
            self._walls[-1] += share.gain
            self._wins += share.won
            self._deal_ins += share.dealt_in
            self._thought += share.thought
            self._longest = max(self._longest, share.longest_thought)
            self._best = max(self._best, (share.gain, number))
            self._worst = min(self._worst, (share.gain, number))

    def figures(self) -> Figures:
        played, walls, total = self._hands * len(self.entrants), len(self._walls), sum(self._walls)
        margin = None
        if walls > 1:
            # The four hands of a wall are not independent, so each wall is one sample.
            variance = (sum(gain**2 for gain in self._walls) - total**2 / walls) / (walls - 1)
            margin = _Z95 * math.sqrt(max(0, variance) * walls) / played
        return Figures(
            self.strategy,
            len(self.entrants),
            total / played,
            margin,
            self._wins / played,
            self._deal_ins / played,
            1000 * self._thought / played,
            1000 * self._longest,
            self._best[1],
            self._worst[1],
        )


def tallies_for(names: Sequence[str]) -> list[Tally]:
    """One for each different strategy among the four entrants."""
    return [
        Tally(name, [entrant for entrant, other in enumerate(names) if other == name])
        for name in dict.fromkeys(names)
    ]
