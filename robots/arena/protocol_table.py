"""Hands in which a program takes part: the server's own table, with a game for each hand."""

import select
import time
from collections import Counter
from collections.abc import Sequence

from attrs import evolve

from mjserver import __version__
from mjserver.records.session import GameSession
from mjserver.rules.game import Game
from mjserver.rules.hand import Hand
from mjserver.rules.moves import ShowTiles
from mjserver.rules.wall import Schedule
from mjserver.table import xmj
from mjserver.table.client import Client
from mjserver.table.commands import NextGame
from mjserver.table.refusal import Refusal
from mjserver.table.registry import REFUSALS
from mjserver.table.requests import NOT_ACTIVE, NOTHING, JoinRequest, MoveRequest, read_request
from mjserver.table.settings import Seating, TableSettings, TableSpec
from mjserver.table.table import Table
from protocol import notices as nt
from protocol import requests as rq
from protocol.codec import ProtocolError, encode
from protocol.framing import MAX_NOTICE_BYTES, Framer
from protocol.memo import memoised
from robots.arena.program import Program
from robots.session import RobotSession
from robots.strategy import EVERY_RULE_SET, Strategy, StrategyError

MAX_IDLE_MESSAGES = 1000
"""How many messages in a row a program may send that are not moves, or are refused."""

_SETTINGS = TableSettings(seating=Seating.ID, no_manager=True)
_NOT_OFFERED = (rq.SaveState, rq.LoadState, rq.RequestReconnect)
_QUOTED_BYTES = 80

_decode = memoised(nt.decode)


class ProtocolTable:
    """The entrants are players 1 to 4. After a `StrategyError` it can only be closed."""

    def __init__(self, entrants: Sequence[Program | Strategy]) -> None:
        self._clients = {who: Client(lambda _: None) for who in (1, 2, 3, 4)}
        numbered = list(enumerate(entrants, 1))
        self._programs = {who: each for who, each in numbered if isinstance(each, Program)}
        self._sessions = {
            who: RobotSession(each) for who, each in numbered if isinstance(each, Strategy)
        }
        self._table: Table | None = None
        self._game = Game()
        self._asked_at: dict[int, float] = {}
        # Of each program, since its last move:
        self._idle_messages: Counter[int] = Counter()
        self._refusals: dict[int, str] = {}

    def play_out(self, hand: Hand, east: int) -> None:
        """Deal and play to the end, with that entrant as East. Raises `StrategyError`."""
        start = hand.position
        # The arena's limit on a move takes the place of the table's on a claim.
        options = start.options.changed({"Timeout": 0})
        game = Game(options, Schedule(wall=hand.wall), evolve(start.standing, dealer=east))
        self._game = game
        try:
            table = self._set_game(game)
            while True:
                self._move_strategies(table)
                self._ask_programs(table)
                if game.over:
                    break
                self._wait(table)
        finally:
            for record in game.records():
                hand.deal()
                for seat, move in record.steps():
                    hand.play(seat, move)

    def close(self) -> None:
        for program in self._programs.values():
            program.stop(encode(nt.GameOver()))

    def _set_game(self, game: Game) -> Table:
        if self._table is None:
            spec = TableSpec(hand_limit=1)
            table = Table.open(time.monotonic(), "arena", _SETTINGS, spec, GameSession(game), {})
            for who in self._clients:
                self._seat(table, who)
            self._table = table
        else:
            xmj.agree_version(game, self._clients.values())
            session = evolve(self._table.snapshot().session, game=game)
            self._table.apply(time.monotonic(), NextGame(session))
        self._table.effects.clear()  # they ask for what only a server does
        return self._table

    def _seat(self, table: Table, who: int) -> None:
        client, asked = self._clients[who], JoinRequest(id=who, name=f"Robot{who}")
        if who in self._sessions:
            rules = " ".join(EVERY_RULE_SET)  # a strategy's own are checked at its first move
            table.join(time.monotonic(), client, evolve(asked, kind=rq.ROBOT, rules=rules))
            return
        program = self._programs[who]
        asked, early = self._greet(program, client, asked)
        try:
            xmj.check_version(client, self._game)
            table.join(time.monotonic(), client, asked)
        except Refusal as refusal:
            raise StrategyError(f"{program.name} is refused: {refusal}") from None
        for frame in early:
            self._handle(table, who, frame)
        program.send(client.take_output())

    def _greet(
        self, program: Program, client: Client, asked: JoinRequest
    ) -> tuple[JoinRequest, list[bytes]]:
        """Returns what it has said of itself, and the messages that came after its Connect."""
        program.start()
        program.send(encode(nt.Hello(__version__)))
        deadline = time.monotonic() + program.start_seconds
        while (left := deadline - time.monotonic()) > 0:
            frames = program.receive() if select.select([program], [], [], left)[0] else []
            for count, frame in enumerate(frames, 1):
                client.seqno += 1
                self._count_idle(asked.id)
                try:
                    request = read_request(frame)
                except ProtocolError as error:
                    raise StrategyError(f"{program.name} broke the protocol: {error}") from None
                match request:
                    case rq.DeclareKind():
                        asked = evolve(asked, kind=rq.ROBOT)
                    case rq.KnownRules():
                        asked = evolve(asked, rules=request.names)
                    case rq.Connect():
                        client.version = request.version
                        return asked, frames[count:]
                    case _ if not isinstance(request, rq.JOINING):
                        client.send(nt.Error(client.seqno, NOT_ACTIVE))
        raise StrategyError(f"{program.name} sent no Connect within {program.start_seconds:g} s")

    def _move_strategies(self, table: Table) -> None:
        """They do all that they can before a program is asked, so its time does not run."""
        while requests := [(who, each) for who in self._sessions for each in self._answers(who)]:
            for who, request in requests:
                self._handle(table, who, encode(request).rstrip(b"\r\n"))

    def _answers(self, who: int) -> list[rq.Request]:
        session, output = self._sessions[who], self._clients[who].take_output()
        for frame in Framer(MAX_NOTICE_BYTES).feed(output):
            if warning := session.hear(_decode(frame)):
                raise StrategyError(f"a view was changed, for {warning}")
        return session.requests() if output else []

    def _ask_programs(self, table: Table) -> None:
        """Waking a process costs more than a move, so news waits until it calls for an answer."""
        now, asked_before = time.monotonic(), self._asked_at
        self._asked_at = {who: asked_before.get(who, now) for who in table.awaited_ids}
        for who, program in self._programs.items():
            wanted = who in self._asked_at or who in self._idle_messages or self._game.over
            if wanted and (output := self._clients[who].take_output()):
                program.send(output)

    def _wait(self, table: Table) -> None:
        """For the next messages from programs."""
        due, late = min(
            (asked_at + self._programs[who].move_seconds, who)
            for who, asked_at in self._asked_at.items()
            if who in self._programs
        )
        seconds = max(0, min(due, table.deadline) - time.monotonic())
        readable = select.select(list(self._programs.values()), [], [], seconds)[0]
        for who, program in self._programs.items():
            for frame in program.receive() if program in readable else ():
                self._handle(table, who, frame)
        now = time.monotonic()
        if table.deadline <= now:
            table.tick(now)
        if now >= due and late in self._asked_at and late in table.awaited_ids:
            program = self._programs[late]
            raise StrategyError(
                f"{program.name} made no move within {program.move_seconds:g} s"
                + self._refusals.get(late, "")
            )

    def _handle(self, table: Table, who: int, frame: bytes) -> None:
        client, now, outcome = self._clients[who], time.monotonic(), NOTHING
        client.seqno += 1
        try:
            if request := self._as_granted(read_request(frame)):
                outcome = table.handle(now, client, request)
        except (ProtocolError, *REFUSALS) as error:
            table.reply(client, nt.Error(client.seqno, str(error)))
            said = frame[:_QUOTED_BYTES].decode(errors="replace")
            self._refusals[who] = f". Its {said!r} was refused: {error}"
        if who not in self._programs:
            return
        if outcome is NOTHING:
            self._count_idle(who)
            return
        self._idle_messages.pop(who, None)
        self._refusals.pop(who, None)
        self._programs[who].move_times.append(now - self._asked_at.pop(who, now))

    def _count_idle(self, who: int) -> None:
        self._idle_messages[who] += 1
        if self._idle_messages[who] > MAX_IDLE_MESSAGES:
            raise StrategyError(
                f"{self._programs[who].name} sent over {MAX_IDLE_MESSAGES} messages without a move"
                + self._refusals.get(who, "")
            )

    def _as_granted(self, request: rq.Request | MoveRequest) -> rq.Request | MoveRequest | None:
        match request:
            case MoveRequest(move=ShowTiles()) if self._game.hand is None:
                return None  # a loser's last set has already ended the hand
            case rq.SetPlayerOption(option="DelayTime"):
                return evolve(request, value=0)
            case _ if isinstance(request, _NOT_OFFERED):
                raise Refusal("The arena does not grant that request")
        return request
