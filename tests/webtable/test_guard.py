"""Which hosts and origins get past the guard, with no server."""

from types import SimpleNamespace

import pytest
from starlette.responses import PlainTextResponse

from webtable.guard import HEADERS, Guard
from webtable.hosts import parse_host


@pytest.mark.parametrize(
    ("method", "host", "origin", "passes"),
    [
        ("GET", "LOCALHOST:8000", "", True),
        ("HEAD", "[::1]:8000", "http://other.example", True),
        ("GET", "other.example", "", False),
        ("GET", "", "", False),
        ("POST", "club.example", "https://club.example", True),
        ("POST", "club.example", "https://club.example:8443", True),
        ("POST", "club.example", "https://club.example:8444", False),
        ("POST", "club.example", "ftp://club.example", False),
        ("POST", "club.example", "", False),
        (None, "localhost:8000", "http://localhost:8000", True),
        (None, "localhost:8000", "http://localhost:8001", False),
    ],
)
async def test_only_our_own_page_under_our_own_name_can_change_anything(
    method, host, origin, passes
):
    async def note(message):
        noted.append(message)

    headers, noted = [(b"host", host.encode()), (b"origin", origin.encode())], []
    guard = Guard(PlainTextResponse("in"), {"/seat": note}, [parse_host("club.example:8443")])
    if method:
        await guard.answer({"type": "http", "method": method, "headers": headers}, None, note)
        assert (noted[0]["status"], noted[1]["body"] == b"in") == (200 if passes else 403, passes)
        assert {name.lower().encode() for name in HEADERS} <= dict(noted[0]["headers"]).keys()
    else:
        socket = SimpleNamespace(scope={"type": "websocket", "path": "/seat", "headers": headers})
        await guard.serve_socket(socket)
        assert noted == [socket] * passes
