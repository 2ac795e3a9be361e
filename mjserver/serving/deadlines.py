"""The next deadline of every table."""

import heapq
import math
from collections.abc import Iterator

_FURTHEST = 60.0  # so that the entry of a table that has closed is soon forgotten


class Deadlines:
    """A deadline that moves later costs nothing: it comes up early, and is set again."""

    def __init__(self) -> None:
        self.earliest = math.inf
        self._set: dict[str, float] = {}
        self._heap: list[tuple[float, str]] = []

    def set(self, now: float, key: str, when: float) -> None:
        if when < self._set.get(key, math.inf):
            when = self._set[key] = min(when, now + _FURTHEST)
            heapq.heappush(self._heap, (when, key))
            self.earliest = self._heap[0][0]

    def take_due(self, now: float) -> Iterator[str]:
        while self.earliest <= now:
            when, key = heapq.heappop(self._heap)
            self.earliest = self._heap[0][0] if self._heap else math.inf
            if self._set.get(key) == when:
                del self._set[key]
                yield key
