"""The web application: the page's files, its requests and its WebSocket."""

import mimetypes
from base64 import b64encode
from collections.abc import Awaitable, Callable, Collection
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

import trio
from starlette.applications import Starlette
from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse, PlainTextResponse, Response
from starlette.routing import BaseRoute, Mount, Route
from starlette.staticfiles import StaticFiles

from mjserver.records import qr
from mjserver.records.disk import MAX_FILE_BYTES
from mjserver.records.errors import RecordError
from mjserver.records.people import MAX_NAME
from mjserver.records.tiers import tiers_played
from mjserver.rules.option import DOUBLE, LIMIT_PERCENT, OptionError
from mjserver.table.chat import MAX_CHAT
from mjserver.table.refusal import Refusal
from protocol.joining import Refused
from protocol.tiles import CODES, NAMES
from webtable import archive
from webtable import messages as ms
from webtable.errors import RequestError
from webtable.glossary import glossary
from webtable.guard import Guard, SocketRoutes
from webtable.hosts import AllowedHost
from webtable.learning.lesson_files import catalogue
from webtable.learning.messages import LessonStep, Question, Retry
from webtable.learning.practice import question_scene
from webtable.learning.teaching import lesson_scene
from webtable.local_tables import USUAL_TURN_SECONDS, LocalTables
from webtable.lookup import scoring_table
from webtable.messages import Json
from webtable.pad.hand_json import hand_form
from webtable.pad.messages import MAX_HANDS, MAX_PAD_BYTES, Draft, Pad
from webtable.pad.sheet import score_sheet
from webtable.page_socket import serve_page
from webtable.quota import Quota
from webtable.remote_table import RemoteTable
from webtable.rules_json import options_for, rule_set_choices
from webtable.visitors import Visitors
from webtable.websocket import WebSocket
from webtable.wording import error_text
from webtable.workers import WorkerPool

MAX_BODY_BYTES = 32 * 2**10
"""For a request that carries no file. Only these are parsed on the event loop."""
MAX_UPLOAD_BYTES = MAX_FILE_BYTES * 4 // 3 + MAX_BODY_BYTES  # a file, in base64
BODY_SECONDS = 60.0
MAX_REQUESTS_A_VISITOR = 8
MAX_SOCKETS_A_VISITOR = 32
_MEDIA_TYPES = {
    ".html": "text/html",
    ".js": "text/javascript",
    ".css": "text/css",
    ".svg": "image/svg+xml",
}

T = TypeVar("T")


def application(
    backend: LocalTables | RemoteTable,
    nursery: trio.Nursery,
    reach: Json,
    hosts: Collection[AllowedHost],
    visitors: Visitors,
    more_routes: Collection[BaseRoute] = (),
    more_sockets: SocketRoutes | None = None,
) -> Guard:
    """`reach` tells the page how others can get here, and `hosts` are those to answer to."""
    about = _about() | {"remote": isinstance(backend, RemoteTable), "reach": reach}
    hint_workers = WorkerPool(nursery)  # apart from the documents', so that no upload delays a hint
    sockets = Quota(MAX_SOCKETS_A_VISITOR)
    lookups = Quota(MAX_REQUESTS_A_VISITOR)

    async def seat(socket: WebSocket) -> None:
        with (
            suppress(RequestError),
            sockets.taken_by(visitors.name_of(socket)),
            visitors.attending(socket),
        ):
            await serve_page(socket, visitors, backend, hint_workers)

    async def tell_about(request: Request) -> Response:
        return visitors.about(request, about)

    async def tell_scoring(request: Request) -> Response:
        """Not among `TableRoutes`, since a guest or a seat at another server needs it too."""
        try:
            with lookups.taken_by(visitors.name_of(request)):
                asked = ms.read(await read_body(request, MAX_BODY_BYTES), ms.Rules)
                return JSONResponse(await hint_workers.run(scoring_table, options_for(asked)))
        except (RequestError, OptionError) as error:
            return refused(error)

    routes = [
        Route("/api/about", tell_about),
        Route("/api/scoring", tell_scoring, methods=["POST"]),
        *more_routes,
        *(
            TableRoutes(backend, WorkerPool(nursery), visitors).routes()
            if isinstance(backend, LocalTables)
            else ()
        ),
    ]
    # The system's own list may be wrong, as Windows' often is, and a browser then refuses the file.
    for suffix, media_type in _MEDIA_TYPES.items():
        mimetypes.add_type(media_type, suffix)
    files = Mount("/", StaticFiles(directory=Path(__file__).with_name("static"), html=True))
    return Guard(Starlette(routes=[*routes, files]), {"/seat": seat, **(more_sockets or {})}, hosts)


def _about() -> Json:
    return {
        "tiles": dict(zip(CODES, NAMES, strict=True)),
        "glossary": glossary(),
        "rule_sets": rule_set_choices(),
        "worth": {"double": DOUBLE, "percent": LIMIT_PERCENT},
        "lessons": catalogue(),
        "turn_clock": USUAL_TURN_SECONDS,
        "limits": {
            "name": MAX_NAME,
            "chat": MAX_CHAT,
            "upload": MAX_FILE_BYTES,
            "turn_clock": ms.MAX_TURN_SECONDS,
            "pad_hands": MAX_HANDS,
            "listed": ms.MAX_LISTED,
        },
    }


class TableRoutes:
    """The requests that only our own server can grant."""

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
                    ms.read(body, kind) if small else await self._workers.run(ms.read, body, kind)
                )
                return JSONResponse(await handler(self._visitors.signed(request, asked), visitor))
            except (RequestError, Refusal, Refused, RecordError, OptionError) as error:
                return refused(error)

        async def endpoint(request: Request) -> Response:
            visitor = self._visitors.name_of(request)
            try:
                with self._requests.taken_by(visitor):
                    body = await read_body(request, limit)
                    return await _unless_disconnected(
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
        link = f"{asked.page}#seat={await self._tables.seat_code(asked.key)}"
        picture = await self._workers.run(qr.draw, link, "png")
        return {"link": link, "qr": b64encode(picture).decode()}

    async def _move_seat(self, asked: ms.SeatCode, visitor: str) -> Json:
        key = self._tables.move_seat(asked.code)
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


async def read_body(request: Request, limit: int) -> bytes:
    """A body past `limit` is read and thrown away, so that its sender sees the refusal."""
    too_large = RequestError(f"A file can have up to {MAX_FILE_BYTES // 2**20} MiB")
    declared = request.headers.get("content-length", "")
    if declared.isdecimal() and int(declared) > MAX_UPLOAD_BYTES:
        raise too_large
    body, length = bytearray(), 0
    try:
        with trio.fail_after(BODY_SECONDS):
            async for chunk in request.stream():
                length += len(chunk)
                if length > MAX_UPLOAD_BYTES:
                    raise too_large
                if length <= limit:
                    body += chunk
    except (ClientDisconnect, trio.TooSlowError):
        raise RequestError("The request did not arrive whole") from None
    if length > limit:
        raise RequestError(f"That request can have up to {limit // 2**10} KiB")
    return bytes(body)


async def _unless_disconnected(
    request: Request, respond: Callable[[], Awaitable[Response]]
) -> Response:
    """The work stops when its sender goes. Call it once the body has been read."""

    async def watch() -> None:
        await request.receive()
        nursery.cancel_scope.cancel()

    response = Response(status_code=400)
    async with trio.open_nursery() as nursery:
        nursery.start_soon(watch)
        response = await respond()
        nursery.cancel_scope.cancel()
    return response


def refused(error: Exception) -> Response:
    return PlainTextResponse(error_text(error).encode(errors="replace"), 400)
