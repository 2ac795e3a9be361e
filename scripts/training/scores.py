"""Scores at a simulated table."""

import numpy as np

from protocol.tiles import FIRST_DRAGON, FIRST_WIND
from robots.expert import layout as at
from scripts.training.tables import (
    HONOUR_SETS,
    KINDS,
    SUIT_SETS,
    compiled,
    completes,
    doubles_for,
    is_major,
    missing,
)


@compiled
def bonus_score(table, seat):
    """Points and doubles."""
    tiles, own = table.bonus[seat], 17 << seat
    points = 0
    for tile in range(8):
        points += 4 * (tiles >> tile & 1)
    return points, int(tiles & own == own) + int(tiles & 15 == 15) + int(tiles >> 4 == 15)


@compiled
def common_score(table, hand, seat, alike, exposed):
    """What any hand gets for its sets. `alike` is 3 for a pung in hand, and 2 for a pair.

    The pung of the kind `exposed` was completed by a claim.
    """
    points, doubles = bonus_score(table, seat)
    points += hand[at.POINTS]
    concealed = hand[at.SETS] - hand[at.EXPOSED]
    winds = dragons = wind_pairs = dragon_pairs = 0
    for tile in range(KINDS):
        if alike[tile] >= 3:
            points += (4 if is_major(tile) else 2) * (1 if tile == exposed else 2)
            concealed += tile != exposed
        if tile >= FIRST_WIND:
            sets = int(alike[tile] >= 3) + hand[HONOUR_SETS + tile - FIRST_WIND]
            pairs, worth = int(alike[tile] == 2), doubles_for(table, seat, tile)
            points, doubles = points + 2 * pairs * worth, doubles + sets * worth
            if tile < FIRST_DRAGON:
                winds, wind_pairs = winds + sets, wind_pairs + pairs
            else:
                dragons, dragon_pairs = dragons + sets, dragon_pairs + pairs
    doubles += 2 if dragons == 3 else int(dragons == 2 and dragon_pairs > 0)
    doubles += 2 if winds == 4 else int(winds == 3 and wind_pairs > 0)
    return points, doubles + int(concealed >= 3), dragons, winds


@compiled
def losing_score(table, hand, seat):
    points, doubles, _, _ = common_score(table, hand, seat, hand, -1)
    return min(points << doubles, table.limit)


@compiled
def _purity(hand):
    """The doubles for one suit and for all majors. 99 stands for a limit hand."""
    suits = honours = minors = 0
    for suit in range(3):
        suits += hand[SUIT_SETS + suit] + hand[9 * suit : 9 * suit + 9].sum() > 0
    for tile in range(KINDS):
        minors += 0 if is_major(tile) else hand[tile]
        honours += hand[tile] + hand[HONOUR_SETS + tile - FIRST_WIND] if tile >= FIRST_WIND else 0
    majors = minors + hand[at.MINOR_SETS] == 0
    if majors and (suits == 0 or honours == 0):
        return 99, False
    return int(majors) + (0 if suits > 1 else 1 if honours else 3), suits == 1 and honours == 0


@compiled
def _split(hand, pair, tile, alike):
    """Mark the pair and the pungs in `alike`. Returns the chows, and whether one has `tile`.

    There are -1 chows if the hand cannot be split so.
    """
    chows, in_chow, begun, ending = 0, False, 0, 0
    for kind in range(KINDS):
        left = hand[kind] - 2 * (kind == pair) - begun - ending
        alike[kind] = 3 if left >= 3 else 2 * (kind == pair)
        left -= 3 * (left >= 3)
        if left < 0 or (left > 0 and (kind >= FIRST_WIND or kind % 9 > 6)):
            return -1, False
        in_chow |= kind == tile and left + begun + ending > 0
        chows, begun, ending = chows + left, left, begun
    return chows, in_chow


@compiled
def winning_score(table, waiting, seat, tile, claimed, distances):
    """The score of a hand between turns if it gets this tile, or 0 if that is no win."""
    seven_pairs = table.pairs > 0 and waiting[at.SETS] == 0 and waiting[tile] % 2 == 1
    seven_pairs = seven_pairs and (waiting[:KINDS] % 2).sum() == 1
    if not (seven_pairs or completes(waiting, tile, distances)):
        return 0
    places = 0
    for kind in range(KINDS):
        places += completes(waiting, kind, distances) and (table.seen[kind] < 4 or kind == tile)
    hand, alike = waiting.copy(), np.zeros(KINDS, np.int16)
    hand[tile] += 1
    closed, loose = hand[at.EXPOSED] == 0, table.loose > 0 and not claimed
    purity, one_suit = _purity(hand)
    fully = closed and not claimed
    if purity == 99 or (fully and one_suit):
        return table.limit
    base = table.going_out + (0 if claimed or loose else 2)
    extra = purity + int(loose) + int(table.live <= 0)
    extra += table.fully if fully else table.semi * closed
    best = 0
    if seven_pairs:
        alike[:] = np.minimum(hand[:KINDS], 2)
        points, doubles, _, _ = common_score(table, hand, seat, alike, -1)
        best = base + 20 + points << doubles + extra
    for pair in range(KINDS if missing(hand, distances) == 0 else 0):
        chows, in_chow = _split(hand, pair, tile, alike) if hand[pair] >= 2 else (-1, False)
        if chows < 0:
            continue
        chows += hand[at.CHOWS]
        exposed = tile if claimed and not in_chow and pair != tile else -1
        points, doubles, dragons, winds = common_score(table, hand, seat, alike, exposed)
        if winds == 4 or (chows == 0 and (fully or dragons == 3)):
            return table.limit
        points += base + 2 * (places == 1) + (pair == tile) * (4 if is_major(tile) else 2)
        doubles += int(chows == 0) + int(chows == 4 and doubles_for(table, seat, pair) == 0)
        best = max(best, points << doubles + extra)
    return min(best, table.limit)


def gains(tables):
    """What the agent gets at the settlement of each finished table."""
    each, agent, winner = np.arange(len(tables)), tables["agent"], tables["winner"]
    scores, seats = tables["scores"], np.arange(4)
    own = scores[each, agent][:, None]
    stakes = (1 + ((seats == 0) | (agent[:, None] == 0))) * (seats != agent[:, None])
    lost = np.where(seats == winner[:, None], -scores, (own - scores) * tables["settle"][:, None])
    return (stakes * np.where((winner == agent)[:, None], own, lost)).sum(axis=1)
