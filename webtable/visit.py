"""Playing on somebody else's server: one seat, at the address that the command line gave."""

import hashlib
import hmac

import trio
from attrs import evolve

from mjserver.table.refusal import Refusal
from protocol.connection import ConnectionLost
from protocol.joining import JoinOptions, join
from webtable.messages import Hello, Key
from webtable.sitting import Sitting


class Visit:
    def __init__(self, entry: JoinOptions, secret: str, nursery: trio.Nursery) -> None:
        """A page must show `secret` to have the seat."""
        # The page files its token under this, so that no server is shown another's.
        seat = repr((str(entry.address), entry.table, entry.id, entry.name))
        self.key = Key(hashlib.sha256(seat.encode()).hexdigest()[:16], secret)
        self._entry = entry
        self._nursery = nursery
        self._sitting: Sitting | None = None
        self._joining = trio.Lock()

    async def admit(self, hello: Hello) -> Sitting:
        if not hmac.compare_digest(hello.key.invite.encode(), self.key.invite.encode()):
            raise Refusal("Open the address that mj-table printed when it started")
        async with self._joining:
            if self._sitting is None or self._sitting.ended:
                self._sitting = await self._sit(hello.key.token)
            return self._sitting

    async def _sit(self, token: str) -> Sitting:
        earlier = self._sitting
        token = (earlier and earlier.token) or token
        try:
            connection, reply = await join(evolve(self._entry, token=token))
        except ConnectionLost as error:
            if earlier is None:  # perhaps a wrong address
                raise Refusal(str(error)) from None
            if earlier.follower.over:
                raise Refusal("The game is over, and its server has gone") from None
            raise
        sitting = Sitting(connection, reply, self._entry.name, None)
        sitting.token = token
        self._nursery.start_soon(sitting.run)
        return sitting
