"""Empty tables make way, and come back when their players do."""

import pytest

from mjserver.rules.position import Phase
from mjserver.table.lifecycle import Closing
from protocol import notices as nt
from protocol import requests as rq
from tests.support.in_memory import NAMES, MemoryServer


def left_in_play(server, suffix="", *before, names=NAMES):
    clients = [server.join(name + suffix, 0, *before) for name in names]
    assert server.play(lambda: clients[0].all(nt.PlayerDiscards))
    for client in clients:
        client.hang_up()
    return clients


@pytest.mark.parametrize("suffix", ["", "@friday"])
def test_an_abandoned_game_comes_back_for_its_players(suffix):
    server = MemoryServer(tables=2, abandon_after=600)
    before = left_in_play(server, suffix)
    server.wait(600)
    assert not server.registry.tables
    back = [server.join(name + suffix) for name in NAMES]
    assert [c.view.view.mine.tiles for c in back] == [c.view.view.mine.tiles for c in before]
    assert back[0].last(nt.Joined) == before[0].last(nt.Joined)
    assert "left unfinished" in back[0].last(nt.Message).text
    server.play()
    assert back[0].view.over


def test_a_token_or_the_games_id_brings_it_back_too():
    server = MemoryServer(tables=2, abandon_after=600)
    ann, *_ = left_in_play(server, "", rq.UseToken(""))
    game, token = rq.ExpectGame(ann.last(nt.Joined).game), rq.UseToken(ann.last(nt.Token).token)
    for proofs in ([token], [game, token]):
        server.wait(600)
        assert server.join("Ann", 1, game).gone
        assert not server.registry.tables
        back = server.join("Other name", 0, *proofs)
        assert back.view.view.mine.tiles == ann.view.view.mine.tiles
        back.hang_up()


def test_strangers_get_the_tables_name_and_not_its_game():
    server = MemoryServer(tables=2, abandon_after=600)
    ann, *_ = left_in_play(server, "@friday")
    server.wait(600)
    zed, namesake = server.join("Zed@friday", 2), server.join("Ann@friday", origin="192.0.2.9")
    assert zed.last(nt.Joined) == namesake.last(nt.Joined) != ann.last(nt.Joined)
    for name in NAMES:
        assert server.join(f"{name}@friday").last(nt.Joined) == ann.last(nt.Joined)
    assert not zed.all(nt.PlayerDraws)


def test_when_every_table_is_taken_the_one_empty_longest_makes_way():
    server = MemoryServer(tables=2)
    first, *_ = left_in_play(server, "@a")
    left_in_play(server, "@b")
    assert not server.join("Ed@c").gone
    assert server.closings == [("a", Closing.ABANDONED)]
    assert server.join("Ann@a").last(nt.Joined) == first.last(nt.Joined)
    assert server.closings[1:] == [("b", Closing.ABANDONED)]
    assert "taken" in server.join("Bo@b").last(nt.ConnectReply).text
    assert server.registry.parked(next(reversed(server.parked)))


@pytest.mark.parametrize(
    ("origins", "seated"),
    [("192.0.2.1", 3), ("2001:db8::{}", 3), ("192.0.2.{}", 6), ("127.0.0.1", 6), ("", 6)],
)
def test_one_address_other_than_loopback_can_hold_half_of_the_tables(origins, seated):
    server = MemoryServer(tables=6)
    clients = [server.join(f"P@t{n}", origin=origins.format(n)) for n in range(1, 7)]
    assert sum(not client.gone for client in clients) == seated
    assert not server.join("Friend@t1", origin=origins.format(1)).gone
    clients[1].hang_up()
    assert not server.join("P@other", origin=origins.format(2)).gone


def test_a_visit_that_never_reaches_a_deal_leaves_nothing_to_come_back():
    server = MemoryServer(tables=1, robots=3)
    ann = server.join("Ann")
    server.robots_arrive()
    ann.hang_up()
    assert (server.closings, server.parked) == ([("1", Closing.ABANDONED)], {})
    server.join("Ann")
    server.robots_arrive()
    server.play_to(Phase.TURN)


@pytest.mark.parametrize("name", ["Ann", "Zed"])
def test_a_robot_that_is_no_longer_wanted_opens_no_table(name):
    server = MemoryServer(tables=1)
    left_in_play(server, "@friday")
    left_in_play(server, "@monday", names=("Ed", "Flo", "Gus", "Hal"))
    assert server.join(name, 1, rq.UseTicket("stale")).gone
    assert server.table.name == "monday"
