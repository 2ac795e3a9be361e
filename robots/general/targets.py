"""The plans that are worth following, as rows of arrays, and hands' distances to them."""

from functools import cache, lru_cache
from typing import Any

import numpy as np
from attrs import evolve, fields, frozen
from numpy.typing import NDArray

from mjserver.rules.melds import Meld, Shape
from mjserver.rules.options import Options
from mjserver.rules.sets.registry import rule_set
from protocol.tiles import FIRST_FLOWER, PLAYING, Tile
from robots.distance import GROUP, HONOURS_START, STEP
from robots.families import CODES_A_FAMILY, GOALS, WITH_PAIR, Family, family_tables
from robots.general.patterns import ANY_HAND, Plan, patterns
from robots.general.worth import worths

Array = NDArray[Any]

_WORTH_THE_TROUBLE = 1.25
"""How many times the merit of any hand a pattern must have."""
_GROUP, _STEP = np.array(GROUP), np.array(STEP)
_TO_CODES = (_STEP[:, None] * (_GROUP[:, None] == np.arange(4))).astype(float)


@frozen(eq=False)
class Targets:
    """Row 0 is any hand. The last axis of `merit` and `score` is claimed, then concealed."""

    name: Array
    merit: Array
    """Beyond that of any hand, which row 0 has."""
    score: Array
    core: Array
    """By tile, how many the sets of the core that are not yet declared need."""
    core_sets: Array
    """How many of those there are, by `_place`."""
    kinds: Array
    family: Array
    goal: Array
    """The place in `GOALS` of what the hand needs besides its core."""

    def rows(self, chosen: Array) -> "Targets":
        return Targets(*(getattr(self, field.name)[chosen] for field in fields(Targets)))

    def with_declared(self, meld: Meld) -> "Targets":
        """The plans that have room for this set, and what is left of each."""
        tiles, chow = list(meld.tiles[:3]), meld.shape is Shape.CHOW
        in_core = self.core_sets[:, _place(meld)] > 0
        fits = self.kinds[:, tiles].all(axis=1) & (self.goal % WITH_PAIR > 0)
        fits &= self.family != (Family.PUNGS if chow else Family.CHOWS)
        core_sets = self.core_sets.copy()
        core_sets[:, _place(meld)] -= in_core
        suit_used = np.outer(~in_core & (self.family == Family.SPREAD), GROUP[meld.tile] == _GROUP)
        return evolve(
            self,
            core=self.core - np.outer(in_core, np.bincount(tiles, minlength=FIRST_FLOWER)),
            core_sets=core_sets,
            kinds=self.kinds & ~suit_used,
            goal=self.goal - ~in_core,
        ).rows(in_core | fits)


def _place(meld: Meld) -> int:
    return meld.tile + FIRST_FLOWER * (meld.shape is Shape.CHOW)


@lru_cache(maxsize=256)
def targets_for(
    options: Options, own: tuple[Tile, ...], lift: int, melds: tuple[Meld, ...]
) -> Targets:
    """For a seat with these scoring honours, this `bonus_lift` and these declared sets."""
    if melds:
        return targets_for(options, own, lift, melds[:-1]).with_declared(melds[-1])
    return _undeclared(options, own, lift)


@lru_cache(maxsize=64)
def _undeclared(options: Options, own: tuple[Tile, ...], lift: int) -> Targets:
    worth, sets = worths(options, lift), rule_set(options.rules).hand_size // 3
    usual = np.array([each.merit for each in worth[ANY_HAND]])
    rows = []
    for name, plans in patterns(own, options).items():
        merit = np.array([each.merit for each in worth[name]])
        if name != ANY_HAND:
            merit = (merit - usual) * (merit > _WORTH_THE_TROUBLE * usual)
        if name == ANY_HAND or merit.any():
            scores = [each.score for each in worth[name]]
            rows += [(name, merit, scores, *_row(plan, sets)) for plan in plans]
    return Targets(*map(np.array, zip(*rows, strict=True)))


@cache
def _row(plan: Plan, sets: int) -> tuple[Array, Array, Array, int, int]:
    core, core_sets = np.zeros(FIRST_FLOWER, int), np.zeros(2 * FIRST_FLOWER, np.int8)
    goal = WITH_PAIR + sets
    for meld in plan.core:
        np.add.at(core, list(meld.tiles), 1)
        core_sets[_place(meld)] += meld.shape is not Shape.PAIR
        goal -= WITH_PAIR if meld.shape is Shape.PAIR else 1
    return core, core_sets, np.isin(PLAYING, plan.kinds), plan.family, goal


@cache
def _tables() -> tuple[Array, Array, Array]:
    table = family_tables()
    join = np.asarray(table.join).reshape(table.profiles, -1)
    missing = np.asarray(table.missing).reshape(-1, len(GOALS))
    return np.asarray(table.profile), join, missing


class Distances:
    """From hands to plans. Each array is by hand and plan, and some then by tile."""

    def __init__(self, hands: Array, targets: Targets) -> None:
        profile, join, missing = _tables()
        spare = hands[:, None, :] - targets.core
        self._targets, self._rest = targets, np.maximum(spare, 0) * targets.kinds
        self.core = np.maximum(-spare, 0)
        """The tiles that the core lacks."""
        starts = targets.family[:, None] * CODES_A_FAMILY + (0, 0, 0, HONOURS_START)
        self._codes = (self._rest @ _TO_CODES).astype(int) + starts
        self._profiles = profile[self._codes]
        self._halves = join[self._profiles[..., ::2], self._profiles[..., 1::2]]
        self.rest: Array = missing[join[self._halves[..., 0], self._halves[..., 1]], targets.goal]
        """How many tiles the rest of the hand lacks."""

    def helpers(self) -> Array:
        """Whether each kind brings the rest of the hand nearer."""
        profile, join, missing = _tables()
        others = join[self._profiles[..., (1, 0, 3, 2)], self._halves[..., (1, 1, 0, 0)]]
        drawn = profile[self._codes[..., _GROUP] + _STEP * (self._rest < 4)]
        after = missing[join[others[..., _GROUP], drawn], self._targets.goal[:, None]]
        helps: Array = (after < self.rest[..., None]) & self._targets.kinds
        return helps
