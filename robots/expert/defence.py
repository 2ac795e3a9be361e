"""What a discard is likely to cost, by giving a rival a win, a cannon or a pung."""

from functools import lru_cache

import numpy as np

from mjserver.rules.danger import END_TILES, Threat, threats_matched
from mjserver.rules.melds import Meld
from mjserver.rules.view import View
from protocol.tiles import FIRST_WIND, HIDDEN, PLAYING
from robots.expert import layout as at
from robots.expert.judge import Choices, Judge
from robots.expert.network import Floats
from robots.expert.prospects import LOSS, LOSS_SCORE
from robots.expert.rivals import rivals_of

# A tile that is kept back must often be thrown later after all, so only this much risk is saved.
_RISK_SAVED = 0.6
# The points that a rival's pung costs us, and twice as much again for each double in it.
_PUNG_COST = 4.0
# How often a rival's declared sets lead to the hand that they threaten: if they go out on the
# dangerous tile, and by a claim of it and a later win.
_CANNON_NOW, _CANNON_LATER = 0.35, 0.02
_PURE_HAND_GROWTH = 4


@lru_cache(maxsize=1024)
def _threatened(melds: tuple[Meld, ...]) -> list[bool]:
    return [len(melds) > 1 and bool(threats_matched(tile, melds, False)) for tile in PLAYING]


def dangerous(view: View) -> tuple[Floats, Floats]:
    """Dangerous discards: by rival and tile for declared sets, and by tile for the wall's end."""
    rivals = rivals_of(view)
    by_sets = np.array([_threatened(tuple(view.holdings[s].melds)) for s in rivals], np.float32)
    fresh = np.zeros(len(PLAYING), np.float32)
    if view.live_tiles <= END_TILES:
        fresh[:] = [Threat.END in view.threats(rivals[0], t, discarding=True) for t in PLAYING]
    return by_sets, fresh


def risks(judge: Judge, choices: Choices, carefree: int) -> Floats:
    """In points, for each choice. Before `carefree` discards only the threat of a cannon counts."""
    view, throws = judge.view, choices.thrown != HIDDEN
    result = np.zeros(len(throws), np.float32)
    by_sets, fresh = dangerous(view)
    if not throws.any() or (view.discard_count < carefree and not by_sets.any()):
        return result
    tiles, ahead = choices.thrown[throws], choices.prospects[throws]
    reading, stakes = judge.reading, judge.stakes[:, None]
    score, waits = reading.score[:, tiles], reading.waits[:, tiles]

    own_score = ahead[:, LOSS_SCORE] / np.maximum(ahead[:, LOSS], 1e-4)
    bill = stakes * score * (1 + view.options.disc_doubles)
    bill += judge.owed_to_losers[:, None] - judge.against_losers[:, None] * own_score
    costs = _RISK_SAVED * waits * np.maximum(bill + ahead @ judge.worth, 0)

    doubles = np.zeros((3, len(PLAYING)), np.float32)
    doubles[:, FIRST_WIND:] = [at.honour_doubles(s, view.standing.wind) for s in rivals_of(view)]
    pungs = _PUNG_COST * stakes * reading.pungs * (1 + 2 * doubles)
    # Early on, holding a tile back only gives a rival time to pair it.
    costs += pungs[:, tiles] * min(1, view.discard_count / 30)

    pure = np.minimum(_PURE_HAND_GROWTH * score, judge.setting[at.LIMIT])
    cannons = by_sets[:, tiles] * pure * (_CANNON_NOW * waits + _CANNON_LATER)
    cannons += fresh[tiles] * score * waits

    # The prospects allow for an ordinary discard already, so only the difference counts.
    costs = costs.sum(axis=0)
    result[throws] = costs - np.sort(costs)[len(costs) * 2 // 5] + judge.takings @ cannons
    return result
