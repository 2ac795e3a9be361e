"""One seat, or one spectator's place, played through the protocol for the pages that show it."""

import math
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Protocol

import structlog
import trio

from mjserver.rules import events as ev
from mjserver.rules.moves import Move
from mjserver.rules.option import OptionError
from mjserver.rules.options import Options
from mjserver.rules.position import Phase
from mjserver.table import access
from mjserver.table.snapshot import PlayerSummary, TableSummary
from mjserver.wire.client_state import ClientState
from mjserver.wire.requests import request_for
from protocol import notices as nt
from protocol import requests as rq
from protocol.codec import ProtocolError, encode
from protocol.connection import Connection, ConnectionLost
from webtable.errors import RequestError, SeatLost
from webtable.messages import AutoPlay, Json
from webtable.outbox import Outbox
from webtable.prompt_state import Due, PromptState
from webtable.scheduler import Scheduler
from webtable.seat_history import SeatHistory
from webtable.table_feed import TableFeed

MAX_PAGES = 8
DECLARING_PACE = 2
RELOAD_SECONDS = 4.0
"""How long a seat outlasts the last sign of a page before the table is told, and stops play."""
WAITING_ROOM_SECONDS = 15.0
"""The same before the game starts, when the seat is then freed."""
INVITING_SECONDS = 600.0
"""The same for a manager who is alone: a phone drops the page while its owner sends the link."""
HOSTING_SECONDS = 60.0
"""The same for a manager whose guests have come."""
GATHER_SECONDS = 0.012
"""Notices come in bursts, and a page is drawn once for each burst."""
ANSWER_SECONDS = 0.05
"""After a move, a page waits so long to be drawn with the table's answer, and not before it."""
_HANDS_A_JOB = 16
_HELD = "Your change will be made when this hand ends"

log = structlog.get_logger()


class Page(Protocol):
    """One browser tab. No method waits, or calls the session back."""

    @property
    def heard_at(self) -> float:
        """When its connection last showed that it is there."""

    def note_change(self, news: Json | None, *, only_play: bool, within: float) -> None:
        """It is to be drawn afresh within so long. With `only_play`, the table is as it was."""

    def dismiss(self, why: str) -> None:
        """It is no longer to show the seat."""


class SeatSession:
    """A protocol client that pages steer. It has a seat's view, and never the table itself."""

    def __init__(
        self,
        connection: Connection,
        outbox: Outbox,
        reply: nt.ConnectReply,
        name: str,
        scheduler: Scheduler,
        feed: TableFeed | None,
    ) -> None:
        """`outbox` sends on the connection. There is a `feed` only on our own server."""
        self.scheduler = scheduler
        self.client = ClientState()
        self.client.hear(reply)
        if reply.id:
            self.client.names[reply.id] = name
        self.history = SeatHistory(self.client, chat_is_stored=feed is not None)
        self.prompts = PromptState(self.client, AutoPlay())
        self.table: TableSummary | None = None
        """As of the last `refresh`."""
        self.token = ""
        self.member = 0
        """In a club, a member's seat needs no token."""
        self.stopped = ""
        """Why play is suspended, in the server's words."""
        self.ended: Exception | None = None
        """Why the session is over. After `ConnectionLost`, a page may try again."""
        self.is_reference = bool(reply.id) and feed is None
        """Until the server shows that it is one of ours."""
        self._connection, self._outbox, self._feed = connection, outbox, feed
        self._pages: list[Page] = []
        self._unseen_since = self._alone_until = trio.current_time()
        self._caught_up = trio.Event()
        self._readied = False
        self._table_has_changed = True
        self._pace = 0
        self._asked_options: dict[str, int] = {}
        self._unconfirmed: deque[rq.SendMessage | None] = deque()
        self._running = trio.CancelScope()
        self.refresh()

    @property
    def options(self) -> Options:
        """In the waiting room the protocol tells of none."""
        return self.table.options if self.table else self.client.options

    @property
    def held_options(self) -> dict[str, int]:
        """Changes that wait for the end of this hand. Of another server's we know only our own."""
        return self.table.held_options if self.table else self._asked_options

    @property
    def robots(self) -> set[int]:
        """Their ids. Another server's are known only by the names that robots usually have."""
        if self.table:
            return {player.person.id for player in self.table.players if player.person.robot}
        named = self.client.names.items()
        return {i for i, name in named if name.startswith("Robot") and i != self.client.id}

    @property
    def among_people(self) -> bool:
        return bool(set(self.client.ids) - self.robots - {self.client.id})

    @property
    def is_manager(self) -> bool:
        manager = self.table.manager if self.table else self.client.manager
        return bool(self.client.id) and manager in (0, self.client.id)

    @property
    def is_shown(self) -> bool:
        return bool(self._pages)

    @property
    def stood_in_for(self) -> bool:
        """Nothing is then asked or done, since any move of ours would send the robot away."""
        return self.client.id in self.client.stood_in_for and self._feed is not None

    @property
    def must_ready(self) -> bool:
        """Whether a pause is waiting for the player to press a button."""
        return self._ready_is_due() and not self._pause_is_routine()

    @property
    def player(self) -> PlayerSummary | None:
        players = self.table.players if self.table else ()
        return next((player for player in players if player.person.id == self.client.id), None)

    def choices(self) -> list[Move]:
        return [] if self.stood_in_for else self.prompts.choices()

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
            self._unseen_since = max(self._unseen_since, page.heard_at)
            self.notify()

    def dismiss_pages(self, why: str) -> None:
        for page in self._pages:
            page.dismiss(why)

    def leave(self) -> None:
        """The player has gone on purpose, unless another window still shows the seat."""
        if len(self._pages) <= 1:
            self.end(RequestError("You have left the table"))

    def notify(self, news: Json | None = None) -> None:
        """Something has changed: have the pages and the automatic moves look again."""
        self._look_again(news, GATHER_SECONDS, only_play=False)

    def note_table_change(self) -> None:
        """More has happened there than a move."""
        self._table_has_changed = True
        self.notify()

    def refresh(self, now: float | None = None) -> None:
        """Bring `table` up to date, and the chat with it. A job gives its `now`."""
        if self._feed and (summary := self._feed.summary(now)):
            first, self.table = self.table is None, summary
            if first:  # the chat comes before the notices that name its readers
                self.client.names |= {p.person.id: p.person.label for p in summary.players}
            for news in self.history.add_stored_chat(summary.chat_for(self.client.id)):
                if not first:
                    self.notify(news)

    async def await_token(self) -> None:
        """Before `run`, on a server that is sure to send one."""
        try:
            while not self.token:
                self._hear(await self._connection.receive())
        except BaseException:
            await self._connection.aclose()  # or the seat would be held for nobody
            raise

    async def run(self) -> None:
        """Until the connection ends, or no page has shown the seat for a while."""
        try:
            with self._running:
                async with self._connection, trio.open_nursery() as nursery:
                    nursery.start_soon(self._send_backlog)
                    self.notify()
                    if self._feed:
                        nursery.start_soon(self._fetch_results, self._feed)
                    await self._listen()
                    nursery.cancel_scope.cancel()
        except* ConnectionLost as lost:
            self.end(self._why_lost() or lost.exceptions[0])
        except* Exception:  # one seat's trouble must not stop every table
            self._end_at_fault()
        finally:
            self.end(ConnectionLost("the seat has closed"))

    def end(self, why: Exception) -> None:
        self.ended = self.ended or why
        self._running.cancel()
        self.scheduler.cancel(self._act)
        self.notify()

    def send(self, *requests: rq.Request) -> None:
        if self.ended:
            raise ConnectionLost("the seat has closed")
        self._outbox.send(b"".join(map(encode, requests)))

    def say(self, text: str, addressee: int) -> None:
        message = rq.SendMessage(addressee, " ".join(text.split()))
        if self._feed or addressee in (0, self.client.id):
            self.send(message)
        else:  # it is not sent back, so it counts as said once a later request is answered
            self._set_pace(message)

    def play(self, move: Move, prompt_id: int) -> None:
        if self.stood_in_for:
            raise RequestError("A robot is playing for you")
        if chosen := self.prompts.choose(move, prompt_id):
            self._make(chosen)
        # At a tick, as a held pass goes, so that its time does not tell that a person made it.
        self.scheduler.call_by(trio.current_time(), self._act)
        for page in self._pages:
            page.note_change(None, only_play=True, within=ANSWER_SECONDS if chosen else 0)

    def ready(self) -> None:
        if self._ready_is_due():
            self._readied, pause = True, self.client.pause
            if self.is_reference and pause and pause.requester:
                self.client.pause = None  # it takes moves in such a pause, and never ends one
            self.send(rq.Ready())

    def set_options(self, values: dict[str, int]) -> None:
        try:
            self.options.changed(values)
        except OptionError as error:
            raise RequestError(str(error)) from None
        named = {self.options.find(name): value for name, value in values.items()}
        self.send(*(rq.SetGameOption(o.name, str(value)) for o, value in named.items()))
        held = {option.name: value for option, value in named.items() if not option.mid_hand}
        if held and self._hand_in_play() and self.is_manager:
            self._asked_options |= held
            self.notify(self.history.note(_HELD))

    def _hand_in_play(self) -> bool:
        return bool(self.client.view and self.client.view.phase is not Phase.OVER)

    def _why_lost(self) -> RequestError | None:
        if self._feed is None:
            return None
        if (table := self._feed.summary()) is None:
            return RequestError("This table has closed")
        holder = access.holder_of(table.players, self)
        if self.member and holder and holder.connected and holder.kind != rq.PAGE:
            return RequestError("Another program has taken your seat, with your password")
        return SeatLost() if self.client.id and not holder else None

    async def _send_backlog(self) -> None:
        await self._outbox.run()
        raise ConnectionLost("the server takes no more")

    async def _listen(self) -> None:
        try:
            while True:
                self._hear(await self._connection.receive())
        except ProtocolError as error:
            self.end(RequestError(f"Play cannot go on: {error}"))

    def _hear(self, notice: nt.Notice) -> None:
        client = self.client
        event = client.hear(notice)
        self.prompts.hear(notice, event, trio.current_time())
        if isinstance(event, ev.Passed) and not (event.timed_out or self.prompts.robots):
            return  # it alters only who is shown as thinking, which can wait for the next message
        match notice:
            case nt.Joined():
                self.is_reference = False
            case nt.Token():
                self.token = notice.token
            case nt.Pause():
                self._readied = False
            case nt.GameOption() | nt.HouseRule():
                self._asked_options.pop(notice.name, None)
            case nt.StopPlay():
                self.stopped = notice.text
            case nt.StartPlay():
                self.stopped = ""
                self.refresh()
                self.prompts.robots = self.robots if self.table else set()
            case nt.Progress() if self._feed:
                if view := self._feed.final_view(client.standing.hands - 1, self._place()):
                    self.history.keep_result(view)
                self._caught_up.set()
            case nt.Error() if self._unconfirmed:
                self._unconfirmed[0] = None
            case nt.PlayerOptionSet(option="DelayTime") if self._unconfirmed:
                if said := self._unconfirmed.popleft():
                    self.notify(self.history.note(said.text, client.id, said.addressee))
        news = self.history.hear(notice, event)
        if event is None:
            self.notify(news)
        elif not client.active:  # a catching up, which is no news
            self.notify()
        else:
            only_play = self._hand_in_play() and not isinstance(event, ev.OptionSet)
            # Among people on our own server, what a move leads to comes all at once.
            whole = only_play and self._feed and not self.prompts.robots
            self._look_again(news, 0 if whole else GATHER_SECONDS, only_play=only_play)

    async def _fetch_results(self, feed: TableFeed) -> None:
        """Those of the hands that were finished before we came."""
        while True:
            await self._caught_up.wait()
            self._caught_up = caught_up = trio.Event()
            missing, found = self.history.missing_results(), []
            names = [*map(self.history.name_of, self.client.ids)]
            while missing and not caught_up.is_set():
                try:
                    found += await feed.results(missing[:_HANDS_A_JOB], self._place(), names)
                    del missing[:_HANDS_A_JOB]
                except RequestError:  # the workers are busy
                    await trio.sleep(RELOAD_SECONDS)
            if not caught_up.is_set():  # or this may be another match
                self.history.add_results(found)
                self.notify()

    def _look_again(self, news: Json | None, within: float, *, only_play: bool) -> None:
        if not self.ended:
            self.scheduler.call_soon(self._act)
        for page in self._pages:
            page.note_change(news, only_play=only_play, within=within)

    def _act(self, now: float) -> None:
        try:
            while not self.ended and self._act_once(now):
                pass
        except Exception:
            self._end_at_fault()

    def _act_once(self, now: float) -> bool:
        """Whether something was due. If not, it is called again when something will be."""
        if self._table_has_changed:
            self._table_has_changed = False
            self.refresh(now)
        leaves_at, due = self._leaves_at(), self._due()
        if now >= leaves_at:
            self.end(ConnectionLost("no page was showing this seat"))
        elif self._pace != self._pace_wanted():
            self._pace = self._pace_wanted()
            self._set_pace()
        elif self._pages and self._ready_is_due() and self._pause_is_routine():
            self.ready()
        elif due and due.at <= now:
            self._make(due.move)
        else:
            self.scheduler.call_by(min(leaves_at, due.at if due else math.inf), self._act)
            return False
        return True

    def _end_at_fault(self) -> None:
        log.exception("fault at a page's seat")
        self.end(RequestError("A fault in mj-table has closed this seat"))

    def _due(self) -> Due | None:
        if self.stood_in_for:
            return None
        turn_clock = self.table.spec.turn_clock if self.table else None
        return self.prompts.due(among_people=self.among_people, turn_clock=turn_clock)

    def _make(self, move: Move) -> None:
        assert self.client.view is not None
        self.prompts.sent()
        self.send(request_for(move, self.client.view))

    def _set_pace(self, after: rq.SendMessage | None = None) -> None:
        self._unconfirmed.append(after)
        pace = rq.SetPlayerOption("DelayTime", False, self._pace)
        self.send(*filter(None, [after]), pace)

    def _place(self) -> int | None:
        return self.client.ids.index(self.client.id) if self.client.id in self.client.ids else None

    def _pace_wanted(self) -> int:
        view, pace = self.client.view, self.prompts.auto_play.pace if self.client.id else 0
        return min(pace, DECLARING_PACE) if view and view.phase is Phase.DECLARING else pace

    def _leaves_at(self) -> float:
        # Another server may end its game when a player goes, so that seat is always kept.
        if self._pages or self.table is None:
            return math.inf
        if self.table.started or not self.client.id:
            return self._unseen_since + RELOAD_SECONDS
        if not self.is_manager:
            return self._unseen_since + WAITING_ROOM_SECONDS
        if sum(p.connected and not p.person.robot for p in self.table.players) < 2:
            self._alone_until = math.inf
        else:
            self._alone_until = min(self._alone_until, trio.current_time())
        with_guests_since = max(self._alone_until, self._unseen_since)
        return min(self._unseen_since + INVITING_SECONDS, with_guests_since + HOSTING_SECONDS)

    def _ready_is_due(self) -> bool:
        return self.client.must_ready and not (self._readied or self.stood_in_for)

    def _pause_is_routine(self) -> bool:
        """Nobody asked for it, and there is no result to be read."""
        pause, view = self.client.pause, self.history.view
        return not (pause and pause.requester) and not (view and view.phase is Phase.OVER)
