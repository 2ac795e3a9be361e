"""TLS in front of the switchboard: each client is relayed to it through a pair of sockets."""

import socket
import ssl
from collections.abc import Callable
from contextlib import suppress

import trio

HANDSHAKE_SECONDS = 10.0
STALL_SECONDS = 30.0
MAX_HANDSHAKES = 256
"""At one time. One more ends the oldest."""

_GONE = (trio.BrokenResourceError, trio.ClosedResourceError, OSError)


async def serve_tls(
    listeners: list[socket.socket],
    context: ssl.SSLContext,
    connect: Callable[[socket.socket, str], None],
) -> None:
    shaking: dict[trio.CancelScope, None] = {}

    async def shake_hands(secure: trio.SSLStream[trio.SocketStream]) -> bool:
        if len(shaking) >= MAX_HANDSHAKES:
            shaking.pop(oldest := next(iter(shaking)))
            oldest.cancel()
        with trio.move_on_after(HANDSHAKE_SECONDS) as scope:
            shaking[scope] = None
            try:
                await secure.do_handshake()
            finally:
                shaking.pop(scope, None)
        return not scope.cancelled_caught

    async def relay(client: trio.SocketStream) -> None:
        secure = trio.SSLStream(client, context, server_side=True, https_compatible=True)
        with suppress(*_GONE):
            if not await shake_hands(secure):
                return
            where = client.socket.getpeername()
            near, far = socket.socketpair()
            connect(far, where[0] if isinstance(where, tuple) else "")
            plain = trio.SocketStream(trio.socket.from_stdlib_socket(near))
            async with plain, trio.open_nursery() as both_ways:
                both_ways.start_soon(_copy, plain, secure, both_ways.cancel_scope)
                await _copy(secure, plain, both_ways.cancel_scope)

    await trio.serve_listeners(
        relay, [trio.SocketListener(trio.socket.from_stdlib_socket(s.dup())) for s in listeners]
    )


async def _copy(source: trio.abc.Stream, sink: trio.abc.Stream, both: trio.CancelScope) -> None:
    with suppress(*_GONE):
        async for data in source:
            with trio.move_on_after(STALL_SECONDS) as sending:
                await sink.send_all(data)
            if sending.cancelled_caught:
                break
    both.cancel()
