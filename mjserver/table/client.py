"""A connection as the tables see it: who it says it is, and what is waiting to go to it."""

import math
from collections.abc import Callable

from attrs import define, field

from protocol.codec import VERSION, encode
from protocol.notices import ConnectReply, Notice

# The allowance for requests that do not advance play. Most cost 1.
BURST = 2000.0
REFILL_PER_SECOND = 200.0


@define(eq=False)
class Client:
    _on_output: "Callable[[Client], None]" = field(repr=False)
    """Called when it first has something to be sent, or is to be closed."""
    origin: str = ""
    """Its network address, which is empty on a Unix socket."""
    version: int = VERSION
    seqno: int = 0
    """How many messages it has sent."""
    member: int = 0
    """The member that it has proved itself to be."""
    closing: bool = False
    embedded: bool = False
    """Whether it belongs to the program that runs the server, and so can read results as values."""
    has_joined: bool = False
    """Whether its output can hold news of a game."""
    urgent: bool = False
    """Whether any of its output is to be sent at once."""
    _flooding_until: float = -math.inf
    _output: bytes = b""
    _allowance: float = BURST
    _allowance_at: float = -math.inf

    def write(self, data: bytes, urgent: bool = True) -> None:
        """What is not `urgent` can wait a moment, to be sent with what follows."""
        if data and not self.closing:
            if not self._output:
                self._on_output(self)
            self._output += data
            if urgent:
                self.urgent = True

    def send(self, *notices: Notice) -> None:
        self.write(b"".join(map(encode, notices)))

    def take_output(self) -> bytes:
        output, self._output, self.urgent = self._output, b"", False
        return output

    def close(self) -> None:
        """Hang up once what has been written is sent."""
        if not self.closing:
            self.closing = self.urgent = True
            self._on_output(self)

    def turn_away(self, reason: str) -> None:
        self.send(ConnectReply(VERSION, 0, reason))
        self.close()

    def is_flooding(self, now: float) -> bool:
        """Whether it has asked for more than its allowance within the last second."""
        return now < self._flooding_until

    def spend(self, now: float, cost: float) -> bool:
        """Take from the allowance, if it has enough."""
        earned = (now - self._allowance_at) * REFILL_PER_SECOND
        self._allowance, self._allowance_at = min(BURST, self._allowance + earned), now
        if self._allowance < cost:
            self._flooding_until = now + 1
            return False
        self._allowance -= cost
        return True
