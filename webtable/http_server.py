"""HTTP on Hypercorn, such that whatever goes wrong with a connection ends only that connection.

Hypercorn's own `serve` lets an exception in one connection end them all, so we accept them here.
"""

import logging
import math
import socket
from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from typing import Any, cast

import structlog
import trio
from hypercorn.app_wrappers import ASGIWrapper
from hypercorn.config import Config
from hypercorn.trio.tcp_server import TCPServer
from hypercorn.trio.worker_context import WorkerContext
from hypercorn.typing import ASGIFramework, ConnectionState
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from mjserver.serving.certificate import Certificate
from webtable.errors import RequestError
from webtable.messages import MAX_MESSAGE_BYTES
from webtable.quota import Quota

MAX_CONNECTIONS_A_VISITOR = 512
SEND_SECONDS = 30.0
PING_SECONDS = 2.0
SILENCE_SECONDS = 6.0
"""A WebSocket that has answered no ping for so long is closed. Hypercorn waits for no answer."""
_READ_BYTES = 8192
"""Hypercorn inflates what it has read of a WebSocket message before it looks at the size."""
_MESSAGE_TOO_BIG = b"\x88\x02\x03\xf1"
"""The WebSocket frame that closes with status 1009."""

log = structlog.get_logger()


async def serve_http(
    app: ASGIApp,
    listeners: Sequence[socket.socket],
    certificate: Certificate | None = None,
    most_an_address: int = MAX_CONNECTIONS_A_VISITOR,
) -> None:
    """Until cancelled. A scope's `heard_at()` says when its connection last brought any data."""
    config = Config()
    config.errorlog = logging.getLogger("webtable")  # the application's faults, on stderr
    config.include_server_header = False
    config.websocket_ping_interval = PING_SECONDS
    config.websocket_max_message_size = MAX_MESSAGE_BYTES
    await trio.serve_listeners(
        partial(_serve_connection, app, config, certificate, Quota(most_an_address)),
        [trio.SocketListener(trio.socket.from_stdlib_socket(each)) for each in listeners],
    )


async def _serve_connection(
    app: ASGIApp,
    config: Config,
    certificate: Certificate | None,
    quota: Quota,
    stream: trio.SocketStream,
) -> None:
    async def guarded_app(scope: Scope, receive: Receive, send: Send) -> None:
        async def guarded_send(message: Message) -> None:
            try:
                await send(message)
            except Exception as error:  # as when Hypercorn has answered a bad request by itself
                log.debug("HTTP connection failed", error=repr(error))
                nursery.cancel_scope.cancel()
                await trio.lowlevel.checkpoint()

        if scope["type"] == "websocket":
            limited.expect_pongs()
        await app({**scope, "heard_at": lambda: limited.heard_at}, receive, guarded_send)

    wrapped = ASGIWrapper(cast(ASGIFramework, guarded_app))
    limited = _LimitedStream(stream, certificate)
    try:
        with suppress(RequestError), quota.taken_by(stream.socket.getpeername()[0]):
            async with trio.open_nursery() as nursery:
                nursery.start_soon(_close_when_cancelled, stream)
                await TCPServer(
                    wrapped, config, WorkerContext(None), ConnectionState({}), cast(Any, limited)
                )
                nursery.cancel_scope.cancel()
    except Exception as error:
        log.debug("HTTP connection failed", error=repr(error))


async def _close_when_cancelled(stream: trio.SocketStream) -> None:
    """Hypercorn shields its sends, so only this ends one that the peer does not read."""
    try:
        await trio.sleep_forever()
    finally:
        stream.socket.close()


class _LimitedStream:
    """As much of a `trio.SocketStream` as Hypercorn uses, with the limits that it lacks."""

    def __init__(self, stream: trio.SocketStream, certificate: Certificate | None) -> None:
        self._stream: trio.abc.Stream = stream
        if certificate:  # the handshake is part of the first read, and so within its time limit
            context = certificate.context
            self._stream = trio.SSLStream(stream, context, server_side=True, https_compatible=True)
        self.socket, self.send_eof, self.aclose = stream.socket, stream.send_eof, stream.aclose
        self.heard_at = trio.current_time()
        self._patience = math.inf
        self._receiving = trio.CancelScope()

    def expect_pongs(self) -> None:
        self._patience = SILENCE_SECONDS
        self._receiving.deadline = trio.current_time() + SILENCE_SECONDS

    async def receive_some(self, max_bytes: int) -> bytes | bytearray:
        with trio.move_on_after(self._patience) as self._receiving:
            data = await self._stream.receive_some(min(max_bytes, _READ_BYTES))
            self.heard_at = trio.current_time()
            return data
        self.socket.close()
        raise trio.BrokenResourceError("the peer is silent")

    async def send_all(self, data: bytes) -> None:
        with trio.move_on_after(SEND_SECONDS) as sending:
            await self._stream.send_all(data)
        # After refusing a message as too big, Hypercorn would go on collecting it.
        if sending.cancelled_caught or data == _MESSAGE_TOO_BIG:
            self.socket.close()
