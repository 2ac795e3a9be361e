"""What all routes do alike: reading a request within its limits, and refusing one."""

from collections.abc import Awaitable, Callable

import trio
from starlette.requests import ClientDisconnect, Request
from starlette.responses import PlainTextResponse, Response

from mjserver.records.disk import MAX_FILE_BYTES
from mjserver.records.errors import RecordError
from mjserver.rules.option import OptionError
from mjserver.table.refusal import Refusal
from protocol.joining import Refused
from webtable.errors import RequestError
from webtable.wording import error_text

MAX_BODY_BYTES = 32 * 2**10
"""For a request that carries no file. Only these are parsed on the event loop."""
MAX_UPLOAD_BYTES = MAX_FILE_BYTES * 4 // 3 + MAX_BODY_BYTES  # a file, in base64
BODY_SECONDS = 60.0
MAX_REQUESTS_A_VISITOR = 8
REFUSALS = (RequestError, Refusal, Refused, RecordError, OptionError)
"""The errors whose messages are for whoever asked."""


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


async def unless_disconnected(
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
