"""One task for the timers of every seat and page, which costs far less than a task for each."""

import heapq
import math
from collections.abc import Callable
from itertools import count
from typing import NoReturn

import trio

Job = Callable[[float], None]
"""It is given the time, and neither waits nor raises."""


class Scheduler:
    """Jobs that are due together run with nothing between them, and are given the same time."""

    def __init__(self, nursery: trio.Nursery) -> None:
        self._due: dict[Job, float] = {}
        self._heap: list[tuple[float, int, Job]] = []  # with entries that `_due` has outdated
        self._numbers = count()
        self._sleep, self._wakes_at = trio.CancelScope(), -math.inf
        nursery.start_soon(self._run)

    def call_by(self, when: float, job: Job) -> None:
        """A job is called once, at the earliest time that has been asked for it."""
        if when < self._due.get(job, math.inf):
            self._due[job] = when
            heapq.heappush(self._heap, (when, next(self._numbers), job))
            if when < self._wakes_at:
                self._sleep.deadline = self._wakes_at = when

    def cancel(self, job: Job) -> None:
        self._due.pop(job, None)

    async def _run(self) -> NoReturn:
        while True:
            self._wakes_at = self._earliest()
            with trio.CancelScope(deadline=self._wakes_at) as self._sleep:
                await trio.sleep_forever()
            now, jobs, self._wakes_at = trio.current_time(), [], -math.inf
            while self._earliest() <= now:
                jobs.append(job := heapq.heappop(self._heap)[2])
                del self._due[job]
            for job in jobs:
                job(now)

    def _earliest(self) -> float:
        while self._heap:
            when, _, job = self._heap[0]
            if self._due.get(job) == when:
                return when
            heapq.heappop(self._heap)
        return math.inf
