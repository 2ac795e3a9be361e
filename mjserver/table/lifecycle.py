"""The life of a table: every status, and every way from one to another."""

from enum import Enum


class Status(Enum):
    WAITING = "waiting"
    """For four players, whose seats are not yet fixed."""
    PLAYING = "playing"
    SUSPENDED = "suspended"
    """The seats are fixed, but somebody is missing or the server cannot go on."""
    OVER = "over"
    """GameOver has been said."""
    CLOSED = "closed"


class Closing(Enum):
    """Why a table is given up."""

    FINISHED = "finished"
    PLAYER_LEFT = "a player left"
    ABANDONED = "abandoned"
    FAULT = "a fault in the server"
    NO_WALL = "its wall does not suit its options"
    UNUSED = "the client that it was opened for could not sit there"
    BY_HOST = "closed by the host"
    STOPPED = "the server is stopping"


_NEXT = {
    Status.WAITING: {Status.WAITING, Status.SUSPENDED, Status.CLOSED},
    # Back to waiting when a deal is loaded.
    Status.SUSPENDED: {
        Status.WAITING,
        Status.SUSPENDED,
        Status.PLAYING,
        Status.OVER,
        Status.CLOSED,
    },
    Status.PLAYING: {Status.SUSPENDED},
    Status.OVER: {Status.CLOSED},
    Status.CLOSED: set(),
}


class Lifecycle:
    __slots__ = ("status",)

    def __init__(self) -> None:
        self.status = Status.WAITING

    def become(self, status: Status) -> None:
        """A step that is not in the table above is our own fault."""
        if status not in _NEXT[self.status]:
            raise AssertionError(f"a table that is {self.status.value} cannot be {status.value}")
        self.status = status
