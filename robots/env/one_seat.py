"""The Gymnasium environment, in which one seat learns against three robots."""

import warnings
from typing import Any, SupportsIndex

import gymnasium
import numpy as np
from gymnasium.error import ResetNeeded
from numpy.typing import NDArray

from mjserver.records.people import DEFAULT_TIER
from mjserver.rules.moves import Seat
from mjserver.rules.sets.registry import DEFAULT_RULES, rule_set
from robots.env.actions import MOVES, IllegalAction, mask_of
from robots.env.episode import Episode, GivenOptions, options_for, random_hand
from robots.env.observations import Observation, observation_space
from robots.strategy import Strategy, check_knows
from robots.tiers import strategy_for

MAX_REFUSALS = 100
"""Illegal actions in a row that truncate an episode, which would otherwise never end."""


class OneSeat(gymnasium.Env[Observation, SupportsIndex]):
    """A hand an episode, with the seat's settlement as the reward."""

    def __init__(
        self,
        against: Strategy | str = DEFAULT_TIER,
        *,
        rules: str = DEFAULT_RULES.id,
        options: GivenOptions = None,
        seat: Seat | None = None,
    ) -> None:
        """`against` is a strategy, or its name in mj-arena. With no `seat`, each hand draws one."""
        if seat not in (None, 0, 1, 2, 3):
            raise ValueError(f"seat must be from 0 for East to 3 for North, not {seat!r}")
        self._options, self._fixed_seat = options_for(rules, options), seat
        self._opponents = [
            strategy_for(against, seed) if isinstance(against, str) else against
            for seed in range(3)
        ]
        check_knows(self._opponents[0], rule_set(rules))
        self._episode: Episode | None = None
        self._refusals = 0
        self.observation_space = observation_space()  # type: ignore[assignment]
        self.action_space = gymnasium.spaces.Discrete(len(MOVES))

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        """Deal until a hand gives the learner a choice, since an episode needs a step."""
        super().reset(seed=seed)
        self._refusals = 0
        while True:
            seat = int(self.np_random.integers(4)) if self._fixed_seat is None else self._fixed_seat
            others = {(seat + 1 + n) % 4: robot for n, robot in enumerate(self._opponents)}
            self._episode = Episode(random_hand(self._options, self.np_random), others)
            self._episode.play_on()
            if self._episode.seat is not None:
                return self._episode.observe(self._episode.seat), {}

    def step(self, action: SupportsIndex) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        """An illegal action changes nothing. It cannot raise: Gymnasium's tools ignore masks."""
        episode = self._episode
        if episode is None or (seat := episode.seat) is None:
            raise ResetNeeded("no hand is being played: call reset()")
        try:
            episode.act(action)
        except IllegalAction as refusal:
            warnings.warn("An action that action_mask rules out was refused", stacklevel=2)
            self._refusals += 1
            truncated = self._refusals >= MAX_REFUSALS
            return episode.observe(seat), 0.0, False, truncated, {"refused": str(refusal)}
        self._refusals = 0
        over = episode.seat is None
        return episode.observe(seat), float(episode.settlement[seat]), over, False, {}

    def action_masks(self) -> NDArray[np.bool_]:
        """The mask, under the name by which sb3-contrib's MaskablePPO asks for it."""
        return mask_of(self._episode.moves if self._episode else ()).astype(np.bool_)


gymnasium.register("mjserver/OneSeat-v0", f"{__name__}:{OneSeat.__name__}")
