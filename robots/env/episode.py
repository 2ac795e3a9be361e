"""One hand on the referee, which stops wherever a learner has a choice."""

from collections.abc import Mapping
from os import PathLike
from pathlib import Path
from typing import SupportsIndex

import numpy as np

from mjserver.records.presets import read_file_or_preset
from mjserver.rules.hand import Hand
from mjserver.rules.moves import Move, Seat
from mjserver.rules.options import Options
from mjserver.rules.position import DECLARING
from mjserver.rules.sets.classical.declaring import best_declaration
from mjserver.rules.sets.registry import rule_set
from mjserver.rules.standing import Standing
from mjserver.rules.wall import Wall
from robots.arena.table import play_answers
from robots.env.actions import legal_move
from robots.env.observations import Observation, observe
from robots.strategy import Strategy, next_moves, tell_result
from robots.views import SeatViews

GivenOptions = Mapping[str, int] | str | PathLike[str] | None
"""Values by name, an option file, or a preset's name."""


def options_for(rules: str, given: GivenOptions) -> Options:
    options = rule_set(rules).options
    if isinstance(given, str | PathLike):
        given = read_file_or_preset(Path(given), options)
    values = (given or {}).items()
    # Through text, so that "on" or 1.5 is refused as it would be in a file.
    return options.changed(
        {
            name: options.find(name).parse(str(int(value) if isinstance(value, bool) else value))
            for name, value in values
        }
    )


def random_hand(options: Options, random: np.random.Generator) -> Hand:
    wind = int(random.integers(4))
    wall = Wall.from_seed(int.from_bytes(random.bytes(8)), options)
    return Hand(options, Standing(wind=wind, rounds=wind), wall)


class Episode:
    """The seats that have no strategy are learners.

    Answers to a discard reach the referee only once all three are in. So whether a seat is asked,
    and what it then sees, cannot depend on what another has claimed or could claim.
    """

    def __init__(
        self, hand: Hand, strategies: Mapping[Seat, Strategy], *, skip_forced: bool = True
    ) -> None:
        self._hand, self._strategies, self._skip_forced = hand, strategies, skip_forced
        self._answers: dict[Seat, list[Move]] = {}
        self._views = SeatViews(hand.position.options, hand.position.standing)
        self._to_tell = list(strategies.items())  # of the result, each with its seat
        self.seat: Seat | None = None
        """The learner who must choose; None before `play_on` and once the hand is over."""
        self.moves: list[Move] = []
        """Those that it chooses from."""
        self._views.show(hand.deal())

    @property
    def settlement(self) -> tuple[int, ...]:
        """By seat; nothing until the hand is over."""
        return self._hand.position.changes

    def observe(self, seat: Seat) -> Observation:
        return observe(self._views.by_seat[seat], self.moves if seat == self.seat else ())

    def ask(self, strategy: Strategy) -> Move:
        """What it would do in the learner's place. It is then told that seat's result too."""
        assert self.seat is not None
        if not any(seat == self.seat and other is strategy for seat, other in self._to_tell):
            self._to_tell.append((self.seat, strategy))
        [move] = next_moves(strategy, self._views.by_seat[self.seat])
        return move

    def act(self, action: SupportsIndex) -> None:
        """Take the learner's choice and play on. Raises `IllegalAction`."""
        assert self.seat is not None
        self._answers[self.seat] = [legal_move(action, self.moves)]
        self.play_on()

    def play_on(self) -> None:
        """Until a learner must be asked, or the hand is over."""
        while awaited := self._hand.position.awaited():
            for seat in awaited:
                if seat not in self._answers and not self._answer_for(seat):
                    return
            answers, self._answers = self._answers, {}
            self._views.show(play_answers(self._hand, answers.items()))
        self.seat, self.moves = None, []
        for seat, strategy in self._to_tell:
            tell_result(strategy, self._views.by_seat[seat])

    def _answer_for(self, seat: Seat) -> bool:
        """Returns False if the seat is a learner's, and must be asked."""
        view = self._views.by_seat[seat]
        if seat in self._strategies:
            self._answers[seat] = next_moves(self._strategies[seat], view)
        elif view.phase is DECLARING:
            self._answers[seat] = best_declaration(view, seat)
        elif len(moves := view.legal_moves()) == 1 and self._skip_forced:
            self._answers[seat] = moves
        else:
            self.seat, self.moves = seat, moves
        return seat in self._answers
