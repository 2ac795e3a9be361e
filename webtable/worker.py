"""Other processes for slow work, so that no table waits for a hint, a review or a picture."""

import multiprocessing
import os
import pickle
import signal
import threading
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from typing import Any, TypeVar, TypeVarTuple

import trio

from webtable.errors import RequestError

PROCESSES = 2
MAX_JOBS = 32

T = TypeVar("T")
Args = TypeVarTuple("Args")


class Worker:
    """The processes start when they are first needed."""

    def __init__(self) -> None:
        self._pool = _new_pool()
        self._jobs = 0

    async def run(self, job: Callable[[*Args], T], *args: *Args) -> T:
        if self._jobs >= MAX_JOBS:
            raise RequestError("The table is too busy for that just now")
        pool = self._pool
        try:
            # Pickled here: the pool would do it in a thread, while play changes the arguments.
            future = pool.submit(_do, pickle.dumps((job, args)))
            self._jobs += 1
            try:
                answer: T = await trio.to_thread.run_sync(future.result, abandon_on_cancel=True)
                return answer
            finally:
                future.cancel()
                self._jobs -= 1
        except BrokenExecutor:
            if pool is self._pool:
                self._pool = _new_pool()
            raise RequestError("That could not be worked out; please try again") from None

    def close(self) -> None:
        self._pool.shutdown(cancel_futures=True)


def _do(task: bytes) -> Any:
    job, args = pickle.loads(task)
    return job(*args)


def _new_pool() -> ProcessPoolExecutor:
    return ProcessPoolExecutor(PROCESSES, multiprocessing.get_context("spawn"), _follow_parent)


def _follow_parent() -> None:
    """Leave Ctrl-C to the parent, and end with it even if it is killed."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)

    def wait() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
        os._exit(0)

    threading.Thread(target=wait, daemon=True).start()
