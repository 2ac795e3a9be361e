"""`mj-server`."""

import gc
import os
import signal
from collections.abc import Callable
from contextlib import AsyncExitStack, ExitStack, closing, suppress
from pathlib import Path
from typing import Any, NoReturn

import click
import structlog
import trio
from attrs import evolve
from click.core import ParameterSource

from mjserver.cli.common import CONTEXT_SETTINGS, Failure, reason_for, run
from mjserver.cli.flags import version_option
from mjserver.cli.server_flags import FLAGS, GAME_FLAGS
from mjserver.cli.server_setup import Flags, settings_from
from mjserver.cli.serving import serving
from mjserver.records.errors import RecordError
from mjserver.records.overwrite import irreplaceable
from mjserver.serving.background_writer import BackgroundWriter
from mjserver.serving.handle import ServerHandle, open_server
from mjserver.serving.settings import Settings
from mjserver.system import command_line, create_private, make_private, stop_signals
from protocol.text import printable

log = structlog.get_logger()


@click.command("mj-server", context_settings=CONTEXT_SETTINGS, params=FLAGS.copy())
@version_option
def command(**given: Any) -> None:
    """Serve mah-jong to four players, or to many tables of them.

    The first line on stdout is "OK: ADDRESS", or "FAILED: REASON". Ctrl-C saves the game.
    """
    flags = Flags(**given)
    with ExitStack() as opened:
        out = opened.enter_context(closing(BackgroundWriter(1)))
        try:
            with serving(flags.log_format, verbose=bool(flags.tables)):
                settings = evolve(settings_from(flags), report=out.write)
                if flags.logfile:
                    wire_log = _wire_log(flags.logfile, flags.store, out, opened)
                    settings = evolve(settings, wire_log=wire_log)
                server = trio.run(_serve, settings)
        except (Failure, RecordError, OSError) as error:
            reason = reason_for(error)
            out.write(f"FAILED: {printable(reason)}")
            raise Failure(reason) from None
        for path in server.rescued:
            out.write(f"The game is saved. To resume it:\n  {_resuming(path, flags)}")
    if failure := server.failure:
        raise Failure(failure)


def _wire_log(
    path: Path, store: Path | None, out: BackgroundWriter, opened: ExitStack
) -> Callable[[str], None]:
    if str(path) == "-":
        return out.write
    is_store = store and os.path.realpath(store) == os.path.realpath(path)
    if what := "a store" if is_store else irreplaceable(path):
        raise Failure(f"--logfile {path} is {what}: choose another name")
    with suppress(FileExistsError):
        create_private(path).close()
    descriptor = os.open(path, os.O_WRONLY | os.O_APPEND | os.O_CREAT, 0o600)
    make_private(descriptor)
    return opened.enter_context(closing(BackgroundWriter(descriptor))).write


async def _serve(settings: Settings) -> ServerHandle:
    async with AsyncExitStack() as opened:
        stops = stop_signals()
        for stop in stops:
            # Trio passes a second signal on to this handler, before we have said where the save is.
            signal.signal(stop, signal.SIG_IGN)
        signals = opened.enter_context(trio.open_signal_receiver(*stops))
        server = await opened.enter_async_context(open_server(settings))
        settings.report(f"OK: {server.address}")
        metrics, restored = server.metrics_address and str(server.metrics_address), server.game_ids
        log.info("listening", address=str(server.address), tables=len(restored), metrics=metrics)
        if settings.new_game and settings.tables.has_fixed_task and not restored:
            for _ in range(settings.tables.policy.capacity):
                server.open_table(settings.new_game())
        # Play makes next to no cyclic garbage, and a full collection would stall every table.
        gc.freeze()
        gc.set_threshold(50_000, 20, 100)

        async def until_signalled() -> None:
            log.info("stopping", signal=signal.Signals(await anext(signals)).name)
            if settings.store and server.game_ids:
                settings.report("The games are in the store: the same command brings them back.")
            server.finished.set()

        async with trio.open_nursery() as nursery:
            nursery.start_soon(until_signalled)
            await server.finished.wait()
            nursery.cancel_scope.cancel()
    return server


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
    return printable(command_line(words))


def main() -> NoReturn:
    # xmj closes our stdin. A socket that took a standard descriptor would get our output.
    while (descriptor := os.open(os.devnull, os.O_RDWR)) <= 2:
        os.set_inheritable(descriptor, True)
    os.close(descriptor)
    run(command)
