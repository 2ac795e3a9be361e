"""A client's connection, against scripted servers on a Unix socket of the test's own."""

from contextlib import suppress

import pytest
import trio
import trio.testing
from attrs import evolve

from protocol import joining
from protocol import notices as nt
from protocol import requests as rq
from protocol.address import UnixAddress
from protocol.codec import ProtocolError
from protocol.connection import Connection, ConnectionLost, connect
from protocol.joining import JoinOptions, Refused, join, list_tables, watch

HELLO = b"# mjserver hello 1.0\r\n"
WELCOME = b"ConnectReply 1111 2 \r\n"


@pytest.fixture
async def serve(nursery, tmp_path, monkeypatch):
    """Starts a server that sends `greeting`, and answers each line by its start."""
    monkeypatch.chdir(tmp_path)  # a socket's path must be short
    monkeypatch.setattr(joining, "GREETING_SECONDS", 30)

    async def start(greeting, answers):
        heard = []
        if not greeting:
            monkeypatch.setattr(joining, "GREETING_SECONDS", 0.01)

        async def handle(stream):
            with suppress(trio.BrokenResourceError):
                await stream.send_all(greeting)
                async for data in stream:
                    for line in data.decode().splitlines():
                        heard.append(line.rstrip())
                        said = [answer for s, answer in answers.items() if line.startswith(s)]
                        await stream.send_all(b"".join(said))

        sock = trio.socket.socket(trio.socket.AF_UNIX)
        await sock.bind("table")
        sock.listen()
        await nursery.start(trio.serve_listeners, handle, [trio.SocketListener(sock)])
        return JoinOptions(address=UnixAddress("table"), name="Ann"), heard

    return start


async def test_our_server_is_told_the_table_the_game_and_the_token(serve):
    entry, heard = await serve(HELLO, {"Connect": WELCOME + b"Player 1 Bo\r\n"})
    connection, reply = await join(evolve(entry, table="north", game="ab", token="cd", id=2))
    async with connection:
        assert (reply.id, await connection.receive()) == (2, nt.Player(1, "Bo"))
    extensions = ["# mjserver table north", "# mjserver game ab", "# mjserver token cd"]
    assert heard == [*extensions, "Connect 1111 2 Ann"]


async def test_an_unknown_notice_is_passed_over_and_a_malformed_one_is_an_error(serve):
    said = b"Weather fine\r\nPlayer 1 Bo\r\nPlayerDraws 1 0X\r\n"
    entry, _ = await serve(HELLO, {"Connect": WELCOME + said})
    connection, _ = await join(entry)
    async with connection:
        assert await connection.receive() == nt.Player(1, "Bo")
        with pytest.raises(ProtocolError, match="PlayerDraws needs a tile"):
            await connection.receive()


async def test_the_reference_is_sent_no_extension_but_its_password(serve):
    entry, heard = await serve(b"", {"Connect": b"AuthReqd basic \r\n", "AuthInfo": WELCOME})
    connection, _ = await join(evolve(entry, token="", password="open sesame"))
    await connection.aclose()
    assert heard == ["Connect 1111 0 Ann", "AuthInfo basic open sesame"]


async def test_what_the_reference_cannot_do_is_refused_unasked(serve):
    entry, heard = await serve(b"", {})
    asks = [(join, {"table": "north"}), (join, {"game": "ab"}), (watch, {}), (list_tables, {})]
    for ask, wishes in asks:
        with pytest.raises(Refused, match="not one that lets"):
            await ask(evolve(entry, **wishes))
    assert heard == []


@pytest.mark.parametrize("answer", [b"ConnectReply 1111 0", b"ConnectReply 77 99", b"Error 1"])
async def test_a_refusal_gives_the_servers_reason(serve, answer):
    entry, _ = await serve(HELLO, {"Connect": answer + b" not today\r\n"})
    with pytest.raises(Refused, match="not today"):
        await join(entry)


async def test_a_server_need_not_know_what_a_client_says_of_itself_but_must_grant_its_wishes(serve):
    unknown = b"Error %d Protocol error: unknown message '#'\r\n"
    answers = {
        "# mjserver table": unknown % 1,
        "# mjserver client": unknown % 1,
        "# mjserver rules": unknown % 2,
        "Connect": WELCOME,
    }
    entry, _ = await serve(HELLO, answers)
    robot = evolve(entry, kind=rq.ROBOT, rules=("mcr",))
    connection, reply = await join(robot)
    await connection.aclose()
    assert reply.id == 2
    with pytest.raises(Refused, match="unknown message"):
        await join(evolve(robot, table="north"))


async def test_a_server_that_never_answers_is_given_up(serve, monkeypatch):
    monkeypatch.setattr(joining, "ANSWER_SECONDS", 0.05)
    entry, _ = await serve(HELLO, {})
    with pytest.raises(ConnectionLost, match="does not answer"):
        await join(entry)


async def test_listing_and_watching(serve):
    listing = b"# mjserver table north playing 4 0\r\n# mjserver tables-end\r\n"
    answers = {"# mjserver tables": listing, "# mjserver watch": b"# mjserver joined ab north\r\n"}
    entry, heard = await serve(HELLO, answers)
    assert await list_tables(entry) == [nt.TableListed("north", "playing", 4, 0)]
    await (await watch(evolve(entry, table="north"))).aclose()
    assert heard == ["# mjserver tables", "# mjserver watch north"]


async def test_a_missing_socket_is_named(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(ConnectionLost, match=r"cannot connect to nowhere: .*No such file"):
        await connect(UnixAddress("nowhere"))


async def test_unknown_notices_are_passed_over_and_a_closed_connection_is_lost():
    ours, theirs = trio.testing.memory_stream_pair()
    connection = Connection(ours)
    await theirs.send_all(b"Novelty 1\r\nPlayerReady 2\r\nGameOver\r\nPlayerRe")
    await theirs.aclose()
    assert (await connection.receive(), connection.has_more) == (nt.PlayerReady(2), True)
    assert (await connection.receive(), connection.has_more) == (nt.GameOver(), False)
    with pytest.raises(ConnectionLost, match="closed"):
        await connection.receive()
    with pytest.raises(ConnectionLost, match="broke"):
        await connection.send(rq.Ready())


async def test_an_endless_notice_ends_the_connection():
    ours, theirs = trio.testing.memory_stream_pair()
    await theirs.send_all(b"x" * 70_000)
    with pytest.raises(ConnectionLost, match="longer than"):
        await Connection(ours).receive()
