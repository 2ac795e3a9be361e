"""Who is ahead in a game or a tournament, and how a challenge came out."""

from collections.abc import Sequence
from typing import Literal

from attrs import frozen

from mjserver.records.people import Person


@frozen
class Placing:
    """One line of the standings."""

    rank: int
    """From 1. Equal totals share a rank, and the ranks that they would have had are left out."""
    place: int
    person: Person
    total: int
    """After the penalty."""
    penalty: int


def ranked(
    people: Sequence[Person],
    matches: Sequence[Sequence[int]],
    penalties: Sequence[int] = (0, 0, 0, 0),
) -> list[Placing]:
    """Best first. `matches` has the totals of each match, before penalties. All go by place."""
    totals = [sum(m[place] for m in matches) - penalties[place] for place in range(len(people))]
    placings = (
        Placing(1 + sum(other > total for other in totals), place, person, total, penalties[place])
        for place, (person, total) in enumerate(zip(people, totals, strict=True))
    )
    return sorted(placings, key=lambda placing: placing.rank)


@frozen
class Challenge:
    """What one place has to gain in a game's first hand, and what it did gain."""

    place: int
    to_beat: int
    gained: int | None = None
    """None until that hand is finished."""

    @property
    def verdict(self) -> Literal["beaten", "equalled", "not beaten"] | None:
        if self.gained is None:
            return None
        if self.gained == self.to_beat:
            return "equalled"
        return "beaten" if self.gained > self.to_beat else "not beaten"
