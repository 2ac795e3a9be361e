"""A connection as the tables see it: who it says it is, and what is waiting to go to it."""

import math
from typing import TYPE_CHECKING

from attrs import define, field

from protocol.codec import VERSION, encode
from protocol.notices import Notice
from protocol.requests import Connect

if TYPE_CHECKING:
    from mjserver.table.player import Player
    from mjserver.table.table import Table

# The allowance for requests that do not advance play. Most cost 1.
BURST = 2000.0
REFILL_PER_SECOND = 200.0


@define(eq=False)
class Wishes:
    """What a client has asked for before it is seated."""

    since: float
    connect: Connect | None = None
    table: str | None = None
    game: str | None = None
    token: str | None = field(default=None, repr=False)
    password: str = field(default="", repr=False)
    verdict_at: float = 0.0
    """When its password will be looked at."""
    holder: "Player | None" = None
    """The seat that this very connection has just left, and so needs no token for."""


@define(eq=False)
class Peer:
    pending: "dict[Peer, object]" = field(repr=False)
    """Shared by all peers: those with something to send, or to be closed."""
    origin: str = ""
    outbox: bytes = b""
    closing: bool = False
    seqno: int = 0
    version: int = VERSION
    table: "Table | None" = None
    player: "Player | None" = None
    """None for a spectator, and for a peer that is at no table."""
    has_sat: bool = False
    """Whether its outbox can hold news of a game."""
    delay: int = 0
    local_timeouts: bool = False
    info_tiles: bool = False
    flooding_until: float = -math.inf
    _allowance: float = BURST
    _allowance_at: float = -math.inf

    def write(self, data: bytes) -> None:
        if not self.closing:
            self.outbox += data
            self.pending[self] = None

    def send(self, *notices: Notice) -> None:
        self.write(b"".join(map(encode, notices)))

    def close(self) -> None:
        """Hang up once what has been written is sent."""
        if not self.closing:
            self.closing = True
            self.pending[self] = None

    def spend(self, now: float, cost: float) -> bool:
        """Take from the allowance, if it has enough."""
        earned = (now - self._allowance_at) * REFILL_PER_SECOND
        self._allowance, self._allowance_at = min(BURST, self._allowance + earned), now
        if self._allowance < cost:
            return False
        self._allowance -= cost
        return True
