"""What clients ask of a table, in the form in which it is given to the table."""

from enum import Enum

from attrs import field, frozen

from mjserver.rules.moves import Move
from mjserver.wire.requests import MOVE_REQUESTS, move_for
from protocol import requests as rq
from protocol.memo import memoised

NOT_ACTIVE = "Game not active"


@frozen(kw_only=True)
class JoinRequest:
    """All that a client has said in order to sit or watch."""

    id: int = 0
    name: str = ""
    kind: str = ""
    """One of `rq.CLIENT_KINDS`, or empty for a client that does not say."""
    rules: str = ""
    """The ids of the rule sets that it knows, with spaces between."""
    watch: bool = False
    table: str | None = None
    game: str | None = None
    token: str | None = field(default=None, repr=False)
    """Empty to ask for one."""
    code: str = field(default="", repr=False)
    invitation: str = field(default="", repr=False)
    ticket: str = field(default="", repr=False)
    """Shown by a robot that the server has sent for."""
    has_password: bool = False
    """Whether it has given the right password for its id."""
    member: int = 0
    reconnect_key: str = field(default="", repr=False)
    """Of the seat that this very connection has just left. No client is told it."""


@frozen
class MoveRequest:
    move: Move
    serial: int | None
    """Of the tile that it answers, if it quotes one."""


PLAY = (MoveRequest, rq.Ready)
"""The requests that can advance play."""


class Outcome(Enum):
    """What a request did to the game."""

    NOTHING = "nothing"
    NOTED = "noted"
    """A pass or a Ready that settles nothing, so that nobody is waiting to hear of it."""
    ADVANCED = "advanced"


# Python 3.11 takes as long over `Outcome.NOTED` as over a call, and these serve every move.
NOTHING, NOTED, ADVANCED = Outcome


@memoised
def read_request(frame: bytes) -> rq.Request | MoveRequest:
    """Raises `ProtocolError`."""
    request = rq.decode(frame)
    return MoveRequest(*move_for(request)) if type(request) in MOVE_REQUESTS else request
