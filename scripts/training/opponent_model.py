"""The opponents in the simulator: a network that imitates the robots in some logs."""

import numpy as np

from protocol.tiles import FIRST_DRAGON, FIRST_WIND
from robots.expert import layout as at
from scripts.training.tables import (
    DISCARD,
    KINDS,
    SUIT_SETS,
    UPPER,
    change_hand,
    compiled,
    doubles_for,
    is_major,
    list_moves,
    missing,
)

INPUTS = 80
MOST_MOVES = 18


@compiled
def _shape(hand, suit, sizes):
    """Fills `sizes` with the tiles of each group. Returns counts of a few patterns."""
    pairs = threes = majors = links = own_pairs = 0
    sizes[:] = 0
    for tile in range(KINDS):
        sizes[tile // 9] += hand[tile]
        pairs, threes = pairs + (hand[tile] == 2), threes + (hand[tile] > 2)
        own_pairs += hand[tile] >= 2 and tile // 9 == suit
        majors += hand[tile] * is_major(tile)
        links += tile < FIRST_WIND and tile % 9 < 8 and hand[tile] > 0 and hand[tile + 1] > 0
    sizes[3] += 3 * hand[at.SETS]
    for each in range(3):
        sizes[each] += 3 * hand[SUIT_SETS + each]
        sizes[3] -= 3 * hand[SUIT_SETS + each]
    return pairs, threes, majors, links, own_pairs


@compiled
def _helpers(table, hand, before, now, distances):
    live = 0
    for tile in range(KINDS):
        if hand[tile] < 4:
            hand[tile] += 1
            live += (4 - table.seen[tile] - before[tile]) * (missing(hand, distances) < now)
            hand[tile] -= 1
    return live


@compiled
def move_inputs(table, seat, moves, count, distances, inputs):
    """Fills a row of `inputs` for each move."""
    hand, sizes = table.hands[seat], np.zeros(4, np.int64)
    after, now = hand.copy(), missing(hand, distances)
    inputs[:count] = 0
    for index in range(count):
        move, tile, row = moves[index, 0], moves[index, 1], inputs[index]
        suit, number = tile // 9, tile % 9
        inward = 1 if number <= 4 else -1
        row[UPPER - move if move <= UPPER and inward < 0 else move] = 1
        row[9 + (min(number, 8 - number) if suit < 3 else 5 + (tile >= FIRST_DRAGON))] = 1
        row[16], row[17] = doubles_for(table, seat, tile), tile == table.tile
        for step in range(-3, 4):
            if step == 0 or (suit < 3 and 0 <= number + step * inward <= 8):
                other, column = tile + step * inward, 30 + 4 * step
                row[column], row[column + 1] = hand[other] > 0, hand[other] > 1
                row[column + 2], row[column + 3] = hand[other] > 2, table.seen[other]
        after[:] = hand
        change_hand(after, move, tile)
        then = missing(after, distances)
        row[46], row[47], row[48], row[49] = then - now, now, then == 1, then == 2
        if move == DISCARD and then == now and now <= 3:
            row[50] = _helpers(table, after, hand, then, distances)
            row[51] = min(row[50], 8)
        row[52], row[53], row[54], row[55], row[56] = _shape(hand, suit, sizes)
        others = 0
        for each in range(3):
            row[57] = max(row[57], sizes[each])
            others = max(others, sizes[each] * (each != suit))
            row[58] += hand[SUIT_SETS + each] * (each != suit)
            row[59] += hand[SUIT_SETS + each] > 0
        row[60], row[61], row[62], row[63] = sizes[suit], others, sizes[3], sizes[suit] > others
        row[64] = hand[SUIT_SETS + suit] if suit < 3 else 0
        row[65], row[66], row[67] = hand[at.SETS], hand[at.CHOWS], hand[at.CHOWS] == 0
        row[68], row[69], row[70] = hand[at.EXPOSED] == 0, hand[at.MINOR_SETS], table.live
        row[71], row[72] = hand[at.SETS] == hand[at.CHOWS], min(table.live, 12)
        for thrown in table.rivers[seat, : table.river_sizes[seat]]:
            row[73] += thrown // 9 == suit
            row[74] += thrown == tile
        for other in range(4):
            theirs = table.hands[other]
            if other != seat and suit < 3 and theirs[at.SETS] == theirs[SUIT_SETS + suit]:
                row[75] = max(row[75], theirs[at.SETS])
        # Ties are broken in some order of the tiles.
        row[76], row[77], row[78], row[79] = suit == 0, suit == 1, number, inward > 0


@compiled
def opponent_move(table, seat, claiming, chowing, model):
    """The move that the network likes best, and its tile."""
    distances, (first, first_bias, second, second_bias, last) = model
    moves = np.empty((MOST_MOVES, 2), np.int64)
    count = list_moves(table, table.hands[seat], claiming, chowing, moves)
    best, liked = 0, np.float32(-1e9)
    if count > 1:
        inputs = np.empty((count, INPUTS), np.int8)
        move_inputs(table, seat, moves, count, distances, inputs)
        hidden, deeper = np.empty_like(first_bias), np.empty_like(second_bias)
        for index in range(count):
            _layer(inputs[index], first, first_bias, hidden)
            _layer(hidden, second, second_bias, deeper)
            liking = np.float32(0)
            for unit in range(len(last)):
                liking += deeper[unit] * last[unit]
            if liking > liked:
                best, liked = index, liking
    return moves[best, 0], moves[best, 1]


@compiled
def _layer(inputs, weights, biases, outputs):
    for unit in range(len(outputs)):
        outputs[unit] = biases[unit]
    for source in range(len(inputs)):
        if inputs[source] != 0:
            amount = np.float32(inputs[source])
            for unit in range(len(outputs)):
                outputs[unit] += amount * weights[source, unit]
    for unit in range(len(outputs)):
        outputs[unit] = max(outputs[unit], np.float32(0))


def weights_of(network):
    """In the form that `opponent_move` takes."""
    (first, first_bias), (second, second_bias), (last, _) = network
    return first.T.copy(), first_bias.ravel(), second.T.copy(), second_bias.ravel(), last.ravel()
