"""The server's work with files, one job at a time and off the event loop."""

import math
import traceback
from collections.abc import Callable
from functools import partial
from typing import Any, NoReturn, TypeVar

import structlog
import trio

from mjserver.records.errors import RecordError
from mjserver.serving.file_worker import FileWorker, JobFault, attempt
from mjserver.table.refusal import Refusal

T = TypeVar("T")
Job = Callable[[], T]
"""It may be sent to another process, so it must be picklable."""

log = structlog.get_logger()


class FileQueue:
    def __init__(self, worker: FileWorker | None) -> None:
        """With no worker, jobs run in a thread, which is enough for one table."""
        self._attempt = worker.attempt if worker else attempt
        self._post, self._jobs = trio.open_memory_channel[
            tuple[Callable[[], Job[Any]], Callable[[float, Any], None]]
        ](math.inf)
        self._unfinished = 0
        self._idle = trio.Event()

    def submit(
        self, prepare: Callable[[], Job[T]], answer: Callable[[float, T | Refusal], None]
    ) -> None:
        """`prepare` makes the job when its turn comes, so it can see what earlier ones did."""
        self._unfinished += 1
        self._post.send_nowait((prepare, answer))

    async def run(self, run_guarded: Callable[[Callable[[float], None]], None]) -> NoReturn:
        while True:
            prepare, answer = await self._jobs.receive()
            try:
                outcome = await trio.to_thread.run_sync(self._attempt, prepare())
            except Exception:
                outcome = JobFault(traceback.format_exc())
            if isinstance(outcome, JobFault):
                log.error("fault in a file", exception=str(outcome))
                outcome = Refusal("A fault in the server")
            elif isinstance(outcome, RecordError):
                outcome = Refusal(str(outcome))
            run_guarded(partial(_answer, answer, outcome))
            self._unfinished -= 1
            if not self._unfinished:
                self._idle.set()

    async def finish(self) -> None:
        """Wait for every job, and for those that their answers lead to."""
        while self._unfinished:
            self._idle = trio.Event()
            await self._idle.wait()


def _answer(answer: Callable[[float, T], None], outcome: T, now: float) -> None:
    answer(now, outcome)
