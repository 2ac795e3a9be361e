"""Who at a table is told what, and when."""

import math
from collections import deque
from collections.abc import Sequence

from mjserver.rules import events as ev
from mjserver.rules.events import Event, visible_to
from mjserver.rules.moves import Seat
from mjserver.table.peer import Peer
from mjserver.wire.events import encode_event
from protocol.codec import encode
from protocol.notices import Notice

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


class Voice:
    """Speaks to a table's audience in order, holding words back to keep the agreed pace."""

    __slots__ = ("_held", "_next_movement", "audience", "delay", "heard_by")

    def __init__(self) -> None:
        self.audience: dict[Peer, Seat | None] = {}
        """Each listener, and whose tiles it may see."""
        self.delay = 0.0
        self.heard_by = -math.inf
        """When all that has been said will have gone out."""
        self._next_movement = -math.inf
        self._held: deque[tuple[float, Peer, bytes]] | None = None

    @property
    def deadline(self) -> float:
        return self._held[0][0] if self._held else math.inf

    def set_pace(self, least: int) -> None:
        self.delay = min(MAX_DELAY, max([least, *(peer.delay for peer in self.audience)])) / 10

    def say(self, *notices: Notice, but: Peer | None = None) -> None:
        data = b"".join(map(encode, notices))
        for peer in self.audience:
            if peer is not but:
                self.write(peer, data)

    def say_to(self, peer: Peer, *notices: Notice) -> None:
        self.write(peer, b"".join(map(encode, notices)))

    def write(self, peer: Peer, data: bytes) -> None:
        if self._held is None:
            peer.write(data)
        else:
            self._held.append((self.heard_by, peer, data))

    def announce(self, events: Sequence[Event], ids: tuple[int, ...], now: float | None) -> None:
        """Tell each listener its share of the events. With no time given, do not pace them."""
        audience = self.audience
        paced = self.delay or self._held is not None
        for event in events:
            public = visible_to(None, event)
            words = encode_event(public, ids) if public else b""
            if public is event and not paced:  # nearly always, so as directly as can be
                for peer in audience:
                    peer.outbox += words
                continue
            # Only an event's own seat can see more of it than a spectator.
            owner = getattr(event, "seat", None)
            own = visible_to(owner, event)
            own_words = encode_event(own, ids) if own else b""
            if paced:
                if self.delay and now is not None and type(event) in _MOVEMENTS:
                    self._wait_for_movement(now, _MOVEMENTS[type(event)])
                for peer, seat in audience.items():
                    self.write(peer, own_words if seat == owner else words)
            else:
                for peer, seat in audience.items():
                    peer.outbox += own_words if seat == owner else words
        if audience:
            peer.pending.update(audience)

    def release(self, now: float) -> None:
        """Send what has been held until now."""
        while self._held and self._held[0][0] <= now:
            _, peer, data = self._held.popleft()
            if peer in self.audience:
                peer.write(data)
        self._held = self._held or None

    def _wait_for_movement(self, now: float, delays: int) -> None:
        self.heard_by = max(now, self._next_movement)
        self._next_movement = self.heard_by + self.delay * delays
        if self.heard_by > now and self._held is None:
            self._held = deque()
