"""The flags by which a client gets in to a server, alike for mj-player and mj-table."""

import ssl
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import click

from mjserver.cli.common import Failure
from mjserver.cli.flags import FILE
from mjserver.records.people import MAX_ID
from mjserver.rules.sets.registry import RULE_SETS
from protocol.address import Address

if TYPE_CHECKING:
    from protocol.joining import JoinOptions

MAX_SECRET = 1024

Command = TypeVar("Command", bound=Callable[..., Any])

_OPTIONS = (
    click.option(
        "--id", type=click.IntRange(0, MAX_ID), default=0, metavar="N", help="The id to ask for."
    ),
    click.option("--password", default="", help="For a server that asks for one."),
    click.option(
        "--password-file", type=FILE, help="Read the password from this file's first line."
    ),
    click.option("--table", metavar="NAME", help="The table to go to, on a server of many."),
    click.option("--tls", is_flag=True, help="Connect with TLS."),
    click.option(
        "--tls-ca", type=FILE, help="Connect with TLS, trusting this file's certificates."
    ),
)


def join_flags(command: Command) -> Command:
    for option in reversed(_OPTIONS):
        command = option(command)
    return command


def join_options_from(flags: Mapping[str, Any], address: Address, name: str) -> "JoinOptions":
    from protocol.joining import JoinOptions  # slow to import

    if flags["password"] and flags["password_file"]:
        raise Failure("give --password or --password-file, not both")
    return JoinOptions(
        rules=tuple(RULE_SETS),
        address=address,
        tls=_tls(flags["tls_ca"]) if flags["tls"] or flags["tls_ca"] else None,
        name=name,
        id=flags["id"],
        password=read_secret(path) if (path := flags["password_file"]) else flags["password"],
        table=flags["table"],
    )


def read_secret(path: Path) -> str:
    """The first line that is not blank."""
    try:
        with path.open(encoding="utf-8-sig") as file:
            text = file.read(MAX_SECRET + 1)
    except UnicodeError:
        raise Failure(f"{path}: save it as UTF-8 text") from None
    if len(text) > MAX_SECRET:
        raise Failure(f"{path}: it is longer than {MAX_SECRET} characters")
    return text.strip().partition("\n")[0].strip()


def _tls(authorities: Path | None) -> ssl.SSLContext:
    try:
        return ssl.create_default_context(cafile=authorities)
    except OSError as error:
        raise Failure(f"{authorities}: no PEM certificates to trust ({error.strerror})") from None
