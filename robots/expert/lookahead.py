"""Looking one draw ahead, to correct the network where its choice is a close one."""

import numpy as np

from mjserver.rules.position import Source
from protocol.tiles import Tile
from robots.distance import nearest
from robots.expert import layout as at
from robots.expert.features import features
from robots.expert.judge import Judge
from robots.expert.layout import Hands
from robots.expert.network import Floats
from robots.expert.prospects import WIN_SCORE
from robots.outlook import winning_score


def corrections(judge: Judge, hands: Hands, spare: list[Tile]) -> Floats:
    """For each hand: its value over every draw and best discard, less the network's figure.

    That discard is the tile drawn, or one of `spare`.
    """
    unseen = judge.setting[at.UNSEEN]
    kinds = np.flatnonzero(unseen)
    drawn = np.repeat(hands, len(kinds), axis=0)
    tiles = np.tile(kinds, len(hands))
    drawn[np.arange(len(drawn)), tiles] += 1
    origins, thrown, left = at.each_discard(drawn)
    tried = (thrown == tiles[origins]) | np.isin(thrown, spare)
    origins, left = origins[tried], left[tried]
    settings = np.tile(judge.setting, (len(left) + len(hands), 1))
    settings[np.arange(len(left)), tiles[origins]] -= 1
    settings[: len(left), at.GAP] = 3
    settings[: len(left), at.LIVE] -= 1
    values = judge.prospects(features(np.vstack([left, hands]), settings)) @ judge.worth
    starts = np.searchsorted(origins, np.arange(len(drawn)))
    best = np.maximum.reduceat(values[: len(left)], starts).reshape(len(hands), -1)
    view = judge.view
    for hand, row in zip(hands, best, strict=True):
        kept = [*hand[at.HELD].tolist(), *[0] * 9], view.mine.melds
        missing, wanted = nearest(kept[0], len(kept[1]), view.options.seven_pairs)
        for tile in wanted if missing == 1 else ():
            row[kinds == tile] = judge.worth[WIN_SCORE] * winning_score(
                view, kept, tile, Source.WALL
            )
    ahead: Floats = best @ (unseen[kinds] / unseen.sum())
    return ahead - values[len(left) :]
