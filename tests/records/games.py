"""Games to save and load. Each move depends on the position alone, so a loaded game repeats it."""

import functools
import random

from attrs import evolve

from mjserver.records.people import Person
from mjserver.records.session import GameSession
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
    return GameSession(game, people, manager=people[0].id)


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


def play(session, *, steps=None, hands=None, whim=0.0):
    """Play that many steps (a deal is one), or until that many hands are done, or to the end."""
    game = session.game
    while not game.over and steps != 0 and game.standing.hands != hands:
        step(game, whim)
        steps = steps and steps - 1
    return session


def copy_of(session):
    game = evolve(session.game, history=[*session.game.history], hand=None)
    if session.game.hand:
        game.resume(session.game.hand.record())
    return evolve(session, game=game)


@functools.cache
def _one_round():
    return play(new_game(NumRounds=1))


def finished_game():
    return copy_of(_one_round())


def state(session, *, history=True):
    """All that a save must keep."""
    game = session.game
    hands = game.records() if history else game.hand and game.hand.record()
    table = session.people, session.manager, session.to_beat, session.tournament, session.training
    return game.options, game.schedule, game.standing, game.over, hands, table
