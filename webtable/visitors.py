"""Who is asking. At mj-table that is an address, and a club knows more."""

from contextlib import AbstractContextManager, nullcontext
from typing import TypeVar

from starlette.requests import HTTPConnection
from starlette.responses import JSONResponse, Response

from webtable.messages import Json

T = TypeVar("T")


class Visitors:
    def name_of(self, connection: HTTPConnection) -> str:
        """What its limits are counted against."""
        return connection.client.host if connection.client else ""

    def signed(self, connection: HTTPConnection, asked: T) -> T:
        """A request about a table, with who makes it. Raises `RequestError` or `Refusal`."""
        return asked

    def attending(self, connection: HTTPConnection) -> AbstractContextManager[object]:
        """For the life of a WebSocket. It cancels the block if the visitor has to go."""
        return nullcontext()

    def about(self, connection: HTTPConnection, about: Json) -> Response:
        return JSONResponse(about)
