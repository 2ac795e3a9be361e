"""Which hands a contest has, and playing some of them. All of this can be sent to a worker."""

import hashlib
import random
import time
import traceback
from collections.abc import Sequence

from attrs import frozen

from mjserver.rules.hand import Hand
from mjserver.rules.moves import Move
from mjserver.rules.options import Options
from mjserver.rules.seeds import hand_seed
from mjserver.rules.standing import Standing
from mjserver.rules.view import View
from mjserver.rules.wall import Wall
from robots.arena.table import play_out
from robots.strategy import Strategy, StrategyError
from robots.tiers import strategy_for


@frozen
class Share:
    """What one entrant had of one hand."""

    gain: int
    won: bool
    dealt_in: bool
    thought: float
    """Seconds of CPU."""
    longest_thought: float


@frozen
class Fault:
    number: int
    reason: str
    trace: str


class _Timed(Strategy):
    def __init__(self, strategy: Strategy) -> None:
        self._strategy = strategy
        self.thoughts = [0.0]
        self.rule_sets = strategy.rule_sets

    @property
    def name(self) -> str:
        return self._strategy.name

    def choose(self, view: View, moves: Sequence[Move]) -> Move:
        start = time.thread_time()
        move = self._strategy.choose(view, moves)
        self.thoughts.append(time.thread_time() - start)
        return move


@frozen
class Contest:
    """Hands are numbered from 1. Each four share a wall, and the entrants move round the table."""

    entrants: tuple[str, ...]
    """Four, named as for `strategy_for`."""
    options: Options
    seed: int

    def hand(self, number: int) -> Hand:
        wall = (number - 1) // 4
        tiles = Wall.from_seed(hand_seed(self.seed, wall), self.options)
        return Hand(self.options, Standing(wind=wall % 4, rounds=wall % 4), tiles)

    def seating(self, number: int) -> list[int]:
        """The entrant in each seat."""
        return [(seat - number + 1) % 4 for seat in range(4)]

    def play(self, number: int, hand: Hand) -> list[Share] | Fault:
        """Play out `self.hand(number)`. The shares are by entrant."""
        # A digest, because a strategy's seed must not give the wall away.
        seed = int.from_bytes(hashlib.sha256(f"{self.seed} {number}".encode()).digest()[:7])
        random.seed(seed)
        seating = self.seating(number)
        try:
            seated = [_Timed(strategy_for(self.entrants[who], seed + who)) for who in seating]
            play_out(hand, seated)
        except StrategyError as error:
            cause = error.__cause__
            return Fault(
                number, str(error), "".join(traceback.format_exception(cause) if cause else "")
            )
        end, win = hand.position, hand.position.win
        return [
            Share(
                end.changes[seat],
                won=any(each.seat == seat for each in end.wins),
                dealt_in=win is not None and win.supplier == seat,
                thought=sum(seated[seat].thoughts),
                longest_thought=max(seated[seat].thoughts),
            )
            for seat in map(seating.index, range(4))
        ]

    def play_all(self, numbers: range) -> list[list[Share]] | Fault:
        """Stops at the first fault."""
        hands = []
        for number in numbers:
            shares = self.play(number, self.hand(number))
            if isinstance(shares, Fault):
                return shares
            hands.append(shares)
        return hands
