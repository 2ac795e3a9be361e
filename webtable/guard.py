"""Keeps other sites from driving the table, and other people's text from running as code."""

import ipaddress
from collections.abc import Awaitable, Callable, Collection, Mapping
from urllib.parse import urlsplit

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from protocol.address import TcpAddress
from webtable.hosts import AllowedHost
from webtable.websocket import WebSocket

HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; "
        "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Cache-Control": "no-cache",
}

SocketRoutes = Mapping[str, Callable[[WebSocket], Awaitable[None]]]
"""By path."""


class Guard:
    """Stands before an application and its WebSockets. `hosts` are those that it answers to."""

    def __init__(self, app: ASGIApp, sockets: SocketRoutes, hosts: Collection[AllowedHost]) -> None:
        self._app, self._sockets = app, sockets
        self._names = {"localhost", *(host.name for host in hosts)}
        self._with_ports = {str(TcpAddress(h.name, h.port)) for h in hosts if h.port}

    async def answer(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(HEADERS)
            await send(message)

        reason = self._why_not(scope)
        if reason is None:
            await self._app(scope, receive, send_with_headers)
        else:
            await PlainTextResponse(reason, 403)(scope, receive, send_with_headers)

    async def serve_socket(self, socket: WebSocket) -> None:
        if (handler := self._sockets.get(socket.scope["path"])) and not self._why_not(socket.scope):
            await handler(socket)

    def _why_not(self, scope: Scope) -> str | None:
        headers = Headers(scope=scope)
        host = headers.get("host", "").lower()
        if not self._is_ours(host):
            return "This table has not been told to answer to that name"
        only_reads = scope.get("method") in ("GET", "HEAD")
        scheme, _, origin = headers.get("origin", "").lower().partition("://")
        if only_reads or (scheme in ("http", "https") and origin in (host, *self._with_ports)):
            return None
        return "Only the table's own page may ask for this"

    def _is_ours(self, host: str) -> bool:
        """Another site can point a name of its own at this machine, but not a number."""
        try:
            name = urlsplit(f"//{host}").hostname or ""
            return name in self._names or bool(ipaddress.ip_address(name))
        except ValueError:
            return False
