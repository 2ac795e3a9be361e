import pytest

from mjserver.records.session import GameSession
from mjserver.rules.position import Phase
from mjserver.table.house import Closing
from mjserver.table.robots import ARRIVAL_SECONDS
from protocol import notices as nt
from protocol import requests as rq
from tests.support.games import new_game
from tests.support.parlour import Guest, Parlour


def table_of(guest):
    return guest.last(nt.Joined).table


def test_clients_fill_one_table_after_another_up_to_the_limit():
    parlour = Parlour(tables=2)
    guests = [parlour.join(f"P{n}") for n in range(9)]
    assert [table_of(guest) for guest in guests[:8]] == ["1"] * 4 + ["2"] * 4
    assert "taken" in guests[8].last(nt.ConnectReply).text


def test_a_table_is_named_by_an_extension_or_in_the_players_name():
    parlour = Parlour(tables=3)
    ann, bo = parlour.join("Ann@Tea"), parlour.join("b@o", 0, rq.ChooseTable("TEA"))
    assert table_of(ann) == table_of(bo) == "tea"
    assert (bo.view.names[1], ann.view.names[2]) == ("Ann", "b@o")
    assert table_of(parlour.join("Cy")) == "1"


@pytest.mark.parametrize("name", ["..", "a/b", "x" * 33, "a b", "-x", ""])
def test_a_tables_name_cannot_be_a_path(name):
    assert Parlour(tables=1).join("Ann", 0, rq.ChooseTable(name)).gone


def test_with_one_table_an_at_sign_is_part_of_a_name():
    parlour = Parlour()
    parlour.join("Ann@home")
    assert parlour.join("Bo").view.names[1] == "Ann@home"


def test_tables_keep_their_options_to_themselves_and_play_the_same_walls():
    parlour = Parlour(tables=2)
    first, second = parlour.seat_four(rq.ChooseTable("a")), parlour.seat_four(rq.ChooseTable("b"))
    first[0].say("SetGameOption ScoreLimit 50")
    parlour.play()
    assert (first[1].view.options.score_limit, second[1].view.options.score_limit) == (50, 1000)
    assert first[1].all(nt.PlayerDraws) == second[1].all(nt.PlayerDraws)


def test_a_player_finds_the_seat_that_they_left_without_naming_the_table():
    parlour = Parlour(tables=3)
    guests = [parlour.join(f"P{n}") for n in range(8)]
    parlour.play(lambda: guests[5].all(nt.PlayerDiscards))
    guests[1].hang_up()
    guests[5].hang_up()
    assert table_of(parlour.join("Stranger")) == "3"
    assert table_of(parlour.join("P5")) == "2"


def test_finished_and_abandoned_tables_are_freed():
    parlour = Parlour(tables=2, abandon_after=600)
    finishers = parlour.seat_four(rq.ChooseTable("done"))
    parlour.play()
    leavers = parlour.seat_four(rq.ChooseTable("left"))
    parlour.play(lambda: leavers[0].all(nt.PlayerDiscards))
    for guest in finishers + leavers:
        guest.hang_up()
    parlour.wait(599)
    assert parlour.closings == [("done", Closing.FINISHED)]
    parlour.wait(1)
    assert parlour.closings[1:] == [("left", Closing.ABANDONED)]
    assert not parlour.hall.tables


def test_tables_can_be_listed_and_watched_but_not_touched():
    parlour = Parlour(tables=2)
    ann, *_ = parlour.seat_four(rq.ChooseTable("a"))
    parlour.on_offer()
    parlour.join("Ed@b")
    watcher = Guest(parlour)
    watcher.say(rq.Watch("a"))
    assert watcher.last(nt.PlayerDiscards) == ann.last(nt.PlayerDiscards)
    assert all(watcher.refusal(line) for line in ("NoClaim 1", "SaveState x", "SendMessage 0 hi"))
    assert Guest(parlour).say(rq.ListTables()) == [
        nt.TableListed("a", "playing", 4, 1),
        nt.TableListed("b", "waiting", 1, 0),
        nt.TablesEnd(),
    ]


def test_robots_have_their_seats_whoever_connects_first():
    def names(person_first):
        parlour = Parlour(lambda: GameSession(new_game(), human=2), robots=3)
        parlour.hall.open(parlour.now)
        if person_first:
            parlour.join("Ann")
        parlour.wait(0)
        parlour.orders.reverse() if person_first else None
        parlour.robots_arrive()
        if not person_first:
            parlour.join("Ann")
        assert parlour.table.active
        return [(player.id, player.name) for player in parlour.table.players]

    assert names(True) == names(False)
    assert names(True)[2] == (3, "Ann")


def test_a_robot_that_is_lost_or_never_comes_is_sent_for_again():
    parlour = Parlour(robots=1)
    ann, *_ = (parlour.join(name) for name in ("Ann", "Bo", "Cy"))
    parlour.wait(ARRIVAL_SECONDS)
    too_late, robot = parlour.robots_arrive()
    assert too_late.gone
    parlour.on_offer()
    robot.hang_up()
    assert parlour.join(robot.view.names.get(4, "Robot"), 4).gone
    parlour.wait(1)
    parlour.robots_arrive()
    parlour.play()
    assert ann.view.over


def test_a_robot_stands_in_for_a_player_who_has_gone_until_they_return():
    parlour = Parlour(stand_in=30)
    ann, bo, *_ = parlour.seat_four()
    parlour.on_offer()
    bo.hang_up()
    parlour.wait(29)
    assert not parlour.orders
    parlour.wait(1)
    (robot,) = parlour.robots_arrive()
    assert "Bo" in ann.last(nt.Message).text
    assert parlour.play(lambda: ann.view.standing.hands == 1)
    parlour.join("Bo")
    assert robot.gone
    assert ann.all(nt.StandIn) == [nt.StandIn(2, True), nt.StandIn(2, False)]
    parlour.play()
    assert ann.view.over


def test_a_silent_player_takes_the_seat_back_by_moving_and_only_one_of_them_acts():
    parlour = Parlour(stand_in=30)
    ann, bo, *_ = parlour.seat_four()
    parlour.play_to(Phase.TURN)
    parlour.wait(30)
    (robot,) = parlour.robots_arrive()
    assert robot.view.id == 1
    first, *_, last = ann.view.view.mine.tiles
    ann.say(rq.Discard(first, False))
    robot.say(rq.Discard(last, False))
    assert robot.gone
    assert [discard.tile for discard in bo.all(nt.PlayerDiscards)] == [first]


def test_a_stand_in_that_comes_after_the_player_has_moved_is_turned_away():
    parlour = Parlour(stand_in=30)
    ann, *_ = parlour.seat_four()
    parlour.play_to(Phase.TURN)
    parlour.wait(30)
    ann.act()
    assert [robot.gone for robot in parlour.robots_arrive()] == [True]


def test_a_refused_client_leaves_no_table_behind():
    parlour = Parlour(tables=1, robots=3)
    assert "in use" in parlour.join("Ann@a", 4).last(nt.ConnectReply).text
    assert table_of(parlour.join("Bo@b")) == "b"


@pytest.mark.parametrize("member", [1, 2, 4])
def test_robots_leave_the_ids_that_have_passwords_to_their_owners(member):
    parlour = Parlour(robots=3, passwords={1: "", 2: "", 4: ""})
    assert parlour.join("Ann", member).view.id == member
    parlour.robots_arrive()
    assert parlour.table.active
