"""After one pass, the server reads the other answers that have come, ahead of their own tasks."""

import signal
import socket
import struct
from contextlib import contextmanager

import pytest

from mjserver.rules.position import Phase
from protocol import notices as nt
from protocol import requests as rq
from tests.support.in_memory import MemoryServer
from tests.support.servers import play, serving


@pytest.fixture
def offer():
    """A server in memory, the three who are to answer a discard, and a pass."""
    server = MemoryServer()
    players = server.seat_four()
    line = b"NoClaim %d\n" % server.on_offer()
    return server, [player for player in players if player.view.legal_moves()], line


def test_passes_that_have_all_come_are_settled_together(offer):
    server, (first, second, third), line = offer
    second.unread = third.unread = line
    server.loop.receive(first.handle, line)
    assert server.position.phase is Phase.TURN
    assert any(player.view.legal_moves() for player in (first, second, third))


def test_half_an_answer_waits_for_its_end(offer):
    server, (first, second, third), line = offer
    second.unread, third.unread = line, line[:5]
    server.loop.receive(first.handle, line)
    assert len(server.position.awaited()) == 1
    server.loop.receive(third.handle, line[5:])
    assert server.position.phase is Phase.TURN


def test_a_refusal_goes_at_once_to_the_client_that_earned_it(offer):
    server, (first, second, third), line = offer
    second.unread = b"Nonsense\n"
    server.loop.receive(first.handle, line)
    assert second.last(nt.Error).seqno == second.handle.seqno
    assert not first.all(nt.Error) + third.all(nt.Error)


@contextmanager
def answering_together(server):
    """The three who are to answer a discard. The server sees nothing until the block ends."""
    clients = server.seat_four()
    play(clients, lambda: any(client.all(nt.PlayerDiscards) for client in clients))
    for client in clients:
        while not client.all(nt.PlayerDiscards):
            client.read()
    server.process.send_signal(signal.SIGSTOP)
    try:
        yield [client for client in clients if client.view.legal_moves()]
    finally:
        server.process.send_signal(signal.SIGCONT)


def test_what_follows_a_pass_on_a_socket_stays_whole_and_in_order(tmp_path):
    texts = ["a" * 100, "b" * 100]
    with serving(tmp_path, "--seed", "1") as server:
        with answering_together(server) as passers:
            for client in passers:
                client.say(rq.NoClaim(client.view.view.serial))
            for client in passers[::2]:
                client.say(*(rq.SendMessage(0, text) for text in texts))
        listener = passers[1]
        while len(said := [m for m in listener.all(nt.Message) if m.text in texts]) < 4:
            listener.read()
        for client in passers[::2]:
            assert [m.text for m in said if m.sender == client.view.id] == texts
        while len(listener.all(nt.PlayerDoesntClaim)) < 3:
            listener.read()


@pytest.mark.parametrize("reset", [False, True])
@pytest.mark.parametrize("leaver_first", [False, True])
def test_a_player_who_hangs_up_in_place_of_answering_is_missed(tmp_path, reset, leaver_first):
    with serving(tmp_path, "--seed", "1") as server:
        with answering_together(server) as (passer, leaver, _):
            if reset:
                linger = struct.pack("ii", 1, 0)
                leaver.socket.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, linger)
            if leaver_first:
                leaver.close()
            passer.say(rq.NoClaim(passer.view.view.serial))
            leaver.close()
        assert f"(player {leaver.view.id}) has gone" in passer.expect(nt.StopPlay).text
