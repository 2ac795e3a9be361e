"""What all the commands share, so that their flags, errors and exit codes are alike."""

import io
import re
import sys
from contextlib import suppress
from typing import Any, NoReturn

import click

from mjserver import __version__
from mjserver.records.errors import RecordError
from mjserver.records.people import TIERS
from mjserver.rules.seeds import MAX_SEED
from mjserver.rules.sets.registry import RULE_SETS
from mjserver.system import OUTPUT_ENCODING
from protocol.address import Address, parse_address
from protocol.text import printable

INTERRUPTED = 130


class Failure(click.ClickException):
    """Ends a command with one line on stderr and status 1."""

    def __init__(self, message: str) -> None:
        super().__init__(printable(message))


class _Address(click.ParamType[Address]):
    name = "address"

    def convert(self, value: Any, param: click.Parameter | None, ctx: Any) -> Address:
        try:
            return parse_address(str(value))
        except ValueError as error:
            self.fail(str(error), param, ctx)


class _Seed(click.ParamType[int]):
    name = "n"

    def convert(self, value: Any, param: click.Parameter | None, ctx: Any) -> int:
        number = int(value) if re.fullmatch(r"[-+]?[0-9]{1,20}", str(value).strip()) else None
        if number is None or not -(2**63) <= number <= MAX_SEED:
            self.fail(f"a seed is a whole number from {-(2**63)} to {MAX_SEED}", param, ctx)
        return number & MAX_SEED  # xmj takes a negative seed too, as C wraps it


class Choice(click.Choice[str]):
    """Any letter case is taken, while the help and errors keep the words' own."""

    def __init__(self, *words: str) -> None:
        super().__init__(words, case_sensitive=False)

    def get_metavar(self, param: click.Parameter, ctx: click.Context) -> str:
        return f"[{'|'.join(self.choices)}]"

    def get_invalid_choice_message(self, value: Any, ctx: click.Context | None) -> str:
        return f"{value!r} is not one of {', '.join(self.choices)}"


ADDRESS = _Address()
SEED = _Seed()
RULES = Choice(*RULE_SETS)
TIER = Choice(*TIERS)

version_option = click.version_option(__version__, message="%(prog)s (mjserver) %(version)s")


def reason_for(error: Exception) -> str:
    """An error's message, without Python's way of numbering those of the system."""
    if not isinstance(error, OSError) or not error.strerror:
        return str(error)
    return f"{error.filename}: {error.strerror}" if error.filename else error.strerror


def run(command: click.Command) -> NoReturn:
    """Run a command and exit: 0 when it is done, 1 for any failure, as the reference does."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding=OUTPUT_ENCODING, errors="backslashreplace")
    try:
        # On Windows, click would expand *, ~ and $ in every argument, names and passwords too.
        status = command.main(
            standalone_mode=False, windows_expand_args=False, help_option_names=["-h", "--help"]
        )
    except RecordError as error:
        Failure(str(error)).show()
        status = 1
    except OSError as error:
        Failure(reason_for(error)).show()
        with suppress(OSError):
            if sys.stdout:
                sys.stdout.close()  # or Python would flush it again on its way out, and complain
        status = 1
    except click.ClickException as error:
        error.show()
        status = 1
    except click.Abort:
        status = INTERRUPTED
    sys.exit(status)
