"""Which hands a contest has, and who sits where. It can be sent to a worker."""

import hashlib
from functools import lru_cache

from attrs import frozen

from mjserver.rules.hand import Hand
from mjserver.rules.options import Options
from mjserver.rules.seeds import hand_seed
from mjserver.rules.standing import Standing
from mjserver.rules.wall import Wall

MOVE_SECONDS = 10.0

_wall = lru_cache(maxsize=1)(Wall.from_seed)


@frozen
class Contest:
    """Hands are numbered from 1. Each four share a wall, and the entrants move round the table."""

    entrants: tuple[str, ...]
    """Four, each named as for `strategy_for` or as a program."""
    options: Options
    seed: int
    move_seconds: float = MOVE_SECONDS
    """How long a program may take over a move."""
    keeps_records: bool = False

    def hand(self, number: int) -> Hand:
        wall = (number - 1) // 4
        tiles = _wall(hand_seed(self.seed, wall), self.options)
        return Hand(self.options, Standing(wind=wall % 4, rounds=wall % 4), tiles)

    def seating(self, number: int) -> list[int]:
        """The entrant in each seat."""
        return [(seat - number + 1) % 4 for seat in range(4)]

    def strategy_seed(self, number: int) -> int:
        """A digest, because it must not give the wall away."""
        return int.from_bytes(hashlib.sha256(f"{self.seed} {number}".encode()).digest()[:7])
