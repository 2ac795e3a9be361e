"""Who is here, which tables there are, and what is said, kept live on each member's page."""

import time
from collections import deque
from contextlib import suppress
from pathlib import Path
from typing import NoReturn

import trio
from attrs import asdict

from mjserver.club import labels
from mjserver.club.club import Club
from mjserver.serving.handle import ServerHandle
from mjserver.store import club_results
from mjserver.store.club_rows import Event, Member
from mjserver.table.lifecycle import Status
from mjserver.table.refusal import Refusal
from mjserver.table.snapshot import TableSummary
from protocol.text import printable
from webtable.club.live_tally import LiveTally
from webtable.club.results import event_json, real_game_json
from webtable.club.visitors import ClubVisitors
from webtable.errors import RequestError
from webtable.messages import Json
from webtable.quota import Quota
from webtable.websocket import WebSocket

TICK_SECONDS = 0.5
HEARTBEAT_SECONDS = 5.0
MAX_PAGES_A_MEMBER = 16
LINES_KEPT = 100
LINES_IN_TEN_SECONDS = 5


class Lobby:
    """A page's socket says only that something has changed, and the page then asks again."""

    def __init__(
        self,
        club: Club,
        server: ServerHandle,
        store: Path,
        visitors: ClubVisitors,
        tally: LiveTally,
    ) -> None:
        self._club, self._server, self._store = club, server, store
        self._visitors, self._tally = visitors, tally
        self._chat: deque[tuple[float, int, str]] = deque(maxlen=LINES_KEPT)
        self._shared: Json = {}
        self._version, self._results_version = 0, ""
        self._changed = trio.Event()
        self._pages = Quota(MAX_PAGES_A_MEMBER)
        self._lines: dict[str, Json | None] = {}  # by game, until its table changes
        self._listed: list[Json] = []
        self._listed_for: object = None
        server.on_change(self._forget_line)

    @property
    def here(self) -> set[int]:
        tables = self._club.membership.tables.values()
        seated = {p.member for table in tables for p in table.players if p.connected and p.member}
        return seated | self._visitors.present | {*self._server.seatless_members}

    async def run(self) -> NoReturn:
        while True:
            await trio.sleep(TICK_SECONDS)
            self._refresh()

    async def view(self, member: Member) -> Json:
        club = self._club
        unfinished = await trio.to_thread.run_sync(
            lambda: club_results.unfinished_games(self._store, member=member.id)
        )
        events = (event for event in club.records.all(Event) if not event.closed)
        return {
            **(self._shared or self._refresh()),
            "unfinished": [
                {"game": game_id, "table": name, "occasion": asdict(club.occasion(label))}
                for game_id, name, label in unfinished
            ],
            "events": [event_json(event, member.id) for event in events],
            "unconfirmed": [real_game_json(club, g) for g in club.leagues.unconfirmed(member.id)],
            "muted": member.muted,
        }

    def say(self, member: Member, text: str) -> None:
        now = time.time()
        if self._club.membership.is_muted(member.id):
            raise Refusal("An organiser has muted you")
        lately = sum(speaker == member.id and at > now - 10 for at, speaker, _ in self._chat)
        if lately >= LINES_IN_TEN_SECONDS:
            raise Refusal("That is too fast: wait a few seconds")
        if text := printable(" ".join(text.split())):
            self._chat.append((now, member.id, text))
            self._refresh()

    async def serve(self, socket: WebSocket) -> None:
        socket.accept()
        if member := self._visitors.member_of(socket):
            with (
                suppress(RequestError),
                self._pages.taken_by(str(member.id)),
                self._visitors.attending(socket),
            ):
                async with trio.open_nursery() as nursery:
                    nursery.start_soon(self._keep_up_to_date, socket, member.id)
                    await anext(socket.messages, None)  # the page says nothing, until it goes
                    nursery.cancel_scope.cancel()
        if not self._visitors.member_of(socket):
            socket.send({"club": self._visitors.club_json(socket)})

    async def _keep_up_to_date(self, socket: WebSocket, member: int) -> NoReturn:
        while True:
            news: Json = {"lobby": self._version, "results": self._results_version}
            news["club"] = self._visitors.club_json(socket)
            socket.send({**news, "called": self._called_to(member)})
            with trio.move_on_after(HEARTBEAT_SECONDS):
                await self._changed.wait()

    def _called_to(self, member: int) -> str | None:
        """The game of a round or an event that is waiting for them. One played alone can wait."""
        for table in reversed(self._club.membership.tables_of(member)):
            away = any(p.member == member and not p.connected for p in table.players)
            kind, _ = labels.parse(table.spec.label)
            if away and (kind == "round" or (kind == "event" and table.is_bound)):
                return table.game_id
        return None

    def _forget_line(self, game_id: str) -> None:
        self._lines.pop(game_id, None)

    def _refresh(self) -> Json:
        members, tables = self._club.members, self._club.membership.tables
        for game_id in tables.keys() - self._lines.keys():
            self._lines[game_id] = self._line(tables[game_id])
        shared = {
            "here": self._who_is_here(),
            "tables": [line for game_id in tables if (line := self._lines[game_id])],
            "chat": [
                {"member": speaker, "name": members.name_of(speaker), "text": text, "at": at}
                for at, speaker, text in self._chat
                if not self._club.membership.is_muted(speaker)
            ],
        }
        if shared != self._shared or self._results_version != self._tally.version:
            self._shared, self._results_version = shared, self._tally.version
            self._version += 1
            self._changed.set()
            self._changed = trio.Event()
        return shared

    def _who_is_here(self) -> list[Json]:
        """A full club's list is slow to make, so it is kept until it would differ."""
        ids, changes = self.here, self._club.records.changes
        if (ids, changes) != self._listed_for:
            members = filter(None, map(self._club.members.active, ids))
            by_name = sorted(members, key=lambda member: member.name.casefold())
            self._listed = [{"member": member.id, "name": member.name} for member in by_name]
            self._listed_for = ids, changes
        return self._listed

    def _line(self, table: TableSummary) -> Json | None:
        """No total is in it, since that would tell of a duplicate event's boards."""
        playing = table.has_people or (table.spec.binding and table.started)
        if table.status is Status.OVER or not playing:
            return None
        seated = [p for p in table.players if not p.open_to_all]
        return {
            "game": table.game_id,
            "table": table.name,
            "rules": table.options.rules,
            "occasion": asdict(self._club.occasion(table.spec.label)),
            "training": table.training,
            "seeded": table.spec.from_document,
            "started": table.started,
            "free": 4 - len(seated),
            "seats": [
                {"member": p.member, "name": p.person.name, "robot": p.person.robot}
                | {"away": not (p.connected or p.person.robot)}
                for p in seated
            ],
        }
