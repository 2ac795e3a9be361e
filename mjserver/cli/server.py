"""`mj-server`."""

import gc
import os
import shlex
import signal
from collections.abc import Callable
from contextlib import AsyncExitStack, ExitStack, closing
from pathlib import Path
from typing import Any, NoReturn

import click
import structlog
import trio
from attrs import evolve
from click.core import ParameterSource

from mjserver.cli.common import Failure, reason_for, run, version_option
from mjserver.cli.server_flags import FLAGS, GAME_FLAGS
from mjserver.cli.server_setup import Flags, settings_from
from mjserver.records.errors import RecordError
from mjserver.serving.host import Host, ListenError, Settings, open_host
from mjserver.serving.logs import log_to
from mjserver.serving.outlet import Outlet
from protocol.text import printable

log = structlog.get_logger()


@click.command("mj-server", params=FLAGS.copy())
@version_option
def command(**given: Any) -> None:
    """Serve Chinese Classical mah-jong to four players, or to many tables of them.

    The first line on stdout is "OK: ADDRESS", or "FAILED: REASON". Ctrl-C saves the game.
    """
    flags = Flags(**given)
    with ExitStack() as opened:
        out, err = (opened.enter_context(closing(Outlet(descriptor))) for descriptor in (1, 2))
        as_json = flags.log_format == "json"
        log_to(err.write, as_json=as_json, verbose=as_json or bool(flags.tables))
        try:
            settings = evolve(settings_from(flags), report=out.write)
            if flags.logfile:
                settings = evolve(settings, wire_log=_wire_log(flags.logfile, out, opened))
            host = trio.run(_serve, settings)
        except (Failure, RecordError, ListenError, OSError) as error:
            reason = reason_for(error)
            out.write(f"FAILED: {printable(reason)}")
            raise Failure(reason) from None
        for path in host.server.steward.rescued:
            out.write(f"The game is saved. To resume it:\n  {_resuming(path, flags)}")
    if failure := host.server.steward.failure:
        raise Failure(failure)


def _wire_log(path: Path, out: Outlet, opened: ExitStack) -> Callable[[str], None]:
    if str(path) == "-":
        return out.write
    descriptor = os.open(path, os.O_WRONLY | os.O_APPEND | os.O_CREAT, 0o600)
    return opened.enter_context(closing(Outlet(descriptor))).write


async def _serve(settings: Settings) -> Host:
    rules = settings.rules
    async with AsyncExitStack() as opened:
        stops = signal.SIGINT, signal.SIGTERM, *_hang_up()
        for stop in stops:
            # Trio passes a second signal on to this handler, before we have said where the save is.
            signal.signal(stop, signal.SIG_IGN)
        signals = opened.enter_context(trio.open_signal_receiver(*stops))
        host = await opened.enter_async_context(open_host(settings))
        settings.report(f"OK: {host.address}")
        metrics = host.metrics_address and str(host.metrics_address)
        log.info("listening", address=str(host.address), tables=len(host.tables), metrics=metrics)
        if settings.new_game and not host.tables and (rules.robots == 4 or not rules.tables):
            for _ in range(rules.tables or 1):
                host.open_table(settings.new_game())
        # Play makes next to no cyclic garbage, and a full collection would stall every table.
        gc.freeze()
        gc.set_threshold(50_000, 20, 100)

        async def until_signalled() -> None:
            log.info("stopping", signal=signal.Signals(await anext(signals)).name)
            if settings.store and host.tables:
                settings.report("The games are in the store: the same command brings them back.")
            host.server.finished.set()

        async with trio.open_nursery() as nursery:
            nursery.start_soon(until_signalled)
            await host.server.finished.wait()
            nursery.cancel_scope.cancel()
    return host


def _hang_up() -> list[signal.Signals]:
    """A closed terminal stops the server as Ctrl-C does, unless it was started with nohup."""
    return [] if signal.getsignal(signal.SIGHUP) is signal.SIG_IGN else [signal.SIGHUP]


def _resuming(path: Path, flags: Flags) -> str:
    """The command as it was given, with this save in place of whatever made the game."""
    context = click.get_current_context()
    words = ["mj-server", "--load-game", str(path)]
    for flag in FLAGS:
        if flag in GAME_FLAGS or flag.name in (None, "tables", "store", "seating"):
            continue
        value = getattr(flags, flag.name or "")
        if context.get_parameter_source(flag.name or "") is not ParameterSource.COMMANDLINE:
            continue
        if flag.name == "auth_basic":
            words += [w for text in value for w in (flag.opts[0], f"{text.split(':')[0]}:PASSWORD")]
        elif flag.is_flag:
            words.append(flag.opts[0])
        else:
            words += [
                flag.opts[0],
                ",".join(map(str, value)) if isinstance(value, tuple) else str(value),
            ]
    return printable(shlex.join(words))


def main() -> NoReturn:
    # xmj closes our stdin. A socket that took a standard descriptor would get our output.
    while (descriptor := os.open(os.devnull, os.O_RDWR)) <= 2:
        os.set_inheritable(descriptor, True)
    os.close(descriptor)
    run(command)
