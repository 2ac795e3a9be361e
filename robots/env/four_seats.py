"""The PettingZoo environment, in which all four seats learn."""

from typing import Any, SupportsIndex

import numpy as np
from gymnasium import spaces
from pettingzoo import AECEnv
from pettingzoo.utils.wrappers import OrderEnforcingWrapper

from mjserver.rules.options import Options
from mjserver.rules.sets.registry import DEFAULT_RULES
from robots.env.actions import ACTIONS, MOVES
from robots.env.episode import Episode, GivenOptions, options_for, random_hand
from robots.env.observations import Observation, observation_space
from robots.strategy import Strategy
from robots.tiers import strategy_for

AGENTS = tuple(f"player_{seat}" for seat in range(4))


def env(
    rules: str = DEFAULT_RULES.id, options: GivenOptions = None, *, skip_forced: bool = True
) -> AECEnv:
    """A hand an episode, with East as player_0 and the settlement as the reward.

    Without `skip_forced`, even `agent_selection` follows from public play alone.
    """
    return OrderEnforcingWrapper(FourSeats(options_for(rules, options), skip_forced))


class FourSeats(AECEnv):  # type: ignore[misc]  # PettingZoo declares no types
    """An agent's observation is renewed only when it must act, and when the hand ends.

    One that followed the table would show play stopping at a discard, and so tell the agent that
    somebody can claim it.
    """

    def __init__(self, options: Options, skip_forced: bool) -> None:
        super().__init__()
        self.metadata = {"name": "mjserver_v0", "render_modes": [], "is_parallelizable": False}
        self.render_mode = None
        self.possible_agents = list(AGENTS)
        self._options, self._skip_forced = options, skip_forced
        self._random = np.random.default_rng()
        self._named: dict[str, Strategy] = {}
        self.observation_spaces = {agent: observation_space() for agent in AGENTS}
        self.action_spaces: dict[str, spaces.Space[Any]] = {
            agent: spaces.Discrete(len(MOVES)) for agent in AGENTS
        }

    def observation_space(self, agent: str) -> spaces.Dict:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        """Deal a hand. With no seed it is the next of the last seed's. `options` are not used."""
        if seed is not None:
            self._random = np.random.default_rng(seed)
        self.agents = list(AGENTS)
        self.rewards = dict.fromkeys(AGENTS, 0.0)
        self._cumulative_rewards = dict.fromkeys(AGENTS, 0.0)
        self.terminations = dict.fromkeys(AGENTS, False)
        self.truncations = dict.fromkeys(AGENTS, False)
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in AGENTS}
        hand = random_hand(self._options, self._random)
        self._episode = Episode(hand, {}, skip_forced=self._skip_forced)
        self._shown = {agent: self._episode.observe(seat) for seat, agent in enumerate(AGENTS)}
        self._episode.play_on()
        self._select()

    def observe(self, agent: str) -> Observation:
        return {key: array.copy() for key, array in self._shown[agent].items()}

    def step(self, action: SupportsIndex | None) -> None:
        """Raises `ValueError`, and changes nothing, for an action that the mask rules out."""
        if self.terminations[self.agent_selection]:
            self._was_dead_step(action)
            return
        if action is None:
            raise ValueError(f"{self.agent_selection} must act, since the hand is not over")
        self._episode.act(action)
        self._shown[self.agent_selection]["action_mask"][:] = 0
        self._select()

    def ask(self, strategy: Strategy | str) -> int:
        """The action that a strategy, or one named as for mj-arena, would take for the agent."""
        if self._episode.seat is None:
            raise ValueError("the hand is over, so the only action is None")
        if isinstance(strategy, str):
            if strategy not in self._named:
                self._named[strategy] = strategy_for(strategy)
            strategy = self._named[strategy]
        return ACTIONS[self._episode.ask(strategy)]

    def _select(self) -> None:
        episode = self._episode
        for seat in range(4) if episode.seat is None else [episode.seat]:
            self._shown[AGENTS[seat]] = episode.observe(seat)
        self.agent_selection: str = AGENTS[episode.seat or 0]
        if episode.seat is None:
            self.rewards = dict(zip(AGENTS, map(float, episode.settlement), strict=True))
            self.terminations = dict.fromkeys(AGENTS, True)
            self._accumulate_rewards()
