"""Sending on a stream without waiting for its peer."""

from collections.abc import Callable
from contextlib import suppress

import trio

from mjserver.serving.connections import BROKEN

SEND_SECONDS = 30.0
"""A peer that takes longer to read what is waiting has gone."""


class Outbox:
    """What the stream does not take at once waits for `run`."""

    def __init__(
        self, stream: trio.abc.Stream, send_nowait: Callable[[bytes], bytes] | None = None
    ) -> None:
        """`send_nowait`, if the stream has one, sends what it can and returns the rest."""
        self.is_behind = False
        self._stream, self._send_nowait = stream, send_nowait
        self._backlog: list[bytes] = []
        self._wanted = trio.Event()
        self._finishing = False
        self._on_caught_up: Callable[[], None] | None = None

    def send(self, data: bytes) -> None:
        if self._send_nowait and not self.is_behind:
            data = self._send_nowait(data)
        if data:
            self._backlog.append(data)
            self.is_behind = True
            self._wanted.set()

    def call_when_caught_up(self, callback: Callable[[], None]) -> None:
        """Once, and in place of any other."""
        self._on_caught_up = callback

    def finish(self) -> None:
        self._finishing = True
        self._wanted.set()

    async def run(self) -> None:
        """Until the peer has gone, or all has been sent after `finish`."""
        with suppress(*BROKEN, trio.TooSlowError):
            while self._backlog or not self._finishing:
                await self._wanted.wait()
                while self._backlog:
                    data, self._backlog = b"".join(self._backlog), []
                    with trio.fail_after(SEND_SECONDS):
                        await self._stream.send_all(data)
                self._wanted, self.is_behind = trio.Event(), False
                callback, self._on_caught_up = self._on_caught_up, None
                if callback:
                    callback()
