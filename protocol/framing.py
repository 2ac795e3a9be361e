"""A byte stream cut into frames, each holding one message."""

import re

from protocol.codec import ProtocolError
from protocol.memo import memoised

MAX_REQUEST_BYTES = 4096
MAX_NOTICE_BYTES = 65536

_PLAIN_LINE = re.compile(rb"(\w[^\r\n\\]*)\r?\n")


@memoised
def _only_frame(data: bytes) -> bytes:
    """The frame, if `data` is one whole line with no escape in it, as nearly every move is."""
    return plain[1] if (plain := _PLAIN_LINE.fullmatch(data)) else b""


class Framer:
    """Collects bytes into frames: lines, joined where one ends in an escaped line end."""

    __slots__ = ("_continued", "_limit", "_unread")

    def __init__(self, limit: int) -> None:
        self._limit = limit
        self._unread = b""
        self._continued = b""

    @property
    def unfinished(self) -> bool:
        """Whether part of a message is waiting for its end."""
        return bool(self._unread or self._continued)

    def feed(self, data: bytes) -> list[bytes]:
        """The frames that `data` completes. Blank lines are dropped.

        Raises `ProtocolError` for a message over the limit; the stream is then beyond repair.
        """
        afresh = not (self._unread or self._continued)
        if afresh and len(data) <= self._limit and (frame := _only_frame(data)):
            return [frame]
        lines = (self._unread + data).split(b"\n")
        self._unread = lines.pop()
        frames = []
        for line in lines:
            line = line.removesuffix(b"\r")
            if self._continued:
                line, self._continued = self._continued + line, b""
            if len(line) > self._limit:
                raise self._too_long()
            if line[-1:] == b"\\" and (len(line) - len(line.rstrip(b"\\"))) % 2:
                self._continued = line + b"\n"
            elif line.strip():
                frames.append(line)
        if len(self._unread) + len(self._continued) > self._limit + 1:
            raise self._too_long()
        return frames

    def _too_long(self) -> ProtocolError:
        return ProtocolError(f"a message is longer than {self._limit} bytes")
