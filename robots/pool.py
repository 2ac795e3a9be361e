"""The process that plays a server's robot seats: ``python -P -m robots.pool``.

The server writes one JSON order a line on stdin, and closes it to end the process.
"""

import json
import os
import signal
import ssl
import sys
import time
import traceback
from contextlib import suppress
from functools import cache

import trio

from protocol.address import parse_address
from protocol.connection import ConnectionLost
from protocol.joining import JoinOptions, Refused
from protocol.requests import ROBOT
from robots.client import Client
from robots.style import NAMED, PLAIN
from robots.threads import use_one_thread
from robots.tiers import robot_for

HEARTBEAT_SECONDS = 1.0


class _Heartbeat(trio.abc.Instrument):
    """Shows the server that we have not frozen, also while thousands of robots wait their turn."""

    def __init__(self) -> None:
        self._due = 0.0

    def after_task_step(self, task: trio.lowlevel.Task) -> None:
        if (now := time.monotonic()) >= self._due:
            self._due = now + HEARTBEAT_SECONDS / 2
            with suppress(OSError):  # the server has gone, and stdin will say so
                os.write(sys.stdout.fileno(), b".")


@cache
def _trusting_tls() -> ssl.SSLContext:
    """The server is our own parent, whose certificate is for its public name."""
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    context.check_hostname, context.verify_mode = False, ssl.CERT_NONE
    return context


async def _play_seat(line: str) -> None:
    try:
        order = json.loads(line)
        person = order["person"]
        options = JoinOptions(
            address=parse_address(order["address"]),
            tls=_trusting_tls() if order["tls"] else None,
            id=person["id"],
            name=person["name"],
            kind=ROBOT,
            game=order["game"],
            ticket=order["ticket"],
        )
        personality = NAMED.get(person["personality"], PLAIN)
        await Client(options, robot_for(person["robot"], personality=personality)).play()
    except (Refused, ConnectionLost):
        pass  # the server sends a new order if it still wants a robot there
    except Exception:
        traceback.print_exc()


async def _stay_awake() -> None:
    while True:  # noqa: ASYNC110
        await trio.sleep(HEARTBEAT_SECONDS)


async def serve() -> None:
    async with trio.open_nursery() as seats:
        seats.start_soon(_stay_awake)
        async for line in trio.wrap_file(sys.stdin):
            seats.start_soon(_play_seat, line)
        seats.cancel_scope.cancel()


if __name__ == "__main__":
    # Ctrl-C reaches the whole process group, and the server must save before its robots go.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    use_one_thread()
    trio.run(serve, instruments=[_Heartbeat()])
