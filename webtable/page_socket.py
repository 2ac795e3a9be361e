"""One page's WebSocket: its commands in, and the changes to its state out."""

from contextlib import suppress

import trio
from starlette.websockets import WebSocket, WebSocketDisconnect

from mjserver.rules.position import Phase
from mjserver.table.refusal import Refusal
from protocol import requests as rq
from protocol.connection import ConnectionLost
from protocol.joining import Refused
from webtable import messages as ms
from webtable.coaching import hints
from webtable.errors import RequestError
from webtable.local_tables import LocalTables
from webtable.messages import Json
from webtable.page_state import barred, is_manager, page_state
from webtable.remote_table import RemoteTable
from webtable.seat_session import Page, SeatSession
from webtable.wording import move_named, sentence
from webtable.workers import WorkerPool

HELLO_SECONDS = 10.0
HEARTBEAT_SECONDS = 1.0
"""A page cannot see pings, so it is sent something this often."""
SEND_SECONDS = 30.0
MESSAGES_A_SECOND = 100
GATHER_SECONDS = 0.015
"""Notices come in bursts, and the page is drawn once for each burst."""


async def serve_page(
    socket: WebSocket, backend: LocalTables | RemoteTable, workers: WorkerPool
) -> None:
    await socket.accept()
    with suppress(WebSocketDisconnect, trio.TooSlowError):
        try:
            with trio.fail_after(HELLO_SECONDS):
                hello = ms.read(await _receive(socket), ms.Hello)
            session = await backend.admit(hello)
            session.prompts.auto_play = hello.auto_play
            await PageSocket(socket, session, backend, workers).run()
        except (RequestError, Refusal, Refused) as error:
            await socket.send_json({"ended": sentence(str(error))})
        except ConnectionLost:
            pass  # told nothing, the page keeps trying until the server is back
        await socket.close()


async def _receive(socket: WebSocket) -> str:
    message = await socket.receive()
    if message["type"] == "websocket.disconnect":
        raise WebSocketDisconnect
    return message.get("text") or ""


class PageSocket:
    """Keeps one page up to date with a seat session, and carries out its commands."""

    def __init__(
        self,
        socket: WebSocket,
        session: SeatSession,
        backend: LocalTables | RemoteTable,
        workers: WorkerPool,
    ) -> None:
        self._socket, self._session, self._backend, self._workers = (
            socket,
            session,
            backend,
            workers,
        )
        self._page = Page()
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
            except* (WebSocketDisconnect, trio.TooSlowError):
                pass
        session = self._session
        if not session.ended:
            raise WebSocketDisconnect
        if session.table and session.table.closed:
            raise RequestError("This table has closed")
        raise ConnectionLost if session.lost else RequestError(session.ended)

    async def _send_changes(self) -> None:
        page, session = self._page, self._session
        while not session.ended or session.client.over:
            with trio.move_on_after(HEARTBEAT_SECONDS):
                await page.changed.wait()
                await trio.sleep(GATHER_SECONDS)
            page.changed = trio.Event()
            shown = page_state(session) | {"token": session.token, "advice": self._current_advice()}
            changes = {k: v for k, v in shown.items() if k not in self._sent or self._sent[k] != v}
            self._sent = shown
            if "prompt" in changes:
                changes["clock"] = self._clock()
            if page.news:
                changes["news"] = [*page.news]
                page.news.clear()
            with trio.fail_after(SEND_SECONDS):
                await self._socket.send_json(changes)

    def _clock(self) -> Json | None:
        view, total = self._session.client.view, self._session.client.options.timeout
        if not (view and view.phase is Phase.CLAIMS and total):
            return None
        gone = trio.current_time() - self._session.prompts.claims_opened
        return {"total": total, "left": total - gone}

    def _situation(self) -> object:
        """What advice depends on; None when there is to be none."""
        session = self._session
        view, prompts = session.client.view, session.prompts
        if view is None or not prompts.auto_play.hints or barred(session)["hints"]:
            return None
        return prompts.prompt_id, prompts.choices(), view.options, view.win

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
                    self._advice = await self._workers.run(hints, view, session.prompts.choices())
                    self._advised_on = situation
                    self._page.changed.set()
            self._wants_advice = trio.Event()

    async def _listen(self) -> None:
        while True:
            text = await _receive(self._socket)
            try:
                await self._execute(ms.read_command(text))
            except (RequestError, Refusal, ConnectionLost) as error:
                self._page.news.append({"refusal": sentence(str(error))})
            self._session.notify()
            await trio.sleep(1 / MESSAGES_A_SECOND)

    async def _execute(self, command: ms.PageCommand) -> None:
        session, backend = self._session, self._backend
        if isinstance(command, ms.SetAutoPlay):
            session.prompts.auto_play = command.auto_play
            return
        self._require("seat")
        match command:
            case ms.Play():
                await session.play(move_named(command.word), command.prompt_id)
            case ms.Chat():
                text = " ".join(command.text.split())
                await session.send(rq.SendMessage(command.to, text))
                if command.to not in (0, session.client.id):  # the server sends no copy of these
                    session.history.note(text, session.client.id, command.to)
            case ms.SetOptions():
                self._require_manager()
                await session.set_options(command.values)
            case ms.FillSeats():
                self._require("host")
                self._require_manager()
                assert isinstance(backend, LocalTables) and session.table
                backend.fill(session.table, command.tier)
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
                assert isinstance(backend, LocalTables) and session.table
                backend.host.take_back(session.table, session.client.id)
                session.prompts.taken_back()

    def _require(self, what: str) -> None:
        if reason := barred(self._session)[what]:
            raise RequestError(reason)

    def _require_manager(self) -> None:
        if not is_manager(self._session):
            raise RequestError("Only the table's manager may do that")
