"""Timers, and sending to a peer that is slow or silent."""

import json

import trio
import wsproto
from trio.testing import memory_stream_pair, wait_all_tasks_blocked
from wsproto import events as ws

from webtable.outbox import Outbox
from webtable.scheduler import Scheduler
from webtable.websocket import WebSocket

HEADERS = [
    *((b"host", b"here"), (b"upgrade", b"websocket"), (b"connection", b"upgrade")),
    *((b"sec-websocket-version", b"13"), (b"sec-websocket-key", b"A" * 22 + b"==")),
]


async def test_a_job_is_called_once_at_the_earliest_time_asked(nursery, autojump_clock):
    scheduler, first, second, cancelled = Scheduler(nursery), [], [], []
    for when in (5, 2, 9):
        scheduler.call_by(when, first.append)
    scheduler.call_by(3, cancelled.append)
    await trio.sleep(1)
    scheduler.call_by(1.5, second.append)
    scheduler.cancel(cancelled.append)
    await trio.sleep(3)
    scheduler.call_by(7, first.append)
    scheduler.call_by(8, second.append)
    scheduler.call_soon(second.append)
    await trio.sleep(10)
    assert (first, second, cancelled) == ([2, 7], [1.5, 4], [])


async def test_what_a_stream_does_not_take_at_once_follows_in_order():
    near, far = memory_stream_pair()
    taken, caught_up = [], []

    def take_two_bytes(data):
        taken.append(data[:2])
        return data[2:]

    outbox = Outbox(near, take_two_bytes)
    for data in (b"a", b"bcde", b"f"):
        outbox.send(data)
    assert taken == [b"a", b"bc"] and outbox.is_behind
    outbox.call_when_caught_up(lambda: caught_up.append(outbox.is_behind))
    outbox.finish()
    await outbox.run()
    assert (await far.receive_some(), caught_up) == (b"def", [False])


async def test_a_peer_that_answers_pings_stays_and_one_silent_for_5_seconds_goes(
    nursery, autojump_clock
):
    near, far = memory_stream_pair()
    scope = {"type": "websocket", "headers": HEADERS, "raw_path": b"/"}
    socket, gone = WebSocket(scope, near, Outbox(near)), trio.Event()

    async def echo(socket):
        socket.accept()
        async for text in socket.messages:
            socket.send({"echo": text})
        gone.set()

    async def check():
        while True:
            await trio.sleep(0.125)
            socket.check_peer(trio.current_time())

    nursery.start_soon(socket.serve, echo)
    nursery.start_soon(check)
    await wait_all_tasks_blocked()
    assert (await far.receive_some()).startswith(b"HTTP/1.1 101")
    peer = wsproto.Connection(wsproto.ConnectionType.CLIENT)

    async def next_event():
        peer.receive_data(await far.receive_some())
        return next(peer.events())

    for _ in range(5):
        await far.send_all(peer.send((await next_event()).response()))
    await far.send_all(peer.send(ws.TextMessage("é", message_finished=False)))
    await far.send_all(peer.send(ws.TextMessage("中")))
    assert json.loads((await next_event()).data) == {"echo": "é中"}
    assert trio.current_time() == 10
    await gone.wait()
    assert trio.current_time() == 15
