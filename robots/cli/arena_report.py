"""mj-arena's report, as text and as JSON."""

import json
import sys

import attrs
import click

from protocol.text import printable
from robots.arena.tally import Difference, Figures

JSON_VERSION = 1


@attrs.frozen
class Report:
    """Its fields are those of the JSON."""

    rules: str
    seed: int
    hands: int
    seconds: float
    against: str | None
    strategies: list[Figures]
    differences: list[Difference]


def show_json(report: Report) -> None:
    click.echo(json.dumps({"version": JSON_VERSION, **attrs.asdict(report)}, indent=2))


def show_text(report: Report) -> None:
    _show_figures(report.strategies)
    played = f"{report.hands} hand{'s' * (report.hands > 1)}"
    if report.against is not None:
        played += f" each against three of {printable(report.against)},"
        for difference in report.differences:
            _show_difference(difference)
    click.echo(f"{played} from seed {report.seed} in {report.seconds:.1f} s")


def _show_difference(difference: Difference) -> None:
    line = f"{difference.first} minus {difference.second}: {difference.points:+.1f}"
    if difference.margin is None:
        line += " points a hand"
    else:
        within = abs(difference.points) <= difference.margin
        line += f" ±{difference.margin:.1f} points a hand{', which may be luck' * within}"
    click.echo(printable(line))


def _show_figures(figures: list[Figures]) -> None:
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
