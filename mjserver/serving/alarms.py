"""The next deadline of every table."""

import heapq
import math
from collections.abc import Iterator

_FURTHEST = 60.0  # so that the entry of a table that has closed is soon forgotten


class Alarms:
    """A deadline that moves later costs nothing: the alarm rings early, and is set again."""

    def __init__(self) -> None:
        self._set: dict[str, float] = {}
        self._heap: list[tuple[float, str]] = []

    @property
    def deadline(self) -> float:
        return self._heap[0][0] if self._heap else math.inf

    def set(self, now: float, table: str, when: float) -> None:
        if when < self._set.get(table, math.inf):
            when = self._set[table] = min(when, now + _FURTHEST)
            heapq.heappush(self._heap, (when, table))

    def ringing(self, now: float) -> Iterator[str]:
        while self._heap and self._heap[0][0] <= now:
            when, table = heapq.heappop(self._heap)
            if self._set.get(table) == when:
                del self._set[table]
                yield table
