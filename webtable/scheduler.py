"""The timers of every seat and page, which cost far less together than with a task for each."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterable
from typing import NoReturn

import trio

TICKS_A_SECOND = 100

Job = Callable[[float], None]
"""It is given the time, and neither waits nor raises."""


class Scheduler:
    """Jobs that are due together run with nothing between them, and are given the same time."""

    def __init__(self, nursery: trio.Nursery) -> None:
        self._soon: dict[Job, None] = {}
        self._wanted = trio.Event()
        self._tick_of: dict[Job, int] = {}
        self._jobs_at: defaultdict[int, dict[Job, None]] = defaultdict(dict)
        self._sleep, self._wakes_at = trio.CancelScope(), -math.inf
        nursery.start_soon(self._run_soon)
        nursery.start_soon(self._run_timed)

    def call_soon(self, job: Job) -> None:
        """Once the tasks that are ready have run. It takes the place of a later call."""
        self._soon[job] = None
        self._wanted.set()

    def call_by(self, when: float, job: Job) -> None:
        """A job is called once, at the first tick from the earliest time that has been asked."""
        if when == math.inf or job in self._soon:
            return
        if (tick := math.ceil(when * TICKS_A_SECOND)) < self._tick_of.get(job, math.inf):
            self.cancel(job)
            self._tick_of[job], self._jobs_at[tick][job] = tick, None
            if tick < self._wakes_at:
                self._wakes_at, self._sleep.deadline = tick, tick / TICKS_A_SECOND

    def cancel(self, job: Job) -> None:
        """Any timed call of it."""
        if (tick := self._tick_of.pop(job, None)) is not None:
            del self._jobs_at[tick][job]
            if not self._jobs_at[tick]:
                del self._jobs_at[tick]

    async def _run_soon(self) -> NoReturn:
        while True:
            await self._wanted.wait()
            jobs, self._soon, self._wanted = self._soon, {}, trio.Event()
            self._call(jobs)

    async def _run_timed(self) -> NoReturn:
        while True:
            self._wakes_at = min(self._jobs_at, default=math.inf)
            with trio.CancelScope(deadline=self._wakes_at / TICKS_A_SECOND) as self._sleep:
                await trio.sleep_forever()
            latest = max(self._wakes_at, trio.current_time() * TICKS_A_SECOND)
            self._wakes_at = -math.inf
            due = sorted(tick for tick in self._jobs_at if tick <= latest)
            self._call([job for tick in due for job in self._jobs_at[tick]])

    def _call(self, jobs: Iterable[Job]) -> None:
        now = trio.current_time()
        for job in jobs:
            self.cancel(job)
            job(now)
