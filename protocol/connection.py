"""A client's end of a connection, on trio."""

import ssl
from collections import deque

import trio

from protocol import notices
from protocol.address import Address, TcpAddress
from protocol.codec import ProtocolError, UnknownMessage, encode
from protocol.framing import MAX_NOTICE_BYTES, Framer
from protocol.memo import memoised
from protocol.requests import Request

CONNECT_SECONDS = 10.0

_decode = memoised(notices.decode)


class ConnectionLost(Exception):
    """The server cannot be reached, or has gone."""


class Connection(trio.abc.AsyncResource):
    """Sends requests and receives notices. Any task may send; one at a time receives."""

    def __init__(self, stream: trio.abc.Stream) -> None:
        self.stream = stream
        self._framer = Framer(MAX_NOTICE_BYTES)
        self._arrived: deque[notices.Notice | ProtocolError] = deque()
        self._sending = trio.StrictFIFOLock()

    @property
    def has_more(self) -> bool:
        """Whether `receive` has a notice ready without reading from the network."""
        return bool(self._arrived)

    async def send(self, *requests: Request) -> None:
        try:
            async with self._sending:
                await self.stream.send_all(b"".join(map(encode, requests)))
        except (trio.BrokenResourceError, trio.ClosedResourceError) as error:
            raise _lost(error) from error

    async def receive(self) -> notices.Notice:
        """The next notice. Messages that we do not know are passed over, as a later server's.

        Raises `ProtocolError` for one that we know and cannot read.
        """
        while not self._arrived:
            await self._read()
        if isinstance(notice := self._arrived.popleft(), ProtocolError):
            raise notice
        return notice

    async def greeted(self, within: float) -> bool:
        """Whether the server opens with our Hello. The reference sends none, so wait briefly."""
        with trio.move_on_after(within):
            while not self._arrived:
                await self._read()
        return self.has_more and isinstance(self._arrived[0], notices.Hello)

    async def aclose(self) -> None:
        await trio.aclose_forcefully(self.stream)

    async def _read(self) -> None:
        try:
            data = await self.stream.receive_some()
            frames = self._framer.feed(bytes(data))
        except (trio.BrokenResourceError, trio.ClosedResourceError, ProtocolError) as error:
            raise _lost(error) from error
        if not data:
            raise ConnectionLost("the server closed the connection")
        for frame in frames:
            try:
                self._arrived.append(_decode(frame))
            except UnknownMessage:
                continue
            except ProtocolError as error:
                self._arrived.append(error)  # raised in its turn, after the notices before it


def _lost(error: Exception) -> ConnectionLost:
    return ConnectionLost(f"the connection broke: {error.__cause__ or error}")


async def connect(address: Address, tls: ssl.SSLContext | None = None) -> Connection:
    """Open a connection, or raise `ConnectionLost` with the cause."""
    stream: trio.abc.Stream
    try:
        with trio.fail_after(CONNECT_SECONDS):
            if isinstance(address, TcpAddress):
                host = address.host
                stream = await trio.open_tcp_stream(host, address.port)
            else:
                host = "localhost"
                stream = await trio.open_unix_socket(address.path)
            if tls:
                stream = trio.SSLStream(stream, tls, server_hostname=host, https_compatible=True)
                try:
                    await stream.do_handshake()
                except BaseException:
                    await trio.aclose_forcefully(stream)
                    raise
    except trio.TooSlowError:
        raise ConnectionLost(f"cannot connect to {address}: no answer") from None
    except (OSError, UnicodeError, trio.BrokenResourceError) as error:
        cause: BaseException = error.__cause__ or error
        if isinstance(cause, BaseExceptionGroup):
            cause = cause.exceptions[0]
        reason = getattr(cause, "strerror", None) or cause
        raise ConnectionLost(f"cannot connect to {address}: {reason}") from error
    return Connection(stream)
