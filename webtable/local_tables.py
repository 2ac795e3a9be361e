"""The tables on our own server: opening them, and who may sit, watch or see their records."""

import hmac
import secrets
from collections.abc import Collection, Mapping, Sequence

import trio
from attrs import evolve
from mjserver.serving.host import Host
from mjserver.table.seating import holder_of, is_vacant

from mjserver.records.documents.write import without_secrets
from mjserver.records.people import DEFAULT_TIER, Person, Tier
from mjserver.records.session import GameSession
from mjserver.rules.game import Game
from mjserver.rules.options import Options
from mjserver.rules.standing import Standing
from mjserver.store.rows import GameSummary
from mjserver.table.player import Player, token_hash
from mjserver.table.table import Table
from protocol.joining import JoinOptions, join, watch
from protocol.notices import ConnectReply
from webtable.archive import human_of
from webtable.errors import RequestError
from webtable.messages import Hello, Json, Key, Opponent, Setup
from webtable.seat_session import SeatSession

MAX_TABLES = 200
MAX_TABLES_A_VISITOR = 20
USUAL_NAME = "Player"
CLOSED = "This table has closed, or the link is not whole"

_ROBOT_NAMES = ("Zhu", "Mei", "Lan", "Ju")


class LocalTables:
    """What pages can do with the tables of the server that mj-table runs."""

    def __init__(self, host: Host, nursery: trio.Nursery, *, proxied: bool) -> None:
        """Behind a proxy, one address stands for many people."""
        self.host = host
        self._proxied = proxied
        self._nursery = nursery
        self._seat_sessions: dict[str, SeatSession] = {}  # by the hash of the seat's token

    def open(self, setup: Setup, session: GameSession | None, visitor: str) -> Key:
        """Open a table for a new game, or for `session`. `visitor` is the address that asks."""
        self._make_room(visitor, setup.held)
        invite = secrets.token_urlsafe(18)
        note = {"invite": token_hash(invite), "visitor": visitor}
        if session:
            note["shared"] = "yes"
        session = session or GameSession(Game(Options().changed(setup.options)))
        session.training = setup.training
        own = human_of(session)
        opponents = setup.opponents or [Opponent(session.tier or DEFAULT_TIER)] * 3
        robots = {
            place: _robot(session, place, opponent.tier, opponent.name)
            for turn, opponent in enumerate(opponents, 1)
            if opponent.tier
            for place in [(own + turn) % 4]
        }
        if session.people:
            # With no name, a seat goes to whoever comes with the invitation.
            session.people = tuple(Person(person.id, "") for person in session.people)
            session.manager = session.people[own].id
        random_seats = setup.random_seats and not setup.source
        table = self.host.open_table(session, robots, random_seats=random_seats, note=note)
        return Key(table.game_id, invite)

    async def admit(self, hello: Hello) -> SeatSession:
        """The seat that a page's token holds, or else a new seat or a spectator's place."""
        key = hello.key
        table = self.table(key)
        holder = holder_of(table, key.token)
        seat_session = self._seat_sessions.get(holder.token_hash) if holder else None
        if seat_session and not seat_session.ended and not hello.watch:
            return seat_session
        join_options = JoinOptions(address=self.host.address, table=table.name, game=table.game_id)
        if hello.watch:
            seat_session = SeatSession(await watch(join_options), ConnectReply(0, 0), "", table)
        else:
            name = holder.name if holder else hello.name or USUAL_NAME
            token = key.token if holder else ""
            seat_session = SeatSession(
                *await join(evolve(join_options, name=name, token=token)), name, table
            )
            seat_session.token = token
        self._nursery.start_soon(self._keep, seat_session, table)
        return seat_session

    def table(self, key: Key) -> Table:
        """The table that a key opens. Raises `RequestError`."""
        for table in self.host.tables.values():
            if table.game_id == key.game and (
                _invited(key, table.note) or holder_of(table, key.token)
            ):
                return table
        raise RequestError(CLOSED)

    def fill(self, table: Table, tier: Tier) -> None:
        """Give robots the places that are free, or whose players have gone."""
        taken = {player.place for player in table.players if player.present or player.robot}
        free = set(range(4)) - taken
        self.host.add_robots(table, {place: _robot(table.session, place, tier) for place in free})

    def end(self, key: Key) -> None:
        """Close a table for its manager, or for anybody who is the last person at it."""
        table = self.table(key)
        holder = holder_of(table, key.token)
        others = [p for p in table.players if p is not holder and not p.robot and p.name]
        if not others or (holder and holder.id == table.session.manager):
            self.host.close_table(table)

    async def look(self, keys: Sequence[Key]) -> list[Json | None]:
        """A line about each key's game, or None where there is none."""
        found: list[Json | None] = []
        stored = None
        for key in keys:
            try:
                found.append(_summary_of(self.table(key), key))
            except RequestError:
                if stored is None:
                    stored = await trio.to_thread.run_sync(
                        self.host.stored_games, [key.game for key in keys]
                    )
                over = _finished(key, stored)
                found.append(_summary_of_finished(over) if over else None)
        return found

    async def visible_game(self, key: Key) -> tuple[GameSession, bool]:
        """As much of a game as the key's holder may have, and whether that is all of it.

        While anybody else plays, that is the finished hands, and no seed that tells of later ones.
        """
        try:
            table = self.table(key)
        except RequestError:
            return await trio.to_thread.run_sync(self._finished_game, key), True
        holder = holder_of(table, key.token)
        if not table.started:
            raise RequestError("The game has not started yet")
        session = evolve(table.session, human=holder.place) if holder else table.session
        if all(player.robot or player is holder for player in table.players):
            return session, True
        visible = without_secrets(session)
        return visible, visible is session

    def _make_room(self, visitor: str, held: Collection[str] | None) -> None:
        """A private window takes its keys with it, and its games must not count for ever."""
        own = [table for table in self.host.tables.values() if table.note.get("visitor") == visitor]
        if len(own) < MAX_TABLES_A_VISITOR:
            return None
        if held is not None and not self._proxied:
            for table in own:
                if table.game_id not in held and table.empty_since is not None:
                    return self.host.close_table(table)
        raise RequestError(f"You have {len(own)} games going, which is the most: end one of them")

    def _finished_game(self, key: Key) -> GameSession:
        if game := _finished(key, self.host.stored_games([key.game])):
            return without_secrets(self.host.stored_game(game.number))
        raise RequestError(CLOSED)

    async def _keep(self, seat_session: SeatSession, table: Table) -> None:
        own = (p.token_hash for p in table.players if p.id == seat_session.client.id)
        if held := next(own, ""):
            self._seat_sessions[held] = seat_session
        await seat_session.run()
        if self._seat_sessions.get(held) is seat_session:
            del self._seat_sessions[held]


def _invited(key: Key, note: Mapping[str, str]) -> bool:
    return hmac.compare_digest(token_hash(key.invite), note.get("invite", ""))


def _finished(key: Key, stored: Sequence[GameSummary]) -> GameSummary | None:
    """Of a tournament, the latest match."""
    over = (game for game in stored[::-1] if game.over)
    return next((g for g in over if _invited(key, {"invite": g.table.invitation_hash})), None)


def _robot(session: GameSession, place: int, tier: Tier, name: str = "") -> Person:
    """Before a game starts, the server picks the id."""
    return Person(
        session.people[place].id if session.people else 0, name or _ROBOT_NAMES[place], tier
    )


def _summary_of(table: Table, key: Key) -> Json:
    holder = holder_of(table, key.token)
    players: list[Player] = sorted(table.players, key=lambda player: player.place)
    people = [player.person() for player in players]
    return {
        **_summary(people, table.game.standing, holder.id if holder else 0, over=table.game.over),
        "started": table.started,
        "training": table.session.training,
        "seeded": "shared" in table.note,
        "free": 4 - len(players) + sum(is_vacant(p) and not p.name for p in players),
        "manager": bool(holder and holder.id == table.session.manager),
    }


def _summary_of_finished(game: GameSummary) -> Json:
    standing = Standing(wind=game.wind, totals=game.totals, hands=game.hands)
    return _summary(game.people, standing, 0, over=True)


def _summary(people: Sequence[Person], standing: Standing, own: int, *, over: bool) -> Json:
    return {
        "people": [
            {"name": person.name, "robot": bool(person.robot), "you": person.id == own, "total": n}
            for person, n in zip(people, standing.totals, strict=False)
            if person.name
        ],
        "hand": standing.hands,
        "wind": standing.wind,
        "over": over,
    }
