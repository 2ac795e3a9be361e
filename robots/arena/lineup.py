"""A contest's four entrants in one worker, and what each had of the hands that they play."""

import random
import time
from collections.abc import Sequence
from typing import TYPE_CHECKING

from attrs import frozen

from mjserver.rules.hand import Hand, HandRecord
from mjserver.rules.moves import Move
from mjserver.rules.position import Phase
from mjserver.rules.view import View
from robots.arena.contest import Contest
from robots.arena.program import Program, is_program
from robots.arena.table import play_out
from robots.strategy import Strategy, StrategyError
from robots.strategy_file import StrategyFile
from robots.strategy_folders import import_from
from robots.tiers import is_built_in, strategy_for

if TYPE_CHECKING:
    from robots.arena.protocol_table import ProtocolTable


@frozen
class Share:
    """What one entrant had of one hand."""

    gain: int
    won: bool
    dealt_in: bool
    seconds: float
    """Of CPU for a strategy, and of waiting for a program."""
    longest_move: float


@frozen
class Played:
    number: int
    shares: list[Share]
    """By entrant."""
    record: HandRecord | None
    """If the contest keeps records."""


@frozen
class Fault:
    number: int
    reason: str
    details: str
    record: HandRecord | None
    """Up to the fault, if the contest keeps records and the hand was dealt."""


class _TimedStrategy(Strategy):
    """An entrant that is a strategy: the instance that plays this hand, and its moves' times."""

    def __init__(self, name: str) -> None:
        self._entrant = name
        self._folder = None if is_built_in(name) else StrategyFile.named(name).folder
        self._strategy: Strategy | None = None
        self.move_times: list[float] = []

    def prepare(self, seed: int) -> None:
        if self._strategy and self._strategy.persistent:
            self._strategy.seed = seed
        else:
            self._strategy = strategy_for(self._entrant, seed)
        self.rule_sets = self._strategy.rule_sets

    @property
    def name(self) -> str:
        assert self._strategy
        return self._strategy.name

    def choose(self, view: View, moves: Sequence[Move]) -> Move:
        strategy = self._ready()
        start = time.thread_time()
        move = strategy.choose(view, moves)
        self.move_times.append(time.thread_time() - start)
        return move

    def hand_ended(self, view: View) -> None:
        self._ready().hand_ended(view)

    def _ready(self) -> Strategy:
        assert self._strategy
        if self._folder:
            import_from(self._folder)
        return self._strategy


class Lineup:
    """Programs are started for the first hand, and run until `close`."""

    def __init__(self, contest: Contest) -> None:
        self._contest = contest
        self._entrants = [
            Program(name, contest.move_seconds) if is_program(name) else _TimedStrategy(name)
            for name in contest.entrants
        ]
        self._table: ProtocolTable | None = None

    def play(self, number: int) -> Played | Fault:
        hand, seating = self._contest.hand(number), self._contest.seating(number)
        try:
            self._play(hand, seating, self._contest.strategy_seed(number))
        except StrategyError as error:
            self.close()
            return Fault(number, str(error), error.details, self._record(hand))
        end, win = hand.position, hand.position.win
        shares = [
            Share(
                end.changes[seat],
                won=any(each.seat == seat for each in end.wins),
                dealt_in=win is not None and win.supplier == seat,
                seconds=sum(entrant.move_times),
                longest_move=max(entrant.move_times, default=0.0),
            )
            for entrant, seat in zip(self._entrants, map(seating.index, range(4)), strict=True)
        ]
        return Played(number, shares, self._record(hand))

    def close(self) -> None:
        """A signal may call this again before it has returned."""
        if self._table:
            self._table.close()
        self._table = None

    def _play(self, hand: Hand, seating: list[int], seed: int) -> None:
        random.seed(seed)
        strategies = []
        for who in seating:
            entrant = self._entrants[who]
            entrant.move_times.clear()
            if isinstance(entrant, _TimedStrategy):
                entrant.prepare(seed + who)
                strategies.append(entrant)
        if len(strategies) == 4:
            play_out(hand, strategies)
        else:
            from robots.arena.protocol_table import ProtocolTable  # slow to import

            self._table = self._table or ProtocolTable(self._entrants)
            self._table.play_out(hand, east=seating[0])

    def _record(self, hand: Hand) -> HandRecord | None:
        dealt = hand.position.phase is not Phase.DEALING
        return hand.record() if dealt and self._contest.keeps_records else None
