"""What the value network is told about a hand between turns."""

import numpy as np
from attrs import frozen

from protocol.tiles import FIRST_DRAGON, FIRST_WIND, MAJORS, PLAYING
from robots.expert import layout as at
from robots.expert.network import Floats
from robots.expert.plans import ALL_PUNGS, ANY, ONE_SUIT, Flags, plans

_NEAR = ((at.APART == 1) | (at.APART == 2)).astype(np.float32)
_PUNG_POINTS = np.array([8 if tile in MAJORS else 4 for tile in PLAYING], np.float32)
_ONES = np.ones(at.KINDS, np.float32)
_DISTANCES = np.arange(1, 7, dtype=np.float32)[:, None, None]
_COUNTS = np.arange(4, dtype=np.float32)[:, None, None]
_PLANES = 14
# By plan. A hand of one suit only also counts as one with honours, and has the doubles of both.
_PLAN_DOUBLES = np.array([[0], [1], [1], [2], [1], [0]], np.float32)


@frozen
class Features:
    """Each has a column for each hand."""

    suits: Floats
    """By suit: its tiles one by one."""
    likeliest: Flags
    """By suit: whether it is the one to collect."""
    overall: Floats
    missing: Floats
    """By plan."""
    winning: Floats
    """What the hand would score by going out with no more than it has."""
    losing: Floats


def features(hands: Floats, settings: Floats) -> Features:
    size, held, unseen = hands.shape[1], hands[at.HELD], settings[at.UNSEEN]
    missing, helps, likeliest = plans(hands, settings)
    drawn, offered, from_left = settings[at.DRAWN.start : at.FROM_LEFT.stop].reshape(
        3, -1, size
    ) * (unseen / 4)

    has, single, pair, three = (
        flags.astype(np.float32) for flags in (held > 0, held == 1, held == 2, held > 2)
    )
    near = np.minimum(_NEAR @ has, 1)
    in_chow = at.IN_CHOW @ has
    chowed = np.minimum(at.IN_CHOW.T @ np.maximum(in_chow - 2, 0), 1)
    chowable = np.maximum(
        np.minimum(at.IN_CHOW.T @ np.maximum(in_chow - 1, 0), 1) * (1 - has), chowed
    )
    for_pung, for_chow, loose = pair * offered, chowable * from_left, single * (1 - chowed)
    claimed = np.maximum(for_pung, for_chow)
    helping = helps.astype(np.float32)
    # A waiting hand may claim from anybody.
    arriving = drawn + np.maximum(claimed, offered * (missing[ANY] == 1))

    planes = np.empty((at.KINDS, _PLANES, size), np.float32)
    for plane, factors in enumerate(
        [
            *((has, 1), (pair, 1), (three, 1), (drawn, 1), (single, drawn), (single, unseen > 2)),
            *(
                (pair, drawn + offered),
                (three * offered + (three + hands[at.OPEN_PUNGS]) * drawn, 1),
            ),
            *((helping[ANY], arriving), (chowable, drawn + from_left), (near, drawn)),
            *((single, 1 - near), (pair + three, chowed), (loose, 10 * settings[at.DANGER])),
        ]
    ):
        np.multiply(*factors, out=planes[:, plane])
    by_sort = at.SORTS @ planes.reshape(at.KINDS, -1)
    worth = settings[at.DOUBLES]
    scoring_winds = np.einsum("wph,wh->ph", planes[FIRST_WIND:FIRST_DRAGON], worth[:4])

    by_draw, by_claim, by_offer = (
        np.einsum("pth,th->ph", helping, rate) for rate in (drawn, claimed, offered)
    )
    waiting = missing == 1
    reach = np.log1p(4 * (by_draw + np.where(waiting, by_offer, by_claim)))

    honour_sets, honour_pairs = hands[at.HONOUR_SETS] + three[FIRST_WIND:], pair[FIRST_WIND:]
    dragons, concealed = _ONES[:3] @ honour_sets[4:], _ONES @ three
    concealed += hands[at.SETS] - hands[at.EXPOSED]
    points = _PUNG_POINTS @ three + 2 * (_ONES[:7] @ (honour_pairs * worth))
    points += hands[at.POINTS] + settings[at.BONUS_POINTS]
    doubles = _ONES[:7] @ (honour_sets * worth) + settings[at.BONUS_DOUBLES] + (concealed >= 3)
    doubles += (dragons >= 2) * (dragons - 2 + (dragons == 3) + _ONES[:3] @ honour_pairs[4:])
    limit, times = settings[at.LIMIT], np.exp2(doubles)
    winning = np.minimum((points + settings[at.GOING_OUT] + 2) * times, limit)
    losing = np.minimum(points * times, limit)

    closed, live = hands[at.EXPOSED] == 0, settings[at.LIVE]
    # What the quickest ways to finish add to that score, over the tiles that lead to them.
    quickest = (missing == missing[ANY]) * _PLAN_DOUBLES
    by_plan = np.einsum("pth,ph->th", helping, quickest)
    by_plan[FIRST_WIND:] += honour_pairs * worth
    to_limit = 5 * waiting[ANY] * quickest[ONE_SUIT : ALL_PUNGS + 1].max(axis=0)
    draws = helping[ANY] * drawn + 1e-3
    claims = helping[ANY] * offered * np.maximum(pair, waiting[ANY])
    most = np.log2(limit / winning)
    by_wall = by_plan + pair * (concealed == 2) + closed * (settings[at.FULLY_CONCEALED] + to_limit)
    by_plan += closed * settings[at.SEMI_CONCEALED]
    rich = draws * np.exp2(np.minimum(by_wall, most)) + claims * np.exp2(np.minimum(by_plan, most))
    gain = np.log((_ONES @ rich) / (_ONES @ (draws + claims)))

    counts = np.array([hands[at.SETS], doubles, concealed, dragons, hands[at.GAP]])
    amounts = [winning, losing + 4, limit / winning, points + 4, live + 2, _ONES @ unseen]
    singles = [
        *(closed, hands[at.MINOR_SETS] == 0, _ONES[:4] @ honour_sets[:4], held.max(axis=0) == 4),
        *(np.minimum(live, 12), settings[at.LOSERS_SETTLE]),
        *(gain, gain * waiting[ANY], gain * (missing[ANY] == 2), settings[at.BONUS_LEFT]),
    ]
    overall = np.concatenate(
        [
            *(by_sort.reshape(-1, size), scoring_winds, by_draw, by_claim),
            *(reach, reach * waiting, reach * (missing == 2), np.log1p(4 * by_draw) * closed),
            *((missing > _DISTANCES).reshape(-1, size), (counts > _COUNTS).reshape(-1, size)),
            closed * settings[at.FULLY_CONCEALED : at.SEVEN_PAIRS],
            *(hands[at.CHOWS : at.POINTS], settings[at.DISCARDS : at.FEAR + 1]),
            *(np.log(amounts), np.array(singles, np.float32)),
        ],
        dtype=np.float32,
    )
    suits = planes[:FIRST_WIND].reshape(3, -1, size)
    return Features(suits, likeliest, overall, missing, winning, losing)
