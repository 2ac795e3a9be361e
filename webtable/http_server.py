"""HTTP on Hypercorn, such that whatever goes wrong with a connection ends only that connection.

Hypercorn's own `serve` lets an exception in one connection end them all, so we accept them here.
"""

import logging
import socket
from collections.abc import Sequence
from contextlib import suppress
from typing import Any, NoReturn, Protocol, cast

import structlog
import trio
from hypercorn.app_wrappers import ASGIWrapper
from hypercorn.config import Config
from hypercorn.trio.tcp_server import TCPServer
from hypercorn.trio.worker_context import WorkerContext
from hypercorn.typing import ASGIFramework, ConnectionState
from starlette.types import Message, Receive, Scope, Send

from mjserver.serving.certificate import Certificate
from mjserver.serving.socket_stream import DirectSocketStream
from webtable.errors import RequestError
from webtable.outbox import SEND_SECONDS, Outbox
from webtable.quota import Quota
from webtable.websocket import WebSocket

MAX_CONNECTIONS_A_VISITOR = 512
_CHECK_SECONDS = 0.1

log = structlog.get_logger()


class Application(Protocol):
    async def answer(self, scope: Scope, receive: Receive, send: Send) -> None:
        """An HTTP request, by ASGI."""

    async def serve_socket(self, socket: WebSocket) -> None: ...


class HttpServer:
    def __init__(
        self,
        app: Application,
        certificate: Certificate | None = None,
        most_an_address: int = MAX_CONNECTIONS_A_VISITOR,
    ) -> None:
        self._app, self._certificate, self._quota = app, certificate, Quota(most_an_address)
        self._sockets: set[WebSocket] = set()
        self._config = Config()
        self._config.errorlog = logging.getLogger("webtable")  # the application's faults, on stderr
        self._config.include_server_header = False

    async def serve(self, listeners: Sequence[socket.socket]) -> NoReturn:
        ours = [trio.SocketListener(trio.socket.from_stdlib_socket(each)) for each in listeners]
        async with trio.open_nursery() as nursery:
            nursery.start_soon(trio.serve_listeners, self._serve_connection, ours)
            while True:
                await trio.sleep(_CHECK_SECONDS)
                now = trio.current_time()
                for websocket in self._sockets:
                    websocket.check_peer(now)

    async def _serve_connection(self, carrier: trio.SocketStream) -> None:
        stream: trio.abc.Stream = carrier
        if self._certificate:  # the handshake is part of the first read, and so has its time limit
            context = self._certificate.context
            stream = trio.SSLStream(carrier, context, server_side=True, https_compatible=True)
        try:
            with suppress(RequestError), self._quota.taken_by(carrier.socket.getpeername()[0]):
                if (upgrade := await self._answer_requests(stream, carrier)) is None:
                    return
                if self._certificate:
                    await self._serve_socket(WebSocket(upgrade, stream, Outbox(stream)))
                    return
                with socket.socket(fileno=carrier.socket.detach()) as link:
                    direct = DirectSocketStream(link)
                    outbox = Outbox(direct, direct.send_nowait)
                    await self._serve_socket(WebSocket(upgrade, direct, outbox))
        except Exception as error:
            log.debug("HTTP connection failed", error=repr(error))

    async def _serve_socket(self, websocket: WebSocket) -> None:
        self._sockets.add(websocket)
        try:
            await websocket.serve(self._app.serve_socket)
        finally:
            self._sockets.remove(websocket)

    async def _answer_requests(
        self, stream: trio.abc.Stream, carrier: trio.SocketStream
    ) -> Scope | None:
        """Until the connection ends, or asks to be a WebSocket. That request is returned."""
        lent, upgrade = _LentStream(stream, carrier), None

        async def guarded_app(scope: Scope, receive: Receive, send: Send) -> None:
            nonlocal upgrade

            async def guarded_send(message: Message) -> None:
                try:
                    await send(message)
                except Exception as error:  # as when Hypercorn has answered a bad request itself
                    log.debug("HTTP connection failed", error=repr(error))
                    nursery.cancel_scope.cancel()
                    await trio.lowlevel.checkpoint()

            if scope["type"] == "websocket":
                upgrade, lent.taken_back = scope, True
                nursery.cancel_scope.cancel()
            else:
                await self._app.answer(scope, receive, guarded_send)

        wrapped = ASGIWrapper(cast(ASGIFramework, guarded_app))
        async with trio.open_nursery() as nursery:
            nursery.start_soon(lent.close_when_cancelled)
            await TCPServer(
                wrapped, self._config, WorkerContext(None), ConnectionState({}), cast(Any, lent)
            )
            nursery.cancel_scope.cancel()
        return upgrade


class _LentStream:
    """As much of a `trio.SocketStream` as Hypercorn uses, with a limit on the time to send."""

    def __init__(self, stream: trio.abc.Stream, carrier: trio.SocketStream) -> None:
        self._stream, self._carrier = stream, carrier
        self.socket, self.receive_some = carrier.socket, stream.receive_some
        self.taken_back = False
        """Hypercorn can then neither write to it nor close it."""

    async def send_all(self, data: bytes) -> None:
        if not self.taken_back:
            with trio.move_on_after(SEND_SECONDS) as sending:
                await self._stream.send_all(data)
            if sending.cancelled_caught:
                self.socket.close()

    async def send_eof(self) -> None:
        if not self.taken_back:
            await self._carrier.send_eof()

    async def aclose(self) -> None:
        if not self.taken_back:
            self.socket.close()

    async def close_when_cancelled(self) -> None:
        """Hypercorn shields its sends, so only this ends one that the peer does not read."""
        try:
            await trio.sleep_forever()
        finally:
            await self.aclose()
