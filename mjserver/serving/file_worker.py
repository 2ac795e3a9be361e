"""Doing the server's work with files in a process of its own.

A thread would hold the interpreter's lock, and every send and receive would then wait for it.
"""

import os
import pickle
import signal
import subprocess
import sys
import traceback
from collections.abc import Callable
from contextlib import suppress
from typing import IO, TypeVar

from mjserver.records.errors import RecordError
from mjserver.system import child_process_options

T = TypeVar("T")

_COMMAND = (sys.executable, "-P", "-c", f"from {__name__} import main; main()")


class JobFault(Exception):
    """An exception in a job that is our own fault. The message is its traceback."""


def attempt(job: Callable[[], T]) -> T | RecordError | JobFault:
    """What a job gives, or else why it failed."""
    try:
        return job()
    except RecordError as error:
        return RecordError(str(error))
    except (OSError, UnicodeError) as error:
        return RecordError(getattr(error, "strerror", None) or str(error))
    except Exception:
        return JobFault(traceback.format_exc())


class FileWorker:
    """It blocks, so use it from one thread at a time. The process starts when it is needed."""

    def __init__(self) -> None:
        self._process: subprocess.Popen[bytes] | None = None

    def attempt(self, job: Callable[[], T]) -> T | RecordError | JobFault:
        task = pickle.dumps(job)
        for _ in range(2):  # the process may have been killed since its last job
            try:
                tasks, outcomes = self._pipes()
                tasks.write(task)
                tasks.flush()
                outcome: T | RecordError | JobFault = pickle.load(outcomes)
                return outcome
            except (OSError, EOFError, pickle.UnpicklingError):
                self.close()
        # With no descriptor or memory to spare for a process, it is better slow than lost.
        return attempt(job)

    def close(self) -> None:
        process, self._process = self._process, None
        if process:
            with suppress(OSError), process:
                process.kill()

    def _pipes(self) -> tuple[IO[bytes], IO[bytes]]:
        if self._process is None:
            self._process = subprocess.Popen(
                _COMMAND, stdin=subprocess.PIPE, stdout=subprocess.PIPE, **child_process_options()
            )
        assert self._process.stdin and self._process.stdout
        return self._process.stdin, self._process.stdout


def main() -> None:
    """Until the server closes the pipe. It still has games to save after a signal."""
    for stop in (signal.SIGINT, signal.SIGTERM):
        signal.signal(stop, signal.SIG_IGN)
    with suppress(EOFError, OSError, pickle.UnpicklingError):
        while True:
            sys.stdout.buffer.write(pickle.dumps(attempt(pickle.load(sys.stdin.buffer))))
            sys.stdout.buffer.flush()
    os._exit(0)  # or Python would flush the closed pipe again, and complain
