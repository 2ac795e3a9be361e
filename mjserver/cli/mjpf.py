"""The `mjpf` command: make, check, show and convert shared deals and games."""

import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any, NoReturn, get_args

import click

from mjserver import mjpf
from mjserver.cli import mjpf_show
from mjserver.cli.common import CONTEXT_SETTINGS, Failure, run
from mjserver.cli.flags import FILE, OPTION_FILE, RULES, SEED, TIER, Choice, version_option
from mjserver.cli.mjpf_output import ENDINGS, PICTURES, force_option, output_option, write_document
from mjserver.cli.mjpf_store import store
from mjserver.records.documents import editing, jsontext
from mjserver.records.documents import fields as fl
from mjserver.records.documents.load import rule_sets_for, why_not_played
from mjserver.records.documents.rulesets import SIZES, rules_of_deal
from mjserver.records.documents.summary import summarise
from mjserver.records.people import DEFAULT_TIER, Tier
from mjserver.records.presets import read_file_or_preset
from mjserver.records.session import MAX_MATCHES
from mjserver.records.sources import read_source
from mjserver.rules.sets.registry import DEFAULT_RULES
from protocol.tiles import WIND_LETTERS, WIND_NAMES


class _Seat(click.ParamType[int]):
    name = "wind"

    def convert(self, value: Any, param: click.Parameter | None, ctx: Any) -> int:
        names = [*"0123", *WIND_LETTERS, *WIND_NAMES]
        if str(value).capitalize() not in names:
            self.fail("a seat is 0 to 3, or E, S, W or N", param, ctx)
        return names.index(str(value).capitalize()) % 4


_document = click.argument("source", metavar="DOC")
_hand = click.option(
    "--hand", type=click.IntRange(1), metavar="N", help="Which hand, from 1. Default: the latest."
)


def _table_options(command: Callable[..., None]) -> Callable[..., None]:
    for option in (
        force_option,
        output_option,
        click.option("--rules", type=RULES, help=f"The rule set. Default: {DEFAULT_RULES.id}."),
        click.option("--seat", type=_Seat(), help="The person's seat: E, S, W or N. Default: E."),
        click.option(
            "--mode", type=Choice(*get_args(fl.Mode)), help="Training has hints. Default: play."
        ),
        click.option("--tier", type=TIER, help=f"The robots' strength. Default: {DEFAULT_TIER}."),
        click.option("--seed", type=SEED, help="Any 64-bit number. Default: a random one."),
    ):
        command = option(command)
    return command


@click.group(context_settings=CONTEXT_SETTINGS)
@version_option
def commands() -> None:
    """Make, check, show and convert mah-jong deals and games in the MJPF format.

    DOC and SAVE can be an .mjpf, .mjqr or .mjs file, a PNG or JPEG of a QR code, an MJQR code
    itself, or - for standard input.
    """


@commands.command(params=[OPTION_FILE])
@_table_options
@click.option(
    "--ruleset",
    type=Choice(*get_args(fl.Ruleset)),
    help="The rule set that other apps are told for a Classical deal. --rules plays one.",
)
@click.option("--from", "source", metavar="SAVE", help="Take the deal of a saved hand.")
@_hand
def deal(
    seed: int | None,
    tier: Tier | None,
    mode: fl.Mode | None,
    seat: int | None,
    rules: str | None,
    option_file: Path | None,
    output: Path | None,
    force: bool,
    ruleset: fl.Ruleset | None,
    source: str | None,
    hand: int | None,
) -> None:
    """Write a deal: a seed from which anybody gets the same wall."""
    if source is None:
        if hand:
            raise Failure("--hand needs --from")
        usual = rules_of_deal(rules, ruleset).options
        values = read_file_or_preset(option_file, usual) if option_file else {}
        document = mjpf.deal(seed, options=values, rules=rules, ruleset=ruleset)
    elif seed is not None or rules or ruleset or option_file:
        raise Failure("--from takes the seed, the tiles and the options from the save")
    else:
        document = mjpf.deal_of(_read(source), hand)
    given = {"tier": tier, "mode": mode, "humanSeat": seat, "recordSeat": seat}
    changes = {key: value for key, value in given.items() if value is not None}
    write_document(editing.with_game_fields(document, changes), output, force, source)
    if reason := why_not_played(document):
        click.echo(f"Note: {reason}", err=True)
    elif source:
        _note_other_draws(document)
    elif ruleset and not rules and document.our_rules is DEFAULT_RULES:
        click.echo(f"Note: this is a Classical deal. For {ruleset}, give --rules.", err=True)


@commands.command(params=[OPTION_FILE])
@click.option(
    "--matches",
    type=click.IntRange(1, MAX_MATCHES),
    required=True,
    metavar="N",
    help="How many whole games.",
)
@_table_options
def tournament(
    matches: int,
    seed: int | None,
    tier: Tier | None,
    mode: fl.Mode | None,
    seat: int | None,
    rules: str | None,
    option_file: Path | None,
    output: Path | None,
    force: bool,
) -> None:
    """Write a bundle of matches whose walls follow from one seed."""
    usual = rules_of_deal(rules, None).options
    bundle = mjpf.tournament(
        seed,
        matches=matches,
        rules=rules,
        options=read_file_or_preset(option_file, usual) if option_file else None,
        tier=tier or DEFAULT_TIER,
        training=mode == "training",
        seat=seat or 0,
    )
    write_document(bundle, output, force)


@commands.command()
@_document
def check(source: str) -> None:
    """Check a document and replay all of it. Exit 0 if it is sound."""
    document = _read(source)
    mjpf.check(document)
    notes = [f"OK: {mjpf_show.heading(document)}"]
    if hands := len(document.hands):
        notes.append(f"{hands} hand{'s' * (hands > 1)} replayed")
    if reason := why_not_played(document):
        notes.append(reason)
    elif not (document.has_play or document.view_only):
        notes.append(mjpf_show.played_under([rules.id for rules in rule_sets_for(document)]))
    click.echo("; ".join(notes))


@commands.command()
@_document
@click.option("--json", "as_json", is_flag=True, help="The same, for programs.")
@click.option("--tiles", type=click.Choice(SIZES), help="How many tiles a deal's set has.")
@_hand
def show(source: str, as_json: bool, tiles: int | None, hand: int | None) -> None:
    """Say what a document is: its wall and hands, or its moves and scores."""
    document = _read_sound(source)
    summary = summarise(document, tiles=tiles, hand=hand)
    if as_json:
        click.echo(jsontext.readable(summary), nl=False)
    else:
        click.echo("\n".join([mjpf_show.heading(document), *mjpf_show.lines(summary)]))


@commands.command()
@_document
def code(source: str) -> None:
    """Print a document's MJQR text, to paste into a message."""
    click.echo(_read_to_share(source).code())


@commands.command()
@_document
@click.option("-o", "--output", type=FILE, help="A .png or .svg file to write.")
@force_option
def qr(source: str, output: Path | None, force: bool) -> None:
    """Draw a document's QR code, by default in the terminal."""
    if output and output.suffix.lower() not in PICTURES:
        raise Failure(f"{output}: a picture's name must end in .png or .svg")
    document = _read_to_share(source)
    if len(text := document.code()) > mjpf.MAX_QR_BYTES:
        click.echo(
            f"The code has {len(text):,} bytes and a QR code holds {mjpf.MAX_QR_BYTES:,}, "
            "so send it as text:",
            err=True,
        )
        click.echo(text)
        if output:
            raise Failure(f"{output} was not written")
    elif output:
        write_document(document, output, force, source)
    else:
        # The colours are fixed, so that the code is not inverted on a light terminal.
        colour = sys.stdout.isatty()
        for row in mjpf.qr(document, "text").decode().splitlines():
            click.echo((click.style(row, "bright_white", "black") if colour else row).encode())


@commands.command()
@click.argument("source", metavar="IN")
@click.argument("output", metavar="OUT", type=FILE)
@click.option("--hand", type=click.IntRange(1), metavar="N", help="Keep only this hand, from 1.")
@click.option("--view-only", is_flag=True, help="It can then be watched, but not continued.")
@force_option
def convert(source: str, output: Path, hand: int | None, view_only: bool, force: bool) -> None:
    """Convert between .mjpf, .mjqr and .mjs, by the ending of OUT.

    With --hand or --view-only, the players' names are left out.
    """
    if output.suffix.lower() not in ENDINGS and str(output) != "-":
        raise Failure(f"{output}: the name must end in one of {', '.join(ENDINGS)}")
    document = _read_sound(source)
    if hand:
        document = mjpf.one_hand(document, hand)
    write_document(mjpf.view_only(document) if view_only else document, output, force, source)


@commands.command()
@click.argument("source", metavar="SAVE")
@click.option("--challenge", is_flag=True, help="Write the deal, with a score to beat.")
@_hand
@click.option("--seat", type=_Seat(), help="Whose result. Default: the person's.")
@output_option
@force_option
def result(
    source: str,
    challenge: bool,
    hand: int | None,
    seat: int | None,
    output: Path | None,
    force: bool,
) -> None:
    """Write the result of a finished game, or of a finished hand."""
    make = mjpf.challenge if challenge else mjpf.result
    document = make(_read(source), hand, seat=seat)
    write_document(document, output, force, source)
    if challenge:
        _note_other_draws(document)


@commands.command()
@click.argument("source", metavar="SAVE")
@click.option("--at", type=int, required=True, metavar="N", help="An event, as `show` lists them.")
@click.option("--seat", type=_Seat(), required=True, help="The seat to take: E, S, W or N.")
@_hand
@output_option
@force_option
def branch(
    source: str, at: int, seat: int, hand: int | None, output: Path | None, force: bool
) -> None:
    """Write a resume that takes over a seat just before event N."""
    write_document(mjpf.branch(_read(source), hand, at=at, seat=seat), output, force, source)


commands.add_command(store)


def _read(source: str) -> mjpf.Document:
    return mjpf.read(*read_source(source))


def _read_sound(source: str) -> mjpf.Document:
    """Another app's document can be shown and passed on, though we cannot check its play."""
    document = _read(source)
    if document.ours:
        mjpf.check(document)
    return document


def _read_to_share(source: str) -> mjpf.Document:
    document = _read_sound(source)
    if document.ours and any(player.name for player in document.ours.players):
        note = "Note: this save holds the players' names; `mjpf convert --hand N` leaves them out."
        click.echo(note, err=True)
    return document


def _note_other_draws(deal: mjpf.Document) -> None:
    options = deal.ours.options if deal.ours else {}
    if options.get("Flowers", 1) and not options.get("FlowersLoose", 1):
        click.echo(
            "Note: this hand was played with FlowersLoose off, and its deal keeps that. "
            "Other apps deal the same wall, but replace its bonus tiles with other tiles.",
            err=True,
        )


def main() -> NoReturn:
    run(commands)
