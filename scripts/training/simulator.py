"""Hands at simulated tables: three opponents play on until the agent has something to decide."""

import numpy as np

from protocol.tiles import BONUS, HIDDEN, HONOURS, PLAYING, SUITS
from robots.expert import layout as at
from scripts.training import tables as tb
from scripts.training.opponent_model import MOST_MOVES, opponent_move
from scripts.training.scores import losing_score, winning_score
from scripts.training.tables import compiled

MOVE, THROWN = 0, 2
"""Each option is told as a move, its tile, the tile thrown and a score, which only a win has."""

_MOST_OPTIONS = 60
_OTHER_OPTIONS = {
    "going_out": (10, 20, 20, 30),
    "limit": (200, 500, 1000, 4000),
    "fully": (0, 1),
    "semi": (0, 0, 1),
    "pairs": (0, 1, 1),
    "settle": (0, 1),
    "bonus_left": (0, 8, 8),
    "live": (105, 120, 128, 130, 144),
}


def dealt_tables(size, rng, varied=0.0, stacked=0.0):
    """A share `varied` has other options than the default, and `stacked` favours the agent."""
    tables = tb.empty_tables(size)
    # Rich hands are rare but earn much of the total, so they are dealt more often than by chance.
    favour = np.ones((size, HIDDEN))
    for row, sort in zip(favour, rng.integers(6, size=size), strict=True):
        if rng.random() < stacked:
            row[rng.choice(PLAYING, 9) if sort < 2 else SUITS[sort % 3]] = 5 if sort < 2 else 3
            row[HONOURS] *= rng.choice([0.7, 1, 2])
    tiles = np.array([*PLAYING] * 4 + [*BONUS])
    walls = tiles[np.argsort(rng.exponential(size=(size, len(tiles))) / favour[:, tiles])]
    walls[:, 13:] = rng.permuted(walls[:, 13:], axis=1)
    tables["wall"] = walls.reshape(size, 4, -1)
    tables["agent"], tables["wind"] = rng.integers(4, size=(2, size))
    unusual = rng.random(size) < varied
    for option, values in _OTHER_OPTIONS.items():
        tables[option][unusual] = rng.choice(values, unusual.sum())
    tables["live"] -= len(BONUS) - tables["bonus_left"]
    return tables


@compiled
def begin(tables, model):
    for table in tables:
        for count in range(52):
            _draw(table, (table.agent + count // 13) % 4)
        table.turn, table.phase = 0, tb.DRAWING
        _play_on(table, model)


@compiled
def _draw(table, seat):
    table.phase = tb.DRAWING
    while table.phase == tb.DRAWING:
        if (table.live <= 0 and not table.loose) or table.drawn.min() == table.wall.shape[1]:
            table.phase = tb.OVER
        else:
            tb.give(table, seat, _next_tile(table, (seat - table.agent) % 4))
            table.loose = table.loose and table.phase == tb.TURN


@compiled
def _next_tile(table, side):
    """Each seat draws from its own side, so that a claim changes nobody's later luck."""
    if table.drawn[side] == table.wall.shape[1]:
        side = table.drawn.argmin()
    table.drawn[side] += 1
    return np.int64(table.wall[side, table.drawn[side] - 1])


@compiled
def _finish(table, winner, score):
    table.phase, table.winner = tb.OVER, winner
    for seat in range(4):
        lost = losing_score(table, table.hands[seat], seat)
        table.scores[seat] = score if seat == winner else lost


@compiled
def _drawn_score(table, hand, seat, distances):
    tile = np.int64(table.tile)
    if tile == HIDDEN:
        return 0
    hand[tile] -= 1
    score = winning_score(table, hand, seat, tile, False, distances)
    hand[tile] += 1
    return score


@compiled
def _play_on(table, model):
    while table.phase != tb.OVER:
        seat = np.int64(table.turn)
        if table.phase == tb.DRAWING:
            _draw(table, seat)
        elif table.phase == tb.CLAIMS:
            _hear_rivals(table, model)
            if seat != table.agent and table.agent != tb.NOBODY and _tempted(table, model[0]):
                table.phase = tb.ASKED
                return
            _grant_claim(table, model[0])
        elif seat == table.agent:
            return
        elif tb.missing(table.hands[seat], model[0]) == 0 and table.tile != HIDDEN:
            _finish(table, seat, _drawn_score(table, table.hands[seat], seat, model[0]))
        else:
            move, tile = opponent_move(table, seat, False, False, model)
            tb.make(table, seat, move, tile)


@compiled
def _hear_rivals(table, model):
    table.claim = tb.PASS
    for step in range(1, 4):
        seat = (table.turn + step) % 4
        if seat != table.agent:
            if tb.completes(table.hands[seat], np.int64(table.tile), model[0]):
                table.claimant, table.claim = seat, tb.MAH_JONG
                return
            move, _ = opponent_move(table, seat, True, step == 1, model)
            if move != tb.PASS:
                table.claimant, table.claim = seat, move


@compiled
def _grant_claim(table, distances):
    seat, tile = np.int64(table.claimant), np.int64(table.tile)
    if table.claim == tb.MAH_JONG:
        _finish(table, seat, winning_score(table, table.hands[seat], seat, tile, True, distances))
    elif table.claim == tb.PASS:
        table.turn, table.phase = (table.turn + 1) % 4, tb.DRAWING
    else:
        tb.make(table, seat, np.int64(table.claim), tile)


@compiled
def _agents_moves(table, distances, moves):
    """How many moves no rival would overrule, and the score if the one move is a mah-jong."""
    agent, tile = np.int64(table.agent), np.int64(table.tile)
    hand = table.hands[agent]
    moves[0, 0], moves[0, 1] = tb.MAH_JONG, tile
    if table.phase == tb.TURN:
        score = _drawn_score(table, hand, agent, distances)
        return 1 if score else tb.list_moves(table, hand, False, False, moves), score
    step, beaten = (agent - table.turn) % 4, table.claim == tb.MAH_JONG
    score = winning_score(table, hand, agent, tile, True, distances)
    if score and (not beaten or step < (table.claimant - table.turn) % 4):
        return 1, score
    count = tb.list_moves(table, hand, True, step == 1 and table.claim == tb.PASS, moves)
    return 1 if beaten else count, 0


@compiled
def _tempted(table, distances):
    count, score = _agents_moves(table, distances, np.empty((MOST_MOVES, 2), np.int64))
    return count > 1 or score > 0


@compiled
def options(tables, places, distances):
    """The hands that the agent's moves lead to, those moves, and which of `places` each is for."""
    hands = np.empty((len(places) * _MOST_OPTIONS, at.HAND_SIZE), np.int16)
    told, positions = np.empty((len(hands), 4), np.int64), np.empty(len(hands), np.int64)
    moves, size = np.empty((MOST_MOVES, 2), np.int64), 0
    for position, place in enumerate(places):
        table = tables[place]
        count, score = _agents_moves(table, distances, moves)
        for move, tile in moves[:count]:
            hand = table.hands[table.agent].copy()
            tb.change_hand(hand, move, tile)
            if move == tb.MAH_JONG and table.phase == tb.TURN:
                hand[tile] -= 1
            hand[at.GAP] = (table.agent - table.turn - 1) % 4 if move >= tb.DISCARD else 0
            for thrown in range(at.KINDS if move <= tb.PUNG else 1):
                if move > tb.PUNG or hand[thrown]:
                    hands[size], positions[size] = hand, position
                    told[size] = move, tile, tile if move == tb.DISCARD else HIDDEN, score
                    if move <= tb.PUNG:
                        hands[size, thrown] -= 1
                        hands[size, at.GAP], told[size, THROWN] = 3, thrown
                    size += 1
    return hands[:size], told[:size], positions[:size]


@compiled
def take(tables, places, told, model):
    """Make a move at each of these tables, and play on."""
    for position, place in enumerate(places):
        table = tables[place]
        agent, (move, tile, thrown, score) = np.int64(table.agent), told[position]
        if move == tb.MAH_JONG:
            _finish(table, agent, score)
        elif move == tb.PASS:
            _grant_claim(table, model[0])
        else:
            tb.make(table, agent, move, tile)
            if move <= tb.PUNG:
                tb.make(table, agent, np.int64(tb.DISCARD), thrown)
        _play_on(table, model)


@compiled
def wins(tables, places, hands, distances):
    """By hand: the agent's score with it on each tile, from the wall and then on a discard."""
    scores = np.zeros((len(hands), 2, at.KINDS), np.float32)
    for index, place in enumerate(places):
        table, hand = tables[place], hands[index]
        near = table.pairs or tb.missing(hand, distances) == 1
        loose, table.loose = table.loose, 0
        for tile in range(at.KINDS if near else 0):
            for claimed in (0, 1):
                scores[index, claimed, tile] = winning_score(
                    table, hand, np.int64(table.agent), tile, claimed == 1, distances
                )
        table.loose = loose
    return scores
