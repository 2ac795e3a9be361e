"""Spreading a contest's hands over processes or a Dask cluster."""

import multiprocessing
import os
import secrets
import signal
import sys
import threading
from collections import deque
from collections.abc import Generator, Iterator, Sequence
from concurrent.futures import BrokenExecutor, Executor, Future, ProcessPoolExecutor
from contextlib import contextmanager
from functools import partial

from mjserver.system import (
    MAX_POOL_PROCESSES,
    allow_imports_from_working_folder,
    no_imports_from_working_folder,
)
from robots.arena.contest import Contest
from robots.arena.lineup import Fault, Lineup, Played
from robots.arena.program import is_program

BATCH = 16
_BATCHES_AHEAD = 512
_SCHEDULER_SECONDS = 10

Batch = list[tuple[int, Played | Fault]]
"""Hands, each with the index of its contest."""


class WorkerError(Exception):
    """The workers cannot be reached, or one has died."""


class _Worker(threading.local):
    """The entrants that a worker keeps from one batch to the next. Dask's workers have threads."""

    def __init__(self) -> None:
        self.run = ""
        self.lineups: list[Lineup] = []

    def stop_programs(self) -> None:
        for lineup in self.lineups:
            lineup.close()


_worker = _Worker()


def batches(
    contests: Sequence[Contest], numbers: range, workers: int, scheduler: str | None
) -> Generator[Batch]:
    """Each of those hands in every contest, in order of hand, however many workers there are."""
    parts = (numbers[first : first + BATCH] for first in range(0, len(numbers), BATCH))
    play = partial(_play_on_cluster if scheduler else _play, secrets.token_hex(8), contests)
    if workers == 1 and not scheduler:
        try:
            yield from map(play, parts)
        finally:
            _worker.stop_programs()
        return
    has_programs = any(is_program(name) for contest in contests for name in contest.entrants)
    with _cluster(scheduler) if scheduler else _processes(workers, has_programs) as executor:
        pending: deque[Future[Batch]] = deque()
        for part in parts:
            pending.append(executor.submit(play, part))
            if len(pending) > _BATCHES_AHEAD:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()


def _play(run: str, contests: Sequence[Contest], numbers: range) -> Batch:
    """Stops at the first fault."""
    if _worker.run != run:
        _worker.run, _worker.lineups = run, [Lineup(contest) for contest in contests]
    batch: Batch = []
    for number in numbers:
        for index, lineup in enumerate(_worker.lineups):
            batch.append((index, played := lineup.play(number)))
            if isinstance(played, Fault):
                return batch
    return batch


def _play_on_cluster(run: str, contests: Sequence[Contest], numbers: range) -> Batch:
    """Its workers outlive the run, and are not told when that ends."""
    try:
        return _play(run, contests, numbers)
    finally:
        _worker.stop_programs()


def _start_worker(has_programs: bool) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the parent to handle
    allow_imports_from_working_folder()  # a program in Python may need the files beside it
    if has_programs:
        signal.signal(signal.SIGTERM, _end_worker)
    threading.Thread(target=_end_with_parent, daemon=True).start()
    sys.stdout = sys.stderr


def _end_with_parent() -> None:
    """Or the workers of a run that is killed would wait for more hands for ever."""
    parent = multiprocessing.parent_process()
    assert parent
    parent.join()
    os.kill(os.getpid(), signal.SIGTERM)


def _end_worker(*_: object) -> None:
    signal.signal(signal.SIGTERM, signal.SIG_IGN)  # the pool sends another when one worker ends
    try:
        _worker.stop_programs()
    finally:
        os._exit(0)


@contextmanager
def _processes(workers: int, has_programs: bool) -> Iterator[Executor]:
    context = multiprocessing.get_context("spawn")
    size = min(workers, MAX_POOL_PROCESSES)
    with no_imports_from_working_folder():
        pool = ProcessPoolExecutor(size, context, _start_worker, (has_programs,))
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
        raise WorkerError("--scheduler needs Dask: pip install '.[dask]' in a clone") from None
    try:
        with Client(scheduler, timeout=_SCHEDULER_SECONDS) as client:  # type: ignore[no-untyped-call]
            yield client.get_executor(pure=False)
    except (OSError, ValueError, KilledWorker) as error:
        raise WorkerError(f"the cluster at {scheduler} failed: {error}") from None
