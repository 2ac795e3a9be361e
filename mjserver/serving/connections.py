"""One trio task for each client: it reads, and hands what it has read to the server."""

import socket
from abc import ABC, abstractmethod
from contextlib import suppress

import trio

from mjserver.serving.server import Server

MAX_BACKLOG = 2**20
"""Bytes that a client may leave unread, beyond what the kernel holds."""
READ_BYTES = 4096
THROTTLE_SECONDS = 0.01
"""How long a client that fills a whole read is left unheard."""
LINGER_SECONDS = 2.0
"""How long a client has to read our last words and hang up."""

BROKEN = (OSError, trio.BrokenResourceError, trio.ClosedResourceError)


class Connection(ABC):
    """The server's `Transport`. What cannot be sent at once gets a second task, until it is."""

    __slots__ = ("_backlog", "_draining", "_finishing", "_stopped_reading", "_tasks", "_unsent")

    def __init__(self) -> None:
        self._backlog: list[bytes] = []
        self._unsent = 0
        self._draining = self._finishing = self._stopped_reading = False

    async def serve(self, server: Server, origin: str) -> None:
        """Until either end hangs up."""
        async with trio.open_nursery() as self._tasks:
            client = server.connect(self, origin)
            try:
                while data := await self._receive():
                    server.receive(client, data)
                    if len(data) == READ_BYTES:
                        await trio.sleep(THROTTLE_SECONDS)
            finally:
                self.abort()
                server.disconnect(client, stopped_reading=self._stopped_reading)

    def send(self, data: bytes) -> None:
        if not self._draining and not (data := self._send_at_once(data)):
            return
        self._backlog.append(data)
        self._unsent += len(data)
        if self._unsent > MAX_BACKLOG:
            self._stopped_reading = True
            self.abort()
        self._start_draining()

    def finish(self) -> None:
        self._finishing = True
        self._tasks.cancel_scope.deadline = trio.current_time() + LINGER_SECONDS
        self._start_draining()

    def abort(self) -> None:
        self._tasks.cancel_scope.cancel()

    def _start_draining(self) -> None:
        if not self._draining:
            self._draining = True
            self._tasks.start_soon(self._drain, name="drain")

    async def _drain(self) -> None:
        try:
            while self._backlog:
                data, self._backlog = b"".join(self._backlog), []
                await self._send_all(data)
                self._unsent -= len(data)
            if self._finishing:
                # Closing at once, with its requests unread, could destroy our last words.
                await self._send_eof()
        except BROKEN:
            self.abort()
        self._draining = False

    @abstractmethod
    async def _receive(self) -> bytes:
        """Nothing, once the connection has ended or broken."""

    @abstractmethod
    def _send_at_once(self, data: bytes) -> bytes:
        """Returns what is left."""

    @abstractmethod
    async def _send_all(self, data: bytes) -> None: ...

    @abstractmethod
    async def _send_eof(self) -> None: ...


class SocketConnection(Connection):
    """A plain socket, used directly: through a trio stream, a move would cost twice as much."""

    __slots__ = ("_socket",)

    def __init__(self, link: socket.socket) -> None:
        super().__init__()
        self._socket = link
        link.setblocking(False)

    async def _receive(self) -> bytes:
        while True:
            await trio.lowlevel.wait_readable(self._socket)
            try:
                return self._socket.recv(READ_BYTES)
            except BlockingIOError:
                continue
            except OSError:
                return b""

    def _send_at_once(self, data: bytes) -> bytes:
        try:
            return data[self._socket.send(data) :]
        except OSError:
            return data  # `_send_all` will find out whether the socket is full or broken

    async def _send_all(self, data: bytes) -> None:
        while data:
            await trio.lowlevel.wait_writable(self._socket)
            with suppress(BlockingIOError):
                data = data[self._socket.send(data) :]

    async def _send_eof(self) -> None:
        self._socket.shutdown(socket.SHUT_WR)


class StreamConnection(Connection):
    """Any trio stream: TLS, or a browser's seat in memory."""

    __slots__ = ("_carrier", "_stream")

    def __init__(self, stream: trio.abc.Stream, carrier: trio.abc.HalfCloseableStream) -> None:
        """`carrier` is the stream itself, or what lies under its TLS."""
        super().__init__()
        self._stream, self._carrier = stream, carrier

    async def _receive(self) -> bytes:
        try:
            return bytes(await self._stream.receive_some(READ_BYTES))
        except BROKEN:
            return b""

    def _send_at_once(self, data: bytes) -> bytes:
        return data

    async def _send_all(self, data: bytes) -> None:
        await self._stream.send_all(data)

    async def _send_eof(self) -> None:
        await self._carrier.send_eof()
