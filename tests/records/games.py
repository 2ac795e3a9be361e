"""Games to save and load. Each move depends on the position alone, so a loaded game repeats it."""

import functools
import random

from attrs import evolve

from mjserver.records.saved import Person, SavedGame
from mjserver.rules import moves as mv
from mjserver.rules.game import Game
from mjserver.rules.options import Options
from mjserver.rules.standing import Standing
from mjserver.rules.wall import Schedule
from protocol.tiles import Place
from tests.support.games import choose_move

PEOPLE = (Person(7, "Ann"), Person(3, "Bo", "basic"), Person(12, "Cy"), Person(5, "Di", "wizard"))


def new_game(seed=1, standing=None, people=PEOPLE, **options):
    game = Game(Options().changed(options), Schedule(seed), standing or Standing())
    return SavedGame(game, people, manager=people[0].id)


def step(game, whim=0.0):
    if game.hand is None:
        return game.deal()
    position = game.hand.position
    rng = random.Random(position.serial * 1000 + len(game.hand.moves))
    seat = rng.choice(position.awaited())
    move = choose_move(position, seat, rng, whim)
    if isinstance(move, mv.Chow) and position.answers[seat] is None and position.serial % 2:
        move = mv.Chow(Place.ANY)
    return game.play(seat, move)


def play(saved, *, steps=None, hands=None, whim=0.0):
    """Play that many steps (a deal is one), or until that many hands are done, or to the end."""
    game = saved.game
    while not game.over and steps != 0 and game.standing.hands != hands:
        step(game, whim)
        steps = steps and steps - 1
    return saved


def copy_of(saved):
    game = evolve(saved.game, history=[*saved.game.history], hand=None)
    if saved.game.hand:
        game.resume(saved.game.hand.record())
    return evolve(saved, game=game)


@functools.cache
def _one_round():
    return play(new_game(NumRounds=1))


def finished_game():
    return copy_of(_one_round())


def state(saved, *, history=True):
    """All that a save must keep."""
    game = saved.game
    hands = game.records() if history else game.hand and game.hand.record()
    table = saved.people, saved.manager, saved.to_beat, saved.tournament, saved.training
    return game.options, game.schedule, game.standing, game.over, hands, table
