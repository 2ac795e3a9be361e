"""What a hand came to, kept so that a later change to scoring cannot alter it."""

from collections.abc import Iterable
from typing import Self

from attrs import frozen

from mjserver.rules import events as ev
from mjserver.rules.moves import Seat

UNKNOWN_REVISION = 0
"""Of a hand whose record has payments, but not the scores that led to them."""

NO_SCORES: tuple[int | None, ...] = (None,) * 4


@frozen
class Result:
    """How a finished hand ended. `scores` and `changes` are by seat."""

    winner: Seat | None
    supplier: Seat | None
    """Whose discard or kong gave the winning tile."""
    scores: tuple[int, ...]
    """0 for a seat that was not scored."""
    changes: tuple[int, ...]


@frozen
class Figures:
    """The scores and payments that a record gives, which the referee follows in replaying it.

    Scores are taken as they stand. Payments must follow from them, unless they were made under
    another revision of the rule set: then they need only balance.
    """

    revision: int
    scores: tuple[int | None, ...] = NO_SCORES
    changes: tuple[int, ...] | None = None

    @classmethod
    def of_events(cls, revision: int, events: Iterable[ev.Event]) -> Self:
        scores, changes = list(NO_SCORES), None
        for event in events:
            if isinstance(event, ev.Scored) and scores[event.seat] is None and event.score >= 0:
                scores[event.seat] = event.score
            elif isinstance(event, ev.Settled | ev.Paid) and len(event.changes) == 4:
                changes = changes or event.changes
        return cls(revision, tuple(scores), changes)
