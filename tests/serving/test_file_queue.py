"""A fault in one job with a file ends neither the server nor a later job."""

from contextlib import closing
from functools import partial

import pytest
import trio

from mjserver.serving.file_queue import FileQueue
from mjserver.serving.file_worker import FileWorker
from mjserver.table.refusal import Refusal


@pytest.mark.parametrize("prepare", [lambda: 1 / 0, lambda: lambda: "not picklable"])
def test_a_job_that_cannot_be_made_or_sent_is_refused(prepare):
    answers = []

    async def work(queue):
        for each in (prepare, lambda: partial(abs, -1)):
            queue.submit(each, lambda now, outcome: answers.append(outcome))
        async with trio.open_nursery() as nursery:
            nursery.start_soon(queue.run, lambda change: change(0.0))
            await queue.finish()
            nursery.cancel_scope.cancel()

    with closing(FileWorker()) as worker:
        trio.run(work, FileQueue(worker))
    assert [type(answer) for answer in answers] == [Refusal, int]
