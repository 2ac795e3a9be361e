"""A contest's figures."""

import math
import statistics
from collections.abc import Sequence
from typing import Self

from attrs import Factory, define, frozen

from robots.arena.lineup import Share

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


@frozen
class Difference:
    """How many points a hand the first strategy made more than the second, on the same walls."""

    first: str
    second: str
    points: float
    margin: float | None


def margin_of(samples: Sequence[float]) -> float | None:
    """The four hands of a wall are not independent, so each wall is one sample."""
    return _Z95 * statistics.stdev(samples) / math.sqrt(len(samples)) if len(samples) > 1 else None


@define
class Tally:
    """Adds up one strategy's shares, hand after hand in order."""

    strategy: str
    entrants: Sequence[int]
    _hands: int = 0
    _wins: int = 0
    _deal_ins: int = 0
    _seconds: float = 0.0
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
            self._seconds += share.seconds
            self._longest = max(self._longest, share.longest_move)
            self._best = max(self._best, (share.gain, number))
            self._worst = min(self._worst, (share.gain, number))

    def figures(self) -> Figures:
        played = self._hands * len(self.entrants)
        return Figures(
            self.strategy,
            len(self.entrants),
            sum(self._walls) / played,
            margin_of(self._wall_means()),
            self._wins / played,
            self._deal_ins / played,
            1000 * self._seconds / played,
            1000 * self._longest,
            self._best[1],
            self._worst[1],
        )

    def minus(self, other: Self) -> Difference:
        gaps = [a - b for a, b in zip(self._wall_means(), other._wall_means(), strict=True)]
        return Difference(self.strategy, other.strategy, statistics.fmean(gaps), margin_of(gaps))

    def _wall_means(self) -> list[float]:
        shares = self._hands * len(self.entrants) / len(self._walls)
        return [gain / shares for gain in self._walls]


def tallies_for(names: Sequence[str]) -> list[Tally]:
    """One for each different strategy among the four entrants."""
    return [
        Tally(name, [entrant for entrant, other in enumerate(names) if other == name])
        for name in dict.fromkeys(names)
    ]
