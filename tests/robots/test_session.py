"""Robots at a table in memory, answering after every single notice."""

import random

import pytest

from protocol import notices as nt
from protocol import requests as rq
from robots.session import RobotSession
from robots.tiers import robot_for
from tests.support.in_memory import MemoryServer


class Seat:
    def __init__(self, client):
        self.client, self.robot_session = client, RobotSession(robot_for("basic"))
        self.read, self.unsent, self.warnings = 0, [], []

    def listen(self):
        for notice in self.client.heard[self.read :]:
            self.warnings += filter(None, [self.robot_session.hear(notice)])
            self.unsent += self.robot_session.requests()
        self.read = len(self.client.heard)

    def act(self):
        self.listen()
        requests, self.unsent = self.unsent, []
        self.client.say(*requests)


def play(seats, until):
    for _ in range(5000):
        for seat in seats:
            if until():
                return
            seat.act()
    raise AssertionError("the table is stuck")


@pytest.fixture(scope="module")
def unbroken():
    """The seats, after a whole game."""
    seats = [Seat(client) for client in MemoryServer().seat_four()]
    play(seats, lambda: seats[0].robot_session.table.over)
    return seats


def test_each_question_is_answered_once_however_the_notices_are_split(unbroken):
    assert not [error for seat in unbroken for error in seat.client.all(nt.Error)]


def test_a_move_that_crosses_a_pause_is_made_again():
    server = MemoryServer()
    seats = [Seat(client) for client in server.seat_four()]
    mover = seats[1]
    play(seats, lambda: mover.listen() or [type(each) for each in mover.unsent] == [rq.Discard])
    before = server.position.discard_count
    seats[0].client.say(rq.RequestPause("for tea"))
    play(seats, lambda: server.position.discard_count > before + 3)
    assert len(mover.client.all(nt.Error)) == 1
    assert not mover.warnings


def test_robots_that_come_and_go_play_the_unbroken_game(unbroken):
    server, rng = MemoryServer(), random.Random(3)
    seats = [Seat(client) for client in server.seat_four()]
    for _ in range(25):
        play(seats, lambda: rng.random() < 0.05)
        for seat in seats:
            seat.listen()
        who = rng.randrange(4)
        seats[who].client.hang_up()
        for seat in seats:
            if not seat.client.gone:
                seat.act()
        seats[who] = Seat(server.join("Back", who + 1))
        server.wait(1)
    play(seats, lambda: seats[0].robot_session.table.over)
    broken, whole = (each[0].robot_session.table.standing for each in (seats, unbroken))
    assert broken.totals == whole.totals


def test_a_seed_that_was_not_promised_is_warned_of():
    server = MemoryServer()
    seats = [Seat(client) for client in server.seat_four()]
    robot_session = seats[0].robot_session
    robot_session.hear(nt.SeedPromised("0" * 64))
    play(seats, lambda: robot_session.table.standing.hands == 1)
    assert "not dealt fairly" in robot_session.hear(nt.SeedRevealed(1, "salt"))
