"""A place at a table, and who holds it."""

import hashlib
import math

from attrs import define

from mjserver.records.people import Person, Tier
from mjserver.table.peer import Peer


def token_hash(token: str) -> str:
    return hashlib.sha256(token.encode()).hexdigest()


@define(eq=False)
class Player:
    id: int
    name: str
    robot: Tier | None = None
    place: int = 0
    """The player's number, which is their seat in the first hand."""
    asked_for_id: bool = False
    token_hash: str = ""
    peer: Peer | None = None
    stand_in: Peer | None = None
    """The robot that acts for this seat, while it does."""
    ticket: str = ""
    """What the robot that has been sent for will show."""
    sent_for_at: float = -math.inf
    came_at: float | None = None
    """When a person last sat down here."""
    left_at: float | None = None
    expected_by: float = math.inf
    """When a player who asked to reconnect is taken to have left."""
    paused_at: tuple[int, int] | None = None
    """The hand and move at which this player last asked for a pause."""
    penalty: int = 0

    @property
    def present(self) -> bool:
        return bool(self.peer or self.stand_in)

    @property
    def label(self) -> str:
        """Never empty: on the wire an empty name removes the player."""
        return self.name or f"Player {self.id}"

    def person(self) -> Person:
        return Person(self.id, self.name, self.robot)
