"""Where every message comes in: the way to a seat, and the limits on what one client may do."""

import math
from collections.abc import Iterator
from functools import partial

from mjserver import __version__
from mjserver.records.people import MAX_ID, MAX_NAME
from mjserver.records.session import GameSession
from mjserver.rules.events import Passed
from mjserver.rules.moves import IllegalMove, Move
from mjserver.rules.option import OptionError
from mjserver.table import seating, services
from mjserver.table.hall import Hall
from mjserver.table.passwords import Passwords
from mjserver.table.peer import Peer, Wishes
from mjserver.table.player import Player
from mjserver.table.refusal import Refusal
from mjserver.table.robots import is_overdue
from mjserver.table.table import Table
from mjserver.wire.requests import MOVE_REQUESTS, move_for
from protocol import notices as nt
from protocol import requests as rq
from protocol.codec import VERSION, ProtocolError
from protocol.memo import Memo

CONNECT_SECONDS = 30.0
MAX_UNSEATED = 256
"""Plus four for each table that the server may have."""

_HTTP = (b"GET ", b"POST ", b"HEAD ", b"PUT ", b"OPTIONS ", b"CONNECT ")
_COSTS: dict[type, float] = {
    rq.SendMessage: 10,
    rq.ListGameOptions: 10,
    rq.RequestPause: 20,
    rq.SetGameOption: 10,
    rq.SaveState: 20,
    rq.LoadState: 400,
    rq.ListTables: 400,
    rq.RequestReconnect: 200,
}


def _read(frame: bytes) -> tuple[rq.Request, Move | None, int | None]:
    """A request, the move that it asks for if any, and the serial that it quotes."""
    request = rq.decode.afresh(frame)
    if type(request) not in MOVE_REQUESTS:
        return request, None, None
    return request, *move_for(request)


_READ = Memo(_read, 4096)


def _check_loading(table: Table, asker: Player) -> None:
    if table.session.dealt or table.ending or table.closed or table.halted:
        raise Refusal("A game can be loaded only before the first deal")
    if table.session.manager not in (0, asker.id):
        raise Refusal("Only the manager may load a game")


def _heard_from(table: Table, player: Player) -> None:
    """A sign of life sends a stand-in away, though not before the move that it was sent for."""
    if not is_overdue(table, player):
        seating.hand_back(table, player)


class Lobby:
    """Takes (time, peer, message). The answers are left in the peers' outboxes."""

    def __init__(self, hall: Hall) -> None:
        self.hall = hall
        self._passwords = Passwords(hall.rules.passwords)
        self._unseated: dict[Peer, Wishes] = {}  # oldest first
        self._guessing: dict[Peer, Wishes] = {}
        self._room = MAX_UNSEATED + 4 * (hall.rules.tables or 0)

    @property
    def deadline(self) -> float:
        """When `tick` is next due."""
        if not self._unseated:
            return math.inf
        oldest = next(iter(self._unseated.values()))
        verdicts = (wishes.verdict_at for wishes in self._guessing.values())
        return min([oldest.since + CONNECT_SECONDS, *verdicts])

    def arrive(self, now: float, peer: Peer) -> None:
        if len(self._unseated) >= self._room:
            self.make_room()
        self._unseated[peer] = Wishes(now)
        peer.send(nt.Hello(__version__))

    def make_room(self) -> None:
        """Turn away whoever has gone longest without taking a seat."""
        if oldest := next(iter(self._unseated), None):
            self._turn_away(oldest, "Too many connections are waiting")

    def depart(self, now: float, peer: Peer) -> None:
        """The connection has ended, or is to be ended."""
        self._forget(peer)
        peer.close()
        self.hall.part(now, peer)

    def tick(self, now: float) -> None:
        for peer, wishes in list(self._guessing.items()):
            if wishes.verdict_at <= now:
                self._judge(now, peer, wishes)
        for peer in list(self._overdue(now)):
            self._turn_away(peer, f"No Connect came within {CONNECT_SECONDS:g} seconds")

    def receive(self, now: float, peer: Peer, frame: bytes) -> bool:
        """Returns False for a pass or a Ready that settles nothing, and so is in no hurry."""
        peer.seqno += 1
        table, player = peer.table, peer.player
        if table:
            table.now = now
            self.hall.touched[table] = None
        try:
            request, move, serial = _READ[frame]
            if table and player and (move or isinstance(request, rq.Ready)):
                if minded := (player.stand_in or player.ticket) and player.peer is peer:
                    _heard_from(table, player)
                if not table.active:
                    raise Refusal(services.NOT_ACTIVE)
                if move and (events := table.move(table.voice.audience[peer] or 0, move, serial)):
                    urgent = type(events[-1]) is not Passed
                elif not move and table.ready(player):
                    urgent = not table.unready
                else:
                    self._afford(now, peer, 1)
                    return True
                if not minded:
                    return urgent
                seating.hand_back(table, player)
            elif self._afford(now, peer, _COSTS.get(type(request), 1)):
                self._attend(now, peer, request)
        except ProtocolError as error:
            if table is None and frame.startswith(_HTTP):
                self._turn_away(peer, "This is a mah-jong server, not a web server")
            elif self._afford(now, peer, 1):
                self._refuse(peer, f"Protocol error: {error}")
        except (Refusal, IllegalMove, OptionError) as error:
            if self._afford(now, peer, 1):
                self._refuse(peer, str(error))
        return True

    def _afford(self, now: float, peer: Peer, cost: float) -> bool:
        """Whether a request that does not advance play is within the peer's allowance."""
        if peer.spend(now, cost):
            return True
        if peer.player is None:
            self._refuse(peer, "Too many requests")
            self.depart(now, peer)
        elif now >= peer.flooding_until:
            self._refuse(peer, "Too many requests: only moves are taken until they slow down")
        peer.flooding_until = now + 1
        return False

    def _refuse(self, peer: Peer, reason: str) -> None:
        if peer.table:
            peer.table.voice.say_to(peer, nt.Error(peer.seqno, reason))
        else:
            peer.send(nt.Error(peer.seqno, reason))

    def _attend(self, now: float, peer: Peer, request: rq.Request) -> None:
        table, player = peer.table, peer.player
        if isinstance(request, rq.Disconnect):
            self.depart(now, peer)
        elif isinstance(request, rq.ListTables):
            peer.write(self.hall.listing(now))
        elif table is None:
            self._attend_unseated(now, peer, request, self._unseated[peer])
        elif player is None:
            raise Refusal("A spectator can only watch")
        elif isinstance(request, rq.RequestReconnect):
            self._reconnect(now, table, peer, player)
        elif isinstance(request, rq.LoadState):
            _check_loading(table, player)
            table.house.load(table, peer, request.filename, partial(self._lay, table, player))
        else:
            if player.peer is peer and isinstance(request, rq.SendMessage | rq.RequestPause):
                _heard_from(table, player)
            services.serve(table, peer, player, request)

    def _reconnect(self, now: float, table: Table, peer: Peer, player: Player) -> None:
        if table.ending:
            raise Refusal("The game is over")
        if not player.stand_in:
            table.suspend(f"{player.label} is reconnecting")
        table.voice.release(math.inf)
        player.expected_by = now + CONNECT_SECONDS
        self.hall.part(now, peer, for_good=False)
        self._unseated[peer] = Wishes(now, game=table.game_id, holder=player)
        peer.send(nt.Reconnect())

    def _attend_unseated(self, now: float, peer: Peer, request: rq.Request, wishes: Wishes) -> None:
        match request:
            case rq.ChooseTable():
                wishes.table = request.name
            case rq.UseToken():
                wishes.token = request.token
            case rq.ExpectGame():
                wishes.game = request.game
            case rq.Watch():
                if self.hall.rules.passwords:
                    raise Refusal("A server with passwords has no spectators")
                self.hall.watch(now, peer, request.name)
                self._forget(peer)
            case rq.Connect() if wishes.connect is None:
                wishes.connect, peer.version = request, request.version
                self._connect(now, peer, request, wishes)
            case rq.AuthInfo(scheme="basic") if wishes.connect and peer not in self._guessing:
                latest = wishes.since + CONNECT_SECONDS
                wishes.password = request.password
                wishes.verdict_at = self._passwords.book(
                    now, peer.origin, wishes.connect.id, latest
                )
                self._guessing[peer] = wishes
                if wishes.verdict_at <= now:
                    self._judge(now, peer, wishes)
            case _:
                raise Refusal(services.NOT_ACTIVE)

    def _connect(self, now: float, peer: Peer, request: rq.Connect, wishes: Wishes) -> None:
        try:
            if request.version // 1000 != VERSION // 1000:
                raise Refusal(f"This server speaks protocol {VERSION}, and not {request.version}")
            if not request.name.strip() or len(request.name) > MAX_NAME:
                raise Refusal(f"A name has from 1 to {MAX_NAME} characters")
            if not 0 <= request.id <= MAX_ID:
                raise Refusal(f"An id is from 1 to {MAX_ID}, or 0 for any")
            if wishes.token and self.hall.seat_robot(now, peer, wishes.token):
                self._forget(peer)
            elif not self._passwords.admits(request.id):
                raise Refusal("This server admits only certain ids")
            elif self._passwords.needed_for(request.id):
                peer.send(nt.AuthReqd("basic"))
            else:
                self._seat(now, peer, wishes)
        except Refusal as refusal:
            self._turn_away(peer, str(refusal))

    def _judge(self, now: float, peer: Peer, wishes: Wishes) -> None:
        assert wishes.connect is not None
        del self._guessing[peer]
        if self._passwords.check(peer.origin, wishes.connect.id, wishes.password):
            self._seat(now, peer, wishes)
        else:
            self._turn_away(peer, "Wrong password")

    def _seat(self, now: float, peer: Peer, wishes: Wishes) -> None:
        assert wishes.connect is not None
        try:
            self.hall.seat(now, peer, wishes.connect, wishes)
        except Refusal as refusal:
            self._turn_away(peer, str(refusal))
        else:
            self._forget(peer)

    def _lay(self, table: Table, asker: Player, session: GameSession) -> None:
        """Put a saved game on the table. Everybody there then joins it anew."""
        _check_loading(table, asker)
        table.suspend("A saved game is being loaded")
        table.voice.say(*(nt.Player(player.id, "") for player in table.players))
        table.voice.release(math.inf)
        people = [(p.peer, p) for p in table.players if p.peer and not p.robot]
        for peer in list(table.voice.audience):
            seating.unseat(table, peer)
            if peer not in dict(people):
                peer.close()
        table.session = session
        seating.lay(table, session, seating.robots_for(table))
        for peer, was in people:
            connect = rq.Connect(peer.version, was.id if was.asked_for_id else 0, was.name)
            token = "" if was.token_hash else None
            wishes = Wishes(table.now, connect, table.name, table.game_id, token)
            self._seat(table.now, peer, wishes)
        for remark in session.remarks:
            table.tell(remark)
        self.hall.review(table)

    def _overdue(self, now: float) -> Iterator[Peer]:
        for peer, wishes in self._unseated.items():
            if now < wishes.since + CONNECT_SECONDS:
                return
            yield peer

    def _turn_away(self, peer: Peer, reason: str) -> None:
        self._forget(peer)
        peer.send(nt.ConnectReply(VERSION, 0, reason))
        peer.close()

    def _forget(self, peer: Peer) -> None:
        self._unseated.pop(peer, None)
        self._guessing.pop(peer, None)
