"""The flags of `mj-server`, and their types."""

import re
from pathlib import Path
from typing import Any

import click

from mjserver.cli.flags import (
    ADDRESS,
    FILE,
    FOLDER,
    OPTION_FILE,
    RULES,
    SECONDS,
    SEED,
    SERVING_FLAGS,
    TIER,
)
from mjserver.records.people import MAX_ID, TIERS
from mjserver.records.session import MAX_MATCHES
from mjserver.rules.option import MAX_VALUE
from mjserver.rules.sets.registry import RULE_SETS
from protocol.address import DEFAULT_ADDRESS

MAX_TABLES = 100_000


class _Penalties(click.ParamType[tuple[int, ...]]):
    name = "a,b,c"

    def convert(self, value: Any, param: click.Parameter | None, ctx: Any) -> tuple[int, ...]:
        if not re.fullmatch(r"(\s*-?[0-9]{1,9}\s*,){2}\s*-?[0-9]{1,9}\s*", value):
            self.fail("give three whole numbers, such as 100,50,0", param, ctx)
        return tuple(map(int, value.split(",")))


def read_password(text: str) -> tuple[int, str]:
    """`ID:PASSWORD`. Raises `ValueError`, whose message does not quote it."""
    match = re.fullmatch(r"\s*([0-9]{1,10})\s*:(.*)", text)
    if not match or not 0 < int(match[1]) <= MAX_ID:
        raise ValueError(f"expected ID:PASSWORD, with an id from 1 to {MAX_ID}")
    # The protocol drops white space at the end of a message.
    return int(match[1]), match[2].strip()


def _flag(*names: str, help: str, **more: Any) -> click.Option:
    more.setdefault("is_flag", None if more.keys() & {"type", "metavar"} else True)
    return click.Option(names, help=help, **more)


# The flags that make a game. A resumed game has no use for them.
GAME_FLAGS = [
    _flag(
        "--rules",
        type=RULES,
        metavar="NAME",
        help=f"The rule set: {', '.join(RULE_SETS)}. Default: the document's, or classical.",
    ),
    _flag(
        "--seed",
        type=SEED,
        help="Deal the MJPF wall of this seed, and derive the later hands' from it.",
    ),
    _flag("--match-seed", type=SEED, help="Derive every hand's wall from this MJPF match seed."),
    _flag("--wallfile", type=FILE, help="Deal every hand from the tiles listed in this file."),
    _flag(
        "--load-game",
        metavar="DOC",
        help="Play a deal, a saved game or a tournament: an MJPF or .mjs file, an MJQR code, "
        "a picture of a QR code, or - for stdin.",
    ),
    _flag(
        "--matches",
        type=click.IntRange(1, MAX_MATCHES),
        metavar="N",
        help="How many matches to play of a tournament that does not say.",
    ),
    OPTION_FILE,
    _flag(
        "--timeout",
        type=click.IntRange(0, MAX_VALUE),
        metavar="SECONDS",
        help="The time to claim a tile; 0 for no limit. Default: 15.",
    ),
    _flag("--no-special-scores", help="Flowers and seasons score nothing."),
]

FLAGS = [
    _flag(
        "--server",
        "--address",
        "address",
        type=ADDRESS,
        default=DEFAULT_ADDRESS,
        help="Where to listen: HOST:PORT (port 0 picks one) or the path of a Unix socket. "
        f"MJ_LISTEN_HOST in the environment replaces localhost. Default: {DEFAULT_ADDRESS}.",
    ),
    *GAME_FLAGS,
    _flag(
        "--robots",
        type=click.IntRange(0, 4),
        default=0,
        metavar="N",
        help="Seat this many robots at each table.",
    ),
    _flag(
        "--tier",
        type=TIER,
        metavar="TIER",
        help=f"The robots' strength: {', '.join(TIERS)}. Default: the document's, or veryGood.",
    ),
    _flag(
        "--id-order-seats",
        "seating",
        flag_value="id",
        help="Seat the players in order of id, not of arrival.",
    ),
    _flag(
        "--random-seats",
        "seating",
        flag_value="random",
        help="Seat the players at random; a seed fixes how.",
    ),
    _flag("--no-manager", help="Let nobody change the game options."),
    _flag("--no-id-required", help="Give a vacant seat of a game in progress to whoever comes."),
    _flag(
        "--pause",
        type=click.IntRange(0),
        default=0,
        metavar="N",
        help="Leave this many tenths of a second, up to 50, between tile movements.",
    ),
    _flag(
        "--end-on-disconnect", help="End the game when a player leaves, and do not wait for them."
    ),
    _flag(
        "--disconnect-penalties",
        type=_Penalties(),
        help="With --end-on-disconnect, what leaving costs in a hand, after a hand "
        "and after a round.",
    ),
    _flag(
        "--exit-on-disconnect",
        help="Close the table when a player leaves; a server of one table then exits.",
    ),
    _flag("--save-on-exit", help="With --exit-on-disconnect, save the game first."),
    _flag(
        "--save-dir",
        type=FOLDER,
        default=Path(),
        help="Where saves are written and LoadState reads. Default: the working folder.",
    ),
    _flag(
        "--hand-history",
        help="Write each won hand there too, as hand-01.mjs and so on, or .mjpf for other rules.",
    ),
    _flag(
        "--export-dir",
        type=FOLDER,
        help="Write each finished hand here, as an MJPF document to share.",
    ),
    _flag("--nohist", help="Keep no history: nobody can rejoin or save during a hand."),
    _flag(
        "--tables",
        type=click.IntRange(1, MAX_TABLES),
        metavar="N",
        help="Serve up to this many tables at once, and keep running.",
    ),
    _flag(
        "--store",
        type=FILE,
        help="Record every move in this SQLite file, and bring back its unfinished games.",
    ),
    _flag(
        "--stand-in",
        type=SECONDS,
        help="Let a robot play for somebody who has been gone or silent this long.",
    ),
    _flag(
        "--abandon-after",
        type=SECONDS,
        default=600.0,
        help="With --tables, free a table that has had no person for this long, until its players "
        "return. Default: 600.",
    ),
    _flag(
        "--auth-basic",
        multiple=True,
        metavar="ID:PASSWORD",
        help="Admit this id with this password, and only those listed. Give one for each player.",
    ),
    _flag("--password-file", type=FILE, help="The same, from a file with one ID:PASSWORD a line."),
    *SERVING_FLAGS,
    _flag(
        "--logfile",
        type=FILE,
        help="Append every message, hidden tiles included, to this file; - for stdout.",
    ),
    _flag("--debug", help="Allow SwapTile, with which any player can cheat."),
]
