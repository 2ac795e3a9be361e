"""A place at a table, and who holds it."""

import math
from typing import Self

from attrs import define

from mjserver.records.people import Person, Tier
from mjserver.store.rows import StoredPlayer
from mjserver.table.client import Client
from mjserver.table.requests import JoinRequest


@define(eq=False)
class Player:
    """One entry of a `Roster`, which alone changes it."""

    person: Person
    place: int
    """The player's number, which is their seat in the first hand."""
    kind: str = ""
    token_hash: str = ""
    code_hash: str = ""
    member: int = 0
    origin: str | None = None
    """Where they sat down from; None until somebody has sat here."""
    open_to_all: bool = False
    """Whether the first to come may sit here, under any name."""
    stand_in_wanted: bool = False
    """The manager has asked for a stand-in until this player is back."""
    penalty: int = 0
    client: Client | None = None
    request: JoinRequest | None = None
    """How that client asked for the seat."""
    stand_in: Client | None = None
    """The robot that acts for this seat, while it does."""
    ticket: str = ""
    """What the robot that has been sent for will show."""
    sent_for_at: float = -math.inf
    came_at: float | None = None
    left_at: float | None = None
    expected_by: float = math.inf
    """When a player who asked to reconnect is taken to have left."""
    reconnect_key: str = ""
    """By which that connection is known until then."""
    returning: bool = False
    """They came back late, and get the seat once the stand-in has made its move."""

    @property
    def id(self) -> int:
        return self.person.id

    @property
    def name(self) -> str:
        return self.person.name

    @property
    def robot(self) -> Tier | None:
        return self.person.robot

    @property
    def label(self) -> str:
        return self.person.label

    @property
    def present(self) -> bool:
        return bool(self.client or self.stand_in)

    @property
    def vacant(self) -> bool:
        """Whether a client with no token could have the seat."""
        return not (self.client or self.robot or self.token_hash or self.member)

    def stored(self, *, with_penalty: bool) -> StoredPlayer:
        return StoredPlayer(
            self.person,
            self.place,
            kind=self.kind,
            token_hash=self.token_hash,
            code_hash=self.code_hash,
            origin=self.origin,
            open_to_all=self.open_to_all,
            penalty=self.penalty if with_penalty else 0,
            stand_in_wanted=self.stand_in_wanted,
            member=self.member,
        )

    @classmethod
    def restore(cls, stored: StoredPlayer) -> Self:
        return cls(
            stored.person,
            stored.place,
            kind=stored.kind,
            token_hash=stored.token_hash,
            code_hash=stored.code_hash,
            origin=stored.origin,
            open_to_all=stored.open_to_all,
            stand_in_wanted=stored.stand_in_wanted,
            member=stored.member,
        )
