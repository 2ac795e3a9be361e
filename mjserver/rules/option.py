"""What an option is, and the table of those that a rule set offers."""

import re
from collections.abc import Iterable, Iterator
from typing import Literal

from attrs import frozen

from mjserver.rules.score import counted

OptionType = Literal["bool", "nat", "score"]

DOUBLE = 10_000
"""In a score option: one double. Anything less is points."""
LIMIT_PERCENT = 1_000_000
"""In a score option: one hundredth of the limit."""
MAX_VALUE = 2**31 - 1  # what the original clients can hold


class OptionError(ValueError):
    """No such option, or not a value that it can take."""


@frozen
class Option:
    """What one option is called and means."""

    name: str
    default: int
    kind: OptionType
    meaning: str
    attribute: str = ""
    """The field of `Options` that holds it, if it has one."""
    most: int = MAX_VALUE
    choices: tuple[tuple[int, str], ...] = ()
    """If there are any, the only values that it can take, each with a word for it."""
    labels: tuple[str, ...] = ()
    """What to call each choice, where its word would not explain it."""
    mid_hand: bool = False
    """Whether it may be changed while a hand is being played."""
    applies: str = "from the next deal"
    """When a change takes effect."""

    @property
    def labelled_choices(self) -> dict[int, str]:
        words = dict(self.choices)
        return dict(zip(words, self.labels, strict=True)) if self.labels else words

    def check(self, value: int) -> None:
        if self.kind == "bool" and value not in (0, 1):
            raise OptionError(f"{self.name} must be 0 or 1, not {value}")
        if self.choices and value not in dict(self.choices):
            raise OptionError(f"{self.name} must be {self._choices_in_words()}, not {value}")
        if not 0 <= value <= self.most:
            raise OptionError(f"{self.name} must be from 0 to {self.most}, not {value}")
        if self.name == "NumRounds" and value not in (1, 2) and (value == 0 or value % 4):
            raise OptionError(f"NumRounds must be 1, 2 or a multiple of 4, not {value}")

    def parse(self, word: str) -> int:
        """The value that `word` spells. Raises `OptionError`."""
        for value, name in self.choices:
            if word.lower() == name:
                return value
        if not re.fullmatch(r"[-+]?[0-9]{1,20}", word):
            wanted = self._choices_in_words() or "a whole number"
            raise OptionError(f"{self.name} must be {wanted}, not {word[:40]!r}")
        self.check(int(word))
        return int(word)

    def in_words(self, value: int) -> str:
        """Such as "2 doubles" for a score, a choice's name, or else the number."""
        if self.kind != "score":
            return dict(self.choices).get(value, str(value))
        percent, rest = divmod(value, LIMIT_PERCENT)
        doubles, points = divmod(rest, DOUBLE)
        parts = [counted(n, unit) for n, unit in ((points, "point"), (doubles, "double")) if n]
        if percent:
            parts.append(f"{percent}% of the limit")
        return " and ".join(parts) or "nothing"

    def _choices_in_words(self) -> str:
        return " or ".join(f"{value} ({name})" for value, name in self.choices)


class OptionTable:
    """The options of one rule set, in the order in which they are listed."""

    def __init__(self, options: Iterable[Option]) -> None:
        self._by_name = {option.name.lower(): option for option in options}

    def __iter__(self) -> Iterator[Option]:
        return iter(self._by_name.values())

    def get(self, name: str) -> Option | None:
        return self._by_name.get(name.lower())
