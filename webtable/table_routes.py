"""The requests that only our own server can grant."""

from base64 import b64encode
from collections.abc import Awaitable, Callable
from functools import partial
from typing import Any, TypeVar

from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import BaseRoute, Route

from mjserver.records import qr
from mjserver.records.tiers import tiers_played
from webtable import archive, parsing
from webtable import messages as ms
from webtable.errors import RequestError
from webtable.http_requests import (
    MAX_BODY_BYTES,
    MAX_REQUESTS_A_VISITOR,
    MAX_UPLOAD_BYTES,
    REFUSALS,
    read_body,
    refused,
    unless_disconnected,
)
from webtable.learning.messages import LessonStep, Question, Retry
from webtable.learning.practice import question_scene
from webtable.learning.teaching import lesson_scene
from webtable.local_tables import LocalTables
from webtable.messages import Json
from webtable.pad.hand_json import hand_form
from webtable.pad.messages import MAX_PAD_BYTES, Draft, Pad
from webtable.pad.sheet import score_sheet
from webtable.quota import Quota
from webtable.rules_json import options_for
from webtable.visitors import Visitors
from webtable.workers import WorkerPool

T = TypeVar("T")


class TableRoutes:
    def __init__(self, tables: LocalTables, workers: WorkerPool, visitors: Visitors) -> None:
        self._tables, self._workers, self._visitors = tables, workers, visitors
        self._requests = Quota(MAX_REQUESTS_A_VISITOR)

    def routes(self) -> list[BaseRoute]:
        return [
            self._route("tables", ms.Setup, self._open_table),
            self._route(
                "look",
                ms.Keys,
                lambda asked, _: self._tables.games.look(asked.keys),
                MAX_BODY_BYTES,
            ),
            self._route("standings", ms.Key, self._standings, MAX_BODY_BYTES),
            self._route("tiers", ms.Setup, self._tiers, MAX_BODY_BYTES),
            self._route("end", ms.Key, self._end, MAX_BODY_BYTES),
            self._route("seat-link", ms.SeatLinkWanted, self._seat_link, MAX_BODY_BYTES),
            self._route("move-seat", ms.SeatCode, self._move_seat, MAX_BODY_BYTES),
            self._route("pad", Pad, self._score_sheet, MAX_PAD_BYTES),
            self._route("pad-hand", Draft, self._hand_form, MAX_BODY_BYTES),
            self._route("open", ms.Source, self._open_document),
            self._route("replay", ms.Source, self._replay),
            self._route("review", ms.Source, self._review),
            self._route("share", ms.Share, self._share),
            self._route("lesson", LessonStep, self._lesson, MAX_BODY_BYTES),
            self._route("question", Question, self._question, MAX_BODY_BYTES),
            self._route("decisions", ms.Source, self._decisions),
            self._route("retry", Retry, self._retry),
        ]

    def _route(
        self,
        name: str,
        kind: type[T],
        handler: Callable[[T, str], Awaitable[Any]],
        limit: int = MAX_UPLOAD_BYTES,
    ) -> Route:
        async def respond(request: Request, body: bytes, visitor: str) -> Response:
            try:
                small = len(body) <= MAX_BODY_BYTES
                asked = (
                    parsing.read(body, kind)
                    if small
                    else await self._workers.run(parsing.read, body, kind)
                )
                return JSONResponse(await handler(self._visitors.signed(request, asked), visitor))
            except REFUSALS as error:
                return refused(error)

        async def endpoint(request: Request) -> Response:
            visitor = self._visitors.name_of(request)
            try:
                with self._requests.taken_by(visitor):
                    body = await read_body(request, limit)
                    return await unless_disconnected(
                        request, partial(respond, request, body, visitor)
                    )
            except RequestError as error:
                return refused(error)

        return Route(f"/api/{name}", endpoint, methods=["POST"])

    async def _open_table(self, setup: ms.Setup, visitor: str) -> Json:
        session = None
        if setup.source:
            subject = await self._subject(setup.source)
            session = await self._workers.run(archive.game_to_play, subject, setup)
        key = self._tables.open(setup, session, visitor)
        return {"game": key.game, "invite": key.invite}

    async def _standings(self, key: ms.Key, visitor: str) -> Json:
        return await self._tables.games.standings(key)

    async def _tiers(self, setup: ms.Setup, visitor: str) -> object:
        return tiers_played(options_for(setup))

    async def _end(self, key: ms.Key, visitor: str) -> None:
        await self._tables.end(key)

    async def _seat_link(self, asked: ms.SeatLinkWanted, visitor: str) -> Json:
        link = f"{asked.page}#seat={await self._tables.seats.seat_code(asked.key)}"
        picture = await self._workers.run(qr.draw, link, "png")
        return {"link": link, "qr": b64encode(picture).decode()}

    async def _move_seat(self, asked: ms.SeatCode, visitor: str) -> Json:
        key = self._tables.seats.move_seat(asked.code)
        return {"game": key.game, "invite": key.invite, "token": key.token}

    async def _score_sheet(self, pad: Pad, visitor: str) -> Json:
        return await self._workers.run(score_sheet, pad)

    async def _hand_form(self, draft: Draft, visitor: str) -> Json:
        """Scoring one hand is no more than a table does, and a tap must not wait for a worker."""
        return hand_form(draft)

    async def _open_document(self, source: ms.Source, visitor: str) -> Json:
        return await self._workers.run(archive.describe, source.document or b"")

    async def _replay(self, source: ms.Source, visitor: str) -> Json:
        return await self._workers.run(archive.replay, await self._subject(source), source)

    async def _review(self, source: ms.Source, visitor: str) -> list[Json]:
        return await self._workers.run(archive.review, await self._subject(source), source)

    async def _lesson(self, asked: LessonStep, visitor: str) -> Json:
        return await self._workers.run(lesson_scene, asked)

    async def _question(self, asked: Question, visitor: str) -> Json:
        return await self._workers.run(question_scene, asked)

    async def _decisions(self, source: ms.Source, visitor: str) -> Json:
        return await self._workers.run(archive.costliest_decisions, await self._subject(source))

    async def _retry(self, asked: Retry, visitor: str) -> Json:
        return await self._workers.run(archive.retry, await self._subject(asked.source), asked)

    async def _share(self, asked: ms.Share, visitor: str) -> Json:
        subject = await self._subject(asked.source, played=asked.kind in ("challenge", "result"))
        return await self._workers.run(archive.share, subject, asked)

    async def _subject(self, source: ms.Source, *, played: bool = True) -> archive.Subject:
        if source.document is not None:
            return source.document
        return await self._tables.games.visible_game(source.key, source.match, played=played)
