"""Clients that come over TLS."""

import socket

import trio

from mjserver.serving.certificate import Certificate
from mjserver.serving.connections import BROKEN, Connection
from mjserver.serving.server import Server
from mjserver.serving.socket_stream import DirectSocketStream

HANDSHAKE_SECONDS = 10.0
MAX_HANDSHAKES = 256
"""At one time. One more ends the oldest."""


class TlsEntrance:
    """Gives the server each client that completes a handshake in time."""

    def __init__(self, server: Server, certificate: Certificate) -> None:
        self._server, self._certificate = server, certificate
        self._handshakes: dict[trio.CancelScope, None] = {}  # oldest first

    async def serve(self, link: socket.socket, origin: str) -> None:
        carrier, context = DirectSocketStream(link), self._certificate.context
        secure = trio.SSLStream(carrier, context, server_side=True, https_compatible=True)
        if await self._shake_hands(secure):
            await Connection(secure, carrier).serve(self._server, origin)

    async def _shake_hands(self, secure: trio.SSLStream[DirectSocketStream]) -> bool:
        if len(self._handshakes) >= MAX_HANDSHAKES:
            self._handshakes.pop(oldest := next(iter(self._handshakes)))
            oldest.cancel()
        with trio.move_on_after(HANDSHAKE_SECONDS) as scope:
            self._handshakes[scope] = None
            try:
                await secure.do_handshake()
            except BROKEN:
                return False
            finally:
                self._handshakes.pop(scope, None)
        return not scope.cancelled_caught
