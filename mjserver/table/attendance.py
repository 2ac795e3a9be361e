"""The clients at a table, and the player that each acts for."""

from collections.abc import Iterator

from mjserver.table.broadcast import Broadcaster
from mjserver.table.client import Client
from mjserver.table.effects import Effect, Logged
from mjserver.table.player import Player
from mjserver.table.roster import Roster
from mjserver.table.xmj import PlayerOptions
from protocol import notices as nt
from protocol.codec import VERSION


class Attendance:
    __slots__ = ("_broadcaster", "_effects", "_joined", "_player_options", "_roster", "players")

    def __init__(
        self,
        joined: nt.Joined,
        roster: Roster,
        broadcaster: Broadcaster,
        player_options: PlayerOptions,
        effects: list[Effect],
    ) -> None:
        self.players: dict[Client, Player | None] = {}
        """None for a spectator."""
        self._joined, self._roster, self._broadcaster = joined, roster, broadcaster
        self._player_options, self._effects = player_options, effects

    def __iter__(self) -> Iterator[tuple[Client, Player | None]]:
        return iter(list(self.players.items()))

    @property
    def spectators(self) -> int:
        return sum(player is None for player in self.players.values())

    def welcome(self, client: Client, player: Player | None, event: str) -> None:
        self.players[client] = player
        self._broadcaster.add(client)
        self._effects.append(Logged(event, player.person if player else None))
        if player:
            client.send(nt.ConnectReply(VERSION, player.id))
        others = [other for other in self._roster if other is not player]
        client.send(
            self._joined,
            *(nt.Player(other.id, other.label) for other in others),
            *(nt.StandIn(other.id, True) for other in others if other.stand_in),
        )

    def remove(self, now: float, client: Client) -> None:
        """Part a client from the table, and tell nobody."""
        if player := self.players.pop(client):
            self._roster.unseat(now, client, player)
        self._broadcaster.remove(client)
        self._player_options.forget(client)

    def dismiss(self, now: float, client: Client) -> None:
        self.remove(now, client)
        client.close()
