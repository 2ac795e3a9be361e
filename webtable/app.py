"""The web application: the page's files, its requests and its WebSocket."""

from collections import Counter
from collections.abc import Awaitable, Callable, Collection, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar

import attrs
import trio
from starlette.applications import Starlette
from starlette.requests import ClientDisconnect, HTTPConnection, Request
from starlette.responses import JSONResponse, PlainTextResponse, Response
from starlette.routing import BaseRoute, Mount, Route, WebSocketRoute
from starlette.staticfiles import StaticFiles
from starlette.types import ASGIApp
from starlette.websockets import WebSocket

from mjserver.records.disk import MAX_FILE_BYTES
from mjserver.records.errors import RecordError
from mjserver.records.people import MAX_NAME
from mjserver.records.presets import presets
from mjserver.rules.options import DOUBLE, LIMIT_PERCENT, OPTIONS, OptionError
from mjserver.table.refusal import Refusal
from mjserver.table.services import MAX_CHAT
from protocol.tiles import CODES, NAMES
from webtable import archive
from webtable import messages as ms
from webtable.errors import RequestError
from webtable.guard import Guard
from webtable.local_tables import LocalTables
from webtable.messages import Json
from webtable.page_socket import serve_page
from webtable.remote_table import RemoteTable
from webtable.wording import sentence
from webtable.worker import Worker

MAX_BODY_BYTES = MAX_FILE_BYTES * 4 // 3 + ms.MAX_MESSAGE_BYTES  # a file, in base64
BODY_SECONDS = 60.0
MAX_REQUESTS_A_VISITOR = 8
MAX_SOCKETS_A_VISITOR = 32

T = TypeVar("T")


def application(
    backend: LocalTables | RemoteTable, worker: Worker, reach: Json, names: Collection[str]
) -> ASGIApp:
    """`reach` tells the page how others can get here, and `names` are the hosts to answer to."""
    about = _about() | {"remote": isinstance(backend, RemoteTable), "reach": reach}
    sockets = Quota(MAX_SOCKETS_A_VISITOR)

    async def seat(socket: WebSocket) -> None:
        try:
            with sockets.taken_by(socket):
                await serve_page(socket, backend, worker)
        except RequestError:
            await socket.close()

    async def tell_about(request: Request) -> Response:
        return JSONResponse(about)

    routes = [
        Route("/api/about", tell_about),
        WebSocketRoute("/seat", seat),
        *(TableRoutes(backend, worker).routes() if isinstance(backend, LocalTables) else ()),
    ]
    files = Mount("/", StaticFiles(directory=Path(__file__).with_name("static"), html=True))
    return Guard(
        Starlette(routes=[*routes, WebSocketRoute("/{other:path}", _hang_up), files]), names
    )


async def _hang_up(socket: WebSocket) -> None:
    await socket.close()


def _about() -> Json:
    return {
        "tiles": dict(zip(CODES, NAMES, strict=True)),
        "options": [attrs.asdict(option) for option in OPTIONS],
        "worth": {"double": DOUBLE, "percent": LIMIT_PERCENT},
        "presets": {
            name: {"description": description, "values": values}
            for name, (description, values) in presets().items()
        },
        "limits": {
            "name": MAX_NAME,
            "chat": MAX_CHAT,
            "upload": MAX_FILE_BYTES,
            "listed": ms.MAX_LISTED,
        },
    }


def _visitor(connection: HTTPConnection) -> str:
    return connection.client.host if connection.client else ""


class Quota:
    """How many of something one address may have at once."""

    def __init__(self, most: int) -> None:
        self._most = most
        self._held: Counter[str] = Counter()

    @contextmanager
    def taken_by(self, connection: HTTPConnection) -> Iterator[None]:
        one = Counter([_visitor(connection)])
        if self._held[_visitor(connection)] >= self._most:
            raise RequestError("Too many requests at once")
        self._held += one
        try:
            yield
        finally:
            self._held -= one


class TableRoutes:
    """The requests that only our own server can grant."""

    def __init__(self, tables: LocalTables, worker: Worker) -> None:
        self._tables, self._worker = tables, worker
        self._requests = Quota(MAX_REQUESTS_A_VISITOR)

    def routes(self) -> list[BaseRoute]:
        return [
            self._route("tables", ms.Setup, self._open_table),
            self._route("look", ms.Keys, lambda asked, _: self._tables.look(asked.keys)),
            self._route("end", ms.Key, self._end),
            self._route("open", ms.Source, self._open_document),
            self._route("replay", ms.Source, self._replay),
            self._route("review", ms.Source, self._review),
            self._route("share", ms.Share, self._share),
        ]

    def _route(
        self, name: str, kind: type[T], handler: Callable[[T, str], Awaitable[Any]]
    ) -> Route:
        async def endpoint(request: Request) -> Response:
            try:
                with self._requests.taken_by(request):
                    asked = ms.read(await _body(request), kind)
                    return JSONResponse(await handler(asked, _visitor(request)))
            except (RequestError, Refusal, RecordError, OptionError) as error:
                return PlainTextResponse(sentence(str(error)).encode(errors="replace"), 400)

        return Route(f"/api/{name}", endpoint, methods=["POST"])

    async def _open_table(self, setup: ms.Setup, visitor: str) -> Json:
        session = None
        if setup.source:
            subject = await self._finished_hands(setup.source)
            session = await self._worker.run(archive.game_to_play, subject, setup)
        key = self._tables.open(setup, session, visitor)
        return {"game": key.game, "invite": key.invite}

    async def _end(self, key: ms.Key, visitor: str) -> None:
        self._tables.end(key)

    async def _open_document(self, source: ms.Source, visitor: str) -> Json:
        return await self._worker.run(archive.describe, source.document or b"")

    async def _replay(self, source: ms.Source, visitor: str) -> Json:
        return await self._worker.run(archive.replay, await self._finished_hands(source), source)

    async def _review(self, source: ms.Source, visitor: str) -> list[Json]:
        return await self._worker.run(archive.review, await self._finished_hands(source), source)

    async def _share(self, asked: ms.Share, visitor: str) -> Json:
        source = asked.source
        if source.document is not None:
            return await self._worker.run(archive.share, source.document, asked)
        session, whole = await self._tables.visible_game(source.key)
        if not whole and not session.game.history:
            raise RequestError("While other people are playing, only a finished hand can be shared")
        return {**await self._worker.run(archive.share, session, asked), "partial": not whole}

    async def _finished_hands(self, source: ms.Source) -> archive.Subject:
        if source.document is not None:
            return source.document
        session, _ = await self._tables.visible_game(source.key)
        return archive.finished_hands(session)


async def _body(request: Request) -> bytes:
    too_large = RequestError(f"A file can have up to {MAX_FILE_BYTES // 2**20} MiB")
    declared = request.headers.get("content-length", "")
    if declared.isdecimal() and int(declared) > MAX_BODY_BYTES:
        raise too_large
    body = bytearray()
    try:
        with trio.fail_after(BODY_SECONDS):
            async for chunk in request.stream():
                body += chunk
                if len(body) > MAX_BODY_BYTES:
                    raise too_large
    except (ClientDisconnect, trio.TooSlowError):
        raise RequestError("The request did not arrive whole") from None
    return bytes(body)
