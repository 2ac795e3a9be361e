"""What a discard is likely to cost by letting off a cannon."""

from functools import lru_cache

import numpy as np

from mjserver.rules.melds import Meld
from mjserver.rules.sets.classical.danger import END_TILES, Threat, threats_matched
from mjserver.rules.view import View
from protocol.tiles import PLAYING
from robots.expert.network import Floats
from robots.expert.rivals import Reading

# How often a rival's declared sets lead to the hand that they threaten: if they go out on the
# dangerous tile, and by a claim of it and a later win.
_CANNON_NOW, _CANNON_LATER = 0.35, 0.02
_PURE_HAND_GROWTH = 4


@lru_cache(maxsize=256)
def _threatened(melds: tuple[Meld, ...]) -> list[bool]:
    return [bool(threats_matched(tile, melds, False)) for tile in PLAYING]


def _rivals_of(view: View) -> list[int]:
    return [(view.seat + step) % 4 for step in (1, 2, 3)]


def dangerous(view: View) -> tuple[Floats, Floats]:
    """Dangerous discards: by tile and rival for declared sets, and by tile for the wall's end."""
    rivals = _rivals_of(view)
    by_sets, fresh = np.zeros((len(PLAYING), 3), np.float32), np.zeros(len(PLAYING), np.float32)
    for rival, seat in enumerate(rivals):
        if len(melds := view.holdings[seat].melds) > 1:
            by_sets[:, rival] = _threatened(tuple(melds))
    if view.live_tiles <= END_TILES:
        fresh[:] = [Threat.END in view.threats(rivals[0], t, discarding=True) for t in PLAYING]
    return by_sets, fresh


def cannon_costs(view: View, reading: Reading, limit: float) -> Floats | float:
    """In points, by tile."""
    by_sets, fresh = dangerous(view)
    if view.live_tiles > END_TILES and not by_sets.any():
        return 0
    score, waits = reading.score[:, :, 0], reading.waits[:, :, 0]
    pure = np.minimum(_PURE_HAND_GROWTH * score, limit)
    scores = by_sets * pure * (_CANNON_NOW * waits + _CANNON_LATER) + fresh[:, None] * score * waits
    # How many times their score each rival is paid.
    takings = [(4 if seat else 6) if view.options.east_doubles else 3 for seat in _rivals_of(view)]
    costs: Floats = scores @ np.array(takings, np.float32)
    return costs
