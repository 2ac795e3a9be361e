"""The tables on our own server: opening and closing them, and filling their places."""

import secrets
from collections.abc import Iterable

import trio
from attrs import evolve

from mjserver.records.people import DEFAULT_TIER, Person, Tier
from mjserver.records.session import GameSession
from mjserver.rules.game import Game
from mjserver.serving.handle import ServerHandle
from mjserver.table import access
from mjserver.table import commands as cmd
from mjserver.table.credentials import digest
from mjserver.table.settings import TableSpec
from mjserver.table.snapshot import TableSummary
from webtable.archive import opponents_of
from webtable.errors import RequestError
from webtable.game_lookup import CLOSED, GameLookup
from webtable.local_seats import LocalSeats
from webtable.messages import Key, ManageSeat, Setup
from webtable.rules_json import options_for

MAX_TABLES = 200
MAX_TABLES_A_VISITOR = 20
USUAL_TURN_SECONDS = 120

_ROBOT_NAMES = ("Zhu", "Mei", "Lan", "Ju", "Song", "Lian", "Tao", "Gui")


class LocalTables:
    """What pages can do with the tables of the server that mj-table runs.

    A `visitor` is the network address that asks.
    """

    def __init__(self, server: ServerHandle, games: GameLookup, nursery: trio.Nursery) -> None:
        self.games, self.seats = games, LocalSeats(server, games, nursery)
        self._server = server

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


def _began_as(setup: Setup, session: GameSession) -> str:
    if setup.source is None:
        return ""
    if setup.source.step is not None:
        return "take_over"
    return "save" if session.dealt else "deal"


def robot_name(place: int, taken: Iterable[str]) -> str:
    used = {name.casefold() for name in taken}
    return next(n for n in (_ROBOT_NAMES[place], *_ROBOT_NAMES[::-1]) if n.casefold() not in used)
