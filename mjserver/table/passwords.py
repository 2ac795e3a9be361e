"""Checking passwords, slowly for those who keep guessing."""

import hashlib
import hmac
from collections.abc import Mapping

FREE_GUESSES = 5
SECONDS_A_GUESS = 1.0
FORGET_AFTER = 60.0
_MAX_REMEMBERED = 4096


class Passwords:
    """After a few wrong guesses at an id from one host, its guesses are judged one a second."""

    def __init__(self, by_id: Mapping[int, str]) -> None:
        self._by_id = by_id
        self._guessers: dict[tuple[str, int], tuple[int, float]] = {}

    def admits(self, player_id: int) -> bool:
        return not self._by_id or player_id in self._by_id

    def needed_for(self, player_id: int) -> bool:
        return bool(self._by_id.get(player_id))

    def book(self, now: float, origin: str, player_id: int, latest: float) -> float:
        """When a guess made now will be judged. One booked after `latest` takes no turn."""
        guesses, last = self._guessers.pop((origin, player_id), (0, now))
        if now - last > FORGET_AFTER:
            guesses = 0
        when = now if guesses < FREE_GUESSES else max(now, last + SECONDS_A_GUESS)
        self._guessers[origin, player_id] = guesses + 1, when if when <= latest else last
        if len(self._guessers) > _MAX_REMEMBERED:
            del self._guessers[next(iter(self._guessers))]
        return when

    def check(self, origin: str, player_id: int, password: str) -> bool:
        # Hashing first hides the password's length too.
        given, right = (
            hashlib.sha256(p.encode(errors="replace")).digest()
            for p in (password, self._by_id[player_id])
        )
        if correct := hmac.compare_digest(given, right):
            self.forgive(origin, player_id)
        return correct

    def forgive(self, origin: str, player_id: int) -> None:
        """A guess was right."""
        self._guessers.pop((origin, player_id), None)
