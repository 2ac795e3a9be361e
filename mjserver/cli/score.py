"""The `mj-score` command: score a hand of real tiles under any rule set."""

import io
import json
import shlex
import sys
from collections.abc import Iterator, Mapping
from functools import lru_cache
from pathlib import Path
from typing import Any, NoReturn

import click

from mjserver.cli.common import CONTEXT_SETTINGS, Failure, reason_for, run
from mjserver.cli.flags import OPTION_FILE, RULES, version_option
from mjserver.records.errors import RecordError
from mjserver.records.presets import read_file_or_preset
from mjserver.rules.circumstances import MAX_COUNT, Circumstances
from mjserver.rules.option import OptionError
from mjserver.rules.options import Options
from mjserver.rules.real_tiles import ScoredHand, score_real_tiles
from mjserver.rules.sets.registry import DEFAULT_RULES, rule_set
from mjserver.rules.written import HandError
from protocol.tiles import WIND_NAMES

MAX_LINE = 4096


def _switch(name: str, meaning: str) -> click.Option:
    return click.Option([name], is_flag=True, help=meaning)


def _value(name: str, metavar: str, meaning: str) -> click.Option:
    return click.Option([name], metavar=metavar, help=meaning)


def _count(name: str, meaning: str) -> click.Option:
    return click.Option([name], type=click.IntRange(0, MAX_COUNT), metavar="N", help=meaning)


FLAGS = (
    click.Option(
        ["--rules"],
        type=RULES,
        default=DEFAULT_RULES.id,
        help=f"The rule set. Default: {DEFAULT_RULES.id}.",
    ),
    OPTION_FILE,
    _value("--seat", "WIND", "The player's own wind: E, S, W or N. Default: E."),
    _value("--round", "WIND", "The round's wind. Default: E."),
    _value("--discarder", "WIND", "Whose tile won. Default: the player before the winner."),
    _switch("--drawn", "The winning tile was drawn, not discarded."),
    _switch("--loose", "It was drawn as a replacement: for a kong, if the hand has one."),
    _switch("--after-flower", "It was drawn as the replacement for a bonus tile."),
    _switch("--kong-on-kong", "It was drawn as the replacement for a second kong in one turn."),
    _switch("--robbed", "Another player was making a kong with it."),
    _switch("--last-tile", "The live wall was empty."),
    _switch("--fourth", "Its other three copies were in view."),
    _switch("--first-turn", "The winner had not yet discarded, and nobody had claimed a tile."),
    _switch("--first-discard", "The winning tile was East's first discard."),
    _switch("--original-call", "The winner had declared Original Call (classical)."),
    _value("--gone", "TILES", "The kinds with all four copies on the table (classical)."),
    _value("--others", "SCORES", "The losers' scores, such as S=12,W=4 (classical)."),
    _value("--liable", "WIND", "Who pays for everybody (classical, hongkong)."),
    _count("--streak", "East's earlier wins in a row (classical), or repeats (taiwanese16)."),
    _switch("--riichi", "The winner had declared riichi (riichi-lite)."),
    _switch("--double-riichi", "The winner had declared it in the first turn (riichi-lite)."),
    _value("--indicator", "TILE", "The dora's indicator (riichi-lite)."),
    _count("--counters", "The counters on the table (riichi-lite)."),
    _count("--deposits", "The riichi deposits on the table (riichi-lite)."),
    click.Option(
        ["--json", "as_json"],
        is_flag=True,
        help="Answer in JSON. With - for the hand, answer each line of stdin.",
    ),
)
_PARAMETERS = [click.Argument(["hand"], nargs=-1, metavar="HAND"), *FLAGS]
_LINE = click.Command(
    "mj-score", CONTEXT_SETTINGS, params=_PARAMETERS.copy(), add_help_option=False
)


@click.command("mj-score", context_settings=CONTEXT_SETTINGS, params=_PARAMETERS.copy())
@version_option
def command(**given: Any) -> int:
    """Score a hand of real tiles, and say who pays whom.

    \b
        mj-score --seat S --drawn "[RD RD RD] {5555D} 123C 99C 67B 2F +8B"

    [123C] is a claimed set, {5555D} a concealed kong, +8B the winning tile, and 2F or 3S a bonus
    tile. The rest is in hand. C, D and B are characters, circles and bamboos, which can also be
    m, p and s. The honours are EW SW WW NW and RD GD WD. Under the classical rules, a hand with no
    winning tile is scored as a loser's.
    """
    if given["hand"] == ("-",):
        if not given["as_json"]:
            raise Failure("- needs --json")
        return _answer_lines(given)
    scored, how = _score(**given)
    options = _options(given["rules"], given["option_file"])
    click.echo(json.dumps(scored.as_json()) if given["as_json"] else _explain(scored, how, options))
    return 0


@lru_cache(maxsize=16)
def _options(rules: str, option_file: Path | None) -> Options:
    usual = rule_set(rules).options
    return usual.changed(read_file_or_preset(option_file, usual)) if option_file else usual


def _score(
    hand: tuple[str, ...], rules: str, option_file: Path | None, as_json: bool, **flags: Any
) -> tuple[ScoredHand, Circumstances]:
    if not hand:
        raise Failure('give a hand, such as "[123C] 456D 777B 23B 99C +4B"; --help says more')
    try:
        how = Circumstances(**{name: value for name, value in flags.items() if value is not None})
        return score_real_tiles(" ".join(hand), how, _options(rules, option_file)), how
    except (HandError, OptionError) as error:
        raise Failure(str(error)) from None


def _explain(scored: ScoredHand, how: Circumstances, options: Options) -> str:
    heading = f"{WIND_NAMES[how.seat]}, in the {WIND_NAMES[how.round]} round: {scored.reading}"
    if scored.why_not:
        ending = [f"{scored.why_not}."]
    else:
        ending = [*_assumptions(scored, how, options), scored.settlement.explain()]
    return "\n\n".join([heading, scored.score.explain(), "\n".join(ending)])


def _assumptions(scored: ScoredHand, how: Circumstances, options: Options) -> Iterator[str]:
    """What the payments depend on, and the flags have not said."""
    if how.supplier is not None and how.discarder is None and scored.score.melds:
        yield f"If the tile was {WIND_NAMES[how.supplier]}'s (or give --discarder):"
    losers_score = "others" in rule_set(options.rules).own_circumstances
    if losers_score and options.losers_settle and not how.others and how.liable is None:
        yield "Before the losers settle among themselves (give their scores with --others):"


def _answer_lines(outer: Mapping[str, Any]) -> int:
    """Flags on the command line hold for every line that does not give its own."""
    defaults = {name: value for name, value in outer.items() if value and name != "hand"}
    status = 0
    for line in _lines():
        try:
            context = _LINE.make_context(None, _words(line), default_map=defaults)
            answer = _score(**context.params)[0].as_json()
        except click.ClickException as error:
            answer, status = {"error": error.format_message()}, 1
        except (RecordError, OSError) as error:
            answer, status = {"error": reason_for(error)}, 1
        click.echo(json.dumps(answer))
    return status


def _lines() -> Iterator[str]:
    """Those of stdin that are not blank. Of one that is too long, only enough to show that."""
    if not sys.stdin:
        raise Failure("there is no standard input to read")
    stream = io.TextIOWrapper(sys.stdin.buffer, "utf-8-sig", "replace")
    while line := stream.readline(MAX_LINE + 1):
        rest = line
        while rest and not rest.endswith("\n"):
            rest = stream.readline(MAX_LINE)
        if line.strip() or len(line) > MAX_LINE:
            yield line.removesuffix("\n")


def _words(line: str) -> list[str]:
    if len(line) > MAX_LINE:
        raise Failure(f"a line has at most {MAX_LINE} characters")
    if "\0" in line:
        raise Failure("the line is not UTF-8 text")
    try:
        return shlex.split(line.replace("\N{NO-BREAK SPACE}", " "))
    except ValueError:
        raise Failure("the line has a quotation mark or backslash that nothing ends") from None


def main() -> NoReturn:
    run(command)
