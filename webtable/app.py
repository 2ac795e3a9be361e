"""The web application: the page's files, its requests and its WebSocket."""

import mimetypes
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path

import trio
from starlette.applications import Starlette
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import BaseRoute, Mount, Route
from starlette.staticfiles import StaticFiles

from mjserver.records.disk import MAX_FILE_BYTES
from mjserver.records.people import MAX_NAME
from mjserver.rules.option import DOUBLE, LIMIT_PERCENT
from mjserver.table.chat import MAX_CHAT
from protocol.tiles import CODES, NAMES
from webtable import messages as ms
from webtable import parsing
from webtable.errors import RequestError
from webtable.glossary import glossary
from webtable.guard import Guard, SocketRoutes
from webtable.hosts import AllowedHost
from webtable.http_requests import (
    MAX_BODY_BYTES,
    MAX_REQUESTS_A_VISITOR,
    REFUSALS,
    read_body,
    refused,
)
from webtable.learning.lesson_files import catalogue
from webtable.local_tables import USUAL_TURN_SECONDS, LocalTables
from webtable.lookup import scoring_table
from webtable.messages import Json
from webtable.pad.messages import MAX_HANDS
from webtable.page_socket import serve_page
from webtable.quota import Quota
from webtable.remote_table import RemoteTable
from webtable.rules_json import options_for, rule_set_choices
from webtable.table_routes import TableRoutes
from webtable.visitors import Visitors
from webtable.websocket import WebSocket
from webtable.workers import WorkerPool

MAX_SOCKETS_A_VISITOR = 32
_MEDIA_TYPES = {
    ".html": "text/html",
    ".js": "text/javascript",
    ".css": "text/css",
    ".svg": "image/svg+xml",
}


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
                asked = parsing.read(await read_body(request, MAX_BODY_BYTES), ms.Rules)
                return JSONResponse(await hint_workers.run(scoring_table, options_for(asked)))
        except REFUSALS as error:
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
