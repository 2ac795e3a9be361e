"""The reference's strategy flags."""

import math
from collections.abc import Callable, Mapping
from typing import Any, TypeVar

import click

from mjserver.cli.common import Failure
from robots.style import Personality, Style

MAX_STYLES = 16

F = TypeVar("F", bound=Callable[..., Any])

_FLAGS = {
    "randomness": (0, 1000, "Noise in every choice: 0 to 1, or more."),
    "chowness": (-1, 1, "-1 never claims a chow; 1 goes for the quickest cheap hand."),
    "hiddenness": (0, 1, "Reluctance to claim: 1 claims only to win."),
    "majorness": (0, 1, "Liking for major tiles: 1 sheds minor ones whenever it can."),
    "suitness": (0, 1, "Liking for a hand of one suit: 0 to 1."),
}


class _Numbers(click.ParamType[tuple[float, ...]]):
    name = "x[,x...]"

    def __init__(self, low: float, high: float) -> None:
        self._low, self._high = low, high

    def convert(self, value: Any, param: click.Parameter | None, ctx: Any) -> tuple[float, ...]:
        words = str(value).split(",")
        numbers: tuple[float, ...] = tuple(click.FLOAT(word, param, ctx) for word in words)
        if not all(self._low <= number <= self._high for number in numbers):
            self.fail(f"each value must be from {self._low} to {self._high}", param, ctx)
        if len(numbers) > MAX_STYLES:
            self.fail(f"a list has at most {MAX_STYLES} values", param, ctx)
        return numbers


def style_options(command: F) -> F:
    command = click.option(
        "--hysteresis",
        type=click.FloatRange(min=0),
        default=0.0,
        metavar="POINTS",
        help="With lists of values, each place in them is a strategy. This is how many points"
        " better another must be before the robot switches to it.",
    )(command)
    for name, (low, high, meaning) in reversed(_FLAGS.items()):
        command = click.option(f"--{name}", type=_Numbers(low, high), help=meaning)(command)
    return command


def personality_from(flags: Mapping[str, Any]) -> Personality:
    """A list that is shorter than another goes on with its last value."""
    if math.isnan(flags["hysteresis"]):
        raise Failure("--hysteresis must be a number")
    lists = {name: flags[name] or (0.0,) for name in _FLAGS}
    styles = tuple(
        Style(**{name: values[min(place, len(values) - 1)] for name, values in lists.items()})
        for place in range(max(map(len, lists.values())))
    )
    return Personality(styles, flags["hysteresis"])
