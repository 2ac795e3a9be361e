"""One page's WebSocket: its commands in, and the changes to its state out."""

from contextlib import suppress
from copy import copy
from itertools import takewhile

import trio
from starlette.websockets import WebSocket, WebSocketDisconnect

from mjserver.records.errors import RecordError
from mjserver.table.refusal import Refusal
from mjserver.table.snapshot import TableSummary
from protocol import requests as rq
from protocol.connection import ConnectionLost
from protocol.joining import Refused
from webtable import messages as ms
from webtable.coaching import hints
from webtable.errors import RequestError, SeatLost
from webtable.local_tables import LocalTables
from webtable.messages import Json
from webtable.page_state import barred, countdown, page_state
from webtable.remote_table import RemoteTable
from webtable.seat_session import Page, SeatSession
from webtable.visitors import Visitors
from webtable.wording import error_text, move_named
from webtable.workers import WorkerPool

HELLO_SECONDS = 10.0
HEARTBEAT_SECONDS = 2.0
"""A page cannot see pings, so it is sent something this often."""
MESSAGES_A_SECOND = 100
GATHER_SECONDS = 0.015
"""Notices come in bursts, and the page is drawn once for each burst."""
LEAST_GATHER_SECONDS = 0.002
"""Enough for a burst that no other process has a part in."""
_CLOCK_TOLERANCE = 0.1
_RESULTS_A_MESSAGE = 16


async def serve_page(
    socket: WebSocket, visitors: Visitors, backend: LocalTables | RemoteTable, workers: WorkerPool
) -> None:
    await socket.accept()
    with suppress(WebSocketDisconnect, trio.TooSlowError):
        try:
            with trio.fail_after(HELLO_SECONDS):
                hello = ms.read(await _receive(socket), ms.Hello)
            session = await backend.admit(visitors.signed(socket, hello), visitors.name_of(socket))
            session.prompts.auto_play = hello.auto_play
            tables = backend if isinstance(backend, LocalTables) else None
            await PageSocket(socket, session, tables, workers).run()
        except (RequestError, Refused, RecordError) as error:
            unseated = isinstance(error, SeatLost)
            await socket.send_json({"ended": error_text(error), "unseated": unseated})
        except ConnectionLost:
            pass  # told nothing, the page keeps trying until the server is back
        await socket.close()


async def _receive(socket: WebSocket) -> str:
    message = await socket.receive()
    if message["type"] == "websocket.disconnect":
        raise WebSocketDisconnect
    return message.get("text") or ""


def _added_moves(sent: list[Json], latest: list[Json]) -> Json:
    """The list of moves loses its oldest as it grows, so a page keeps the end of what it has."""
    kept = sum(move["n"] <= sent[-1]["n"] for move in latest) if sent else 0
    return {"moves": latest[kept:], "moves_kept": kept}


class PageSocket:
    """Keeps one page up to date with a seat session, and carries out its commands."""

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
        self._page = Page(socket.scope["heard_at"])
        self._results_sent: list[Json] | None = None
        self._clock_sent: tuple[float, float] | None = (0, 0)
        self._sent: Json = {}
        self._advice: Json | None = None
        self._advised_on: object = None
        self._wants_advice = trio.Event()

    async def run(self) -> None:
        """Until the page goes or the seat session ends."""
        with self._session.shown_on(self._page):
            try:
                async with trio.open_nursery() as nursery:
                    nursery.start_soon(self._listen)
                    nursery.start_soon(self._advise)
                    await self._send_changes()
                    nursery.cancel_scope.cancel()
            except* WebSocketDisconnect:
                pass
        if self._page.dismissed:
            raise RequestError(self._page.dismissed)
        raise copy(self._session.ended) if self._session.ended else WebSocketDisconnect

    async def _send_changes(self) -> None:
        page, session = self._page, self._session
        while not page.dismissed and (not session.ended or session.client.over):
            with trio.move_on_after(HEARTBEAT_SECONDS):
                await page.changed.wait()
                among_robots = session.table is None or session.prompts.robots
                await trio.sleep(GATHER_SECONDS if among_robots else LEAST_GATHER_SECONDS)
            page.changed = trio.Event()
            session.refresh()
            shown = page_state(session, self._unattended())
            shown |= {"token": session.token, "advice": self._current_advice()}
            changes = {k: v for k, v in shown.items() if k not in self._sent or self._sent[k] != v}
            if "moves" in changes:
                changes |= _added_moves(self._sent.get("moves", []), shown["moves"])
            self._sent = shown
            changes |= self._clock_change() | self._results_change()
            if page.news:
                changes["news"] = [*page.news]
                page.news.clear()
            await self._socket.send_json(changes)

    def _unattended(self) -> list[int]:
        table, tables = self._session.table, self._tables
        if not (table and tables):
            return []
        ids = (player.person.id for player in table.players)
        return [n for n in ids if not tables.is_attended(table.game_id, n)]

    def _clock_change(self) -> Json:
        now = trio.current_time()
        clock, sent = countdown(self._session, now), self._clock_sent
        if clock == sent or (clock and sent and abs(clock[1] - sent[1]) < _CLOCK_TOLERANCE):
            return {}
        self._clock_sent = clock
        return {"clock": clock and {"total": clock[0], "left": clock[1] - now}}

    def _results_change(self) -> Json:
        """A long game has many results, so a page is sent only the new ones, a few at a time."""
        results = [result for _, result in sorted(self._session.history.results.items())]
        sent = self._results_sent
        if results == sent:
            return {}
        pairs = zip(results, sent or [], strict=False)
        kept = sum(1 for _ in takewhile(lambda pair: pair[0] is pair[1], pairs))
        self._results_sent = results[: kept + _RESULTS_A_MESSAGE]
        if len(self._results_sent) < len(results):
            self._page.changed.set()
        return {"results": self._results_sent[kept:], "results_kept": kept}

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
                    self._page.changed.set()
            self._wants_advice = trio.Event()

    async def _listen(self) -> None:
        while True:
            text = await _receive(self._socket)
            try:
                await self._execute(ms.read_command(text))
            except (RequestError, Refusal, ConnectionLost) as error:
                self._page.news.append({"refusal": error_text(error)})
            self._session.notify()
            await trio.sleep(1 / MESSAGES_A_SECOND)

    async def _execute(self, command: ms.PageCommand) -> None:
        session = self._session
        if isinstance(command, ms.SetAutoPlay):
            session.prompts.auto_play = command.auto_play
            return
        session.refresh()
        self._require("seat")
        match command:
            case ms.Play():
                await session.play(move_named(command.word), command.prompt_id)
            case ms.Chat():
                await session.say(command.text, command.to)
            case ms.SetOptions():
                self._require_manager()
                await session.set_options(command.values)
            case ms.FillSeats():
                tables, table = self._local()
                self._require_manager()
                tables.fill(table, command.tier)
            case ms.ManageSeat():
                tables, table = self._local()
                tables.manage_seat(table, session.client.id, command)
            case ms.Press(button="ready"):
                await session.ready()
            case ms.Press(button="declare"):
                session.prompts.declare_rest()
            case ms.Press(button="save"):
                await session.send(rq.SaveState(""))
            case ms.Press(button="pause"):
                self._require("pause")
                await session.send(rq.RequestPause("to continue play"))
            case ms.Press(button="take_back"):
                self._require("take_back")
                tables, table = self._local()
                tables.take_back(table, session.client.id)
            case ms.Press(button="leave"):
                self._require("host")
                session.leave()

    def _local(self) -> tuple[LocalTables, TableSummary]:
        self._require("host")
        assert self._tables and self._session.table
        return self._tables, self._session.table

    def _require(self, what: str) -> None:
        if reason := barred(self._session)[what]:
            raise RequestError(reason)

    def _require_manager(self) -> None:
        if not self._session.is_manager:
            raise RequestError("Only the table's manager may do that")
