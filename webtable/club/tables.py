"""The tables that the club itself opens and ends, for rounds and duplicate events."""

import secrets
import time
from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NoReturn

import structlog
import trio
from attrs import evolve

from mjserver.club import labels
from mjserver.club.club import Club, options_of
from mjserver.club.seating import SeatingPlan, seat_members
from mjserver.records.errors import RecordError
from mjserver.records.people import Person, Tier
from mjserver.records.session import Board, GameSession, Tournament
from mjserver.rules.game import Game
from mjserver.rules.hand import Hand
from mjserver.rules.options import Options
from mjserver.rules.standing import Standing
from mjserver.rules.wall import Wall
from mjserver.serving.handle import ServerHandle
from mjserver.store import club_results
from mjserver.store.club_rows import Event, Round
from mjserver.table import access, competition
from mjserver.table import commands as cmd
from mjserver.table.credentials import digest, new_token
from mjserver.table.lifecycle import Status
from mjserver.table.refusal import Refusal
from mjserver.table.settings import TableSpec
from webtable.club import messages as cm
from webtable.errors import RequestError
from webtable.local_tables import USUAL_TURN_SECONDS, robot_name
from webtable.workers import WorkerPool

TICK_SECONDS = 1.0
_RETRY_SECONDS = 10.0

log = structlog.get_logger()


class ClubTables:
    """Methods that a page asks for raise `Refusal`."""

    def __init__(self, club: Club, server: ServerHandle, store: Path, workers: WorkerPool) -> None:
        self._club, self._server, self._store, self._workers = club, server, store, workers
        self._changing = trio.Lock()
        for game_id in server.game_ids:
            self._note(game_id)
        server.on_change(self._note)
        self._forget_unopened_tables()

    async def start_round(self, asked: cm.NewRound) -> None:
        leagues = self._club.leagues
        async with self._changing:
            season = leagues.open_season(asked.season)
            options = options_of(season.rule_set, season.options)
            earlier = leagues.rounds_of(season.id)
            plan = await self._plan(asked.members, earlier, robots=asked.remainder == "robots")
            added = leagues.add_round(_now(), season.id, plan, asked.minutes)
            spec = TableSpec(label=labels.of_round(added.id), hand_limit=asked.hands or None)
            await self._open(plan, lambda: GameSession(Game(options)), asked.tier, spec)

    async def seat_event(self, event_id: int, members: Collection[int]) -> None:
        async with self._changing:
            self._club.records.get(Event, event_id)
            await self._enter(event_id, await self._plan(members, [], robots=True))

    async def play_alone(self, event_id: int, member: int) -> str:
        """Returns the game's id. All who play alone have the same seats, to be compared."""
        async with self._changing:
            if not self._club.records.get(Event, event_id).alone:
                raise Refusal("An organiser seats the players of this event")
            access.check_free_to_sit(self._club.membership, member)
            return (await self._enter(event_id, SeatingPlan(((member, 0, 0, 0),), ())))[0]

    async def close_table(self, game_id: str) -> None:
        """Its unfinished game counts for nothing."""
        await self._server.bring_back(game_id)
        self._server.close_table(game_id)

    def send_away(self, member: int) -> None:
        self._server.dismiss_member(member, "An organiser has suspended or removed you")
        self._stand_in_for(member)

    async def end_what_is_due(self) -> None:
        """A step is noted only once it is done, so after a crash it is done again."""
        async with self._changing:
            for due in self._club.leagues.due_to_stop(_now()):
                for game_id in await self._unfinished(labels.of_round(due.id)):
                    await self._play_last_hand(game_id)
                self._club.leagues.note_stopped(due.id)
            for event in self._club.events.due_to_close(_now()):
                for game_id in await self._unfinished(labels.of_event(event.id)):
                    await self.close_table(game_id)
                self._club.events.close(event.id)

    async def keep_time(self) -> NoReturn:
        while True:
            await trio.sleep(TICK_SECONDS)
            try:
                await self.end_what_is_due()
            except (Refusal, RecordError) as error:
                log.warning("a round or an event cannot be ended yet", reason=str(error))
                await trio.sleep(_RETRY_SECONDS)

    async def play_boards(self) -> NoReturn:
        """Have the strongest robot play each event's boards, to be compared with."""
        while True:
            if (event := self._club.events.awaiting_robot()) is None:
                await trio.sleep(TICK_SECONDS)
                continue
            board = event.boards[len(event.robot_changes)]
            try:
                options = options_of(event.rule_set, event.options)
                changes = await self._workers.run(robots_changes, board, options)
                self._club.events.add_robot_result(event.id, changes)
            except Exception:  # which must not stop the club's tables
                log.exception("the robot cannot play a board")
                await trio.sleep(_RETRY_SECONDS)

    def _note(self, game_id: str) -> None:
        self._club.membership.note_table(game_id, self._server.summary(game_id))

    def _forget_unopened_tables(self) -> None:
        """Who is to play is recorded first, and a crash or a full server can come between."""
        records = self._club.records
        for event in [event for event in records.all(Event) if not event.closed]:
            self._club.events.keep_entrants(event.id, self._seated(labels.of_event(event.id)))
        if (latest := records.find(Round, records.next_id(Round) - 1)) and not latest.stopped:
            self._club.leagues.keep_tables(latest.id, self._seated(labels.of_round(latest.id)))

    def _seated(self, label: str) -> set[int]:
        """A table that has just been opened may have yet to reach the store."""
        tables = (t for t in self._club.membership.tables.values() if t.spec.label == label)
        here = {player.member for table in tables for player in table.players if player.member}
        return here | club_results.members_seated(self._store, label)

    async def _plan(
        self, members: Collection[int], earlier: Sequence[Round], *, robots: bool
    ) -> SeatingPlan:
        plan = await self._workers.run(seat_members, members, earlier, secrets.randbits(64), robots)
        for member in members:
            name = self._club.members.with_id(member).name
            table = self._club.membership.seat_of(member)
            if not self._club.members.active(member):
                raise RequestError(f"{name} is suspended")
            if table and table.is_bound:
                raise RequestError(
                    f"{name} has yet to finish a game that counts, at table {table.name}"
                )
        return plan

    async def _enter(self, event_id: int, plan: SeatingPlan) -> list[str]:
        members = [member for table in plan.tables for member in table if member]
        event = self._club.events.enter(_now(), event_id, members)
        options = options_of(event.rule_set, event.options)
        if len(members) == 1:
            options = options.changed({"Timeout": 0})

        def new_session() -> GameSession:
            boards = Tournament(0, len(event.boards), boards=event.boards)
            return GameSession(competition.game_of(event.boards[0], options), tournament=boards)

        spec = TableSpec(label=labels.of_event(event.id), hand_limit=1)
        return await self._open(plan, new_session, event.tier, spec)

    async def _open(
        self, plan: SeatingPlan, new_session: Callable[[], GameSession], tier: Tier, spec: TableSpec
    ) -> list[str]:
        """If one cannot be opened, the earlier ones stay, since play may have begun at them."""
        opened = []
        for members in plan.tables:
            try:
                opened.append(game_id := self._open_one(members, new_session(), tier, spec))
            except Refusal:
                self._forget_unopened_tables()
                raise
            for member in filter(None, members):
                tables = self._club.membership.tables_of(member)
                if others := {table.game_id for table in tables} - {game_id}:
                    self._server.dismiss_member(member, "You are called to another table", others)
            self._server.seat_members()
            await trio.lowlevel.checkpoint()
        return opened

    def _open_one(
        self, members: Sequence[int], session: GameSession, tier: Tier, spec: TableSpec
    ) -> str:
        people = {p: Person(m, self._club.members.name_of(m)) for p, m in enumerate(members) if m}
        robots: dict[int, Person] = {}
        for place in set(range(4)).difference(people):
            name = robot_name(place, (person.name for person in people.values()))
            people[place] = robots[place] = Person(place + 1, name, tier)
        session.people, session.manager = tuple(people[place] for place in range(4)), -1
        spec = evolve(
            spec,
            invitation_hash=digest(new_token()),  # which nobody is told
            binding=True,
            members=tuple(members),
            turn_clock=USUAL_TURN_SECONDS,
        )
        return self._server.open_table(session, robots, spec).game_id

    async def _unfinished(self, label: str) -> list[str]:
        found = await trio.to_thread.run_sync(
            lambda: club_results.unfinished_games(self._store, labels=[label])
        )
        known = (game_id for game_id, _, _ in found)
        return [game for game in known if self._server.summary(game) or self._server.parked(game)]

    async def _play_last_hand(self, game_id: str) -> None:
        """Stand-ins play it for those who are not there."""
        await self._server.bring_back(game_id)
        if (table := self._server.summary(game_id)) and table.status is not Status.OVER:
            self._server.apply(game_id, cmd.Announce("Time is up: no new hand will be dealt"))
            for player in table.players:
                if player.member and not player.present:
                    self._server.apply(game_id, cmd.StandInFor(player.person.id))
            self._server.apply(game_id, cmd.LastHand())

    def _stand_in_for(self, member: int) -> None:
        for table in self._club.membership.tables_of(member):
            own = next(player.person.id for player in table.players if player.member == member)
            with suppress(Refusal):  # the store cannot be written; a stand-in comes later
                if not table.started:
                    self._server.apply(table.game_id, cmd.Release(own))
                elif table.has_people:
                    self._server.apply(table.game_id, cmd.StandInFor(own))


def robots_changes(board: Board, options: Options) -> tuple[int, ...]:
    """By seat, what four of the strongest robot gain on a board."""
    from robots.arena.table import play_out  # only a worker needs the robots
    from robots.tiers import robot_for

    hand = Hand(options, Standing(board.dealer, board.wind), Wall.from_seed(board.seed, options))
    play_out(hand, [robot_for("wizard") for _ in range(4)])
    return hand.position.changes


def _now() -> int:
    return int(time.time())
