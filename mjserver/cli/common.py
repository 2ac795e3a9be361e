"""How every command starts, fails and exits."""

import io
import sys
from contextlib import suppress
from typing import NoReturn

import click

from mjserver.records.errors import RecordError
from mjserver.system import OUTPUT_ENCODING
from protocol.text import printable

INTERRUPTED = 130
CONTEXT_SETTINGS = {"help_option_names": ["-h", "--help"], "token_normalize_func": str.lower}


class Failure(click.ClickException):
    """Ends a command with one line on stderr and status 1."""

    def __init__(self, message: str) -> None:
        super().__init__(printable(message))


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
        status = command.main(standalone_mode=False, windows_expand_args=False)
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
        # A bad value gets one line, as it does when the command itself finds it.
        (Failure(error.format_message()) if type(error) is click.BadParameter else error).show()
        status = 1
    except click.Abort:
        status = INTERRUPTED
    sys.exit(status)
