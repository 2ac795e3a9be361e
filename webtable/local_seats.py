"""Seating pages at the tables of our own server, and keeping their seat sessions."""

from collections import defaultdict
from collections.abc import Iterator
from weakref import WeakValueDictionary

import trio
from attrs import evolve

from mjserver.rules.sets.registry import RULE_SETS
from mjserver.serving.handle import ServerHandle
from mjserver.table import access
from protocol.connection import Connection
from protocol.joining import JoinOptions, join, watch
from protocol.notices import ConnectReply
from protocol.requests import PAGE
from webtable.errors import RequestError, SeatLost
from webtable.game_lookup import CLOSED, FoundGame, GameLookup
from webtable.messages import Hello, Key
from webtable.outbox import Outbox
from webtable.scheduler import Scheduler
from webtable.seat_links import SeatLinks
from webtable.seat_session import SeatSession
from webtable.table_feed import TableFeed
from webtable.workers import WorkerPool

USUAL_NAME = "Player"
_PAGES_REMEMBERED = 1000


class LocalSeats:
    def __init__(self, server: ServerHandle, games: GameLookup, nursery: trio.Nursery) -> None:
        self._games = games
        self._server, self._nursery = server, nursery
        self._workers = WorkerPool(nursery)
        self._links = SeatLinks()
        self._scheduler = Scheduler(nursery)
        self._feeds: WeakValueDictionary[str, TableFeed] = WeakValueDictionary()
        self._sessions: defaultdict[str, set[SeatSession]] = defaultdict(set)  # by game
        self._admitting: WeakValueDictionary[str, trio.Lock] = WeakValueDictionary()
        # On a bad network a page can be seated and never hear of it. It must not sit again.
        self._tokens_given: dict[tuple[str, str], str] = {}
        server.on_change(self._notify)

    async def admit(self, hello: Hello, visitor: str) -> SeatSession:
        """The seat that a page's token holds, or else a new seat or a spectator's place."""
        key, page = hello.key, (hello.key.game, hello.page)
        async with self._admitting.setdefault(key.game, trio.Lock()):
            key = evolve(key, token=key.token or self._tokens_given.get(page, ""))
            found = await self._games.find(key)
            if found.closed:
                raise RequestError(CLOSED)
            if hello.watch:
                return await self._start_session(key, found, visitor, None)
            if found.holder:
                running = next(self._sessions_of(key), None)
                name = found.holder.person.name
                return running or await self._start_session(key, found, visitor, name)
            # Whoever has lost a seat in the waiting room has lost nothing, and just sits again.
            summary = self._server.summary(key.game)
            if hello.key.token and (summary is None or summary.started):
                raise SeatLost
            session = await self._start_session(key, found, visitor, hello.name or USUAL_NAME)
            if hello.page:
                self._tokens_given[page] = session.token
                if len(self._tokens_given) > _PAGES_REMEMBERED:
                    del self._tokens_given[next(iter(self._tokens_given))]
            return session

    async def seat_code(self, key: Key) -> str:
        """For a link that moves the key's seat."""
        if not (await self._games.find(key)).holder:
            raise RequestError("You have no seat at this table")
        return self._links.new_code(key)

    def move_seat(self, code: str) -> Key:
        key = self._links.redeem(code)
        for session in self._sessions_of(key):
            session.dismiss_pages("This seat has moved to another device")
        return key

    def is_attended(self, game_id: str, player_id: int) -> bool:
        """False while a seat is kept for a page that has gone."""
        own = (s for s in self._sessions.get(game_id, ()) if s.client.id == player_id)
        return all(session.is_shown for session in own)

    def _sessions_of(self, key: Key) -> Iterator[SeatSession]:
        sessions = self._sessions.get(key.game, ())
        return (
            s
            for s in sessions
            if not s.ended and s.client.id and (s.token, s.member) == (key.token, key.member)
        )

    async def _connect(
        self, stream: trio.abc.Stream, key: Key, found: FoundGame, name: str | None
    ) -> tuple[Connection, ConnectReply]:
        """With no name, as a spectator."""
        invited = access.is_invited(found.table.invitation_hash, key.invite)
        options = JoinOptions(
            rules=tuple(RULE_SETS),
            address=self._server.address,
            kind=PAGE,
            name=name or "",
            table=f"{found.table.name}#{key.invite if invited else ''}",
            game=key.game,
            token=key.token if found.holder else "",
        )
        if name is None:
            return await watch(options, stream), ConnectReply(0, 0)
        return await join(options, stream)

    async def _start_session(
        self, key: Key, found: FoundGame, visitor: str, name: str | None
    ) -> SeatSession:
        stream = self._server.connect(visitor, key.member)
        connection, reply = await self._connect(stream, key, found, name)
        feed = self._feeds.setdefault(key.game, TableFeed(self._server, key.game, self._workers))
        outbox = Outbox(stream, stream.send_nowait)
        session = SeatSession(connection, outbox, reply, name or "", self._scheduler, feed)
        if key.member or (reply.id and found.holder):
            session.token, session.member = key.token, key.member
        elif reply.id:
            await session.await_token()
        self._sessions[key.game].add(session)
        self._nursery.start_soon(self._run_session, session, key.game)
        return session

    async def _run_session(self, session: SeatSession, game_id: str) -> None:
        await session.run()
        self._sessions[game_id].remove(session)
        if not self._sessions[game_id]:
            del self._sessions[game_id]

    def _notify(self, game_id: str) -> None:
        for session in self._sessions.get(game_id, ()):
            session.note_table_change()
