"""The server's own log: who came and went, and what went wrong."""

import logging
from collections.abc import Callable
from types import SimpleNamespace

import structlog
from structlog.typing import EventDict, Processor

from protocol.text import printable


def _with_table_and_player(logger: object, method: str, event: EventDict) -> EventDict:
    return {"table": None, "player": None, **event}


def _for_a_terminal(logger: object, method: str, event: EventDict) -> EventDict:
    return {
        key: printable(value) if isinstance(value, str) and key != "exception" else value
        for key, value in event.items()
        if value is not None
    }


def log_to(write: Callable[[str], None], *, as_json: bool, verbose: bool) -> None:
    rendering: list[Processor] = (
        [_with_table_and_player, structlog.processors.JSONRenderer()]
        if as_json
        else [_for_a_terminal, structlog.dev.ConsoleRenderer(colors=False)]
    )
    structlog.configure(
        processors=[
            structlog.processors.add_log_level,
            structlog.processors.TimeStamper("iso"),
            # A plain traceback: one with local variables could show a password or a wall.
            structlog.processors.format_exc_info,
            *rendering,
        ],
        wrapper_class=structlog.make_filtering_bound_logger(
            logging.INFO if verbose else logging.WARNING
        ),
        logger_factory=lambda *_: SimpleNamespace(info=write, warning=write, error=write),
    )
