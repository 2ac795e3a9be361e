"""A WebSocket straight on wsproto. Through Hypercorn and ASGI, a message costs several times more.

It is not compressed: a page is sent only what has changed, which is little.
"""

import json
import math
from collections.abc import Awaitable, Callable
from contextlib import suppress

import structlog
import trio
import wsproto
from starlette.requests import HTTPConnection
from starlette.types import Scope
from wsproto import events as ws
from wsproto.connection import ConnectionState
from wsproto.frame_protocol import CloseReason

from mjserver.serving.connections import BROKEN, LINGER_SECONDS, READ_BYTES
from webtable.messages import MAX_MESSAGE_BYTES, Json
from webtable.outbox import Outbox

PING_SECONDS = 2.0
"""A peer that has been silent for so long is pinged."""
PONG_SECONDS = 3.0
"""If it stays silent for so long after that, it has gone."""
FRAMES_A_SECOND = 100
_BURST_SECONDS = 0.1
_MESSAGES_WAITING = 16

_encode = json.JSONEncoder(separators=(",", ":"), ensure_ascii=False, check_circular=False).encode

log = structlog.get_logger()


class WebSocket(HTTPConnection):
    """A request to open one. It is refused unless its handler calls `accept`."""

    def __init__(self, scope: Scope, stream: trio.abc.Stream, outbox: Outbox) -> None:
        super().__init__(scope)
        self.outbox = outbox
        self.heard_at = trio.current_time()
        self._received, self.messages = trio.open_memory_channel[str](_MESSAGES_WAITING)
        """They end when the peer goes."""
        self._stream, self._reading = stream, trio.CancelScope()
        self._protocol = wsproto.WSConnection(wsproto.ConnectionType.SERVER)
        self._protocol.initiate_upgrade_connection(scope["headers"], scope["raw_path"])
        next(self._protocol.events())  # the request, which `scope` describes
        self._pinged_at = self._paced_until = -math.inf
        self._text, self._length = "", 0

    def accept(self) -> None:
        self.outbox.send(self._protocol.send(ws.AcceptConnection()))

    def send(self, message: Json) -> None:
        """It does not wait, so a handler that sends much looks at `outbox.is_behind` first."""
        self._write(ws.TextMessage(_encode(message)))

    def check_peer(self, now: float) -> None:
        """Call it several times a second."""
        if self._pinged_at > self.heard_at:
            if now >= self._pinged_at + PONG_SECONDS:
                self._reading.cancel()
        elif now >= self.heard_at + PING_SECONDS:
            self._pinged_at = now
            self._write(ws.Ping())

    async def serve(self, handler: Callable[["WebSocket"], Awaitable[None]]) -> None:
        """Until the handler has returned, and the peer has had a moment to read its last words."""
        async with trio.open_nursery() as writing:
            writing.start_soon(self._send_backlog)
            async with trio.open_nursery() as reading:
                reading.start_soon(self._read)
                try:
                    with self.messages:
                        await handler(self)
                except Exception:
                    log.exception("fault at a page's socket")
                if self._protocol.state is ConnectionState.CONNECTING:
                    self.outbox.send(self._protocol.send(ws.RejectConnection(403)))
                    self._reading.cancel()
                self._write(ws.CloseConnection(CloseReason.NORMAL_CLOSURE))
                self._reading.relative_deadline = LINGER_SECONDS
            self.outbox.finish()
            writing.cancel_scope.relative_deadline = LINGER_SECONDS

    def _write(self, event: ws.Event) -> None:
        if self._protocol.state is ConnectionState.OPEN:
            self.outbox.send(self._protocol.send(event))

    async def _send_backlog(self) -> None:
        await self.outbox.run()
        self._reading.cancel()

    async def _read(self) -> None:
        with self._reading, self._received, suppress(*BROKEN):
            while data := await self._stream.receive_some(READ_BYTES):
                self._protocol.receive_data(bytes(data))
                for event in self._protocol.events():
                    self.heard_at = now = trio.current_time()
                    if not await self._take(event):
                        return
                    earliest = max(self._paced_until, now - _BURST_SECONDS)
                    self._paced_until = earliest + 1 / FRAMES_A_SECOND
                    if self._paced_until > now:
                        await trio.sleep_until(self._paced_until)

    async def _take(self, event: ws.Event) -> bool:
        """Whether to read on."""
        match event:
            case ws.Message():
                text = event.data if isinstance(event.data, str) else ""
                self._text += text
                self._length += len(text.encode() or event.data)
                if self._length > MAX_MESSAGE_BYTES:
                    self._write(ws.CloseConnection(CloseReason.MESSAGE_TOO_BIG))
                    return False
                if event.message_finished:
                    text, self._text, self._length = self._text, "", 0
                    await self._hand_on(text)
            case ws.Ping():
                self._write(event.response())
            case ws.CloseConnection():  # which is also how wsproto reports a bad frame
                if self._protocol.state in (ConnectionState.OPEN, ConnectionState.REMOTE_CLOSING):
                    self.outbox.send(self._protocol.send(event.response()))
                return False
        return True

    async def _hand_on(self, text: str) -> None:
        with suppress(trio.BrokenResourceError):  # the handler has returned
            try:
                self._received.send_nowait(text)
            except trio.WouldBlock:
                await self._received.send(text)
