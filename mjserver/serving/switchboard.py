"""All the clients' sockets: bytes in to the lobby, and the peers' outboxes out. It never waits.

One selector holds them all, and trio waits for that selector. A turn of the event loop then costs
the same for one message as for hundreds, and a connection needs no task of its own.
"""

import errno
import math
import os
import select
import selectors
import socket
import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from itertools import count
from selectors import EVENT_READ, EVENT_WRITE

import structlog
import trio

from mjserver.serving.wire_log import WireLog
from mjserver.table.lobby import Lobby
from mjserver.table.peer import Peer
from mjserver.table.table import Table
from protocol import notices as nt
from protocol.codec import ProtocolError
from protocol.framing import MAX_REQUEST_BYTES, Framer

MAX_BACKLOG = 2**20
"""Bytes that a client may leave unread, beyond what the kernel holds."""
READ_BYTES = 4096
NAP_SECONDS = 0.01
"""How long a client that fills a whole read is left unheard."""
LINGER_SECONDS = 2.0
"""How long a client has to read our last words and hang up."""
_ACCEPTS_A_TURN = 64
_LULL_SECONDS = 0.001
_SPELL_SECONDS = 0.02
_SOCKETS_A_TURN = 40

log = structlog.get_logger()


class Line:
    """One client's socket."""

    __slots__ = ("backlog", "events", "framer", "napping", "number", "peer", "socket")

    def __init__(self, number: int, link: socket.socket, peer: Peer) -> None:
        self.number, self.socket, self.peer = number, link, peer
        self.framer = Framer(MAX_REQUEST_BYTES)
        self.backlog = b""
        self.events = 0
        self.napping = False


class Switchboard:
    def __init__(
        self, lobby: Lobby, on_fault: Callable[[Table | None], None], wire_log: WireLog | None
    ) -> None:
        """`on_fault` is called from an `except` block, with the table that was being served."""
        self.lines: dict[Peer, Line] = {}
        self.messages = 0
        self.dropped = 0
        self.pending: dict[Peer, object] = {}
        self._lobby, self._on_fault, self._wire_log = lobby, on_fault, wire_log
        self._selector = selectors.DefaultSelector()
        self._watched: dict[int, Line] = {}
        self._numbers = count(1)
        self._listeners: list[socket.socket] = []
        self._deaf_until = math.inf
        self._napping: deque[tuple[float, Line]] = deque()
        self._lingering: dict[Peer, float] = {}  # oldest first

    @property
    def deadline(self) -> float:
        """When `tick` is next due."""
        due = self._deaf_until
        if self._napping:
            due = min(due, self._napping[0][0])
        if self._lingering:
            due = min(due, next(iter(self._lingering.values())))
        return due

    def listen(self, listeners: Iterable[socket.socket]) -> None:
        for listener in listeners:
            listener.setblocking(False)
            self._listeners.append(listener)
            self._selector.register(listener, EVENT_READ)

    def stop_listening(self) -> list[socket.socket]:
        listeners, self._listeners = self._listeners, []
        if self._deaf_until == math.inf:
            for listener in listeners:
                self._selector.unregister(listener)
        self._deaf_until = math.inf
        return listeners

    def close(self) -> None:
        for line in self.lines.values():
            line.socket.close()
        self._selector.close()

    def connect(self, now: float, link: socket.socket, origin: str) -> None:
        link.setblocking(False)
        peer = Peer(self.pending, origin)
        line = self.lines[peer] = Line(next(self._numbers), link, peer)
        self._watch(line)
        self._lobby.arrive(now, peer)

    async def pump(
        self, answer: Callable[[float], None], settle: Callable[[], None], *, alone: bool
    ) -> None:
        """Serve the sockets for ever, calling `answer` as needed and `settle` before each rest.

        A server that is `alone` in its process stays here for a spell, even between
        messages, since a trip through trio costs more than a move does.
        """
        descriptor = self._selector.fileno()  # type: ignore[attr-defined,unused-ignore]
        clock = trio.lowlevel.current_clock().current_time
        with self._polling(descriptor) as poll:
            while True:
                await trio.lowlevel.wait_readable(descriptor)
                now, ready = clock(), poll(0, _SOCKETS_A_TURN)
                until = now + _SPELL_SECONDS * alone
                while ready:
                    urgent = False
                    for number, _ in ready:
                        urgent |= self._serve(now, number)
                    # Passes that decide nothing go out, and are stored, with the one that does.
                    if urgent:
                        answer(now)
                    wait = until - now if urgent else _LULL_SECONDS
                    ready = poll(wait, _SOCKETS_A_TURN) if now < until else []
                    now = clock()
                settle()

    @contextmanager
    def _polling(self, descriptor: int) -> Iterator[Callable[[float, int], list[tuple[int, int]]]]:
        """On Linux, the selector's epoll without its wrapping, which costs as much as a pass."""
        if sys.platform == "linux":
            with select.epoll.fromfd(os.dup(descriptor)) as epoll:
                yield epoll.poll
        else:
            yield lambda wait, _: [(key.fd, events) for key, events in self._selector.select(wait)]

    def tick(self, now: float) -> None:
        while self._napping and self._napping[0][0] <= now:
            _, line = self._napping.popleft()
            line.napping = False
            self._watch(line)
        while self._lingering and next(iter(self._lingering.values())) <= now:
            self._cut(now, self.lines[next(iter(self._lingering))])
        if self._deaf_until <= now:
            self.listen(self.stop_listening())

    def flush(self, now: float, *, at_tables_too: bool = True) -> None:
        """Send what the peers have been told. Hanging up on one may give others more to hear."""
        peers, lines = [*self.pending], self.lines
        self.pending.clear()
        if not at_tables_too:
            self.pending.update((peer, None) for peer in peers if peer.has_sat)
            peers = [peer for peer in peers if not peer.has_sat]
        for peer in peers:
            if peer not in lines:
                continue
            line = lines[peer]
            if data := peer.outbox:
                peer.outbox = b""
                if self._wire_log:
                    self._wire_log.sent(line.number, data)
                try:
                    sent = 0 if line.backlog else line.socket.send(data)
                except OSError:
                    sent = 0  # `_drain` will find out whether the socket is full or broken
                if sent < len(data):
                    self._put_off(now, line, data[sent:])
            if peer.closing and peer in lines and peer not in self._lingering:
                self._lingering[peer] = now + LINGER_SECONDS
                self._drain(now, line)

    def interject(self, now: float, line: Line, data: bytes) -> None:
        """Send this ahead of the peer's outbox."""
        if self._wire_log:
            self._wire_log.sent(line.number, data)
        self._put_off(now, line, data)

    def _put_off(self, now: float, line: Line, data: bytes) -> None:
        line.backlog += data
        if len(line.backlog) > MAX_BACKLOG:
            self._drop(now, line, "it has stopped reading")
            self._cut(now, line)
        else:
            self._watch(line)

    def _accept(self, now: float, listener: socket.socket) -> None:
        for _ in range(_ACCEPTS_A_TURN):
            try:
                link, where = listener.accept()
            except OSError as error:
                if error.errno in (errno.EMFILE, errno.ENFILE, errno.ENOBUFS, errno.ENOMEM):
                    self._run_short(now)
                return
            self.connect(now, link, where[0] if isinstance(where, tuple) else "")

    def _run_short(self, now: float) -> None:
        """Out of descriptors: free one if that hurts no player, and take no calls for a moment."""
        if self._lingering:
            self._cut(now, self.lines[next(iter(self._lingering))])
            return
        self._lobby.make_room()
        self._listeners, self._deaf_until = self.stop_listening(), now + NAP_SECONDS

    def _serve(self, now: float, descriptor: int) -> bool:
        """Attend to a ready socket, and say whether anybody may be waiting for the outcome."""
        if (line := self._watched.get(descriptor)) is None:
            for listener in self._listeners:
                if listener.fileno() == descriptor:
                    self._accept(now, listener)
            return True
        if line.backlog:
            self._drain(now, line)
            if not line.events & EVENT_READ:
                return True
        try:
            data = line.socket.recv(READ_BYTES)
        except BlockingIOError:
            return False
        except OSError:
            data = b""
        if not data:
            self._cut(now, line)
            return True
        if len(data) == READ_BYTES:
            line.napping = True
            self._napping.append((now + NAP_SECONDS, line))
            self._watch(line)
        peer, urgent = line.peer, False
        try:
            for frame in () if peer.closing else line.framer.feed(data):
                self.messages += 1
                if self._wire_log:
                    self._wire_log.received(line.number, frame)
                urgent |= self._lobby.receive(now, peer, frame)
                if peer.closing:
                    break
            return urgent
        except ProtocolError as error:
            peer.send(nt.Error(peer.seqno + 1, f"Protocol error: {error}"))
            self._drop(now, line, str(error))
        except Exception:
            self._on_fault(peer.table)
            self._depart(now, peer)
        return True

    def _drain(self, now: float, line: Line) -> None:
        try:
            if line.backlog:
                line.backlog = line.backlog[line.socket.send(line.backlog) :]
            if not line.backlog and line.peer in self._lingering:
                # Closing at once, with its requests unread, could destroy our last words.
                line.socket.shutdown(socket.SHUT_WR)
        except BlockingIOError:
            pass
        except OSError:
            self._cut(now, line)
        self._watch(line)

    def _drop(self, now: float, line: Line, reason: str) -> None:
        table, player = line.peer.table, line.peer.player
        self.dropped += 1
        log.info(
            "client dropped", reason=reason, table=table and table.name, player=player and player.id
        )
        self._depart(now, line.peer)

    def _depart(self, now: float, peer: Peer) -> None:
        table = peer.table
        try:
            self._lobby.depart(now, peer)
        except Exception:
            self._on_fault(table)

    def _cut(self, now: float, line: Line) -> None:
        self._depart(now, line.peer)
        del self.lines[line.peer]
        self._lingering.pop(line.peer, None)
        self._watch(line)
        line.socket.close()

    def _watch(self, line: Line) -> None:
        events = (0 if line.napping else EVENT_READ) | (EVENT_WRITE if line.backlog else 0)
        if line.peer not in self.lines:
            events = 0
        if events != line.events:
            if line.events:
                del self._watched[self._selector.unregister(line.socket).fd]
            if events:
                self._watched[self._selector.register(line.socket, events).fd] = line
            line.events = events
