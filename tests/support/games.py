"""Seeded games of legal moves, for tests that need a game and do not mind which."""

import random

from mjserver.rules import moves as mv
from mjserver.rules.game import Game
from mjserver.rules.legality import legal_moves
from mjserver.rules.option import DOUBLE, LIMIT_PERCENT
from mjserver.rules.options import OPTIONS
from mjserver.rules.sets.registry import rule_set
from mjserver.rules.wall import Schedule
from protocol.tiles import FIRST_WIND, Place

_SCORES = (0, 1, 20, DOUBLE, 2 * DOUBLE + 6, 50 * LIMIT_PERCENT, 100 * LIMIT_PERCENT + DOUBLE)


def new_game(seed=1, rules="classical", **options):
    """A game on seeded walls. Options go by wire name: ``new_game(7, NumRounds=1)``."""
    return Game(rule_set(rules).options.changed(options), Schedule(seed))


def random_options(rng):
    """Any values of the options, by wire name, but for a game of one round."""
    choices = {"bool": (0, 1), "nat": (0, 1, 300, 1000), "score": _SCORES}
    return {option.name: rng.choice(choices[option.kind]) for option in OPTIONS} | {"NumRounds": 1}


def choose_move(position, seat, rng, whim=0.05):
    """A legal move for an awaited seat, from its view or the true position.

    It plays roughly for a win, except that with probability `whim` it makes any move at all.
    """
    moves = legal_moves(position, seat)
    if rng.random() < whim:
        move = rng.choice(moves)
        unplaced = isinstance(move, mv.Chow) and position.answers[seat] is None
        return mv.Chow(Place.ANY) if unplaced else move
    counts = position.holdings[seat].counts
    call = 99 if position.rules.automatic else -99  # riichi is worth making, Original Call is not
    return max(moves, key=lambda move: _appeal(move, counts, call) + rng.random())


def _appeal(move, counts, call):
    match move:
        case mv.MahJong():
            return 999
        case mv.Discard(tile=tile):
            suit = range(tile // 9 * 9, tile // 9 * 9 + 9) if tile < FIRST_WIND else ()
            near = sum(3 - abs(t - tile) for t in suit if 0 < abs(t - tile) < 3 and counts[t])
            return -3 * counts[tile] - near + call * move.calling
        case mv.Pass() | mv.FinishOpening() | mv.ShowTiles():
            return 0
    return 2


def steps(game, rng, whim=0.05):
    """Play a seeded game on to its end, yielding (seat, move, events) after each step.

    For a deal, the seat and the move are None.
    """
    while not game.over:
        if game.hand is None:
            yield None, None, game.deal()
        else:
            seat = rng.choice(game.hand.position.awaited())
            move = choose_move(game.hand.position, seat, rng, whim)
            yield seat, move, game.play(seat, move)


def play(game, seed=0, *, moves=None, until=None):
    """Play to the end of the game, or for so many moves (a deal is one), or `until(game)` holds.

    Returns the game.
    """
    for count, _ in enumerate(steps(game, random.Random(seed)), 1):
        if count == moves or (until and until(game)):
            break
    return game
