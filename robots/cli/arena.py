"""mj-arena: strategies against each other, with no server."""

import math
import signal
import sys
import time
from collections.abc import Callable, Sequence
from contextlib import closing, redirect_stdout
from functools import partial
from itertools import chain, combinations
from typing import Any, NoReturn

import click

from mjserver.cli.common import CONTEXT_SETTINGS, Failure, run
from mjserver.cli.flags import FILE, FOLDER, OPTION_FILE, RULES, SEED, version_option
from mjserver.records.errors import RecordError
from mjserver.records.presets import read_file_or_preset
from mjserver.records.tiers import tiers_played
from mjserver.rules.options import Options
from mjserver.rules.sets.registry import DEFAULT_RULES, rule_set
from mjserver.system import stop_signals, usable_cores
from robots.arena.contest import MOVE_SECONDS, Contest
from robots.arena.hand_files import HandFiles
from robots.arena.lineup import Fault
from robots.arena.program import command_of, is_program
from robots.arena.tally import Tally, tallies_for
from robots.arena.workers import WorkerError, batches
from robots.cli.arena_report import Report, show_json, show_text
from robots.strategy import StrategyError
from robots.strategy_file import StrategyFile
from robots.strategy_folders import import_from
from robots.threads import use_one_thread
from robots.tiers import full_name, is_built_in

MAX_HANDS = 10**8
MAX_WORKERS = 1024
MAX_COMPARED = 16
MAX_MOVE_SECONDS = 86400

_HANDS = click.IntRange(1, MAX_HANDS)


@click.command("mj-arena", context_settings=CONTEXT_SETTINGS, params=[OPTION_FILE])
@click.argument("names", nargs=-1, required=True, metavar="STRATEGY...")
@click.option(
    "--against",
    metavar="STRATEGY",
    help="Play each STRATEGY against three of this one, on the same walls, and compare them.",
)
@click.option(
    "--hands",
    type=_HANDS,
    default=1000,
    metavar="N",
    help="How many to play, rounded up to a multiple of 4. Default: 1000.",
)
@click.option("--seed", type=SEED, default=1, help="Fixes the walls and all noise. Default: 1.")
@click.option(
    "--rules",
    type=RULES,
    default=DEFAULT_RULES.id,
    help=f"The rule set. Default: {DEFAULT_RULES.id}.",
)
@click.option(
    "--workers",
    type=click.IntRange(1, MAX_WORKERS),
    metavar="N",
    help="Processes to play in. Default: one for each core.",
)
@click.option("--scheduler", metavar="ADDRESS", help="Play on this Dask cluster instead.")
@click.option(
    "--move-time",
    type=click.FloatRange(0, MAX_MOVE_SECONDS, min_open=True),
    default=MOVE_SECONDS,
    metavar="SECONDS",
    help=f"How long a cmd: program may take over a move. Default: {MOVE_SECONDS:g}.",
)
@click.option("--hand", type=_HANDS, metavar="N", help="Play only this hand, counting from 1.")
@click.option("--save", type=FILE, help="With --hand: write it to this file as MJPF.")
@click.option("--save-dir", type=FOLDER, help="Write every hand to this folder as MJPF.")
@click.option("--log", type=FILE, help="Write a line of JSON for each hand to this file.")
@click.option("--force", is_flag=True, help="Let those three replace a saved game or other file.")
@click.option("--json", "as_json", is_flag=True, help="Report as JSON.")
@version_option
def arena(names: tuple[str, ...], **flags: Any) -> None:
    """Play strategies against each other, each wall from all four seats.

    A STRATEGY is a tier (basic, moderate, veryGood, wizard), speed, FILE.py:CLASS[,NAME=VALUE...]
    or "cmd:COMMAND" for a program that speaks the protocol. Give up to four: the last one fills
    the table.
    """
    _check_usage(names, flags)
    options = rule_set(flags["rules"]).options
    if path := flags["option_file"]:
        options = options.changed(read_file_or_preset(path, options))
    tables: list[tuple[str, ...]]
    if (against := flags["against"]) is not None:
        *first, against = _as_played((*names, against), options)
        tables = [(name, against, against, against) for name in first]
    else:
        tables = [_as_played(names + names[-1:] * (4 - len(names)), options)]
    numbers = range(1, -(-flags["hands"] // 4) * 4 + 1)
    if hand := flags["hand"]:
        numbers = range(hand, hand + 1)
    start = time.monotonic()
    try:
        # What a strategy prints must not get into the report.
        with redirect_stdout(sys.stderr):
            tallies = _play(tables, options, numbers, flags)
    except (RecordError, StrategyError, WorkerError) as error:
        raise Failure(str(error)) from None
    report = Report(
        options.rules,
        flags["seed"],
        len(numbers),
        time.monotonic() - start,
        against,
        [tally.figures() for tally in tallies],
        [one.minus(other) for one, other in combinations(tallies, 2)],
    )
    (show_json if flags["as_json"] else show_text)(report)


def _check_usage(names: tuple[str, ...], flags: dict[str, Any]) -> None:
    if flags["against"] is None and len(names) > 4:
        raise Failure("a table has room for four strategies; --against compares more")
    if len(names) > MAX_COMPARED:
        raise Failure(f"--against compares at most {MAX_COMPARED} strategies")
    if math.isnan(flags["move_time"]):
        raise Failure("--move-time must be a number")
    if save := flags["save"]:
        if not flags["hand"]:
            raise Failure("--save needs --hand, to say which hand")
        if save.suffix.lower() not in (".mjpf", ".json"):
            raise Failure("--save writes NAME.mjpf; mjpf convert makes other forms from that")
        if flags["against"] is not None and len(names) > 1:
            raise Failure("each strategy plays that hand: name one, or use --save-dir")


def _as_played(names: tuple[str, ...], options: Options) -> tuple[str, ...]:
    """With each tier that these rules lack replaced by the one that plays for it."""
    others = {name.lower(): tier for name, tier in tiers_played(options).items() if name != tier}
    for name in dict.fromkeys(names):
        if tier := others.get(name.lower()):
            click.echo(f"Under these rules {name} plays as {tier}.", err=True)
    return tuple(others.get(name.lower(), name) for name in names)


def _entrant(name: str) -> str:
    """The name that workers are given. A mistake in it is reported before they start."""
    if is_program(name):
        command_of(name)
        return name
    if not is_built_in(name):
        StrategyFile.named(name).load()
        import_from(None)  # or the workers would inherit its folder on their import path
    return full_name(name)


def _play(
    tables: Sequence[tuple[str, ...]], options: Options, numbers: range, flags: dict[str, Any]
) -> list[Tally]:
    """`tables` have the names as the user gave them, for each contest."""
    saving = bool(flags["save"] or flags["save_dir"])
    contests = [
        Contest(tuple(map(_entrant, names)), options, flags["seed"], flags["move_time"], saving)
        for names in tables
    ]
    if flags["against"] is None:
        entrants = contests[0].entrants
        tallies = [tallies_for([tables[0][entrants.index(entrant)] for entrant in entrants])]
    else:
        tallies = [[Tally(names[0], [0])] for names in tables]
    workers = 1 if flags["hand"] else flags["workers"] or usable_cores()
    results = batches(contests, numbers, workers, None if flags["hand"] else flags["scheduler"])
    files = HandFiles(tables, flags["log"], flags["save_dir"], flags["save"], force=flags["force"])
    bar = click.progressbar(
        length=len(numbers) * len(contests),
        file=sys.stderr,
        show_pos=True,
        hidden=not sys.stderr.isatty(),
    )
    with closing(files), bar, closing(results):
        for index, played in chain.from_iterable(results):
            if isinstance(played, Fault):
                _fail(played, flags["seed"], partial(files.save, index, played))
            files.add(index, contests[index], played)
            for tally in tallies[index]:
                tally.add(played.number, played.shares)
            bar.update(1)
    return [*chain.from_iterable(tallies)]


def _fail(fault: Fault, seed: int, save: Callable[[], object]) -> NoReturn:
    click.echo(fault.details, err=True, nl=False)
    save()
    raise Failure(f"{fault.reason}. To see it again, add: --seed {seed} --hand {fault.number}")


def main() -> NoReturn:
    use_one_thread()
    for number in set(stop_signals()) - {signal.SIGINT}:
        signal.signal(number, signal.default_int_handler)  # as Ctrl-C, so that programs are stopped
    run(arena)
