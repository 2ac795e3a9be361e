"""Seating what has been learnt."""

from abc import abstractmethod
from collections.abc import Sequence
from typing import SupportsIndex

from mjserver.rules.moves import Move
from mjserver.rules.view import View
from robots.env.actions import legal_move
from robots.env.observations import Observation, observe
from robots.strategy import Strategy


class Policy(Strategy):
    """A strategy that sees and acts as an agent of the environments does."""

    @abstractmethod
    def act(self, observation: Observation) -> SupportsIndex:
        """An action that `observation["action_mask"]` allows."""

    def choose(self, view: View, moves: Sequence[Move]) -> Move:
        return legal_move(self.act(observe(view, moves)), moves)
