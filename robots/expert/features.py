"""What the value network is told about a hand between turns."""

import numpy as np
from attrs import frozen

from protocol.tiles import FIRST_DRAGON, FIRST_WIND, MAJORS, PLAYING
from robots.expert import layout as at
from robots.expert.layout import Hands, Indices
from robots.expert.network import Floats
from robots.expert.plans import ANY, Flags, plans

_ADJACENT = (at.APART == 1).astype(np.float32)
_NEAR = ((at.APART == 1) | (at.APART == 2)).astype(np.float32)
_PUNG_POINTS = np.array([8 if tile in MAJORS else 4 for tile in PLAYING], np.float32)
_ONES = np.ones(len(PLAYING), np.float32)
_DISTANCES = np.arange(1, 7)[:, None, None]
_COUNTS = np.arange(4)[:, None, None]


@frozen
class Features:
    inputs: Floats
    """A row for each hand."""
    missing: Indices
    """By plan and hand."""
    helps: Flags
    """By plan, hand and tile."""
    winning: Floats
    """What the hand would score by going out with no more than it has."""
    losing: Floats


def features(hands: Hands, settings: Floats) -> Features:
    size = len(hands)
    held = hands[:, at.HELD].astype(np.float32)
    live, worth = np.ascontiguousarray(settings[:, at.UNSEEN]), settings[:, at.DOUBLES]
    missing, helps, in_suit = plans(hands, held, settings)

    has, single, pair, three = held > 0, held == 1, held == 2, held >= 3
    present = has.astype(np.float32)
    of_chow = present @ at.IN_CHOW
    chowed = (of_chow == 3).astype(np.float32) @ at.IN_CHOW.T > 0
    chowable = chowed | (((of_chow == 2).astype(np.float32) @ at.IN_CHOW.T > 0) & ~has)
    near, adjacent = present @ _NEAR > 0, present @ _ADJACENT > 0
    alone, free_pair, helping = single & ~near, pair & ~chowed, helps[ANY]
    counted = [single, pair, three, alone, free_pair, three & ~chowed, single & ~chowed & adjacent]
    counted += [pair & (live == 0), single & (live < 2)]
    wanted = [single, pair, three, alone, free_pair, chowable & ~chowed, near, helping]
    wanted += [helping & pair, helping & chowable, hands[:, at.OPEN_PUNGS] > 0]
    planes = np.array(counted + wanted, np.float32)
    planes[len(counted) :] *= live
    by_sort = (planes.reshape(-1, len(PLAYING)) @ at.SORTS).reshape(len(planes), size, -1)
    winds = slice(FIRST_WIND, FIRST_DRAGON)
    scoring_winds = np.einsum("phw,hw->ph", planes[:, :, winds], worth[:, :4])

    useful = helps * live
    reach = useful @ _ONES
    claimable = [np.einsum("pht,ht->ph", useful, by.astype(np.float32)) for by in (pair, chowable)]
    suit = in_suit.astype(np.float32)
    suited = np.array([held * suit, live * suit, planes[1] * suit, held]) @ _ONES

    honour_sets = hands[:, at.HONOUR_SETS] + planes[2, :, FIRST_WIND:]
    honour_pairs = planes[1, :, FIRST_WIND:]
    dragons, concealed = honour_sets[:, 4:].sum(axis=1), planes[2] @ _ONES
    concealed += hands[:, at.SETS] - hands[:, at.EXPOSED]
    points = planes[2] @ _PUNG_POINTS + 2 * (honour_pairs * worth).sum(axis=1)
    points += hands[:, at.POINTS] + settings[:, at.BONUS_POINTS]
    doubles = (honour_sets * worth).sum(axis=1) + settings[:, at.BONUS_DOUBLES] + (concealed >= 3)
    doubles += (dragons >= 2) * (dragons - 2 + (dragons == 3) + honour_pairs[:, 4:].sum(axis=1))
    limit = settings[:, at.LIMIT]
    winning = np.minimum((points + settings[:, at.GOING_OUT] + 2) * np.exp2(doubles), limit)
    losing = np.minimum(points * np.exp2(doubles), limit)

    declared = hands[:, at.SETS : at.POINTS].T
    closed = hands[:, at.EXPOSED] == 0
    counts = np.array([declared[0], doubles, concealed, dragons, settings[:, at.GAP]])
    singles = [
        *(
            closed,
            closed * settings[:, at.FULLY_CONCEALED],
            closed * settings[:, at.SEMI_CONCEALED],
        ),
        *(declared[3] == 0, honour_sets[:, :4].sum(axis=1), settings[:, at.LOSERS_SETTLE]),
        *(np.log(winning), np.log(losing + 4), np.log(limit / winning), np.log(points + 4)),
        *(settings[:, at.DISCARDS], settings[:, at.RIVAL_SETS], np.sqrt(settings[:, at.HAZARD])),
        *(settings[:, at.LIVE], np.minimum(settings[:, at.LIVE], 12), live @ _ONES),
    ]
    rows = [
        by_sort.transpose(0, 2, 1).reshape(-1, size),
        *(scoring_winds, reach, np.log1p(reach), *claimable, suited, declared),
        np.log1p(reach) * (missing == 1),
        np.log1p(reach) * (missing == 2),
        (missing > _DISTANCES).reshape(-1, size),
        (counts > _COUNTS).reshape(-1, size),
        np.array(singles, np.float32),
    ]
    return Features(np.concatenate(rows, dtype=np.float32).T, missing, helps, winning, losing)
