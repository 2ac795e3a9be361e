"""Writing to a pipe or file that may be full, closed or slow, without ever waiting for it."""

import os
import queue
import threading
from contextlib import suppress

MAX_WAITING = 100_000
"""Texts. Later ones are dropped until the reader catches up."""
CLOSE_SECONDS = 2.0


class BackgroundWriter:
    """Hands lines to a thread of its own."""

    def __init__(self, descriptor: int) -> None:
        self._descriptor = descriptor
        self._waiting: queue.SimpleQueue[str | None] = queue.SimpleQueue()
        self._writer = threading.Thread(target=self._write_all, daemon=True)
        self._writer.start()

    def write(self, text: str) -> None:
        """Write one or more lines soon, as UTF-8."""
        if self._waiting.qsize() < MAX_WAITING:
            self._waiting.put(text)

    def close(self) -> None:
        self._waiting.put(None)
        self._writer.join(CLOSE_SECONDS)

    def _write_all(self) -> None:
        # Not through sys.stdout: Python would wait for that file's lock when it exits.
        while (text := self._waiting.get()) is not None:
            data = f"{text}\n".encode(errors="backslashreplace")
            with suppress(OSError):
                while data:
                    data = data[os.write(self._descriptor, data) :]
