"""How a client asks for a seat, a view or the list of tables."""

import ssl
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager

import trio
from attrs import field, frozen

from protocol import notices as nt
from protocol import requests as rq
from protocol.address import Address
from protocol.codec import VERSION
from protocol.connection import Connection, ConnectionLost, connect

GREETING_SECONDS = 1.0
ANSWER_SECONDS = 30.0

_ABOUT_US = (rq.DeclareKind, rq.KnownRules)
"""These ask for nothing, so a server that does not know them can still seat us."""


class Refused(Exception):
    """The server will not have us. The message is its reason, and so is not to be trusted."""


@frozen(kw_only=True)
class JoinOptions:
    """Who is asking, and where."""

    address: Address
    tls: ssl.SSLContext | None = None
    name: str = ""
    id: int = 0
    kind: str = ""
    """One of `rq.CLIENT_KINDS`, which our own server is told."""
    rules: tuple[str, ...] = ()
    """The ids of the rule sets that the client knows, which our own server is told."""
    password: str = field(default="", repr=False)
    table: str | None = None
    token: str | None = field(default=None, repr=False)
    """The seat's token, or "" to ask for one. The reference has none, and seats us without."""
    game: str | None = None
    """From an earlier `Joined`: refuse any game but that one."""
    ticket: str = field(default="", repr=False)
    """For a robot that the server itself has sent for."""


@asynccontextmanager
async def _opening(
    options: JoinOptions, stream: trio.abc.Stream | None = None
) -> AsyncIterator[Connection]:
    """A connection that stays open only if the block succeeds in time."""
    connection = Connection(stream) if stream else await connect(options.address, options.tls)
    try:
        with trio.move_on_after(ANSWER_SECONDS) as waiting:
            yield connection
        if waiting.cancelled_caught:
            raise ConnectionLost("the server does not answer")
    except BaseException:
        await connection.aclose()
        raise


async def _require_extensions(connection: Connection, wish: str) -> None:
    if not await connection.greeted(GREETING_SECONDS):
        raise Refused(f"this server is not one that lets a client {wish}")


async def join(
    options: JoinOptions, stream: trio.abc.Stream | None = None
) -> tuple[Connection, nt.ConnectReply]:
    """Take a seat, over `stream` if one is open already. The caller closes the connection.

    Raises `Refused`, `ConnectionLost` or `ProtocolError`.
    """
    async with _opening(options, stream) as connection:
        opening: list[rq.Request] = []
        if options.table is not None:
            await _require_extensions(connection, "choose a table")
            opening.append(rq.ChooseTable(options.table))
        if options.game is not None:
            await _require_extensions(connection, "return to that game")
            opening.append(rq.ExpectGame(options.game))
        optional: list[rq.Request] = [rq.DeclareKind(options.kind)] if options.kind else []
        if options.rules:
            optional.append(rq.KnownRules(" ".join(options.rules)))
        if options.token is not None:
            optional.append(rq.UseToken(options.token))
        if options.ticket:
            optional.append(rq.UseTicket(options.ticket))
        if optional and await connection.greeted(GREETING_SECONDS):
            opening += optional
        opening.append(rq.Connect(VERSION, options.id, options.name))
        reply = await _ask(connection, options, opening)
    return connection, reply


async def watch(options: JoinOptions, stream: trio.abc.Stream | None = None) -> Connection:
    """Follow `options.table`, or the first table, as a spectator."""
    async with _opening(options, stream) as connection:
        await _require_extensions(connection, "watch")
        proofs: list[rq.Request] = [rq.ExpectGame(options.game)] if options.game else []
        if options.token:
            proofs.append(rq.UseToken(options.token))
        if options.rules:
            proofs.append(rq.KnownRules(" ".join(options.rules)))
        await _ask(connection, options, [*proofs, rq.Watch(options.table or "")])
    return connection


async def list_tables(options: JoinOptions) -> list[nt.TableListed]:
    tables = []
    async with _opening(options) as connection, connection:
        await _require_extensions(connection, "list tables")
        await connection.send(rq.ListTables())
        while not isinstance(notice := await connection.receive(), nt.TablesEnd):
            if isinstance(notice, nt.TableListed):
                tables.append(notice)
            elif isinstance(notice, nt.ConnectReply):
                raise Refused(notice.text)
    return tables


async def _ask(
    connection: Connection, options: JoinOptions, opening: Sequence[rq.Request]
) -> nt.ConnectReply:
    """Send a connection's first messages, and return the reply to the last."""
    await connection.send(*opening)
    about_us = {n for n, request in enumerate(opening, 1) if isinstance(request, _ABOUT_US)}
    while True:
        match notice := await connection.receive():
            case nt.AuthReqd():
                await connection.send(rq.AuthInfo("basic", options.password))
            case nt.Joined():  # a spectator gets no ConnectReply
                return nt.ConnectReply(VERSION, 0)
            # The reference refuses a password with junk for the id, but always gives a reason.
            case nt.ConnectReply() if notice.id > 0 and not notice.text:
                return notice
            case nt.Error() if notice.seqno in about_us:
                pass
            case nt.ConnectReply() | nt.Error():
                raise Refused(notice.text)
