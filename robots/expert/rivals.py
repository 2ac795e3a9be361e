"""What the other three are up to, judged from what they have shown."""

from functools import cache, lru_cache

import numpy as np
from attrs import frozen

from mjserver.rules.items import DeclaredHand
from mjserver.rules.melds import Meld, Shape
from mjserver.rules.options import Options
from mjserver.rules.view import View
from protocol.tiles import FIRST_WIND, PLAYING, Tile
from robots.distance import GROUP
from robots.expert import layout as at
from robots.expert.network import Floats, chance, fitted, run

LONGEST_HAND = 100
"""In discards. Later ones are taken to be like the hundredth."""

_GROUPS = np.array(GROUP)[:, None] == np.array(GROUP)
# By what is thrown, and by tile: the same kind, 1, 2 or 3 away, or anywhere in the suit.
_RELATED = np.hstack([np.eye(len(PLAYING)), *(n == at.APART for n in (1, 2, 3)), _GROUPS]).astype(
    np.float32
)
_SAME_GROUP = _GROUPS.astype(np.float32)
_OTHER_SUITS = (~_GROUPS & (np.array(GROUP)[:, None] < 3)).astype(np.float32)


def pace_inputs(sets: at.Indices, discards: at.Indices) -> Floats:
    return np.column_stack([np.eye(5)[sets], discards, np.log1p(discards)]).astype(np.float32)


@cache
def pace() -> Floats:
    """By a rival's sets and the discards so far: their chances, a discard, to win and to claim."""
    sets, discards = np.indices((5, LONGEST_HAND + 1)).reshape(2, -1)
    return chance(run(fitted("pace"), pace_inputs(sets, discards))).reshape(5, -1, 2)


@frozen
class Shown:
    """What a rival's declared tiles are worth."""

    winning: float
    losing: float


@lru_cache(maxsize=1024)
def _shown(
    melds: tuple[Meld, ...], bonus: tuple[Tile, ...], seat: int, wind: int, options: Options
) -> Shown:
    # The rest of the hand stands in as one of every tile, so that it earns nothing for purity.
    points, doubles = at.standing_score(DeclaredHand(melds, bonus, PLAYING, seat, wind, options))
    limit = at.limit_of(options)
    winning = (points + at.going_out_points(options) + 2) << doubles
    return Shown(min(winning, limit), min(points << doubles, limit))


def rivals_of(view: View) -> list[int]:
    return [(view.seat + step) % 4 for step in (1, 2, 3)]


def shown_by(view: View, seat: int) -> Shown:
    theirs = view.holdings[seat]
    return _shown(tuple(theirs.melds), tuple(theirs.bonus), seat, view.standing.wind, view.options)


def reading_inputs(view: View, unseen: Floats) -> Floats:
    """By rival and tile: what bears on whether they want that tile."""
    thrown, declared, worth, latest, recent = np.zeros((5, 3, len(PLAYING)), np.float32)
    about = []
    for row, seat in enumerate(rivals_of(view)):
        theirs = view.holdings[seat]
        for tile in theirs.discards:
            if tile in PLAYING:
                thrown[row, tile] += 1
        for meld in theirs.melds:
            declared[row, meld.tile] += 1
        worth[row, FIRST_WIND:] = at.honour_doubles(seat, view.standing.wind)
        sets, chows = len(theirs.melds), sum(meld.shape is Shape.CHOW for meld in theirs.melds)
        shown = shown_by(view, seat)
        about.append(
            [
                *(sets > n for n in range(4)),
                *(chows == 0, chows == sets, chows, len(theirs.discards), view.discard_count),
                np.log(shown.winning),
            ]
        )
    for holding in view.holdings:
        for age, tile in enumerate(holding.discards[:-4:-1]):
            if tile in PLAYING:
                (recent if age else latest)[:, tile] = 1
    # For each chow, the product of what is unseen of its other two tiles.
    logs = np.log(unseen + 0.01)
    ways = np.exp(logs @ at.IN_CHOW) @ at.IN_CHOW.T / (unseen + 0.01)
    of_tile = np.column_stack([at.SORTS, unseen > 0, unseen > 1, unseen > 2, ways])
    planes = [declared @ _SAME_GROUP, declared @ _OTHER_SUITS, worth, latest, recent]
    inputs = np.empty((3, len(PLAYING), 29), np.float32)
    inputs[:, :, :9] = of_tile
    inputs[:, :, 9:19] = np.array(about, np.float32)[:, None]
    inputs[:, :, 19:24] = (thrown @ _RELATED).reshape(3, 5, -1).transpose(0, 2, 1)
    inputs[:, :, 24:] = np.array(planes).transpose(1, 2, 0)
    return inputs


@frozen
class Reading:
    """By rival and tile."""

    waits: Floats
    """The chance that they would go out on it."""
    pungs: Floats
    """The chance that they hold two or more of it."""
    score: Floats
    """What they would score by going out on it."""


def read_rivals(view: View, unseen: Floats) -> Reading:
    inputs = reading_inputs(view, unseen)
    raw = run(fitted("rivals"), inputs.reshape(-1, inputs.shape[2])).T.reshape(3, 3, -1)
    shown = np.array([[shown_by(view, seat).winning] for seat in rivals_of(view)], np.float32)
    score = np.minimum(shown * np.exp(np.clip(raw[2], 0, 3)), at.limit_of(view.options))
    return Reading(chance(raw[0]), chance(raw[1]) * (unseen >= 2), score)
