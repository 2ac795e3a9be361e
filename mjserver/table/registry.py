"""The tables of one server: opening them, calling them, and giving them up."""

from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from functools import partial
from typing import TypeVar, TypeVarTuple

from attrs import evolve

from mjserver.records.people import Person
from mjserver.records.session import GameSession
from mjserver.rules.moves import IllegalMove
from mjserver.rules.option import OptionError
from mjserver.rules.position import Position
from mjserver.store.rows import StoredTable
from mjserver.table import access, competition, reports
from mjserver.table import commands as cmd
from mjserver.table import effects as fx
from mjserver.table.client import Client
from mjserver.table.directory import ParkedTable, TableDirectory, table_name
from mjserver.table.lifecycle import Closing, Status
from mjserver.table.refusal import Refusal, TableFault
from mjserver.table.requests import PLAY, JoinRequest, MoveRequest, Outcome
from mjserver.table.services import TableServices
from mjserver.table.settings import TableSettings, TableSpec
from mjserver.table.shares import Shares
from mjserver.table.snapshot import TableSnapshot
from mjserver.table.table import Table
from protocol import notices as nt
from protocol import requests as rq

T = TypeVar("T")
Args = TypeVarTuple("Args")

REFUSALS = (Refusal, IllegalMove, OptionError)
STILL_IN_PLAY = "That game is still being played here"
RESUMED = "This is the game that you left unfinished. For a new one, name another table."


class TableRegistry:
    """The only caller of tables. A fault in one closes it, with its game kept, and no other."""

    def __init__(
        self,
        settings: TableSettings,
        services: TableServices,
        new_game: Callable[[], GameSession] | None,
        on_reconnect: Callable[[float, Client, JoinRequest], None],
    ) -> None:
        """With no `new_game`, only the program that embeds the server opens tables."""
        self.trouble = ""
        """Why nobody can play or be seated just now."""
        self._settings, self._policy, self._services = settings, settings.policy, services
        self._new_game, self._on_reconnect = new_game, on_reconnect
        self._directory = TableDirectory()
        self._shares = Shares(self._policy.capacity)
        self._table_of: dict[Client, Table] = {}
        self._holding: set[Client] = set()  # those that count towards a share
        self._fetching: dict[str, list[Callable[[float, str], None]]] = {}
        self._changed: dict[Table, bool] = {}

    @property
    def tables(self) -> Mapping[str, Table]:
        """By the id of their game."""
        return self._directory.tables

    @property
    def empty_tables(self) -> Iterable[Table]:
        """Longest empty first."""
        return self._directory.empty_since

    def table_of(self, client: Client) -> Table | None:
        return self._table_of.get(client)

    def listing(self, now: float) -> bytes:
        return self._directory.listing(now)

    def take_changed(self) -> dict[Table, bool]:
        """The tables called since last time, each with whether it did more than take moves."""
        changed, self._changed = self._changed, {}
        return changed

    def deadline(self, table: Table) -> float:
        """When `tick` is next due for a table."""
        if (empty_since := self._directory.empty_since.get(table)) is None:
            return table.deadline
        return min(table.deadline, empty_since + self._policy.abandon_after)

    def open(
        self,
        now: float,
        session: GameSession,
        robots: Mapping[int, Person] | None = None,
        spec: TableSpec | None = None,
        name: str | None = None,
    ) -> Table:
        """A new table, with the server's usual robots unless others are given."""
        self._make_room(now)
        name = self._policy.table_name(name) or self._directory.new_name()
        table = Table.open(now, name, self._settings, spec or TableSpec(), session, robots)
        self._review(now, table)
        return table

    def restore(self, now: float, snapshot: TableSnapshot) -> Table:
        table = Table.restore(now, self._settings, snapshot)
        self._review(now, table)
        return table

    def park(self, tables: Iterable[StoredTable]) -> None:
        """Learn of the tables that an earlier run parked, oldest first."""
        for stored in tables:
            self._directory.park(stored)

    def parked(self, game_id: str) -> StoredTable | None:
        parked = self._directory.parked.get(game_id)
        return parked.stored if parked else None

    def bring_back(self, stored: StoredTable, answer: Callable[[float, str], None]) -> None:
        """Put a parked table back. The answer comes later: why that failed, or else nothing."""
        if stored.game_id not in self._fetching:
            self._services.fetch(stored.game_id, partial(self._fetched, stored))
        self._fetching.setdefault(stored.game_id, []).append(answer)

    def join(self, now: float, client: Client, asked: JoinRequest) -> None:
        """Seat a client, now or once its game has been read back. Raises `Refusal`."""
        if self.trouble:
            raise Refusal(self.trouble)
        if asked.game is None:
            wanted = None if asked.table is None else table_name(asked.table)
            asked = evolve(asked, table=self._policy.table_name(wanted))
        found = self._directory.find(client.origin, asked)
        if self._settings.membership and not (found or asked.member):
            raise Refusal(access.MEMBERS_ONLY)  # as for a wrong invitation, which tells of no table
        if not (asked.watch or asked.ticket or asked.member):
            self._shares.check(client.origin, found.game_id if isinstance(found, Table) else None)
        if isinstance(found, ParkedTable):
            self.bring_back(found.stored, partial(self._join_again, found.stored, client, asked))
        elif found:
            self._seat(now, found, client, asked)
        elif asked.watch or self._new_game is None:
            raise Refusal("There is no such table")
        else:
            table = self.open(now, self._new_game(), name=asked.table)
            try:
                self._seat(now, table, client, asked)
            except Refusal:
                if self._policy.many:
                    self.close(now, table, Closing.UNUSED)
                raise

    def leave(self, now: float, client: Client) -> None:
        table = self._forget(client)
        if table and table.game_id in self.tables:
            self._call(now, table, table.leave, client)

    def handle(
        self, now: float, table: Table, client: Client, request: rq.Request | MoveRequest
    ) -> Outcome:
        """Raises one of `REFUSALS`."""
        if not isinstance(request, PLAY):
            return self._call(now, table, table.handle, client, request)
        # As `_call`, but without looking again at who is there, which no move alters.
        self._changed.setdefault(table, False)
        try:
            outcome = table.handle(now, client, request)
            if table.effects:
                self._review(now, table)
        except REFUSALS:
            raise
        except Exception:
            raise self._fault(now, table) from None
        return outcome

    def reply(self, table: Table, client: Client, notice: nt.Notice) -> None:
        table.reply(client, notice)

    def tick(self, now: float, table: Table) -> None:
        if self.trouble:
            return  # `carry_on` has every deadline set again
        if self.deadline(table) > now:
            self._changed.setdefault(table, False)
        elif table.deadline <= now:
            self._call(now, table, table.tick)
        else:
            self.free(now, table)

    def apply(self, now: float, table: Table, command: cmd.Command) -> None:
        """Raises `Refusal`."""
        if self.trouble:
            raise Refusal(self.trouble)
        self._call(now, table, table.apply, command)

    def close(self, now: float, table: Table, why: Closing, detail: str = "") -> None:
        if table.game_id not in self.tables:
            return
        self._directory.remove(table)
        self._changed.pop(table, None)
        snapshot = table.snapshot()
        worth_keeping = snapshot.session.dealt or bool(snapshot.table.invitation_hash)
        if parked := why is Closing.ABANDONED and worth_keeping:
            self._directory.park(snapshot.table)
        self._services.closed(snapshot, why, parked=parked, detail=detail)
        stopping = why is Closing.STOPPED
        reason = "The server is stopping" if stopping else f"This table has closed: {why.value}"
        table.apply(now, cmd.Close(reason))

    def halt(self, now: float, reason: str) -> None:
        """Stop all play without a word, until `carry_on`."""
        self.trouble = reason
        self._apply_to_all(now, cmd.Halt())

    def carry_on(self, now: float) -> None:
        self.trouble = ""
        self._apply_to_all(now, cmd.Resume())

    def _apply_to_all(self, now: float, command: cmd.Command) -> None:
        for table in list(self.tables.values()):
            with suppress(TableFault):
                self._call(now, table, table.apply, command)

    def _call(
        self, now: float, table: Table, method: Callable[[float, *Args], T], *args: *Args
    ) -> T:
        try:
            try:
                return method(now, *args)
            finally:
                self._review(now, table)
        except REFUSALS:
            raise
        except Exception:
            raise self._fault(now, table) from None

    def _fault(self, now: float, table: Table) -> TableFault:
        self._services.fault(table.name)
        self.close(now, table, Closing.FAULT)
        return TableFault("A fault in the server has closed this table")

    def _review(self, now: float, table: Table) -> None:
        """Do what a table has asked for, and mark it as changed."""
        while table.effects and table.status is not Status.CLOSED:
            self._carry_out(now, table, table.effects.pop(0))
        if table.status is not Status.CLOSED:
            self._directory.update(now, table, table.summary(now), table.snapshot().table)
            self._changed[table] = True

    def _carry_out(self, now: float, table: Table, effect: fx.Effect) -> None:
        match effect:
            case fx.Logged():
                self._services.log(table.name, effect.person, effect.event)
            case fx.RobotWanted():
                self._services.send_robot(table.game_id, effect)
            case fx.SaveWanted():
                saved = partial(self._saved, table, effect, effect.asker.seqno)
                self._services.save(table.snapshot(), effect.name, saved)
            case fx.LoadWanted():
                loaded = partial(self._loaded, table, effect.asker, effect.asker.seqno)
                self._services.load(table.snapshot(), effect.name, loaded)
            case fx.HandEnded():
                self._end_hand(now, table, effect.position)
            case fx.GameEnded() if table.status is not Status.OVER:  # two can leave at once
                self._end_game(now, table, effect)
            case fx.GameReplaced():
                self._services.game_replaced(effect.snapshot)
            case fx.CannotDeal():
                self.close(now, table, Closing.NO_WALL, effect.reason)
            case fx.Reconnecting():
                self._forget(effect.client)
                again = JoinRequest(
                    game=table.game_id, reconnect_key=effect.key, rules=effect.rules
                )
                self._on_reconnect(now, effect.client, again)
            case fx.PersonLeft():
                if why := self._closing_after(now, table, effect):
                    self.close(now, table, why)

    def _end_hand(self, now: float, table: Table, position: Position) -> None:
        snapshot = table.snapshot()
        session = snapshot.session
        self._report(table, reports.hand_result(position, session.people))
        if not position.standing.hands and (challenge := session.challenge):
            self._announce(now, table, reports.challenge_verdict(session.people, challenge))
        self._services.hand_ended(snapshot, won=position.win is not None)

    def _end_game(self, now: float, table: Table, ended: fx.GameEnded) -> None:
        session = table.snapshot().session
        if not ended.early and (tournament := competition.after_match(session)):
            self._announce(now, table, reports.tournament_standings(session.people, tournament))
            if following := competition.next_match(session, tournament):
                table.apply(now, cmd.NextGame(following))
                return
        table.apply(now, cmd.Finish())
        players, totals = table.snapshot().table.players, session.game.standing.totals
        self._report(table, reports.final_scores(players, totals, ended.last_dealer))

    def _announce(self, now: float, table: Table, text: str) -> None:
        table.apply(now, cmd.AnnounceResult(text))
        self._report(table, text)

    def _report(self, table: Table, text: str) -> None:
        self._services.report(self._policy.labelled(table.name, text))

    def _closing_after(self, now: float, table: Table, left: fx.PersonLeft) -> Closing | None:
        summary = table.summary(now)
        over = summary.status is Status.OVER
        if left.after_the_game:
            done = self._policy.closes_when_over(people_left=summary.has_people)
            return Closing.FINISHED if done else None
        if self._settings.exit_on_disconnect:
            return Closing.FINISHED if over else Closing.PLAYER_LEFT
        if over and not any(player.present for player in summary.players):
            return Closing.FINISHED
        if self._policy.many and not (summary.has_people or summary.spec.invitation_hash):
            return Closing.FINISHED if over else None if summary.dealt else Closing.ABANDONED
        return None

    def _saved(
        self, table: Table, asked: fx.SaveWanted, seqno: int, now: float, outcome: str | Refusal
    ) -> None:
        if isinstance(outcome, Refusal):
            asked.asker.send(nt.Error(seqno, f"Not saved: {outcome}"))
        elif table.game_id in self.tables:
            self._call(now, table, table.apply, cmd.Saved(asked.player_id, outcome))

    def _loaded(
        self, table: Table, asker: Client, seqno: int, now: float, outcome: GameSession | Refusal
    ) -> None:
        try:
            if isinstance(outcome, Refusal):
                raise outcome
            if outcome.file in self._directory.files_of_others(table):
                raise Refusal(STILL_IN_PLAY)
            self.apply(now, table, cmd.Load(asker, outcome))
        except Refusal as refusal:
            asker.send(nt.Error(seqno, f"Not loaded: {refusal}"))

    def _seat(self, now: float, table: Table, client: Client, asked: JoinRequest) -> None:
        self._call(now, table, table.join, client, asked)
        self._table_of[client], client.has_joined = table, True
        if not (asked.watch or asked.ticket or asked.member):
            self._holding.add(client)
            self._shares.add(client.origin, table.game_id)

    def _forget(self, client: Client) -> Table | None:
        table = self._table_of.pop(client, None)
        if table and client in self._holding:
            self._holding.remove(client)
            self._shares.remove(client.origin, table.game_id)
        return table

    def _make_room(self, now: float) -> None:
        if self.trouble:
            raise Refusal(self.trouble)
        if len(self.tables) >= self._policy.capacity:
            empty = next(iter(self._directory.empty_since), None)
            if empty is None or not self._policy.many:
                raise Refusal("Every table is taken")
            self.free(now, empty)

    def free(self, now: float, table: Table) -> None:
        over = table.snapshot().session.game.over
        self.close(now, table, Closing.FINISHED if over else Closing.ABANDONED)

    def _join_again(
        self, stored: StoredTable, client: Client, asked: JoinRequest, now: float, why_not: str
    ) -> None:
        if client.closing:
            return
        try:
            if why_not:
                raise Refusal(why_not)
            self.join(now, client, evolve(asked, game=stored.game_id))
        except Refusal as refusal:
            client.turn_away(str(refusal))
        else:
            if not stored.invitation_hash:
                client.send(nt.Message(0, 0, RESUMED))

    def _fetched(self, stored: StoredTable, now: float, outcome: GameSession | Refusal) -> None:
        waiting, why_not = self._fetching.pop(stored.game_id), ""
        try:
            if isinstance(outcome, Refusal):
                self._directory.unpark(stored.game_id)  # or its players could never play again
                raise Refusal(f"Your unfinished game cannot be read: {outcome}")
            self._make_room(now)
            self._directory.unpark(stored.game_id)
            self.restore(now, TableSnapshot(stored, outcome))
        except Refusal as refusal:
            why_not = str(refusal)
        for answer in waiting:
            answer(now, why_not)
