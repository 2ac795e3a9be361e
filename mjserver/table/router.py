"""Where every message comes in: to its table or to the handshake, within the client's limits."""

from collections.abc import Callable

from mjserver.records.session import GameSession
from mjserver.table.client import Client
from mjserver.table.handshake import Handshake
from mjserver.table.registry import REFUSALS, TableRegistry
from mjserver.table.requests import NOTED, NOTHING, PLAY, JoinRequest, read_request
from mjserver.table.services import TableServices
from mjserver.table.settings import TableSettings
from protocol import notices as nt
from protocol import requests as rq
from protocol.codec import ProtocolError

_HTTP = (b"GET ", b"POST ", b"HEAD ", b"PUT ", b"OPTIONS ", b"CONNECT ")
_COSTS: dict[type, float] = {
    rq.SendMessage: 10,
    rq.ListGameOptions: 10,
    rq.RequestPause: 20,
    rq.SetGameOption: 10,
    rq.SaveState: 20,
    rq.LoadState: 400,
    rq.ListTables: 400,
    rq.RequestReconnect: 200,
}


class RequestRouter:
    """Takes (time, client, message). The answers are left in the clients' output."""

    def __init__(
        self,
        settings: TableSettings,
        services: TableServices,
        new_game: Callable[[], GameSession] | None,
    ) -> None:
        self.registry = TableRegistry(settings, services, new_game, self._greet_again)
        self.handshake = Handshake(settings, services, self.registry.join)

    def receive(self, now: float, client: Client, frame: bytes) -> bool:
        """Returns whether anybody may be waiting to hear what follows from it."""
        client.seqno += 1
        table = self.registry.table_of(client)
        try:
            request = read_request(frame)
            if table and isinstance(request, PLAY):
                outcome = self.registry.handle(now, table, client, request)
                if outcome is not NOTHING:
                    return outcome is not NOTED
                self._afford(now, client, 1)
            elif not self._afford(now, client, _COSTS.get(type(request), 1)):
                pass
            elif isinstance(request, rq.Disconnect):
                self.depart(now, client)
            elif isinstance(request, rq.ListTables):
                client.write(self.registry.listing(now))
            elif table:
                self.registry.handle(now, table, client, request)
            else:
                self.handshake.handle(now, client, request)
        except ProtocolError as error:
            if table is None and frame.startswith(_HTTP):
                self.handshake.turn_away(client, "This is a mah-jong server, not a web server")
            elif self._afford(now, client, 1):
                self._refuse(client, f"Protocol error: {error}")
        except REFUSALS as error:
            if self._afford(now, client, 1):
                self._refuse(client, str(error))
        return True

    def depart(self, now: float, client: Client) -> None:
        """The connection has ended, or is to be ended."""
        client.close()
        self.handshake.forget(client)
        self.registry.leave(now, client)

    def _greet_again(self, now: float, client: Client, asked: JoinRequest) -> None:
        self.handshake.greet_again(now, client, asked)

    def _afford(self, now: float, client: Client, cost: float) -> bool:
        """Whether a request that does not advance play is within the client's allowance."""
        was_flooding = client.is_flooding(now)
        if client.spend(now, cost):
            return True
        table = self.registry.table_of(client)
        if not (table and table.player_id_of(client)):
            self._refuse(client, "Too many requests")
            self.depart(now, client)
        elif not was_flooding:
            self._refuse(client, "Too many requests: only moves are taken until they slow down")
        return False

    def _refuse(self, client: Client, reason: str) -> None:
        error = nt.Error(client.seqno, reason)
        if table := self.registry.table_of(client):
            self.registry.reply(table, client, error)
        else:
            client.send(error)
