"""Playing a strategy over a connection."""

from collections.abc import Callable

import trio
from attrs import define, evolve

from protocol import notices as nt
from protocol.connection import Connection, ConnectionLost
from protocol.joining import JoinOptions, join
from robots.session import RobotSession
from robots.strategy import Strategy

RETRY_SECONDS = 0.25


def _ignore(text: str) -> None:
    pass


@define
class Client:
    entry: JoinOptions
    """Kept up to date with what the server tells us, so that it leads back to the same seat."""
    strategy: Strategy
    warn: Callable[[str], None] = _ignore
    keep_token: Callable[[str], None] = _ignore

    async def play(self, patience: float = 0) -> None:
        """Play to the end of the game.

        After losing the connection, try for `patience` seconds to return to the same game.
        Raises `Refused`, `ConnectionLost`, `ProtocolError` or `StrategyError`.
        """
        self.entry = evolve(self.entry, rules=tuple(self.strategy.rule_sets))
        connection, reply = await join(self.entry)
        while True:
            try:
                async with connection:
                    return await self._sit(connection, reply)
            except ConnectionLost as loss:
                # The reference does not name its games, so there we could end up in another.
                if not patience or self.entry.game is None:
                    raise
                self.warn(f"{loss}; trying to return for {patience:g} s")
            connection, reply = await self._return(patience)

    async def _return(self, patience: float) -> tuple[Connection, nt.ConnectReply]:
        with trio.move_on_after(patience):
            while True:
                await trio.sleep(RETRY_SECONDS)
                try:
                    return await join(self.entry)
                except ConnectionLost:
                    continue
        raise ConnectionLost(f"the server did not come back within {patience:g} s")

    async def _sit(self, connection: Connection, reply: nt.ConnectReply) -> None:
        self.entry = evolve(self.entry, id=reply.id)
        robot_session = RobotSession(self.strategy)
        robot_session.hear(reply)
        while not robot_session.table.over:
            if not connection.has_more and (requests := robot_session.requests()):
                await connection.send(*requests)
            notice = await connection.receive()
            if isinstance(notice, nt.Joined):
                self.entry = evolve(self.entry, game=notice.game)
            elif isinstance(notice, nt.Token):
                self.entry = evolve(self.entry, token=notice.token)
                self.keep_token(notice.token)
            elif warning := robot_session.hear(notice):
                self.warn(warning)
