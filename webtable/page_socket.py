"""One page's WebSocket: its commands in, and the changes to its state out."""

from collections import deque
from contextlib import suppress
from copy import copy

import structlog
import trio

from mjserver.records.errors import RecordError
from mjserver.table.access import is_idle
from mjserver.table.refusal import Refusal
from protocol.connection import ConnectionLost
from protocol.joining import Refused
from webtable import messages as ms
from webtable import parsing
from webtable.coaching import hints
from webtable.errors import RequestError, SeatLost
from webtable.local_tables import LocalTables
from webtable.messages import Json
from webtable.page_changes import SentState
from webtable.page_commands import PageCommands
from webtable.page_state import barred, countdown, play_state, table_state
from webtable.remote_table import RemoteTable
from webtable.seat_session import SeatSession
from webtable.visitors import Visitors
from webtable.websocket import WebSocket
from webtable.wording import error_text
from webtable.workers import WorkerPool

HELLO_SECONDS = 10.0
HEARTBEAT_SECONDS = 2.0
"""A page cannot see pings, so it is sent something this often."""
MAX_NEWS = 32

log = structlog.get_logger()


async def serve_page(
    socket: WebSocket, visitors: Visitors, backend: LocalTables | RemoteTable, workers: WorkerPool
) -> None:
    tables = backend if isinstance(backend, LocalTables) else None
    seats = backend.seats if isinstance(backend, LocalTables) else backend
    socket.accept()
    try:
        with trio.fail_after(HELLO_SECONDS):
            hello = parsing.read(await socket.messages.receive(), ms.Hello)
        session = await seats.admit(visitors.signed(socket, hello), visitors.name_of(socket))
        session.prompts.auto_play = hello.auto_play
        await PageSocket(socket, session, tables, workers).run()
    except (RequestError, Refused, RecordError) as error:
        socket.send({"ended": error_text(error), "unseated": isinstance(error, SeatLost)})
    except (ConnectionLost, trio.EndOfChannel, trio.TooSlowError):
        pass  # told nothing, a page that is still there keeps trying until the server is back


class PageSocket:
    """A seat session's `Page`: it keeps one browser tab up to date, and reads its commands."""

    def __init__(
        self,
        socket: WebSocket,
        session: SeatSession,
        tables: LocalTables | None,
        workers: WorkerPool,
    ) -> None:
        """There are no `tables` for a seat on another server."""
        self._socket, self._session = socket, session
        self._tables, self._workers = tables, workers
        self._commands, self._sent = PageCommands(session, tables), SentState()
        self._news: deque[Json] = deque(maxlen=MAX_NEWS)
        self._people: list[Json] = []
        self._only_play = False
        """Whether there has been nothing but play since the last update."""
        self._heartbeat_at = 0.0
        self._dismissed = ""
        self._showing = trio.CancelScope()
        self._advice: Json | None = None
        self._advised_on: object = None
        self._wants_advice = trio.Event()

    @property
    def heard_at(self) -> float:
        return self._socket.heard_at

    def note_change(self, news: Json | None, *, only_play: bool, within: float) -> None:
        if news:
            self._news.append(news)
        self._only_play &= only_play
        if within:
            self._session.scheduler.call_by(trio.current_time() + within, self._update)
        else:
            self._update_soon()

    def dismiss(self, why: str) -> None:
        self._dismissed = why
        self._showing.cancel()

    async def run(self) -> None:
        """Until the page goes or the seat session ends."""
        with self._session.shown_on(self), self._showing:
            try:
                async with trio.open_nursery() as nursery:
                    nursery.start_soon(self._advise)
                    await self._listen()
                    nursery.cancel_scope.cancel()
            finally:
                self._showing.cancel()
        if self._dismissed:
            raise RequestError(self._dismissed)
        if self._session.ended:
            raise copy(self._session.ended)

    def _update_soon(self) -> None:
        self._session.scheduler.call_soon(self._update)

    def _update(self, now: float) -> None:
        session, outbox = self._session, self._socket.outbox
        if self._showing.cancel_called:
            return
        if outbox.is_behind:  # a slow page misses the states in between
            outbox.call_when_caught_up(self._update_soon)
            return
        try:
            self._socket.send(self._changes(now))
        except Exception:  # one page's trouble must not stop every table
            log.exception("fault at a page's socket")
            self._showing.cancel()
        if session.ended and not session.client.over:
            self._showing.cancel()
        self._heartbeat_at = now + HEARTBEAT_SECONDS
        due = now if self._sent.owes_results else self._heartbeat_at
        session.scheduler.call_by(due, self._update)

    def _changes(self, now: float) -> Json:
        session, sent, changes = self._session, self._sent, {}
        session.refresh(now)
        if not self._only_play or now >= self._heartbeat_at:
            table = table_state(session, self._unattended())
            results = [result for _, result in sorted(session.history.results.items())]
            changes = sent.changed_parts(table) | sent.changed_results(results)
            self._people = table["table"]["people"]
            # A player becomes idle between heartbeats, and stops being so with a move.
            idle = session.table and any(map(is_idle, session.table.players))
            self._only_play = not (idle or sent.owes_results)
        play = play_state(session, self._people) | {"advice": self._current_advice()}
        changes |= sent.changed_parts(play) | sent.changed_clock(countdown(session, now), now)
        if self._news:
            changes["news"] = [*self._news]
            self._news.clear()
        return changes

    def _unattended(self) -> list[int]:
        table, tables = self._session.table, self._tables
        if not (table and tables):
            return []
        ids = (player.person.id for player in table.players)
        return [n for n in ids if not tables.seats.is_attended(table.game_id, n)]

    def _situation(self) -> object:
        """What advice depends on; None when there is to be none."""
        session = self._session
        view, prompts = session.client.view, session.prompts
        if view is None or not prompts.auto_play.hints or barred(session)["hints"]:
            return None
        return prompts.prompt_id, session.choices(), view.options, view.win

    def _current_advice(self) -> Json | None:
        situation = self._situation()
        if situation is None:
            self._advice = self._advised_on = None
        elif situation != self._advised_on:
            self._wants_advice.set()
            return self._advice and {**self._advice, "move": None}
        return self._advice

    async def _advise(self) -> None:
        session = self._session
        while True:
            await self._wants_advice.wait()
            situation, view = self._situation(), session.client.view
            if situation and view:
                with suppress(RequestError):
                    self._advice = await self._workers.run(hints, view, session.choices())
                    self._advised_on = situation
                    self._update_soon()
            self._wants_advice = trio.Event()

    async def _listen(self) -> None:
        async for text in self._socket.messages:
            try:
                self._commands.carry_out(parsing.read_command(text))
            except (RequestError, Refusal, ConnectionLost) as error:
                self._news.append({"refusal": error_text(error)})
                self._session.notify()
