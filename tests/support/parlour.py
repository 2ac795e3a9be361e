"""Tables in memory: clients, a house and a clock, with no sockets."""

import math
import random

from mjserver.records.session import GameSession
from mjserver.rules.position import Phase
from mjserver.table.hall import Hall
from mjserver.table.house import HouseRules
from mjserver.table.lobby import Lobby
from mjserver.table.peer import Peer
from mjserver.wire.client_state import ClientState
from mjserver.wire.requests import request_for
from protocol import notices as nt
from protocol import requests as rq
from protocol.codec import VERSION, encode
from protocol.framing import MAX_NOTICE_BYTES, Framer
from tests.support.games import choose_move, new_game

NAMES = ("Ann", "Bo", "Cy", "Di")


class Ear:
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


class Guest(Ear):
    def __init__(self, parlour, origin=""):
        super().__init__()
        self.parlour = parlour
        self.peer = Peer(parlour.pending, origin)
        parlour.guests[self.peer] = self
        parlour.lobby.arrive(parlour.now, self.peer)
        parlour.deliver()

    @property
    def gone(self):
        return self.peer.closing

    def say(self, *messages):
        """Send requests or raw lines, and return what this client hears in answer."""
        before = len(self.heard)
        for message in messages:
            line = f"{message}\n".encode() if isinstance(message, str) else encode(message)
            (frame,) = Framer(MAX_NOTICE_BYTES).feed(line)
            if not self.gone:
                self.parlour.lobby.receive(self.parlour.now, self.peer, frame)
        self.parlour.deliver()
        return self.heard[before:]

    def refusal(self, *messages):
        """The reason with which the last message is turned down."""
        answer = self.say(*messages)[-1]
        assert isinstance(answer, nt.Error) or (
            isinstance(answer, nt.ConnectReply) and not answer.id
        )
        return answer.text

    def hang_up(self):
        self.parlour.lobby.depart(self.parlour.now, self.peer)
        self.parlour.deliver()

    def act(self):
        """Make one move or say Ready, if there is call for it. A position always gets one move."""
        view = self.view
        if self.gone or view.id in view.stood_in_for ^ self._standing_in():
            return False
        if self.peer.table and self.peer.table.voice.deadline < math.inf:
            return False  # the answer to its last move may still be held back
        if view.must_ready:
            answers = self.say(rq.Ready())
        elif view.legal_moves():
            seen = view.view
            rng = random.Random(f"{seen.seat} {seen.serial} {seen.mine.tiles}")
            answers = self.say(request_for(choose_move(seen, seen.seat, rng), seen))
        else:
            return False
        assert not [answer for answer in answers if isinstance(answer, nt.Error)]
        return True

    def _standing_in(self):
        player = self.peer.player
        return {player.id} if player and player.stand_in is self.peer else set()


class Parlour:
    """It is also the tables' `House`, and notes what they ask of it."""

    def __init__(self, make_game=None, **rules):
        self.now = 1000.0
        self.pending, self.guests = {}, {}
        self.reports, self.closings, self.orders, self.files = [], [], [], {}
        make_game = make_game or (lambda: GameSession(new_game(NumRounds=1)))
        self.hall = Hall(HouseRules(**rules), self, make_game)
        self.lobby = Lobby(self.hall)

    @property
    def table(self):
        (table,) = self.hall.tables.values()
        return table

    @property
    def position(self):
        hand = self.table.game.hand
        return hand and hand.position

    def join(self, name, player_id=0, *before, version=VERSION):
        guest = Guest(self)
        guest.say(*before, rq.Connect(version, player_id, name))
        return guest

    def seat_four(self, *before):
        return [self.join(name, 0, *before) for name in NAMES]

    def deliver(self):
        while self.pending:
            peer, _ = self.pending.popitem()
            self.guests[peer].take(peer.outbox)
            peer.outbox = b""

    def wait(self, seconds):
        """Let time pass, stopping at each deadline."""
        end = self.now + seconds
        while True:
            tables = list(self.hall.tables.values())
            due = min([self.lobby.deadline, *map(self.hall.deadline, tables)])
            self.now = min(end, max(self.now, due))
            if due > end:
                return
            self.lobby.tick(self.now)
            for table in tables:
                if self.hall.deadline(table) <= self.now:
                    self.hall.tick(self.now, table)
            self.deliver()

    def robots_arrive(self):
        self.wait(0)
        orders, self.orders = self.orders, []
        return [self.join(o.name, o.id, rq.UseToken(o.ticket)) for o in orders]

    def play(self, until=lambda: False):
        """Play until something holds, or nobody has anything to do. Says whether it holds."""
        while not until():
            if not any(guest.act() for guest in list(self.guests.values())):
                return False
        return True

    def play_to(self, phase):
        def there():
            return self.position and self.position.phase is phase and not self.table.pause

        assert self.play(there)
        return self.position

    def on_offer(self):
        """Play to a discard that nobody has answered, and return its serial."""
        self.play_to(Phase.TURN)
        return self.play_to(Phase.CLAIMS).serial

    def guest_at(self, seat):
        player = self.table.game.standing.by_seat(self.table.players)[seat % 4]
        return self.guests[player.peer]

    def save(self, table, asker, name):
        self.files[name] = table.session

    def load(self, table, asker, name, lay):
        lay(self.files[name])

    def send_robot(self, order):
        self.orders.append(order)

    def hand_ended(self, table, position):
        pass

    def report(self, table, text):
        self.reports.append(text)

    def note(self, table, player, event):
        pass

    def closed(self, table, why):
        self.closings.append((table.name, why))
