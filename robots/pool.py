"""The process that plays a server's robot seats: ``python -P -m robots.pool``.

The server writes one JSON order a line on stdin, and closes it to end the process.
"""

import json
import signal
import sys
import traceback

import trio

from protocol.address import parse_address
from protocol.connection import ConnectionLost
from protocol.joining import JoinOptions, Refused
from robots.client import Client
from robots.threads import use_one_thread
from robots.tiers import strategy_for


async def _play_seat(line: str) -> None:
    try:
        order = json.loads(line)
        address = parse_address(order["address"])
        entry = JoinOptions(
            address=address, id=order["id"], name=order["name"], token=order["ticket"]
        )
        await Client(entry, strategy_for(order["tier"], order["seed"])).play()
    except (Refused, ConnectionLost):
        pass  # the server sends a new order if it still wants a robot there
    except Exception:
        traceback.print_exc()


async def serve() -> None:
    async with trio.open_nursery() as seats:
        async for line in trio.wrap_file(sys.stdin):
            seats.start_soon(_play_seat, line)
        seats.cancel_scope.cancel()


if __name__ == "__main__":
    # Ctrl-C reaches the whole process group, and the server must save before its robots go.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    use_one_thread()
    trio.run(serve)
