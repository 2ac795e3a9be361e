"""Moves repeat, so what is worked out from a few bytes is worth keeping."""

from collections.abc import Callable
from typing import TypeVar

LONGEST_MOVE = 32

T = TypeVar("T")


class Memo(dict[bytes, T]):
    """`memo[data]` is `read(data)`. Only short data is kept, and a full memo starts afresh."""

    __slots__ = ("_read", "_size")

    def __init__(self, read: Callable[[bytes], T], size: int) -> None:
        self._read, self._size = read, size

    def __missing__(self, data: bytes) -> T:
        found = self._read(data)
        if len(data) <= LONGEST_MOVE:
            if len(self) >= self._size:
                self.clear()
            self[data] = found
        return found
