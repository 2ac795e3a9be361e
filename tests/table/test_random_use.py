"""Clients come, go and ask for things at random. No table may fail, leak a tile or hang."""

import random
from contextlib import suppress

import pytest

from mjserver.records.people import Person
from mjserver.records.session import GameSession, Tournament
from mjserver.table import commands as cmd
from mjserver.table.lifecycle import Status
from mjserver.table.refusal import Refusal
from protocol import notices as nt
from protocol import requests as rq
from protocol.codec import VERSION
from protocol.tiles import HIDDEN
from tests.support.games import new_game
from tests.support.in_memory import NAMES, MemoryClient, MemoryServer

STEPS = 80
_REQUESTS = (
    rq.Ready(),
    rq.RequestPause("tea"),
    rq.SendMessage(0, "hello"),
    rq.SetPlayerOption("DelayTime", False, 3),
    rq.SetPlayerOption("DelayTime", False, 0),
    rq.SetPlayerOption("InfoTiles", False, 1),
    rq.SetPlayerOption("LocalTimeouts", False, 1),
    rq.SaveState("saved"),
    rq.RequestReconnect(),
    rq.Disconnect(),
    "ChangeManager 0",
    "SetGameOption Timeout 5",
    "NoClaim 1",
    "MahJong 0",
    "ShowTiles",
)


class Evening:
    """One table, and all that befalls it."""

    def __init__(self, seed):
        self.rng = rng = random.Random(seed)
        tournament = rng.choice([None, None, Tournament(seed, 2)])
        self.server = MemoryServer(
            lambda: GameSession(new_game(seed, NumRounds=1), tournament=tournament),
            tables=rng.choice([None, 1]),
            abandon_after=100,
            robots=rng.choice([0, 0, 1, 3]),
            stand_in=rng.choice([None, 20]),
            pause=rng.choice([0, 0, 2]),
            any_seat=rng.random() < 0.2,
            end_on_disconnect=rng.random() < 0.3,
        )
        self.server.open(turn_clock=rng.choice([None, 10]))

    def here(self):
        return [client for client in self.server.clients if not client.gone]

    def somebody(self):
        """A person's client, since the server's own robots ask for nothing but moves."""
        people = [client for client in self.here() if not hasattr(client, "is_robot")]
        return self.rng.choice(people) if people else MemoryClient(self.server)

    def robots_arrive(self):
        for robot in self.server.robots_arrive():
            robot.is_robot = True

    def come(self):
        for name in self.rng.sample(NAMES, self.rng.choice([1, 4])):
            self.server.join(name)

    def go(self):
        for client in self.rng.sample(self.here(), min(len(self.here()), self.rng.choice([1, 2]))):
            client.hang_up()

    def ask(self):
        self.somebody().say(self.rng.choice(_REQUESTS))

    def reconnect(self):
        for client in {self.somebody(): None for _ in range(self.rng.choice([1, 3]))}:
            client.say(rq.RequestReconnect())
            if self.rng.random() < 0.7:
                client.say(rq.Connect(VERSION, client.view.id, NAMES[(client.view.id - 1) % 4]))

    def load(self):
        if self.server.files:
            self.somebody().say(rq.LoadState("saved"))

    def watch(self):
        MemoryClient(self.server).say(rq.Watch(""))

    def wait(self):
        self.server.wait(self.rng.choice([0.3, 2, 15, 35, 120]))

    def command(self):
        n = self.rng.randrange(4)
        seat_command = self.rng.choice([cmd.WaitFor, cmd.StandInFor, cmd.Release, cmd.TakeBack])
        robots = cmd.AddRobots({n: Person(0, "Robot", "basic")})
        if self.server.registry.tables:
            with suppress(Refusal):
                self.server.apply(robots if self.rng.random() < 0.1 else seat_command(n + 1))

    def halt(self):
        server = self.server
        server.loop.run(lambda now: server.registry.halt(now, "The disk is full"))
        if self.rng.random() < 0.5:
            self.go()
        server.loop.run(server.registry.carry_on)

    def play(self, rounds=None):
        for _ in range(rounds or self.rng.choice([1, 3, 10, 60])):
            if not [client for client in self.here() if client.try_to_act()]:
                self.server.wait(0.5)

    def step(self):
        steps = (self.come, self.come, self.go, self.ask, self.ask, self.reconnect, self.load)
        steps += (self.watch, self.wait, self.command, self.halt, self.robots_arrive)
        self.rng.choice([*steps, *[self.play] * 5])()

    def everybody_returns(self):
        """Those who are there stay as they are, and must know enough to play on."""
        server = self.server
        server.wait(31)
        for _ in range(4):
            self.robots_arrive()
            for table in list(server.registry.tables.values()):
                summary = table.summary(server.now)
                for player in summary.players:
                    if not (player.connected or player.person.robot):
                        server.join(player.person.name or "Ed", player.person.id)
                if not summary.started:
                    server.join("Flo")

    def progress(self):
        table = next(iter(self.server.registry.tables.values()), None)
        if table is None or table.status is Status.OVER:
            return None
        return table.snapshot().session.game.standing.hands, len(table.moves or ())


def evening_of(seed):
    evening = Evening(seed)
    for _ in range(STEPS):
        evening.step()
    evening.everybody_returns()
    for _ in range(3):
        before = evening.progress()
        evening.play(12)
        assert before is None or evening.progress() != before
    for client in evening.server.clients:
        own = {reply.id for reply in client.all(nt.ConnectReply)}
        draws = client.all(nt.PlayerDraws | nt.PlayerDrawsLoose)
        assert all(draw.id in own or draw.tile == HIDDEN for draw in draws)


@pytest.mark.parametrize("seed", range(12))
def test_whatever_clients_do_the_game_can_go_on_and_no_tile_is_given_away(seed):
    evening_of(seed)
