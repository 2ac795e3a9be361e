"""Links that move a seat to another device. They last a few minutes, and work once."""

import secrets

import trio

from mjserver.table.credentials import digest
from webtable.errors import RequestError
from webtable.messages import Key

LINK_SECONDS = 600.0


class SeatLinks:
    def __init__(self) -> None:
        self._links: dict[str, tuple[float, Key]] = {}  # by the code's hash

    def new_code(self, key: Key) -> str:
        """It replaces any earlier code for the same seat."""
        now, code = trio.current_time(), secrets.token_urlsafe(18)
        self._links = {
            hashed: (until, other)
            for hashed, (until, other) in self._links.items()
            if until > now and other.token != key.token
        }
        self._links[digest(code)] = now + LINK_SECONDS, key
        return code

    def redeem(self, code: str) -> Key:
        until, key = self._links.pop(digest(code), (0.0, None))
        if key is None or until <= trio.current_time():
            raise RequestError("This link has been used or has expired: make another at the table")
        return key
