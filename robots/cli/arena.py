"""mj-arena: strategies against each other, with no server."""

import json
import sys
import time
from collections.abc import Iterator
from contextlib import closing, redirect_stdout
from pathlib import Path
from typing import Any, NoReturn

import attrs
import click

from mjserver.cli.common import RULES, SEED, Failure, run, version_option
from mjserver.records.presets import read_file_or_preset
from mjserver.records.session import GameSession
from mjserver.records.tiers import tiers_played
from mjserver.rules.game import Game
from mjserver.rules.hand import Hand
from mjserver.rules.options import Options
from mjserver.rules.sets.registry import DEFAULT_RULES, rule_set
from mjserver.system import usable_cores
from protocol.text import printable
from robots.arena.contest import Contest, Fault, Share
from robots.arena.tally import Figures, tallies_for
from robots.arena.workers import WorkerError, batches
from robots.strategy import StrategyError, check_knows
from robots.threads import use_one_thread
from robots.tiers import full_name, strategy_for

JSON_VERSION = 1
MAX_HANDS = 10**8
MAX_WORKERS = 1024

_FILE = click.Path(path_type=Path)
_HANDS = click.IntRange(1, MAX_HANDS)


@click.command("mj-arena")
@click.argument("names", nargs=-1, required=True, metavar="STRATEGY...")
@click.option(
    "--hands",
    type=_HANDS,
    default=1000,
    show_default=True,
    metavar="N",
    help="How many to play, rounded up to a multiple of 4.",
)
@click.option(
    "--seed", type=SEED, default=1, show_default=True, help="Fixes the walls and all noise."
)
@click.option(
    "--rules", type=RULES, default=DEFAULT_RULES.id, show_default=True, help="The rule set."
)
@click.option("--option-file", type=_FILE, help="Game options: a file, or a preset's name.")
@click.option(
    "--workers",
    type=click.IntRange(1, MAX_WORKERS),
    metavar="N",
    help="Processes to play in.  [default: one a core]",
)
@click.option("--scheduler", metavar="ADDRESS", help="Play on this Dask cluster instead.")
@click.option("--hand", type=_HANDS, metavar="N", help="Play only this hand, counting from 1.")
@click.option("--save", type=_FILE, help="With --hand: write it to this file as MJPF.")
@click.option("--force", is_flag=True, help="Let --save replace another saved game.")
@click.option("--json", "as_json", is_flag=True, help="Report as JSON.")
@version_option
def arena(names: tuple[str, ...], **flags: Any) -> None:
    """Play strategies against each other, each wall from all four seats.

    A STRATEGY is a tier (basic, moderate, veryGood, wizard), speed or FILE.py:CLASS. Give up to
    four: the last one fills the table.
    """
    if len(names) > 4:
        raise click.UsageError("A table has room for four strategies")
    if flags["save"] and not flags["hand"]:
        raise click.UsageError("--save needs --hand, to say which hand")
    if flags["save"] and flags["save"].suffix.lower() not in (".mjpf", ".json"):
        raise click.UsageError("--save writes NAME.mjpf; mjpf convert makes other forms from that")
    names += names[-1:] * (4 - len(names))
    rules = rule_set(flags["rules"])
    options = rules.options
    if path := flags["option_file"]:
        options = options.changed(read_file_or_preset(path, options))
    names = _as_played(names, options)
    hands = 1 if flags["hand"] else -(-flags["hands"] // 4) * 4
    start = time.monotonic()
    try:
        # What a strategy prints must not get into the report.
        with redirect_stdout(sys.stderr):
            for name in set(names):
                check_knows(strategy_for(name), rules)
            contest = Contest(tuple(map(full_name, names)), options, flags["seed"])
            tallies = tallies_for([names[contest.entrants.index(e)] for e in contest.entrants])
            played = _one(contest, flags) if flags["hand"] else _all(contest, hands, flags)
            for number, shares in enumerate(played, flags["hand"] or 1):
                for tally in tallies:
                    tally.add(number, shares)
    except (StrategyError, WorkerError) as error:
        raise Failure(str(error)) from None
    figures, seconds = [tally.figures() for tally in tallies], time.monotonic() - start
    if flags["as_json"]:
        report = {
            "version": JSON_VERSION,
            "rules": rules.id,
            "seed": contest.seed,
            "hands": hands,
            "seconds": seconds,
        }
        click.echo(json.dumps({**report, "strategies": [*map(attrs.asdict, figures)]}, indent=2))
    else:
        _show(figures)
        click.echo(f"{hands} hand{'s' * (hands > 1)} from seed {contest.seed} in {seconds:.1f} s")


def _as_played(names: tuple[str, ...], options: Options) -> tuple[str, ...]:
    """With each tier that these rules lack replaced by the one that plays for it."""
    others = {name.lower(): tier for name, tier in tiers_played(options).items() if name != tier}
    for name in dict.fromkeys(names):
        if tier := others.get(name.lower()):
            click.echo(f"Under these rules {name} plays as {tier}.", err=True)
    return tuple(others.get(name.lower(), name) for name in names)


def _one(contest: Contest, flags: dict[str, Any]) -> Iterator[list[Share]]:
    hand = contest.hand(flags["hand"])
    shares = contest.play(flags["hand"], hand)
    if flags["save"]:
        _save(hand, flags["save"], flags["force"])
    yield _fail(contest, shares) if isinstance(shares, Fault) else shares


def _all(contest: Contest, hands: int, flags: dict[str, Any]) -> Iterator[list[Share]]:
    results = batches(contest, hands, flags["workers"] or usable_cores(), flags["scheduler"])
    bar = click.progressbar(
        length=hands, file=sys.stderr, show_pos=True, hidden=not sys.stderr.isatty()
    )
    with bar, closing(results):
        for batch in results:
            if isinstance(batch, Fault):
                _fail(contest, batch)
            yield from batch
            bar.update(len(batch))


def _fail(contest: Contest, fault: Fault) -> NoReturn:
    click.echo(fault.trace, err=True, nl=False)
    raise Failure(
        f"{fault.reason}. To see it again, add: --seed {contest.seed} --hand {fault.number}"
    )


def _save(hand: Hand, path: Path, force: bool) -> None:
    from mjserver.records.documents.write import position
    from mjserver.records.overwrite import write_output

    game = Game(hand.position.options)
    game.resume(hand.record())
    document = position(GameSession(game))
    write_output(path, document.json().encode(), document, force=force)


def _show(figures: list[Figures]) -> None:
    from rich.console import Console
    from rich.table import Column, Table

    headings = ("Seats", "Points a hand", "95%", "Wins", "Deal-ins", "ms a hand", "Best", "Worst")
    columns = (Column(heading, justify="right") for heading in headings)
    table = Table(Column("Strategy", overflow="fold"), *columns, box=None, pad_edge=False)
    for f in figures:
        table.add_row(
            *(printable(f.strategy), str(f.seats), f"{f.points:+.1f}"),
            "" if f.margin is None else f"±{f.margin:.1f}",
            *(f"{f.wins:.1%}", f"{f.deal_ins:.1%}", f"{f.cpu_ms_per_hand:.1f}"),
            *(f"#{f.best_hand}", f"#{f.worst_hand}"),
        )
    console = Console(markup=False, emoji=False, width=None if sys.stdout.isatty() else 200)
    console.print(table)


def main() -> None:
    use_one_thread()
    run(arena)
