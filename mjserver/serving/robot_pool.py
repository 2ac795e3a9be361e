"""The child processes that play the house's robots, as clients like any other."""

import json
import math
import subprocess
import sys
from contextlib import suppress
from itertools import cycle

import attrs
import structlog
import trio

from mjserver.table.house import RobotOrder
from protocol.address import Address

PROCESSES = 4
_COMMAND = (sys.executable, "-P", "-m", "robots.pool")
_RESTART_SECONDS = 0.5

log = structlog.get_logger()


class RobotPool:
    """Each process starts when it is first needed, and again whenever it has died."""

    def __init__(self, address: Address) -> None:
        self._address = address
        self._channels = [trio.open_memory_channel[bytes](math.inf) for _ in range(PROCESSES)]
        self._turns = cycle(self._channels)

    def send(self, order: RobotOrder) -> None:
        line = json.dumps({"address": str(self._address), **attrs.asdict(order)})
        orders, _ = next(self._turns)
        orders.send_nowait(f"{line}\n".encode())

    async def run(self) -> None:
        async with trio.open_nursery() as nursery:
            for _, orders in self._channels:
                nursery.start_soon(_keep_running, orders)


async def _keep_running(orders: trio.MemoryReceiveChannel[bytes]) -> None:
    async for first in orders:
        try:
            await _run_process(first, orders)
        except OSError as error:
            log.error("cannot start robots", reason=str(error))
        await trio.sleep(_RESTART_SECONDS)


async def _run_process(first: bytes, orders: trio.MemoryReceiveChannel[bytes]) -> None:
    # In a session of its own, so that Ctrl-C reaches only the server, which then saves the game.
    process = await trio.lowlevel.open_process(
        _COMMAND, stdin=subprocess.PIPE, stdout=subprocess.DEVNULL, start_new_session=True
    )
    assert process.stdin is not None
    stdin = process.stdin

    async def pass_on_orders() -> None:
        with suppress(trio.BrokenResourceError):
            await stdin.send_all(first)
            async for order in orders:
                await stdin.send_all(order)

    try:
        async with trio.open_nursery() as nursery:
            nursery.start_soon(pass_on_orders)
            log.warning("a robot process has died", status=await process.wait())
            nursery.cancel_scope.cancel()
    finally:
        with trio.CancelScope(shield=True):
            process.kill()
            await process.wait()
            await stdin.aclose()
