"""What the page asks for. Each request says all that is needed to set its position up again."""

from typing import Any, Literal

from attrs import field, frozen
from attrs.validators import deep_iterable, ge, lt, max_len

from webtable.messages import Source

MAX_ANSWER = 16
MAX_OWN_MOVES = 200
_MAX_WORD = 16

Kind = Literal["waits", "score", "discard"]


def _words(most: int) -> Any:
    return deep_iterable(max_len(_MAX_WORD), max_len(most))


@frozen
class LessonStep:
    lesson: str
    step: int = field(default=0, validator=ge(0))
    answer: list[str] = field(factory=list, validator=_words(MAX_ANSWER))
    """A move, some tiles or a choice. With none, the step's task is set."""


@frozen
class Question:
    kind: Kind
    seed: int = field(validator=[ge(0), lt(2**32)])
    answer: list[str] = field(factory=list, validator=_words(MAX_ANSWER))


@frozen
class Retry:
    source: Source
    moves: list[str] = field(factory=list, validator=_words(MAX_OWN_MOVES))
    """The player's own, since the step of `source`."""
