"""The server's own loop, with clients in memory and a clock that the test moves."""

import math
import random

from mjserver.records.session import GameSession
from mjserver.rules.position import Phase
from mjserver.serving.saves import copy_to_save
from mjserver.serving.server import HOLD_SECONDS, Server
from mjserver.serving.settings import Settings
from mjserver.table.policy import ManyTables, OneTable
from mjserver.table.settings import TableSettings, TableSpec
from mjserver.wire.client_state import ClientState
from mjserver.wire.requests import request_for
from protocol import notices as nt
from protocol import requests as rq
from protocol.address import TcpAddress
from protocol.codec import VERSION, encode
from protocol.framing import MAX_NOTICE_BYTES, Framer
from tests.support.games import choose_move, new_game

NAMES = ("Ann", "Bo", "Cy", "Di")


class Inbox:
    """What a client has been told."""

    def __init__(self):
        self.view = ClientState()
        self.heard = []
        self._framer = Framer(MAX_NOTICE_BYTES)

    def take(self, data):
        notices = [nt.decode(frame) for frame in self._framer.feed(bytes(data))]
        for notice in notices:
            self.view.hear(notice)
        self.heard += notices
        return notices

    def all(self, kind):
        return [notice for notice in self.heard if isinstance(notice, kind)]

    def last(self, kind):
        return self.all(kind)[-1]


class MemoryClient(Inbox):
    """It is also its own `Transport`."""

    def __init__(self, server, origin=""):
        super().__init__()
        self.server, self.gone, self.standing_in = server, False, False
        self._unanswered = False
        self.unread = b""
        """Bytes that it has sent, and for which its connection's task has not yet been woken."""
        server.clients.append(self)
        self.handle = server.loop.connect(self, origin)

    def send(self, data):
        self._unanswered &= not self.take(data)

    def receive_nowait(self, max_bytes):
        data, self.unread = self.unread[:max_bytes], self.unread[max_bytes:]
        return data

    def finish(self):
        self.gone = True

    abort = finish

    def say(self, *messages):
        """Send requests or raw lines, and return what this client hears in answer."""
        before = len(self.heard)
        for message in messages:
            line = f"{message}\n".encode() if isinstance(message, str) else encode(message)
            if not self.gone:
                self.server.loop.receive(self.handle, line)
        self.server.catch_up()
        return self.heard[before:]

    def refusal(self, *messages):
        """The reason with which the last message is turned down."""
        answer = self.say(*messages)[-1]
        assert isinstance(answer, nt.Error) or (
            isinstance(answer, nt.ConnectReply) and not answer.id
        )
        return answer.text

    def hang_up(self):
        self.gone = True
        self.server.catch_up()

    def act(self):
        """Make one move or say Ready, if there is call for it. A position always gets one move."""
        before = len(self.heard)
        acted = self.try_to_act()
        assert not [answer for answer in self.heard[before:] if isinstance(answer, nt.Error)]
        return acted

    def try_to_act(self):
        """The same, where the table may have moved on and refuse it."""
        view = self.view
        if self.gone or (view.id in view.stood_in_for) != self.standing_in:
            return False
        if self._unanswered:  # the answer to its last move is being held back
            return False
        if view.must_ready:
            request = rq.Ready()
        elif view.legal_moves():
            seen = view.view
            rng = random.Random(f"{seen.seat} {seen.serial} {seen.mine.tiles}")
            request = request_for(choose_move(seen, seen.seat, rng), seen)
        else:
            return False
        self._unanswered = True
        self.say(request)
        return True


class Services:
    """The tables' `TableServices` and the server's `Recorder`, which note what they are asked."""

    survives_restart = True

    def __init__(self):
        self.reports, self.closings, self.orders, self.files = [], [], [], {}
        self.parked, self.answers = {}, []

    def commit(self, changed):
        return True

    def save(self, snapshot, name, answer):
        self.files[name] = copy_to_save(snapshot)()

    def load(self, snapshot, name, answer):
        self.answers.append(lambda now: answer(now, self.files[name]))

    def fetch(self, game_id, answer):
        self.answers.append(lambda now: answer(now, self.parked[game_id]()))

    def send_robot(self, game_id, wanted):
        self.orders.append((game_id, wanted))

    def hand_ended(self, snapshot, *, won):
        pass

    def game_replaced(self, snapshot):
        pass

    def closed(self, snapshot, why, *, parked, detail):
        self.closings.append((snapshot.table.name, why))
        if parked:
            self.parked[snapshot.table.game_id] = snapshot.session.snapshot()

    def report(self, text):
        self.reports.append(text)

    def log(self, table, person, event):
        pass

    def fault(self, table):
        raise


class MemoryServer(Services):
    def __init__(self, make_game=None, tables=None, abandon_after=math.inf, **settings):
        super().__init__()
        self.now, self.clients, self._disconnected = 1000.0, [], set()
        self.make_game = make_game or (lambda: GameSession(new_game(NumRounds=1)))
        policy = ManyTables(tables, abandon_after) if tables else OneTable()
        settings = Settings(
            address=TcpAddress("", 0),
            tables=TableSettings(policy=policy, **settings),
            new_game=self.make_game,
        )
        self.loop = Server(settings, self, self, lambda: self.now, lambda when: None)
        self.registry = self.loop.registry

    @property
    def table(self):
        (table,) = self.registry.tables.values()
        return table

    @property
    def summary(self):
        return self.table.summary(self.now)

    @property
    def session(self):
        return self.table.snapshot().session

    @property
    def game(self):
        return self.session.game

    @property
    def position(self):
        hand = self.game.hand
        return hand and hand.position

    @property
    def paused(self):
        return any(client.view.pause for client in self.clients if not client.gone)

    def open(self, robots=None, **spec):
        spec = TableSpec(**spec)
        return self.loop.run(lambda now: self.registry.open(now, self.make_game(), robots, spec))

    def apply(self, command):
        self.loop.run(lambda now: self.registry.apply(now, self.table, command))
        self.catch_up()

    def join(self, name, player_id=0, *before, version=VERSION, origin=""):
        client = MemoryClient(self, origin)
        client.say(*before, rq.Connect(version, player_id, name))
        return client

    def seat_four(self, *before):
        return [self.join(name, 0, *before) for name in NAMES]

    def catch_up(self):
        """Do what is due now, as if files, connections and held-back passes took no time."""
        while True:
            if self.loop.deadline <= self.now + HOLD_SECONDS:
                self.loop.tick()
            gone = [c for c in self.clients if c.gone and c not in self._disconnected]
            self._disconnected.update(gone)
            for client in gone:
                self.loop.disconnect(client.handle)
            if self.answers:
                self.loop.run_guarded(self.answers.pop(0))
            elif not gone and self.loop.deadline > self.now:
                return

    def wait(self, seconds):
        """Let time pass, stopping at each deadline."""
        end = self.now + seconds
        while self.loop.deadline <= end:
            self.now = max(self.now, self.loop.deadline)
            self.catch_up()
        self.now = end

    def robots_arrive(self):
        self.wait(0)
        orders, self.orders, robots = self.orders, [], []
        for game_id, wanted in orders:
            proofs = rq.ExpectGame(game_id), rq.UseTicket(wanted.ticket)
            robots.append(robot := self.join(wanted.person.name, wanted.person.id, *proofs))
            robot.standing_in = robot.view.id in robot.view.stood_in_for
        return robots

    def play(self, until=lambda: False):
        """Play until something holds, or nobody has anything to do. Says whether it holds."""
        while not until():
            if not any(client.act() for client in self.clients.copy()):
                return False
        return True

    def play_to(self, phase):
        assert self.play(lambda: self.position and self.position.phase is phase and not self.paused)
        return self.position

    def on_offer(self):
        """Play to a discard that nobody has answered, and return its serial."""
        self.play_to(Phase.TURN)
        return self.play_to(Phase.CLAIMS).serial

    def client_at(self, seat):
        player = self.game.standing.by_seat(self.session.people)[seat % 4]
        here = (client for client in self.clients if not (client.gone or client.standing_in))
        return next(client for client in here if client.view.id == player.id)
