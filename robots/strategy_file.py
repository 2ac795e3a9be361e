"""An author's strategy, named as FILE.py:CLASS or FILE.py:CLASS,NAME=VALUE,..."""

import re
import runpy
import sys
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, Self

from attrs import frozen

from mjserver.records.people import TIERS
from robots.strategy import AUTHORS_ERRORS, Strategy, StrategyError
from robots.strategy_folders import import_from

_NAME = re.compile(r"(.+?):(\w+)((?:,.*)?)", re.DOTALL)
_WORDS = {"true": True, "false": False}


@frozen
class StrategyFile:
    path: Path
    class_name: str
    arguments: str
    """As they were given, each after a comma."""

    @classmethod
    def named(cls, name: str) -> Self:
        if not (parts := _NAME.fullmatch(name)):
            raise StrategyError(
                f"{name!r} is neither a tier ({', '.join(TIERS)}) nor FILE.py:CLASS"
            )
        if not re.match(r",\w+=|$", parts[3]):
            raise StrategyError(f"{name}: arguments are written as FILE.py:CLASS,NAME=VALUE")
        return cls(Path(parts[1]), parts[2], parts[3])

    @property
    def full_name(self) -> str:
        return f"{self.path.absolute()}:{self.class_name}{self.arguments}"

    @property
    def folder(self) -> Path:
        return self.path.resolve().parent

    def load(self) -> type[Strategy]:
        """The file runs once in a process. Raises `StrategyError`."""
        if not self.path.is_file():
            raise StrategyError(f"there is no file called {self.path}")
        try:
            import_from(self.folder)
            kind = _run(self.path.resolve()).get(self.class_name)
        except AUTHORS_ERRORS as error:
            raise StrategyError(f"{self.path} cannot be loaded: {error!r}") from error
        if not (isinstance(kind, type) and issubclass(kind, Strategy)):
            raise StrategyError(
                f"{self.path} has no subclass of robots.Strategy called {self.class_name!r}"
            )
        return kind

    def make(self, seed: int) -> Strategy:
        """Raises `StrategyError`."""
        kind, words = self.load(), re.split(r",(\w+)=", self.arguments)
        arguments = dict(zip(words[1::2], map(_value, words[2::2]), strict=True))
        try:
            return kind(seed, **arguments)
        except AUTHORS_ERRORS as error:
            given = "a seed" + f" and {', '.join(arguments)}" * bool(arguments)
            raise StrategyError(
                f"{self.class_name} cannot be made from {given}: {error!r}"
            ) from error


def _value(word: str) -> object:
    if re.fullmatch(r"[-+.\deE]+", word):
        for number in (int, float):
            with suppress(ValueError):
                return number(word)
    return _WORDS.get(word.lower(), word)


@cache
def _run(path: Path) -> dict[str, Any]:
    """As Python runs a script, with its folder first on the import path until it ends."""
    sys.path.insert(0, str(path.parent))
    try:
        return runpy.run_path(str(path))
    finally:
        sys.path.remove(str(path.parent))
