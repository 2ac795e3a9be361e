"""Moves repeat, so what is worked out from a few bytes is worth keeping."""

from collections.abc import Callable
from functools import lru_cache, wraps
from typing import TypeVar

LONGEST_MOVE = 32
_KEPT = 8192

T = TypeVar("T")


def memoised(read: Callable[[bytes], T]) -> Callable[[bytes], T]:
    """Only short frames are kept, so that a peer cannot fill the memory."""
    cached = lru_cache(_KEPT)(read)

    @wraps(read, updated=())
    def read_once(frame: bytes) -> T:
        return cached(frame) if len(frame) <= LONGEST_MOVE else read(frame)

    return read_once
