"""The types and flags that several commands share, so that each means the same in all."""

import re
from pathlib import Path
from typing import Any

import click

from mjserver import __version__
from mjserver.records.people import TIERS
from mjserver.rules.seeds import MAX_SEED
from mjserver.rules.sets.registry import RULE_SETS
from protocol.address import Address, TcpAddress, parse_address


class _Address(click.ParamType[Address]):
    def __init__(self, *, tcp_only: bool) -> None:
        self.name = "host:port" if tcp_only else "address"
        self._tcp_only = tcp_only

    def convert(self, value: Any, param: click.Parameter | None, ctx: Any) -> Address:
        if str(value).isdecimal():  # which would otherwise be the path of a socket
            self.fail(f"a port needs its host, as in localhost:{value}", param, ctx)
        try:
            address = parse_address(str(value))
        except ValueError as error:
            self.fail(str(error), param, ctx)
        if self._tcp_only and not isinstance(address, TcpAddress):
            self.fail("it takes HOST:PORT", param, ctx)
        return address


class _Seed(click.ParamType[int]):
    name = "n"

    def convert(self, value: Any, param: click.Parameter | None, ctx: Any) -> int:
        number = int(value) if re.fullmatch(r"[-+]?[0-9]{1,20}", str(value).strip()) else None
        if number is None or not -(2**63) <= number <= MAX_SEED:
            self.fail(f"a seed is a whole number from {-(2**63)} to {MAX_SEED}", param, ctx)
        return number & MAX_SEED  # xmj takes a negative seed too, as C wraps it


class _Seconds(click.ParamType[float]):
    name = "seconds"

    def convert(self, value: Any, param: click.Parameter | None, ctx: Any) -> float:
        if not 0 < (seconds := click.FLOAT.convert(value, param, ctx)) < 1e9:
            self.fail("give a number of seconds above 0", param, ctx)
        return seconds


class Choice(click.Choice[str]):
    """Any letter case is taken, while the help and errors keep the words' own."""

    def __init__(self, *words: str) -> None:
        super().__init__(words, case_sensitive=False)

    def get_metavar(self, param: click.Parameter, ctx: click.Context) -> str:
        return f"[{'|'.join(self.choices)}]"

    def get_invalid_choice_message(self, value: Any, ctx: click.Context | None) -> str:
        return f"{value!r} is not one of {', '.join(self.choices)}"


ADDRESS = _Address(tcp_only=False)
TCP_ADDRESS = _Address(tcp_only=True)
SEED = _Seed()
SECONDS = _Seconds()
RULES = Choice(*RULE_SETS)
TIER = Choice(*TIERS)
FILE = click.Path(dir_okay=False, path_type=Path)
FOLDER = click.Path(file_okay=False, path_type=Path)
FOLDER.name = "folder"

OPTION_FILE = click.Option(
    ["--option-file"],
    type=click.Path(path_type=Path),  # a folder may have the name of a preset
    metavar="FILE",
    help="Take the game options from this file, or from the preset of this name.",
)

SERVING_FLAGS = (
    click.Option(
        ["--tls-cert"], type=FILE, help="Speak TLS only, with this PEM certificate chain."
    ),
    click.Option(["--tls-key"], type=FILE, help="Its private key, if that is in another file."),
    click.Option(["--metrics"], type=TCP_ADDRESS, help="Serve Prometheus metrics at this address."),
    click.Option(
        ["--log-format"],
        type=Choice("text", "json"),
        default="text",
        help="The form of the log on stderr. Default: text.",
    ),
)
"""Those of `mj-server` and `mj-club serve`."""

version_option = click.version_option(__version__, message="%(prog)s (mjserver) %(version)s")
