"""The child processes that play the server's robots, as clients like any other."""

import json
import math
import subprocess
import sys
from contextlib import suppress
from itertools import cycle

import attrs
import structlog
import trio

from mjserver.system import child_process_options
from mjserver.table.effects import RobotWanted
from protocol.address import Address

PROCESSES = 4
FROZEN_SECONDS = 10
"""A process writes to its stdout each second. One that is silent for this long is replaced."""
STARTING_SECONDS = 60

_COMMAND = (sys.executable, "-P", "-m", "robots.pool")
_RESTART_SECONDS = 0.5

log = structlog.get_logger()


class RobotPool:
    """Each process starts when it is first needed, and again whenever it has died or frozen."""

    def __init__(self, address: Address, *, tls: bool) -> None:
        self._server = {"address": str(address), "tls": tls}
        self._channels = [trio.open_memory_channel[bytes](math.inf) for _ in range(PROCESSES)]
        self._turns = cycle(self._channels)

    def send(self, game_id: str, wanted: RobotWanted) -> None:
        line = json.dumps({**self._server, "game": game_id, **attrs.asdict(wanted)})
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
    process = await trio.lowlevel.open_process(
        _COMMAND, stdin=subprocess.PIPE, stdout=subprocess.PIPE, **child_process_options()
    )
    stdin, stdout = process.stdin, process.stdout
    assert stdin is not None and stdout is not None

    async def pass_on_orders() -> None:
        with suppress(trio.BrokenResourceError):
            await stdin.send_all(first)
            async for order in orders:
                await stdin.send_all(order)

    try:
        async with trio.open_nursery() as nursery:
            nursery.start_soon(pass_on_orders)
            if await _falls_silent(stdout):
                log.warning("a robot process has frozen")
            else:
                log.warning("a robot process has died", status=await process.wait())
            nursery.cancel_scope.cancel()
    finally:
        with trio.CancelScope(shield=True):
            process.kill()
            await process.wait()
            await stdin.aclose()
            await stdout.aclose()


async def _falls_silent(heartbeat: trio.abc.ReceiveStream) -> bool:
    """Or else it ends. Seconds are counted singly, since the whole machine may have slept."""
    seconds_left = STARTING_SECONDS
    while seconds_left:
        seconds_left -= 1
        with trio.move_on_after(1):
            if not await heartbeat.receive_some():
                return False
            seconds_left = FROZEN_SECONDS
    return True
