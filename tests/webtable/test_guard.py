"""Which hosts and origins get past the guard, with no server."""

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
    async def send(message):
        sent.append(message)

    headers, sent = [(b"host", host.encode()), (b"origin", origin.encode())], []
    scope = {"type": "http", "method": method} if method else {"type": "websocket"}
    guard = Guard(PlainTextResponse("in"), [parse_host("club.example:8443")])
    await guard(scope | {"headers": headers}, None, send)
    assert (sent[-1].get("body") == b"in") == passes
    if method:
        assert sent[0]["status"] == (200 if passes else 403)
        assert {name.lower().encode() for name in HEADERS} <= dict(sent[0]["headers"]).keys()
    elif not passes:
        assert sent == [{"type": "websocket.close"}]
