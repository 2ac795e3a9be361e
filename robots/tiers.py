"""Strategies by name: the four tiers, and anybody's class in a file."""

from collections.abc import Sequence
from functools import lru_cache

from mjserver.records.people import TIERS, Tier
from mjserver.records.tiers import any_complete_hand_wins, tiers_played
from mjserver.rules.moves import Move
from mjserver.rules.options import Options
from mjserver.rules.sets.registry import DEFAULT_RULES, rule_set
from mjserver.rules.view import View
from robots.robot import Robot
from robots.simple import Beginner, Hurrier
from robots.strategy import EVERY_RULE_SET, Strategy
from robots.strategy_file import StrategyFile
from robots.style import PLAIN, Personality

_TIERS = {tier.lower(): tier for tier in TIERS}
SPEED = "speed"
"""The robot to measure against: it plays for the fewest tiles to any complete hand."""


class TierRobot(Strategy):
    """A tier under whatever rules are in force, which it learns only at the table."""

    rule_sets = EVERY_RULE_SET

    def __init__(self, tier: Tier, seed: int, personality: Personality) -> None:
        super().__init__(seed)
        self._tier, self._personality = tier, personality
        # Made now, so that no move waits for its tables to load.
        self._options = DEFAULT_RULES.options
        self._robot = _class_of(tier, self._options)(seed, personality)

    @property
    def name(self) -> str:
        return self._tier

    def choose(self, view: View, moves: Sequence[Move]) -> Move:
        return self._playing(view.options).choose(view, moves)

    def rank(self, view: View, moves: Sequence[Move]) -> list[Move]:
        """The legal moves, best first."""
        return self._playing(view.options).rank(view, moves)

    def weigh(self, view: View, moves: Sequence[Move]) -> list[float]:
        """As `Robot.weigh`."""
        return self._playing(view.options).weigh(view, moves)

    def _playing(self, options: Options) -> Robot:
        if options is not self._options or self.seed != self._robot.seed:
            self._options = options
            self._robot = _class_of(self._tier, options)(self.seed, self._personality)
        return self._robot


class _NamedTier(TierRobot):
    """A tier that is made like any strategy, so that an author can use it or subclass it."""

    tier: Tier

    def __init__(self, seed: int = 0) -> None:
        super().__init__(self.tier, seed, PLAIN)

    @property
    def name(self) -> str:
        return type(self).__name__


class Basic(_NamedTier):
    tier = "basic"


class Moderate(_NamedTier):
    tier = "moderate"


class VeryGood(_NamedTier):
    tier = "veryGood"


class Wizard(_NamedTier):
    tier = "wizard"


def robot_for(tier: Tier, seed: int = 0, personality: Personality = PLAIN) -> TierRobot:
    return TierRobot(tier, seed, personality)


def experts_know(options: Options) -> bool:
    """Whether this is the game that the upper Classical tiers were trained for."""
    return rule_set(options.rules).known_to_xmj and any_complete_hand_wins(options)


@lru_cache(maxsize=256)
def _class_of(name: Tier, options: Options) -> type[Robot]:
    """NumPy is imported only for the robots that need it."""
    tier = tiers_played(options)[name]
    if tier in ("basic", "moderate") and any_complete_hand_wins(options):
        return Beginner if tier == "basic" else Hurrier
    if experts_know(options):
        from robots.expert import robot

        return robot.Expert if tier == "wizard" else robot.LightExpert
    from robots.general.robot import Careless, General

    return Careless if tier == "basic" else General


def strategy_for(name: str, seed: int = 0) -> Strategy:
    """A tier or `SPEED`, in any letter case, or FILE.py:CLASS. Raises `StrategyError`."""
    if tier := _TIERS.get(name.lower()):
        return robot_for(tier, seed)
    if name.lower() == SPEED:
        return Hurrier(seed)
    return StrategyFile.named(name).make(seed)


def is_built_in(name: str) -> bool:
    return name.lower() in (*_TIERS, SPEED)


def full_name(name: str) -> str:
    """The one spelling of a strategy's name, which holds in any working directory."""
    if is_built_in(name):
        return _TIERS.get(name.lower(), SPEED)
    return StrategyFile.named(name).full_name
