"""One trio task for each client: it reads, and hands what it has read to the server."""

from collections.abc import Callable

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


class Connection:
    """The server's `Transport`. What cannot be sent at once gets a second task, until it is."""

    __slots__ = (
        *("_backlog", "_carrier", "_draining", "_finishing", "_send_nowait", "_stream"),
        *("_tasks", "_unsent", "receive_nowait"),
    )

    def __init__(
        self,
        stream: trio.abc.Stream,
        carrier: trio.abc.HalfCloseableStream,
        send_nowait: Callable[[bytes], bytes] | None = None,
        receive_nowait: Callable[[int], bytes] = lambda max_bytes: b"",
    ) -> None:
        """`carrier` is the stream itself, or what lies under its TLS.

        `send_nowait`, if the stream has one, sends what it can and returns the rest.
        `receive_nowait` is only for a stream that keeps no bytes of its own between reads.
        """
        self._stream, self._carrier, self._send_nowait = stream, carrier, send_nowait
        self.receive_nowait = receive_nowait
        self._backlog: list[bytes] = []
        self._unsent = 0
        self._draining = self._finishing = False

    async def serve(
        self, server: Server, origin: str, *, embedded: bool = False, member: int = 0
    ) -> None:
        """Until either end hangs up."""
        async with trio.open_nursery() as self._tasks:
            client = server.connect(self, origin)
            client.embedded, client.member = embedded, member
            try:
                while data := await self._stream.receive_some(READ_BYTES):
                    server.receive(client, bytes(data))
                    if len(data) == READ_BYTES:
                        await trio.sleep(THROTTLE_SECONDS)
            except BROKEN:
                pass
            finally:
                self.abort()
                server.disconnect(client, stopped_reading=self._unsent > MAX_BACKLOG)

    def send(self, data: bytes) -> None:
        if self._send_nowait and not self._draining and not (data := self._send_nowait(data)):
            return
        self._backlog.append(data)
        self._unsent += len(data)
        if self._unsent > MAX_BACKLOG:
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
                await self._stream.send_all(data)
                self._unsent -= len(data)
            if self._finishing:
                # Closing at once, with its requests unread, could destroy our last words.
                await self._carrier.send_eof()
        except BROKEN:
            self.abort()
        self._draining = False
