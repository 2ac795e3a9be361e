"""One seat, or one spectator's place, played through the protocol for the pages that show it."""

import math
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager

import structlog
import trio
from attrs import Factory, define

from mjserver.rules.moves import Move
from mjserver.rules.option import OptionError
from mjserver.rules.position import Phase
from mjserver.table.player import Player
from mjserver.table.table import Table
from mjserver.wire.client_state import ClientState
from mjserver.wire.requests import request_for
from protocol import notices as nt
from protocol import requests as rq
from protocol.codec import ProtocolError
from protocol.connection import Connection, ConnectionLost
from webtable.errors import RequestError
from webtable.messages import AutoPlay, Json
from webtable.prompt_state import PromptState
from webtable.seat_history import SeatHistory

MAX_PAGES = 8
MAX_NEWS = 32
DECLARING_PACE = 2
RELOAD_SECONDS = 4.0
"""How long a seat outlasts its last page before the table is told, and stops its clock."""
INVITING_SECONDS = 600.0
"""The same before the game starts: a phone drops the page while its owner sends the link."""

TRAINING = "This is a training table: those who play in a browser may have hints."

log = structlog.get_logger()


def is_original(player: Player) -> bool:
    """Every page's seat has a token."""
    return not (player.robot or player.token_hash)


@define(eq=False)
class Page:
    """One browser tab."""

    news: deque[Json] = Factory(lambda: deque(maxlen=MAX_NEWS))
    changed: trio.Event = Factory(trio.Event)


class SeatSession:
    def __init__(
        self, connection: Connection, reply: nt.ConnectReply, name: str, table: Table | None
    ) -> None:
        """`table` is given on our own server, for what the protocol cannot tell."""
        self.table = table
        self.client = ClientState()
        self.client.hear(reply)
        if reply.id:
            self.client.names[reply.id] = name
        self.history = SeatHistory(self.client)
        self.prompts = PromptState(self.client, AutoPlay())
        self.token = ""
        self.stopped = ""
        """Why play is suspended, in the server's words."""
        self.ended: str | None = None
        """Why the connection is over."""
        self.lost = False
        """Whether it was the server that ended it."""
        self.is_reference = bool(reply.id)
        """Until the server shows that it is one of ours."""
        self._connection = connection
        self._pages: list[Page] = []
        self._unseen_since = trio.current_time()
        self._notified = trio.Event()
        self._readied = False
        self._pace = 0
        self._running = trio.CancelScope()

    @property
    def robots(self) -> set[int]:
        """Their ids. Another server's are known only by the names that robots usually have."""
        if self.table:
            return {player.id for player in self.table.players if player.robot}
        named = self.client.names.items()
        return {i for i, name in named if name.startswith("Robot") and i != self.client.id}

    @property
    def among_people(self) -> bool:
        return bool(set(self.client.ids) - self.robots - {self.client.id})

    @property
    def must_ready(self) -> bool:
        """Whether a pause is waiting for the player to press a button."""
        return self._ready_is_due() and not self._pause_is_routine()

    @contextmanager
    def shown_on(self, page: Page) -> Iterator[None]:
        if len(self._pages) >= MAX_PAGES:
            raise RequestError(f"A seat can be open in up to {MAX_PAGES} windows")
        self._pages.append(page)
        self.notify()
        try:
            yield
        finally:
            self._pages.remove(page)
            self._unseen_since = trio.current_time()
            self.notify()

    def notify(self, news: Json | None = None) -> None:
        """Something has changed: have the pages and the automatic moves look again."""
        self._notified.set()
        for page in self._pages:
            if news:
                page.news.append(news)
            page.changed.set()

    async def run(self) -> None:
        """Until the connection ends, or no page has shown the seat for a while."""
        try:
            with self._running:
                async with self._connection, trio.open_nursery() as nursery:
                    nursery.start_soon(self._act)
                    await self._listen()
                    nursery.cancel_scope.cancel()
        except* ConnectionLost as lost:
            self.lost = not self.ended
            self.end(f"The game has stopped: {lost.exceptions[0]}")
        except* Exception:  # one seat's trouble must not stop every table
            log.exception("fault at a page's seat")
            self.end("A fault in mj-table has closed this seat")
        finally:
            self.end("You have left the table")

    def end(self, why: str) -> None:
        self.ended = self.ended or why
        self._running.cancel()
        self.notify()

    async def send(self, *requests: rq.Request) -> None:
        # A page that closes must not cut a line short.
        with trio.CancelScope(shield=True, relative_deadline=RELOAD_SECONDS):
            await self._connection.send(*requests)

    async def play(self, move: Move, prompt_id: int) -> None:
        if chosen := self.prompts.choose(move, prompt_id):
            await self._make(chosen)

    async def ready(self) -> None:
        if self._ready_is_due():
            self._readied, pause = True, self.client.pause
            if self.is_reference and pause and pause.requester:
                self.client.pause = None  # it takes moves in such a pause, and never ends one
            await self.send(rq.Ready())

    async def set_options(self, values: dict[str, int]) -> None:
        try:
            self.client.options.changed(values)
        except OptionError as error:
            raise RequestError(str(error)) from None
        await self.send(
            *(rq.SetGameOption(self.client.options.find(n).name, str(v)) for n, v in values.items())
        )

    async def _listen(self) -> None:
        while True:
            try:
                notice = await self._connection.receive()
                if isinstance(notice, nt.Player) and self._must_be_told_of_training(notice.id):
                    await self.send(rq.SendMessage(notice.id, TRAINING))
                self._hear(notice)
            except ProtocolError as error:
                self.end(f"Play cannot go on: {error}")
                return

    def _must_be_told_of_training(self, player_id: int) -> bool:
        """An original client has seen no invitation, so the manager's seat tells it."""
        table = self.table
        if not (table and table.session.training and table.session.manager == self.client.id):
            return False
        return any(p.id == player_id and p.peer and is_original(p) for p in table.players)

    def _hear(self, notice: nt.Notice) -> None:
        client = self.client
        event = client.hear(notice)
        match notice:
            case nt.Joined():
                self.is_reference = False
            case nt.Token():
                self.token = notice.token
            case nt.Pause():
                self._readied = False
            case nt.StopPlay():
                self.stopped = notice.text
            case nt.StartPlay():
                self.stopped = ""
                self.prompts.robots = self.robots if self.table else set()
            case nt.Progress() if self.table:
                self.history.recall(self.table.game.history)
        self.prompts.hear(notice, event, trio.current_time())
        news = self.history.hear(notice, event)
        # What comes while play is stopped is a catching up, and no news.
        self.notify(news if client.active or event is None else None)

    async def _act(self) -> None:
        while True:
            self._notified = trio.Event()
            now, wake_at = trio.current_time(), self._leaves_at()
            if now >= wake_at:
                self.end("No page was showing this seat")
            due = self.prompts.due(among_people=self.among_people)
            if self._pace != self._pace_wanted():
                self._pace = self._pace_wanted()
                await self.send(rq.SetPlayerOption("DelayTime", False, self._pace))
            elif self._pages and self._ready_is_due() and self._pause_is_routine():
                await self.ready()
            elif due and due.at <= now:
                await self._make(due.move)
            else:
                with trio.move_on_at(min(wake_at, due.at if due else math.inf)):
                    await self._notified.wait()

    async def _make(self, move: Move) -> None:
        assert self.client.view is not None
        self.prompts.sent()
        self.notify()
        await self.send(request_for(move, self.client.view))

    def _pace_wanted(self) -> int:
        view, pace = self.client.view, self.prompts.auto_play.pace if self.client.id else 0
        return min(pace, DECLARING_PACE) if view and view.phase is Phase.DECLARING else pace

    def _leaves_at(self) -> float:
        # Another server may end its game when a player goes, so that seat is always kept.
        if self._pages or self.table is None:
            return math.inf
        inviting = self.client.id and not self.table.started
        return self._unseen_since + (INVITING_SECONDS if inviting else RELOAD_SECONDS)

    def _ready_is_due(self) -> bool:
        return self.client.must_ready and not self._readied

    def _pause_is_routine(self) -> bool:
        """Nobody asked for it, and there is no result to be read."""
        pause, view = self.client.pause, self.history.view
        return not (pause and pause.requester) and not (view and view.phase is Phase.OVER)
