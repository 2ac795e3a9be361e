"""A connection within the process. Trio's own is in `trio.testing`, which imports pytest."""

import trio

_CHUNKS = 16  # that can wait in one direction


class MemoryStream(trio.abc.HalfCloseableStream):
    def __init__(
        self, outgoing: trio.MemorySendChannel[bytes], incoming: trio.MemoryReceiveChannel[bytes]
    ) -> None:
        self._outgoing, self._incoming = outgoing, incoming
        self._unread = b""

    async def send_all(self, data: bytes | bytearray | memoryview) -> None:
        if data:
            await self._outgoing.send(bytes(data))
        else:
            await trio.lowlevel.checkpoint()

    def send_nowait(self, data: bytes) -> bytes:
        """Returns what could not be sent."""
        try:
            self._outgoing.send_nowait(data)
        except (trio.WouldBlock, trio.BrokenResourceError, trio.ClosedResourceError):
            return data
        return b""

    async def wait_send_all_might_not_block(self) -> None:
        await trio.lowlevel.checkpoint()

    async def send_eof(self) -> None:
        await self._outgoing.aclose()

    async def receive_some(self, max_bytes: int | None = None) -> bytes:
        if self._unread:
            await trio.lowlevel.checkpoint()
        else:
            self._unread = await anext(self._incoming, b"")
        data = self._unread[:max_bytes]
        self._unread = self._unread[len(data) :]
        return data

    async def aclose(self) -> None:
        self._incoming.close()
        await self._outgoing.aclose()


def memory_stream_pair() -> tuple[MemoryStream, MemoryStream]:
    to_second, from_first = trio.open_memory_channel[bytes](_CHUNKS)
    to_first, from_second = trio.open_memory_channel[bytes](_CHUNKS)
    return MemoryStream(to_second, from_second), MemoryStream(to_first, from_first)
