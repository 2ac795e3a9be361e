"""The tables on our own server: opening and closing them, and seating pages at them."""

import secrets
from collections import defaultdict
from collections.abc import Iterable, Iterator
from weakref import WeakValueDictionary

import trio
from attrs import evolve

from mjserver.records.people import DEFAULT_TIER, Person, Tier
from mjserver.records.session import GameSession
from mjserver.rules.game import Game
from mjserver.rules.sets.registry import RULE_SETS
from mjserver.serving.handle import ServerHandle
from mjserver.table import access
from mjserver.table import commands as cmd
from mjserver.table.credentials import digest
from mjserver.table.settings import TableSpec
from mjserver.table.snapshot import TableSummary
from protocol.connection import Connection
from protocol.joining import JoinOptions, join, watch
from protocol.notices import ConnectReply
from protocol.requests import PAGE
from webtable.archive import opponents_of
from webtable.errors import RequestError, SeatLost
from webtable.game_lookup import CLOSED, FoundGame, GameLookup
from webtable.messages import Hello, Key, ManageSeat, Setup
from webtable.outbox import Outbox
from webtable.rules_json import options_for
from webtable.scheduler import Scheduler
from webtable.seat_links import SeatLinks
from webtable.seat_session import SeatSession
from webtable.table_feed import TableFeed
from webtable.workers import WorkerPool

MAX_TABLES = 200
MAX_TABLES_A_VISITOR = 20
USUAL_NAME = "Player"
USUAL_TURN_SECONDS = 120

_ROBOT_NAMES = ("Zhu", "Mei", "Lan", "Ju", "Song", "Lian", "Tao", "Gui")
_PAGES_REMEMBERED = 1000


class LocalTables:
    """What pages can do with the tables of the server that mj-table runs.

    A `visitor` is the network address that asks.
    """

    def __init__(self, server: ServerHandle, games: GameLookup, nursery: trio.Nursery) -> None:
        self.games = games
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

    def open(self, setup: Setup, session: GameSession | None, visitor: str) -> Key:
        """Open a table for a new game, or for `session`."""
        invite, from_document = secrets.token_urlsafe(18), session is not None
        session = session or GameSession(Game(options_for(setup)))
        session.training = setup.training
        own = session.own_place
        opponents = setup.opponents or [
            evolve(opponent, tier=opponent.tier or session.tier or DEFAULT_TIER)
            for opponent in opponents_of(session)
        ]
        robots: dict[int, Person] = {}
        for turn, opponent in enumerate(opponents, 1):
            if opponent.tier:
                place = (own + turn) % 4
                taken = [other.name for other in (*opponents, *robots.values())]
                robot_id = session.people[place].id if session.people else 0
                name = opponent.name or robot_name(place, taken)
                robots[place] = Person(robot_id, name, opponent.tier, opponent.personality)
        if session.people:
            # With no name, a seat goes to whoever comes with the invitation.
            session.people = tuple(Person(person.id, "") for person in session.people)
            session.manager = session.people[own].id
        spec = TableSpec(
            invitation_hash=digest(invite),
            opened_from=visitor,
            label=setup.label,
            binding=setup.rated and bool(setup.label),
            from_document=from_document,
            began_as=_began_as(setup, session),
            random_seats=setup.random_seats and not setup.source,
            turn_clock=USUAL_TURN_SECONDS if setup.turn_clock is None else setup.turn_clock or None,
        )
        self._make_room(visitor)
        return Key(self._server.open_table(session, robots, spec).game_id, invite)

    async def admit(self, hello: Hello, visitor: str) -> SeatSession:
        """The seat that a page's token holds, or else a new seat or a spectator's place."""
        key, page = hello.key, (hello.key.game, hello.page)
        async with self._admitting.setdefault(key.game, trio.Lock()):
            key = evolve(key, token=key.token or self._tokens_given.get(page, ""))
            found = await self.games.find(key)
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

    async def end(self, key: Key) -> None:
        """Close a table, if the key's holder may. Otherwise give up their seat."""
        found = await self.games.find(key)
        if found.closed:
            return
        await self._server.bring_back(key.game)
        table = self._summary(key.game)
        if access.may_close(table, key):
            self._server.close_table(key.game)
        elif holder := access.holder_of(table.players, key):
            self._server.apply(key.game, cmd.Release(holder.person.id))
            self._announce(table, f"{holder.person.name} has left for good")

    async def seat_code(self, key: Key) -> str:
        """For a link that moves the key's seat."""
        if not (await self.games.find(key)).holder:
            raise RequestError("You have no seat at this table")
        return self._links.new_code(key)

    def move_seat(self, code: str) -> Key:
        key = self._links.redeem(code)
        for session in self._sessions_of(key):
            session.dismiss_pages("This seat has moved to another device")
        return key

    def fill(self, table: TableSummary, tier: Tier) -> None:
        """Give robots the empty places: in a game, also those whose players have gone."""
        kept = (p for p in table.players if p.present or p.person.robot or not table.started)
        self._add_robots(table, set(range(4)) - {player.place for player in kept}, tier)

    def manage_seat(self, table: TableSummary, asker_id: int, command: ManageSeat) -> None:
        asker, player = table.player(asker_id), table.player(command.player)
        for_good = command.action in ("release", "robot")
        if reason := access.why_not_manage_seat(table, asker, player, for_good=for_good):
            raise RequestError(reason)
        by, whose = asker.person.name, f"{player.person.name}'s seat"
        match command.action:
            case "wait":
                self._server.apply(table.game_id, cmd.WaitFor(command.player))
            case "stand_in":
                self._server.apply(table.game_id, cmd.StandInFor(command.player))
            case "release":
                self._server.apply(table.game_id, cmd.Release(command.player))
                self._announce(table, f"{by} frees {whose} for whoever has the link")
            case "robot":
                self._server.apply(table.game_id, cmd.Release(command.player))
                self._add_robots(table, [player.place], command.tier)
                if not player.open_to_all:
                    self._announce(table, f"{by} gives {whose} to a robot")

    def take_back(self, table: TableSummary, player_id: int) -> None:
        self._server.apply(table.game_id, cmd.TakeBack(player_id))
        if sum(not player.person.robot for player in table.players) > 1:
            self._announce(table, f"{table.player(player_id).person.name} takes back a move")

    def is_attended(self, game_id: str, player_id: int) -> bool:
        """False while a seat is kept for a page that has gone."""
        own = (s for s in self._sessions.get(game_id, ()) if s.client.id == player_id)
        return all(session.is_shown for session in own)

    def _summary(self, game_id: str) -> TableSummary:
        if summary := self._server.summary(game_id):
            return summary
        raise RequestError(CLOSED)

    def _announce(self, table: TableSummary, text: str) -> None:
        self._server.apply(table.game_id, cmd.Announce(text))

    def _add_robots(self, table: TableSummary, places: Iterable[int], tier: Tier) -> None:
        taken, robots = [player.person.name for player in table.players], {}
        for place in places:
            robots[place] = Person(0, robot_name(place, taken), tier)
            taken.append(robots[place].name)
        self._server.apply(table.game_id, cmd.AddRobots(robots))

    def _make_room(self, visitor: str) -> None:
        """Park the visitor's longest empty table. It comes back when its players do."""
        own = self._server.opened_from(visitor)
        if len(own) >= MAX_TABLES_A_VISITOR:
            empty = next((game for game in self._server.empty_game_ids if game in own), None)
            if empty is None:
                raise RequestError(f"You have {len(own)} games open, which is the most: leave one")
            self._server.park_table(empty)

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


def _began_as(setup: Setup, session: GameSession) -> str:
    if setup.source is None:
        return ""
    if setup.source.step is not None:
        return "take_over"
    return "save" if session.dealt else "deal"


def robot_name(place: int, taken: Iterable[str]) -> str:
    used = {name.casefold() for name in taken}
    return next(n for n in (_ROBOT_NAMES[place], *_ROBOT_NAMES[::-1]) if n.casefold() not in used)
