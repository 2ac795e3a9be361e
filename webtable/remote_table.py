"""Playing on somebody else's server: one seat, at the address that the command line gave."""

import hashlib
import hmac

import trio
from attrs import evolve

from protocol.codec import ProtocolError
from protocol.connection import ConnectionLost
from protocol.joining import JoinOptions, join
from protocol.requests import PAGE
from webtable.errors import RequestError
from webtable.messages import Hello, Key
from webtable.outbox import Outbox
from webtable.scheduler import Scheduler
from webtable.seat_session import SeatSession


class RemoteTable:
    def __init__(self, join_options: JoinOptions, secret: str, nursery: trio.Nursery) -> None:
        """A page must show `secret` to have the seat."""
        # The page files its token under this, so that no server is shown another's.
        seat = repr(
            (str(join_options.address), join_options.table, join_options.id, join_options.name)
        )
        self.key = Key(hashlib.sha256(seat.encode()).hexdigest()[:16], secret)
        self._join_options = join_options
        self._nursery, self._scheduler = nursery, Scheduler(nursery)
        self._session: SeatSession | None = None
        self._joining = trio.Lock()

    async def admit(self, hello: Hello, visitor: str) -> SeatSession:
        if not hmac.compare_digest(hello.key.invite.encode(), self.key.invite.encode()):
            raise RequestError("Open the address that mj-table printed when it started")
        async with self._joining:
            if self._session is None or self._session.ended:
                self._session = await self._sit(hello.key.token)
            return self._session

    async def _sit(self, token: str) -> SeatSession:
        earlier = self._session
        token = (earlier and earlier.token) or token
        try:
            connection, reply = await join(evolve(self._join_options, token=token, kind=PAGE))
        except (ConnectionLost, ProtocolError) as error:
            if earlier is None:  # perhaps a wrong address
                raise RequestError(str(error)) from None
            if earlier.client.over:
                raise RequestError("The game is over, and its server has gone") from None
            raise
        outbox, name = Outbox(connection.stream), self._join_options.name
        session = SeatSession(connection, outbox, reply, name, self._scheduler, None)
        session.token = token
        self._nursery.start_soon(session.run)
        return session
