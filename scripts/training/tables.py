"""Simulated tables: a compiled sketch of the game, some hundred times quicker than the rules.

It leaves out robbing, cannons, Original Call and the rarer limit hands, and its wall can end a
tile away from the real one. tests/robots/test_simulator.py checks the rest against the referee.
Hands have the rows of `robots.expert.layout`.
"""

import numpy as np
from numba import njit

from protocol.tiles import FIRST_DRAGON, FIRST_FLOWER, FIRST_WIND, HIDDEN
from robots import distance
from robots.expert import layout as at

compiled = njit(cache=True, fastmath=True, error_model="numpy")

KINDS = at.KINDS
OPEN_PUNGS, HONOUR_SETS, SUIT_SETS = at.OPEN_PUNGS.start, at.HONOUR_SETS.start, at.SUIT_SETS.start

# A chow is named by the place of the claimed tile in it.
LOWER, MIDDLE, UPPER, PUNG, KONG, CONCEALED_KONG, ADD_TO_PUNG, DISCARD, PASS, MAH_JONG = range(10)
DRAWING, TURN, CLAIMS, ASKED, OVER = range(5)
NOBODY = -1

TABLE = np.dtype(
    [
        ("hands", "i2", (4, at.HAND_SIZE)),
        ("declared", "i2", (4, KINDS)),
        ("rivers", "i2", (4, 48)),
        ("seen", "i2", KINDS),
        ("wall", "i2", (4, 36)),
        *((name, "i4", 4) for name in ("drawn", "river_sizes", "bonus", "scores")),
        *((name, "i4") for name in ("agent", "wind", "phase", "turn", "live", "bonus_left")),
        *((name, "i4") for name in ("tile", "loose", "discards", "claimant", "claim", "winner")),
        *((name, "i4") for name in ("going_out", "limit", "fully", "semi", "pairs", "settle")),
    ],
    align=True,
)
"""`tile` is the one just drawn or on offer, and HIDDEN after a claim. `bonus` has a bit a tile."""

DISTANCES = tuple(
    np.frombuffer(getattr(distance.tables()[0], name), np.uint8).copy()
    for name in ("profile", "join", "missing")
)
_STEP, _HONOURS_START = np.array(distance.STEP), distance.HONOURS_START


def empty_tables(size):
    """With the default options."""
    tables = np.zeros(size, TABLE)
    tables["going_out"], tables["limit"], tables["fully"], tables["settle"] = 20, 1000, 1, 1
    tables["live"], tables["bonus_left"], tables["winner"] = 144 - 14, 8, NOBODY
    return tables


@compiled
def is_major(tile):
    return tile >= FIRST_WIND or tile % 9 == 0 or tile % 9 == 8


@compiled
def doubles_for(table, seat, tile):
    wind = tile - FIRST_WIND
    return int(wind == seat) + int(wind == table.wind) + int(tile >= FIRST_DRAGON)


@compiled
def missing(hand, distances):
    """The tiles that it lacks for four sets and a pair."""
    profile, join, lacking = distances
    a = b = c = 0
    d = _HONOURS_START
    for number in range(9):
        a += hand[number] * _STEP[number]
        b += hand[9 + number] * _STEP[number]
        c += hand[18 + number] * _STEP[number]
    for number in range(7):
        d += hand[FIRST_WIND + number] * _STEP[number]
    one, other = join[profile[a] * 256 + profile[b]], join[profile[c] * 256 + profile[d]]
    return int(lacking[hand[at.SETS] * 65536 + one * 256 + other])


@compiled
def completes(hand, tile, distances):
    if hand[tile] == 4:
        return False
    hand[tile] += 1
    complete = missing(hand, distances) == 0
    hand[tile] -= 1
    return complete


@compiled
def may(hand, move, tile):
    """Whether the hand has the tiles for a move."""
    if move <= UPPER:
        low = tile - move
        if tile >= FIRST_WIND or not 0 <= tile % 9 - move <= 6:
            return False
        return (
            (move == LOWER or hand[low] > 0)
            and (move == MIDDLE or hand[low + 1] > 0)
            and (move == UPPER or hand[low + 2] > 0)
        )
    if move == ADD_TO_PUNG:
        return hand[tile] > 0 and hand[OPEN_PUNGS + tile] > 0
    return hand[tile] >= (1 if move == DISCARD else 2 + move - PUNG)


@compiled
def change_hand(hand, move, tile):
    times = 2 if is_major(tile) else 1
    if move in (DISCARD, ADD_TO_PUNG):
        hand[tile] -= 1
        if move == ADD_TO_PUNG:
            hand[OPEN_PUNGS + tile] = 0
            hand[at.POINTS] += 6 * times
    elif move < PASS:
        hand[at.SETS] += 1
        hand[at.EXPOSED] += move != CONCEALED_KONG
        hand[at.MINOR_SETS] += move <= UPPER or times == 1
        hand[SUIT_SETS + tile // 9 if tile < FIRST_WIND else HONOUR_SETS + tile - FIRST_WIND] += 1
        if move <= UPPER:
            hand[at.CHOWS] += 1
            for place in range(3):
                hand[tile - move + place] -= place != move
        else:
            hand[tile] -= 2 + move - PUNG
            hand[OPEN_PUNGS + tile] = move == PUNG
            hand[at.POINTS] += times * (2 if move == PUNG else 8 if move == KONG else 16)


@compiled
def make(table, seat, move, tile):
    """Any move but a pass or a mah-jong."""
    hand = table.hands[seat]
    for kind in range(KINDS):
        table.seen[kind] += hand[kind]
    change_hand(hand, move, tile)
    for kind in range(KINDS):
        table.seen[kind] -= hand[kind]
    if move <= KONG:
        table.river_sizes[table.turn] -= 1
    if move <= CONCEALED_KONG:
        table.declared[seat, tile - move if move <= UPPER else tile] += 1
    table.turn, table.loose = seat, KONG <= move <= ADD_TO_PUNG
    if move == DISCARD:
        table.rivers[seat, table.river_sizes[seat]] = tile
        table.river_sizes[seat] += 1
        table.discards += 1
        table.tile, table.phase = tile, CLAIMS
    else:
        table.tile, table.phase = HIDDEN, DRAWING if table.loose else TURN


@compiled
def give(table, seat, tile):
    """A tile from the wall. A bonus tile is declared at once, or set aside if none is in play."""
    if tile >= FIRST_FLOWER and not table.bonus_left:
        return
    table.live -= 1
    if tile >= FIRST_FLOWER:
        table.bonus[seat] |= 1 << tile - FIRST_FLOWER
        table.bonus_left -= 1
        return
    table.hands[seat, tile] += 1
    table.turn, table.tile, table.phase = seat, tile, TURN


@compiled
def list_moves(table, hand, claiming, chowing, moves):
    """Fills `moves` with a move and a tile in each row, and says how many. None is a mah-jong."""
    count = 0
    if claiming:
        moves[0, 0], moves[0, 1] = PASS, table.tile
        count = 1
        for move in range(LOWER if chowing else PUNG, KONG + 1):
            if may(hand, move, table.tile):
                moves[count, 0], moves[count, 1] = move, table.tile
                count += 1
        return count
    for tile in range(KINDS):
        for move in range(DISCARD if table.tile == HIDDEN else CONCEALED_KONG, DISCARD + 1):
            if may(hand, move, tile):
                moves[count, 0], moves[count, 1] = move, tile
                count += 1
    return count
