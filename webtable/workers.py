"""Other processes for slow work, so that no table waits for a hint, a review or a picture."""

import multiprocessing
import os
import pickle
import signal
import threading
import traceback
from collections.abc import Callable
from typing import Any, TypeVar, TypeVarTuple

import trio

from webtable.errors import RequestError

PROCESSES = 2
MAX_JOBS = 32
JOB_SECONDS = 120.0
ABANDONED_SECONDS = 0.5
"""How long a job may go on once nobody waits for it. Most end sooner than a new process starts."""

T = TypeVar("T")
Args = TypeVarTuple("Args")


class WorkerPool:
    """Runs functions in processes that start when they are needed, and end with the nursery."""

    def __init__(self, nursery: trio.Nursery, job_seconds: float = JOB_SECONDS) -> None:
        self._nursery, self._job_seconds = nursery, job_seconds
        self._idle: list[_Worker] = []
        self._free = trio.Semaphore(PROCESSES)
        nursery.start_soon(self._kill_idle_when_cancelled)

    async def run(self, function: Callable[[*Args], T], *args: *Args) -> T:
        """Cancelling this stops the work."""
        if self._free.statistics().tasks_waiting >= MAX_JOBS:
            raise RequestError("The table is too busy for that just now")
        job = _Job(pickle.dumps((function, args)))  # now, before play changes the arguments
        await self._free.acquire()
        self._nursery.start_soon(self._complete, job)
        try:
            await job.done.wait()
        finally:
            job.scope.deadline = trio.current_time() + ABANDONED_SECONDS
        if job.answer is None:
            raise RequestError("That could not be worked out; please try again")
        result: T
        result, error = pickle.loads(job.answer)
        if error:
            raise error
        return result

    async def _complete(self, job: "_Job") -> None:
        worker = self._idle.pop() if self._idle else _Worker()
        try:
            with job.scope, trio.move_on_after(self._job_seconds):
                job.answer = await worker.answer(job.task)
        finally:
            if job.answer is None:
                worker.kill()
            else:
                self._idle.append(worker)
            self._free.release()
            job.done.set()

    async def _kill_idle_when_cancelled(self) -> None:
        try:
            await trio.sleep_forever()
        finally:
            for worker in self._idle:
                worker.kill()


class _Job:
    def __init__(self, task: bytes) -> None:
        self.task = task
        self.answer: bytes | None = None
        self.scope = trio.CancelScope()
        self.done = trio.Event()


class _Worker:
    def __init__(self) -> None:
        context = multiprocessing.get_context("spawn")
        self._pipe, self._far_end = context.Pipe()
        self._process = context.Process(target=_serve, args=[self._far_end], daemon=True)

    async def answer(self, task: bytes) -> bytes | None:
        """None if the process has died, or cannot start."""
        try:
            if self._process.pid is None:
                with self._far_end:
                    await trio.to_thread.run_sync(self._process.start)
            return await trio.to_thread.run_sync(self._exchange, task, abandon_on_cancel=True)
        except (EOFError, OSError):
            return None

    def kill(self) -> None:
        if self._process.pid is not None:
            self._process.kill()

    def _exchange(self, task: bytes) -> bytes:
        self._pipe.send_bytes(task)
        return self._pipe.recv_bytes()


def _serve(pipe: Any) -> None:
    """A worker's life. It leaves Ctrl-C to its parent, and ends with it even if that is killed."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    try:
        while True:
            pipe.send_bytes(_outcome(pipe.recv_bytes()))
    except (EOFError, OSError):
        return


def _outcome(task: bytes) -> bytes:
    function, args = pickle.loads(task)
    try:
        return pickle.dumps((function(*args), None))
    except Exception as error:  # raised again in the parent
        error.add_note(traceback.format_exc())
        return pickle.dumps((None, error))


def _exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
    os._exit(0)
