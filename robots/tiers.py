"""Strategies by name: the four tiers, and anybody's class in a file."""

import runpy
from functools import cache
from pathlib import Path

from mjserver.records.people import TIERS, Tier
from robots.robot import Robot
from robots.simple import Beginner, Hurrier
from robots.strategy import Strategy, StrategyError
from robots.style import PLAIN, Personality

_TIERS = {tier.lower(): tier for tier in TIERS}


def robot_for(tier: Tier, seed: int = 0, personality: Personality = PLAIN) -> Robot:
    if tier == "basic":
        return Beginner(seed, personality)
    if tier == "moderate":
        return Hurrier(seed, personality)
    from robots.expert.robot import Expert, Wizard

    return (Wizard if tier == "wizard" else Expert)(seed, personality)


def strategy_for(name: str, seed: int = 0) -> Strategy:
    """A tier, in any letter case, or FILE.py:CLASS. Raises `StrategyError`."""
    if tier := _TIERS.get(name.lower()):
        return robot_for(tier, seed)
    kind = _class_named(name)
    try:
        return kind(seed)
    except Exception as error:
        raise StrategyError(f"{name} cannot be made from a seed: {error!r}") from error


def full_name(name: str) -> str:
    """The one spelling of a strategy's name, which holds in any working directory."""
    return _TIERS.get(name.lower()) or str(Path(name).absolute())


@cache
def _class_named(name: str) -> type[Strategy]:
    file, _, class_name = name.rpartition(":")
    if not file:
        raise StrategyError(f"{name!r} is neither a tier ({', '.join(TIERS)}) nor FILE.py:CLASS")
    if not Path(file).is_file():
        raise StrategyError(f"there is no file called {file}")
    try:
        kind = runpy.run_path(file).get(class_name)
    except Exception as error:
        raise StrategyError(f"{file} cannot be loaded: {error!r}") from error
    if not (isinstance(kind, type) and issubclass(kind, Strategy)):
        raise StrategyError(f"{file} has no subclass of robots.Strategy called {class_name!r}")
    return kind
