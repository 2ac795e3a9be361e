"""What a server with members needs to be told by the program that embeds it."""

from collections.abc import Callable
from typing import Protocol


class Seated(Protocol):
    """The table at which somebody has a seat."""

    @property
    def game_id(self) -> str: ...
    @property
    def name(self) -> str: ...


class Membership(Protocol):
    """Facts, from which `access` decides. No method may wait."""

    def name_of(self, member: int) -> str | None:
        """None unless that is a member who may come in."""

    def is_muted(self, member: int) -> bool: ...

    def may_invite(self, opened_from: str) -> bool:
        """Whether the invitation of a table still holds. Its host could use it to come back."""

    def password_check(self, member: int, password: str) -> Callable[[], bool]:
        """A slow function, for a thread, that says whether this is the member's password."""

    def is_secret(self, label: str) -> bool:
        """Whether the hands of tables with this label are yet to be played elsewhere."""

    def seat_of(self, member: int) -> Seated | None:
        """The table that `access.current_seat` gives."""

    def seat_to_resume(self, member: int) -> Seated | None:
        """That one, or else the latest table at which the member has left a game unfinished."""
