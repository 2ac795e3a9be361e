"""Accepting connections on a listening socket, also when the process has run out of descriptors."""

import errno
import socket
from collections.abc import Awaitable, Callable
from typing import NoReturn

import trio

_SHORTAGES = (errno.EMFILE, errno.ENFILE, errno.ENOBUFS, errno.ENOMEM)
_SHORTAGE_SECONDS = 0.01
_ACCEPTS_A_TURN = 64


async def accept_forever(
    listener: socket.socket,
    connections: trio.Nursery,
    serve: Callable[[socket.socket, str], Awaitable[None]],
    on_shortage: Callable[[], None],
) -> NoReturn:
    """Start `serve` with each new socket and its address. The socket is closed after it."""

    async def serve_and_close(link: socket.socket, origin: str) -> None:
        with link:
            try:
                await serve(link, origin)
            finally:
                trio.lowlevel.notify_closing(link)

    listener.setblocking(False)
    while True:
        await trio.lowlevel.wait_readable(listener)
        try:
            for _ in range(_ACCEPTS_A_TURN):
                link, where = listener.accept()
                origin = where[0] if isinstance(where, tuple) else ""
                connections.start_soon(serve_and_close, link, origin)
        except OSError as error:  # none is left, or else its client has already gone
            if error.errno in _SHORTAGES:
                on_shortage()
                await trio.sleep(_SHORTAGE_SECONDS)
