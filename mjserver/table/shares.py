"""How many of a server's tables one address may hold."""

from collections import Counter

from mjserver.table.credentials import network_of
from mjserver.table.refusal import Refusal


class Shares:
    """An address holds the tables at which it has a seat. Empty ones make way, and do not count."""

    def __init__(self, capacity: int) -> None:
        self._most = (capacity + 1) // 2
        self._seats: dict[str, Counter[str]] = {}

    def check(self, origin: str, game_id: str | None) -> None:
        """Before a client sits down at this table, or at a new one."""
        held = self._seats.get(network_of(origin) or "", ())
        if len(held) >= self._most and game_id not in held:
            raise Refusal("Your address is already playing at its share of this server's tables")

    def add(self, origin: str, game_id: str) -> None:
        if network := network_of(origin):
            self._seats.setdefault(network, Counter())[game_id] += 1

    def remove(self, origin: str, game_id: str) -> None:
        if network := network_of(origin):
            held = self._seats[network]
            held[game_id] -= 1
            if not held[game_id]:
                del held[game_id]
            if not held:
                del self._seats[network]
