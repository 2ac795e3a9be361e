"""mj-player: a robot that takes a seat at any server."""

import os
import re
from functools import partial
from pathlib import Path
from typing import Any, NoReturn

import click
import trio
from attrs import evolve

from mjserver.cli.common import CONTEXT_SETTINGS, Failure, run
from mjserver.cli.flags import ADDRESS, FILE, SEED, TIER, version_option
from mjserver.cli.join_flags import join_flags, join_options_from, read_secret
from mjserver.records.disk import write_atomically
from mjserver.records.people import DEFAULT_TIER
from mjserver.rules.sets.registry import RULE_SETS
from protocol.address import DEFAULT_ADDRESS
from protocol.codec import ProtocolError
from protocol.connection import ConnectionLost
from protocol.joining import JoinOptions, Refused
from protocol.requests import ROBOT
from protocol.text import printable
from robots.cli.style_flags import personality_from, style_options
from robots.client import Client
from robots.spectator import show_play, show_tables
from robots.strategy import Strategy, StrategyError
from robots.style import PLAIN
from robots.threads import use_one_thread
from robots.tiers import robot_for, strategy_for


@click.command("mj-player", context_settings=CONTEXT_SETTINGS)
@click.option(
    "--server",
    "--address",
    "address",
    type=ADDRESS,
    default=DEFAULT_ADDRESS,
    help=f"The server: HOST:PORT, or the path of a Unix socket. Default: {DEFAULT_ADDRESS}.",
)
@click.option("--name", help="The name to play under. Default: Robot(PID).")
@join_flags
@click.option(
    "--token-file", type=FILE, help="Hold the seat by a secret token, which is kept in this file."
)
@click.option(
    "--reconnect",
    type=click.IntRange(0, 86400),
    default=30,
    metavar="SECONDS",
    help="How long to try to return to the game after losing the connection. Default: 30.",
)
@click.option("--list-tables", is_flag=True, help="List the server's tables, and exit.")
@click.option("--watch", is_flag=True, help="Take no seat, and print a table's public play.")
@click.option(
    "--tier",
    type=TIER,
    help=f"How well to play. Default: {DEFAULT_TIER}.",
)
@click.option(
    "--strategy",
    metavar="FILE.py:CLASS",
    help="Play your own strategy instead. Arguments follow as ,NAME=VALUE.",
)
@click.option(
    "--seed", type=SEED, default=0, help="The same seed gives the same noise. Default: 0."
)
@style_options
@click.option("--debug", "--magic", "--magic2", hidden=True, expose_value=False)
@click.argument("more_name", nargs=-1, metavar="")
@version_option
def player(**flags: Any) -> None:
    """Play mah-jong as a robot, until the game is over."""
    entry = _entry(flags)
    try:
        if flags["list_tables"]:
            trio.run(show_tables, entry, click.echo)
        elif flags["watch"]:
            trio.run(show_play, entry, click.echo)
        else:
            client = Client(entry, _strategy(flags), _warn)
            if flags["token_file"]:
                client.keep_token = partial(_write_secret, flags["token_file"])
                # A file that cannot be written must come to light before a seat depends on it.
                client.keep_token(entry.token or "")
            trio.run(client.play, flags["reconnect"])
    except Refused as refusal:
        # The server's advice is to use mj-player, which this is.
        unknown = flags["strategy"] and any(f"({name})" in str(refusal) for name in RULE_SETS)
        hint = ". A strategy plays only what its class lists in rule_sets" if unknown else ""
        raise Failure(f"the server refuses: {refusal}{hint}") from None
    except ProtocolError as error:
        raise Failure(f"the server makes no sense: {error}") from None
    except ConnectionLost as error:
        raise Failure(str(error)) from None
    except StrategyError as error:
        click.echo(error.details, err=True, nl=False)
        raise Failure(str(error)) from None


def _entry(flags: dict[str, Any]) -> JoinOptions:
    # xmj does not quote a name, so its later words arrive as arguments.
    if flags["more_name"] and flags["name"] is None:
        raise Failure(f"unexpected argument {flags['more_name'][0]!r}")
    token = None
    if path := flags["token_file"]:
        token = read_secret(path) if path.exists() else ""
        if not re.fullmatch(r"([\w-]{32})?", token, re.ASCII):
            raise Failure(f"{path} holds something other than a seat token")
    name = " ".join([flags["name"] or f"Robot({os.getpid()})", *flags["more_name"]])
    return evolve(join_options_from(flags, flags["address"], name), token=token, kind=ROBOT)


def _strategy(flags: dict[str, Any]) -> Strategy:
    personality = personality_from(flags)
    if not flags["strategy"]:
        return robot_for(flags["tier"] or DEFAULT_TIER, flags["seed"], personality)
    if flags["tier"] or personality != PLAIN:
        raise Failure("--strategy cannot go with --tier or the strategy flags")
    return strategy_for(flags["strategy"], flags["seed"])


def _write_secret(path: Path, secret: str) -> None:
    write_atomically(path, f"{secret}\n".encode())


def _warn(text: str) -> None:
    click.echo(f"Warning: {printable(text)}", err=True)


def main() -> NoReturn:
    use_one_thread()
    run(player)
