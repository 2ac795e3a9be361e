"""Spreading a contest's hands over processes or a Dask cluster."""

import multiprocessing
import signal
import sys
from collections import deque
from collections.abc import Generator, Iterator
from concurrent.futures import BrokenExecutor, Executor, Future, ProcessPoolExecutor
from contextlib import contextmanager

from mjserver.system import MAX_POOL_PROCESSES
from robots.arena.contest import Contest, Fault, Share

BATCH = 16
_BATCHES_AHEAD = 512
_SCHEDULER_SECONDS = 10

Batch = list[list[Share]] | Fault


class WorkerError(Exception):
    """The workers cannot be reached, or one has died."""


def batches(contest: Contest, hands: int, workers: int, scheduler: str | None) -> Generator[Batch]:
    """The results in order of hand, however many workers there are."""
    parts = (range(first, min(first + BATCH, hands + 1)) for first in range(1, hands + 1, BATCH))
    if workers == 1 and not scheduler:
        yield from map(contest.play_all, parts)
        return
    with _cluster(scheduler) if scheduler else _processes(workers) as executor:
        pending: deque[Future[Batch]] = deque()
        for part in parts:
            pending.append(executor.submit(contest.play_all, part))
            if len(pending) > _BATCHES_AHEAD:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()


def _start_worker() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the parent to handle
    sys.stdout = sys.stderr


@contextmanager
def _processes(workers: int) -> Iterator[Executor]:
    context = multiprocessing.get_context("spawn")
    pool = ProcessPoolExecutor(min(workers, MAX_POOL_PROCESSES), context, _start_worker)
    try:
        yield pool
    except BrokenExecutor:
        raise WorkerError("a worker process died; --workers 1 may show why") from None
    finally:
        # A strategy may be in a loop, so do not wait for the hands in play.
        for child in multiprocessing.active_children():
            child.terminate()
        pool.shutdown(cancel_futures=True)


@contextmanager
def _cluster(scheduler: str) -> Iterator[Executor]:
    try:
        from distributed import Client, KilledWorker
    except ImportError:
        raise WorkerError("--scheduler needs Dask: pip install distributed") from None
    try:
        with Client(scheduler, timeout=_SCHEDULER_SECONDS) as client:  # type: ignore[no-untyped-call]
            yield client.get_executor(pure=False)
    except (OSError, ValueError, KilledWorker) as error:
        raise WorkerError(f"the cluster at {scheduler} failed: {error}") from None
