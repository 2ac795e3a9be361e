"""The pause that a table is in, and the time left to claim a tile."""

import math
from collections.abc import Iterable

from protocol.notices import Pause


class Clock:
    __slots__ = ("_claim_seconds_left", "claims_close", "pause", "unready")

    def __init__(self) -> None:
        self.pause: Pause | None = None
        self.unready: tuple[int, ...] = ()
        """The ids that the pause is waiting for."""
        self.claims_close = math.inf
        self._claim_seconds_left: float | None = None

    def start_pause(self, now: float, pause: Pause, ids: Iterable[int]) -> None:
        self.stop_claims(now)
        self.pause, self.unready = pause, tuple(n for n in ids if n != pause.exempt)

    def ready(self, player_id: int) -> None:
        self.unready = tuple(other for other in self.unready if other != player_id)
        if not self.unready:
            self.pause = None

    def start_claims(self, closing_at: float) -> None:
        """A new question is put. It has no time limit if `closing_at` is infinite."""
        self.claims_close, self._claim_seconds_left = closing_at, None

    def stop_claims(self, now: float) -> None:
        if self.claims_close < math.inf:
            self._claim_seconds_left = max(0.0, self.claims_close - now)
            self.claims_close = math.inf

    def continue_claims(self, now: float, allowed: float) -> None:
        """Run on with the time that was left, or with all that is `allowed` after a load."""
        left = self._claim_seconds_left
        self.start_claims(now + (allowed if left is None else min(left, allowed)))

    def claim_seconds_left(self, now: float) -> float | None:
        running = self.claims_close < math.inf
        return max(0.0, self.claims_close - now) if running else self._claim_seconds_left
