"""Moves repeat, so what is worked out from a few bytes is worth keeping."""

from collections.abc import Callable
from typing import TypeVar

LONGEST_MOVE = 32
KEPT = 8192

T = TypeVar("T")


class _Memo(dict[bytes, T]):
    """`lru_cache` would need a Python call around it, to keep long keys out."""

    def __init__(self, read: Callable[[bytes], T]) -> None:
        self._read = read

    def __missing__(self, data: bytes) -> T:
        value = self._read(data)
        if len(data) <= LONGEST_MOVE:
            if len(self) >= KEPT:
                self.clear()
            self[data] = value
        return value


def memoised(read: Callable[[bytes], T]) -> Callable[[bytes], T]:
    """Only so many short frames are kept, so that a peer cannot fill the memory."""
    return _Memo(read).__getitem__
