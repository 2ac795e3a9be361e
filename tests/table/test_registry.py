import pytest

from mjserver.records.session import GameSession
from mjserver.rules.position import Phase
from mjserver.table.lifecycle import Closing, Status
from mjserver.table.stand_ins import ARRIVAL_SECONDS
from protocol import notices as nt
from protocol import requests as rq
from tests.support.games import new_game
from tests.support.in_memory import MemoryClient, MemoryServer


def table_of(client):
    return client.last(nt.Joined).table


def test_clients_fill_one_table_after_another_up_to_the_limit():
    server = MemoryServer(tables=2)
    clients = [server.join(f"P{n}") for n in range(9)]
    assert [table_of(client) for client in clients[:8]] == ["1"] * 4 + ["2"] * 4
    assert "taken" in clients[8].last(nt.ConnectReply).text


def test_a_table_is_named_by_an_extension_or_in_the_players_name():
    server = MemoryServer(tables=3)
    ann, bo = server.join("Ann@Tea"), server.join("b@o", 0, rq.ChooseTable("TEA"))
    assert table_of(ann) == table_of(bo) == "tea"
    assert (bo.view.names[1], ann.view.names[2]) == ("Ann", "b@o")
    assert table_of(server.join("Cy")) == "1"


@pytest.mark.parametrize("name", ["..", "a/b", "x" * 33, "a b", "-x", ""])
def test_a_tables_name_cannot_be_a_path(name):
    assert MemoryServer(tables=1).join("Ann", 0, rq.ChooseTable(name)).gone


def test_with_one_table_an_at_sign_is_part_of_a_name():
    server = MemoryServer()
    server.join("Ann@home")
    assert server.join("Bo").view.names[1] == "Ann@home"


def test_tables_keep_their_options_to_themselves_and_play_the_same_walls():
    server = MemoryServer(tables=2)
    first, second = server.seat_four(rq.ChooseTable("a")), server.seat_four(rq.ChooseTable("b"))
    first[0].say("SetGameOption ScoreLimit 50")
    server.play()
    assert (first[1].view.options.score_limit, second[1].view.options.score_limit) == (50, 1000)
    assert first[1].all(nt.PlayerDraws) == second[1].all(nt.PlayerDraws)


def test_a_player_finds_the_seat_that_they_left_without_naming_the_table():
    server = MemoryServer(tables=3)
    clients = [server.join(f"P{n}") for n in range(8)]
    server.play(lambda: clients[5].all(nt.PlayerDiscards))
    clients[1].hang_up()
    clients[5].hang_up()
    assert table_of(server.join("Stranger")) == "3"
    assert table_of(server.join("P5")) == "2"


def test_finished_and_abandoned_tables_are_freed():
    server = MemoryServer(tables=2, abandon_after=600)
    finishers = server.seat_four(rq.ChooseTable("done"))
    server.play()
    leavers = server.seat_four(rq.ChooseTable("left"))
    server.play(lambda: leavers[0].all(nt.PlayerDiscards))
    for client in finishers + leavers:
        client.hang_up()
    server.wait(599)
    assert server.closings == [("done", Closing.FINISHED)]
    server.wait(1)
    assert server.closings[1:] == [("left", Closing.ABANDONED)]
    assert not server.registry.tables


def test_tables_can_be_listed_and_watched_but_not_touched():
    server = MemoryServer(tables=2)
    ann, *_ = server.seat_four(rq.ChooseTable("a"))
    server.on_offer()
    server.join("Ed@b")
    watcher = MemoryClient(server)
    watcher.say(rq.Watch("a"))
    assert watcher.last(nt.PlayerDiscards) == ann.last(nt.PlayerDiscards)
    assert all(watcher.refusal(line) for line in ("NoClaim 1", "SaveState x", "SendMessage 0 hi"))
    assert MemoryClient(server).say(rq.ListTables()) == [
        nt.TableListed("a", "playing", 4, 1),
        nt.TableListed("b", "waiting", 1, 0),
        nt.TablesEnd(),
    ]


def test_robots_have_their_seats_whoever_connects_first():
    def names(person_first):
        server = MemoryServer(lambda: GameSession(new_game(), human=2), robots=3)
        server.open()
        if person_first:
            server.join("Ann")
        server.wait(0)
        server.orders.reverse() if person_first else None
        server.robots_arrive()
        if not person_first:
            server.join("Ann")
        assert server.summary.status is Status.PLAYING
        return [(player.id, player.name) for player in server.session.people]

    assert names(True) == names(False)
    assert names(True)[2] == (3, "Ann")


def test_a_robot_that_is_lost_or_never_comes_is_sent_for_again():
    server = MemoryServer(robots=1)
    ann, *_ = (server.join(name) for name in ("Ann", "Bo", "Cy"))
    server.wait(ARRIVAL_SECONDS)
    too_late, robot = server.robots_arrive()
    assert too_late.gone
    server.on_offer()
    robot.hang_up()
    assert server.join(robot.view.names.get(4, "Robot"), 4).gone
    server.wait(1)
    server.robots_arrive()
    server.play()
    assert ann.view.over


def test_a_robot_stands_in_for_a_player_who_has_gone_until_they_return():
    server = MemoryServer(stand_in=30)
    ann, bo, *_ = server.seat_four()
    server.on_offer()
    bo.hang_up()
    server.wait(29)
    assert not server.orders
    server.wait(1)
    (robot,) = server.robots_arrive()
    assert "Bo" in ann.last(nt.Message).text
    assert server.play(lambda: ann.view.standing.hands == 1)
    server.join("Bo")
    assert robot.gone
    assert ann.all(nt.StandIn) == [nt.StandIn(2, True), nt.StandIn(2, False)]
    server.play()
    assert ann.view.over


def test_a_silent_player_takes_the_seat_back_by_moving_and_only_one_of_them_acts():
    server = MemoryServer(stand_in=30)
    ann, bo, *_ = server.seat_four()
    server.play_to(Phase.TURN)
    server.wait(30)
    (robot,) = server.robots_arrive()
    assert robot.view.id == 1
    first, *_, last = ann.view.view.mine.tiles
    ann.say(rq.Discard(first, False))
    robot.say(rq.Discard(last, False))
    assert robot.gone
    assert [discard.tile for discard in bo.all(nt.PlayerDiscards)] == [first]


def test_a_stand_in_that_comes_after_the_player_has_moved_is_turned_away():
    server = MemoryServer(stand_in=30)
    ann, *_ = server.seat_four()
    server.play_to(Phase.TURN)
    server.wait(30)
    ann.act()
    assert [robot.gone for robot in server.robots_arrive()] == [True]


def test_a_refused_client_leaves_no_table_behind():
    server = MemoryServer(tables=1, robots=3)
    assert "in use" in server.join("Ann@a", 4).last(nt.ConnectReply).text
    assert table_of(server.join("Bo@b")) == "b"


@pytest.mark.parametrize("member", [1, 2, 4])
def test_robots_leave_the_ids_that_have_passwords_to_their_owners(member):
    server = MemoryServer(robots=3, passwords={1: "", 2: "", 4: ""})
    assert server.join("Ann", member).view.id == member
    server.robots_arrive()
    assert server.summary.status is Status.PLAYING
