"""How good a hand is: over its plans, the ease of collecting what each lacks, times its merit."""

import math
from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from attrs import frozen

from mjserver.rules.forms import Form
from mjserver.rules.view import View
from protocol.tiles import DRAGONS, FIRST_FLOWER, FIRST_WIND, HIDDEN, PLAYING, Tile
from robots.families import Family, nearest_irregular
from robots.general.patterns import ANY_HAND, IRREGULAR
from robots.general.targets import Array, Distances, Targets, targets_for
from robots.general.waiting import Finish, finishes
from robots.general.worth import DRAWN_SHARE, bonus_lift, calls_when_ready, merit_of, worths
from robots.outlook import Kept

_PLANS_EXAMINED = 12
_IRREGULAR_WITHIN = 4
_FURTHEST = 18

_OVERLAP = 1.8
"""Plans often end in the same hand, so they are combined as a norm of this order, not added."""
_HORIZON = 9
"""The most turns to count on: others are trying to win too."""
_STEP = 0.75
"""What each missing tile leaves of a plan's value, however easy it is to get."""
# How much sooner a tile comes to a hand that may claim it than to one that must draw it.
_CLAIMING = {Family.ANY: 1.6, Family.PUNGS: 2.2, Family.CHOWS: 1.5, Family.SPREAD: 1.6}
_CLAIMING_CORE, _CLAIMING_TO_WIN = 1.7, 2.4
_USUAL_HELPERS = {Family.ANY: 6.5, Family.PUNGS: 2.5, Family.CHOWS: 6.0, Family.SPREAD: 5.0}
"""The unseen tiles that will do for each missing one, in the turns after the next."""
_SPEED = np.array([[_CLAIMING[family], 1] for family in Family])
_TILES = np.arange(FIRST_FLOWER)
_ONE_OF = np.eye(HIDDEN + 1, FIRST_FLOWER, dtype=int)


@frozen
class Prospect:
    value: float
    plan: str
    """The pattern that gives the most of it; empty for a waiting hand, or if none is in reach."""
    missing: int
    """Tiles from a win by that plan."""
    score: int
    """What such a win is likely to score."""


@lru_cache(maxsize=128)
def _eases(reach: float) -> tuple[Array, Array]:
    """For a core, by unseen copies and those needed; for the rest, by family and later tiles.

    `reach` is how many times over the seat can expect to draw any one unseen tile.
    """
    core = np.zeros((5, 5, 2))
    for way, speed in enumerate((_CLAIMING_CORE, 1)):
        comes = 1 - math.exp(-reach * speed)
        for unseen in range(5):
            exactly = [
                math.comb(unseen, n) * comes**n * (1 - comes) ** (unseen - n)
                for n in range(unseen + 1)
            ]
            core[unseen, :, way] = [sum(exactly[n:]) * _STEP**n for n in range(5)]
    usual = np.array([_USUAL_HELPERS[family] for family in Family])
    each = _STEP * -np.expm1(-reach * _SPEED * usual[:, None])
    return np.log(np.maximum(core, 1e-12)), each[:, None, :] ** np.arange(_FURTHEST)[:, None]


class Appraiser:
    """Values the hands that a seat could have after its next move."""

    def __init__(self, view: View) -> None:
        self._view, self._lift = view, bonus_lift(view)
        self._unseen = np.array([view.unseen(tile) for tile in PLAYING])
        turns = min(_HORIZON, view.live_tiles / 4 + 0.5)
        self._reach = round(turns / max(1, self._unseen.sum()), 3)
        self._core_ease, self._later_ease = _eases(self._reach)
        self._own = tuple({*DRAGONS, FIRST_WIND + view.seat, FIRST_WIND + view.standing.wind})

    def prospects(self, kept: Kept, discards: Sequence[Tile]) -> list[Prospect]:
        """The hand less each of these tiles, where HIDDEN stands for none."""
        (counts, melds), view = kept, self._view
        concealed = not any(meld.exposed for meld in melds)
        hand = np.array(counts[:FIRST_FLOWER])
        targets = targets_for(view.options, self._own, self._lift, tuple(melds))
        targets = self._most_promising(hand, targets, concealed)
        distances = Distances(hand - _ONE_OF[list(discards)], targets)
        missing = distances.core.sum(axis=2) + distances.rest
        values = self._values(distances, targets, distances.helpers() @ self._unseen, concealed)
        values *= missing > 1  # the scorer itself judges a waiting hand
        best = values.argmax(axis=1).tolist()
        powers = (values[:, 1:] ** _OVERLAP).sum(axis=1).tolist()
        waiting = (missing[:, 0] == 1).tolist()
        irregular = self._irregular_in_reach(kept)
        found = []
        for row, (tile, plan, power) in enumerate(zip(discards, best, powers, strict=True)):
            ways = [Prospect(0, "", int(missing[row, 0]), 0)]
            if value := float(values[row, plan]):
                score = int(targets.score[plan, int(concealed)])
                ways = [Prospect(value, str(targets.name[plan]), int(missing[row, plan]), score)]
            if irregular or waiting[row]:
                rest = counts.copy()
                rest[tile] -= tile != HIDDEN
                others = [self._irregular(form, (rest, melds)) for form in irregular]
                if waiting[row] or any(other.missing == 1 for other in others):
                    calling = concealed and calls_when_ready(view.rules)
                    others.append(self.waiting(finishes(view, (rest, melds), tile, calling)))
                power += sum(other.value**_OVERLAP for other in others)
                ways += others
            main = max(ways, key=lambda way: way.value)
            total = float(values[row, 0]) + power ** (1 / _OVERLAP)
            found.append(Prospect(total, main.plan, main.missing, main.score))
        return found

    def waiting(self, ends: Sequence[Finish]) -> Prospect:
        wins = [
            (share * end.unseen, score)
            for end in ends
            for share, score in ((1 - DRAWN_SHARE, end.on_discard), (DRAWN_SHARE, end.drawn))
            if score is not None and end.unseen
        ]
        if not wins:
            return Prospect(0, "", 1, 0)
        live = sum(weight for weight, _ in wins)
        merit = sum(weight * merit_of(score, self._view.options) for weight, score in wins) / live
        chance = -math.expm1(-self._reach * _CLAIMING_TO_WIN * live)
        return Prospect(chance * merit, "", 1, max(wins)[1])

    def usual_merit(self) -> float:
        """That of a concealed hand of no special pattern."""
        return worths(self._view.options, self._lift)[ANY_HAND][1].merit

    def _most_promising(self, hand: Array, targets: Targets, concealed: bool) -> Targets:
        if len(targets.name) <= _PLANS_EXAMINED:
            return targets
        (rough,) = self._values(Distances(hand[None], targets), targets, None, concealed)
        rough[0] = math.inf
        return targets.rows(np.argsort(-rough, kind="stable")[:_PLANS_EXAMINED])

    def _values(
        self, distances: Distances, targets: Targets, helpers: Array | None, concealed: bool
    ) -> Array:
        """By hand and plan. `helpers` are the unseen tiles that would help now, if known."""
        rest = distances.rest.astype(int)
        by_tile = self._core_ease[self._unseen].reshape(-1, 2)
        ease = np.exp(np.ones(FIRST_FLOWER) @ by_tile.take(5 * _TILES + distances.core, axis=0))
        if helpers is None:
            ease *= self._later_ease[targets.family, rest]
        else:
            each = (helpers / np.maximum(rest, 1))[..., None] * _SPEED[targets.family]
            first = np.where(rest[..., None] > 0, _STEP * -np.expm1(-self._reach * each), 1)
            ease *= first * self._later_ease[targets.family, np.maximum(rest - 1, 0)]
        both = ease * targets.merit
        values: Array = np.maximum(both[..., 0], both[..., 1] * concealed)
        return values

    def _irregular_in_reach(self, kept: Kept) -> list[Form]:
        (counts, melds), view = kept, self._view
        sets = view.rules.hand_size // 3 - len(melds)
        return [
            form
            for form in view.rules.forms(view.options).forms
            if nearest_irregular(form, counts, sets, _IRREGULAR_WITHIN)[0] <= _IRREGULAR_WITHIN
        ]

    def _irregular(self, form: Form, kept: Kept) -> Prospect:
        (counts, melds), view = kept, self._view
        sets = view.rules.hand_size // 3 - len(melds)
        missing, helpers = nearest_irregular(form, counts, sets, _IRREGULAR_WITHIN + 1)
        name = IRREGULAR[form][0]
        worth = worths(view.options, self._lift)[name][1]
        if missing <= 1:
            return Prospect(0, name, missing, worth.score)
        each = sum(map(view.unseen, helpers)) / missing
        first, later, last = (
            _STEP * -math.expm1(-self._reach * tiles)
            for tiles in (each, min(each, 4), 3 * _CLAIMING_TO_WIN)
        )
        return Prospect(
            first * later ** (missing - 2) * last * worth.merit, name, missing, worth.score
        )
