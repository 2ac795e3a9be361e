"""Who at a table is told what, and when."""

import math
from collections import deque
from collections.abc import Sequence

from mjserver.rules import events as ev
from mjserver.rules.events import Event, visible_to
from mjserver.rules.moves import Seat
from mjserver.table.client import Client
from mjserver.wire.events import encode_event
from protocol.codec import encode
from protocol.notices import Message, Notice

MAX_DELAY = 50

# What a viewer would see move, and for how many delays it is left to be seen.
_MOVEMENTS: dict[type, int] = {
    ev.Drew: 1,
    ev.Discarded: 1,
    ev.BonusDeclared: 1,
    ev.KongDeclared: 1,
    ev.Formed: 1,
    ev.TilesShown: 1,
    ev.Took: 2,
    ev.WentOut: 2,
}
_NOT_URGENT = (ev.Passed, ev.Drew)
"""A pass, or another seat's draw, calls for no answer."""


class Broadcaster:
    """Sends to a table's clients in order, holding messages back to keep the agreed pace."""

    __slots__ = (
        *("_asked_delays", "_delay", "_held", "_least_delay", "_next_movement"),
        *("audience", "deadline", "drained_at"),
    )

    def __init__(self, least_delay: int) -> None:
        """Delays are in tenths of a second."""
        self.audience: dict[Client, Seat | None] = {}
        """Each client, and whose tiles it may see."""
        self.drained_at = -math.inf
        """When all that has been sent will have gone out."""
        self.deadline = math.inf
        """When `release` is next due."""
        self._least_delay = least_delay
        self._asked_delays: dict[Client, int] = {}
        self._next_movement = -math.inf
        self._held: deque[tuple[float, Client, bytes]] | None = None  # an empty deque is large
        self._set_pace()

    def add(self, client: Client, seat: Seat | None = None) -> None:
        """Have a client hear all that follows, and see the tiles of this seat."""
        self.audience[client] = seat

    def remove(self, client: Client) -> None:
        del self.audience[client]
        self._asked_delays.pop(client, None)
        self._set_pace()

    def ask_delay(self, client: Client, delay: int) -> None:
        self._asked_delays[client] = delay
        self._set_pace()

    def send_all(self, *notices: Notice, but: Client | None = None) -> None:
        data = b"".join(map(encode, notices))
        for client in self.audience:
            if client is not but:
                self.write(client, data)

    def send_chat(self, text: str) -> None:
        """A word from the server to everybody."""
        self.send_all(Message(0, 0, text))

    def send(self, client: Client, *notices: Notice) -> None:
        self.write(client, b"".join(map(encode, notices)))

    def write(self, client: Client, data: bytes, urgent: bool = True) -> None:
        if self._held is None:
            client.write(data, urgent)
        else:
            self._held.append((self.drained_at, client, data))
            self.deadline = self._held[0][0]

    def send_events(self, events: Sequence[Event], ids: tuple[int, ...], now: float | None) -> None:
        """Tell each client its share of the events. With no time given, do not pace them."""
        for event in events:
            if self._delay and now is not None and type(event) in _MOVEMENTS:
                self._wait_for_movement(now, _MOVEMENTS[type(event)])
            write = Client.write if self._held is None else self.write
            urgent = not isinstance(event, _NOT_URGENT)
            public = visible_to(None, event)
            words = encode_event(public, ids) if public else b""
            if public is event:
                for client in self.audience:
                    write(client, words, urgent)
                continue
            # Only an event's own seat can see more of it than a spectator.
            owner = getattr(event, "seat", None)
            own = visible_to(owner, event)
            own_words = encode_event(own, ids) if own else b""
            for client, seat in self.audience.items():
                if seat == owner:
                    write(client, own_words, True)
                else:
                    write(client, words, urgent)

    def release(self, now: float) -> None:
        """Send what has been held until now."""
        while self._held and self._held[0][0] <= now:
            _, client, data = self._held.popleft()
            if client in self.audience:
                client.write(data)
        self._held = self._held or None
        self.deadline = self._held[0][0] if self._held else math.inf

    def _set_pace(self) -> None:
        self._delay = min(MAX_DELAY, max([self._least_delay, *self._asked_delays.values()])) / 10

    def _wait_for_movement(self, now: float, delays: int) -> None:
        self.drained_at = max(now, self._next_movement)
        self._next_movement = self.drained_at + self._delay * delays
        if self.drained_at > now and self._held is None:
            self._held = deque()
