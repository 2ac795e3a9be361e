"""How long each player has kept a table waiting."""

from collections.abc import Iterable

from mjserver.table.player import Player


class Waits:
    """Waits add up until play really moves on, so that leaving and returning gains nothing."""

    __slots__ = ("_before", "_since")

    def __init__(self, now: float) -> None:
        self._since = now
        self._before: dict[Player, float] = {}

    def restart(self, at: float) -> None:
        """Play has moved on, and the players will have heard of it by then."""
        self._since = at
        if self._before:
            self._before.clear()

    def charge(self, now: float, awaited: Iterable[Player]) -> None:
        """Call this before the table may come to wait for other players than these."""
        if now > self._since:
            for player in awaited:
                self._before[player] = self._before.get(player, 0.0) + now - self._since
            self._since = now

    def so_far(self, now: float, player: Player) -> float:
        """How long the table has waited for a player who is awaited."""
        return now - self.runs_out(player, 0.0)

    def runs_out(self, player: Player, patience: float) -> float:
        """When the table will have waited so long for a player, if it waits from now on."""
        return self._since + patience - self._before.get(player, 0.0)
