"""One page's WebSocket: its wishes in, and the changes to its scene out."""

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
from webtable.messages import Json
from webtable.parlour import Parlour
from webtable.scene import barred, is_manager, scene
from webtable.sitting import Page, Sitting
from webtable.visit import Visit
from webtable.wording import move_named, sentence
from webtable.worker import Worker

HELLO_SECONDS = 10.0
HEARTBEAT_SECONDS = 10.0
SEND_SECONDS = 30.0
MESSAGES_A_SECOND = 100
GATHER_SECONDS = 0.015
"""Notices come in bursts, and the page is drawn once for each burst."""


async def serve_page(socket: WebSocket, venue: Parlour | Visit, worker: Worker) -> None:
    await socket.accept()
    with suppress(WebSocketDisconnect, trio.TooSlowError):
        try:
            with trio.fail_after(HELLO_SECONDS):
                hello = ms.read(await _receive(socket), ms.Hello)
            sitting = await venue.admit(hello)
            sitting.prompter.habits = hello.habits
            await Channel(socket, sitting, venue, worker).run()
        except (Refusal, Refused) as error:
            await socket.send_json({"ended": sentence(str(error))})
        except ConnectionLost:
            pass  # told nothing, the page keeps trying until the server is back
        await socket.close()


async def _receive(socket: WebSocket) -> str:
    message = await socket.receive()
    if message["type"] == "websocket.disconnect":
        raise WebSocketDisconnect
    return message.get("text") or ""


class Channel:
    def __init__(
        self, socket: WebSocket, sitting: Sitting, venue: Parlour | Visit, worker: Worker
    ) -> None:
        self._socket, self._sitting, self._venue, self._worker = socket, sitting, venue, worker
        self._page = Page()
        self._sent: Json = {}
        self._advice: Json | None = None
        self._advised_on: object = None
        self._wants_advice = trio.Event()

    async def run(self) -> None:
        """Until the page goes or the sitting ends."""
        with self._sitting.shown_on(self._page):
            try:
                async with trio.open_nursery() as nursery:
                    nursery.start_soon(self._listen)
                    nursery.start_soon(self._advise)
                    await self._tell()
                    nursery.cancel_scope.cancel()
            except* (WebSocketDisconnect, trio.TooSlowError):
                pass
        sitting = self._sitting
        if not sitting.ended:
            raise WebSocketDisconnect
        if sitting.table and sitting.table.closed:
            raise Refusal("This table has closed")
        raise ConnectionLost if sitting.lost else Refusal(sitting.ended)

    async def _tell(self) -> None:
        page, sitting = self._page, self._sitting
        while not sitting.ended or sitting.follower.over:
            with trio.move_on_after(HEARTBEAT_SECONDS):
                await page.changed.wait()
                await trio.sleep(GATHER_SECONDS)
            page.changed = trio.Event()
            shown = scene(sitting) | {"token": sitting.token, "advice": self._current_advice()}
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
        view, total = self._sitting.follower.view, self._sitting.follower.options.timeout
        if not (view and view.phase is Phase.CLAIMS and total):
            return None
        gone = trio.current_time() - self._sitting.prompter.claims_opened
        return {"total": total, "left": total - gone}

    def _situation(self) -> object:
        """What advice depends on; None when there is to be none."""
        sitting = self._sitting
        view, prompter = sitting.follower.view, sitting.prompter
        if view is None or not prompter.habits.hints or barred(sitting)["hints"]:
            return None
        return prompter.stamp, prompter.choices(), view.options, view.win

    def _current_advice(self) -> Json | None:
        situation = self._situation()
        if situation is None:
            self._advice = self._advised_on = None
        elif situation != self._advised_on:
            self._wants_advice.set()
            return self._advice and {**self._advice, "move": None}
        return self._advice

    async def _advise(self) -> None:
        sitting = self._sitting
        while True:
            await self._wants_advice.wait()
            situation, view = self._situation(), sitting.follower.view
            if situation and view:
                with suppress(Refusal):
                    self._advice = await self._worker.run(hints, view, sitting.prompter.choices())
                    self._advised_on = situation
                    self._page.changed.set()
            self._wants_advice = trio.Event()

    async def _listen(self) -> None:
        while True:
            text = await _receive(self._socket)
            try:
                await self._grant(ms.read_wish(text))
            except (Refusal, ConnectionLost) as refusal:
                self._page.news.append({"refusal": sentence(str(refusal))})
            self._sitting.stir()
            await trio.sleep(1 / MESSAGES_A_SECOND)

    async def _grant(self, wish: ms.Wish) -> None:
        sitting, venue = self._sitting, self._venue
        if isinstance(wish, ms.SetHabits):
            sitting.prompter.habits = wish.habits
            return
        self._require("seat")
        match wish:
            case ms.Play():
                await sitting.play(move_named(wish.word), wish.stamp)
            case ms.Chat():
                text = " ".join(wish.text.split())
                await sitting.send(rq.SendMessage(wish.to, text))
                if wish.to not in (0, sitting.follower.id):  # the server sends no copy of these
                    sitting.chronicle.note(text, sitting.follower.id, wish.to)
            case ms.SetOptions():
                self._require_manager()
                await sitting.set_options(wish.values)
            case ms.FillSeats():
                self._require("host")
                self._require_manager()
                assert isinstance(venue, Parlour) and sitting.table
                venue.fill(sitting.table, wish.tier)
            case ms.Press(button="ready"):
                await sitting.ready()
            case ms.Press(button="declare"):
                sitting.prompter.declare_rest()
            case ms.Press(button="save"):
                await sitting.send(rq.SaveState(""))
            case ms.Press(button="pause"):
                self._require("pause")
                await sitting.send(rq.RequestPause("to continue play"))
            case ms.Press(button="take_back"):
                self._require("take_back")
                assert isinstance(venue, Parlour) and sitting.table
                venue.host.take_back(sitting.table, sitting.follower.id)
                sitting.prompter.taken_back()

    def _require(self, what: str) -> None:
        if reason := barred(self._sitting)[what]:
            raise Refusal(reason)

    def _require_manager(self) -> None:
        if not is_manager(self._sitting):
            raise Refusal("Only the table's manager may do that")
