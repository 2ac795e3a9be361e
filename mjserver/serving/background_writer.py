"""Writing to a pipe or file that may be full, closed or slow, without ever waiting for it."""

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
            # Unlike os.write, open gives a Windows console the characters and not their bytes.
            with suppress(OSError), open(self._descriptor, "wb", 0, closefd=False) as file:
                while data and (written := file.write(data)):
                    data = data[written:]
