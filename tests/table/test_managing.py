"""A private table: its manager, its turn clock, and what can be done with a seat."""

import pytest

from mjserver.records.people import Person
from mjserver.rules.position import Phase
from mjserver.table import commands as cmd
from mjserver.table.access import IDLE_SECONDS, why_not_manage_seat
from mjserver.table.credentials import digest
from mjserver.table.roster import MANAGER_GRACE_SECONDS
from protocol import notices as nt
from protocol import requests as rq
from tests.support.in_memory import NAMES, MemoryServer


def sit(server, name, token=""):
    proofs = rq.DeclareKind("page"), rq.ChooseTable("1#link"), rq.UseToken(token)
    return server.join(name, 0, *proofs)


def among_friends(names=NAMES, **spec):
    server = MemoryServer(tables=1)
    server.open(invitation_hash=digest("link"), **spec)
    return server, [sit(server, name) for name in names]


def test_the_managers_role_passes_to_somebody_who_is_there():
    server, (ann, bo, *_) = among_friends()
    ann.hang_up()
    assert bo.last(nt.ChangeManager).manager == server.summary.manager == 2


@pytest.mark.parametrize(("away", "manager"), [(-1, 1), (0, 2)])
def test_the_first_back_at_an_empty_table_waits_a_while_for_its_manager(away, manager):
    server, (ann, bo, *rest) = among_friends()
    server.play_to(Phase.TURN)
    for client in (*rest, bo, ann):
        client.hang_up()
    server.wait(1000)
    sit(server, "Bo", bo.last(nt.Token).token)
    server.wait(MANAGER_GRACE_SECONDS + away)
    assert server.summary.manager == manager


def test_options_can_be_changed_in_the_waiting_room_and_while_somebody_is_away():
    server, (ann, bo) = among_friends(["Ann", "Bo"])
    ann.say("SetGameOption ScoreLimit 500")
    assert bo.last(nt.GameOption).value == "500"
    cy, _ = sit(server, "Cy"), sit(server, "Di")
    server.play_to(Phase.TURN)
    cy.hang_up()
    ann.say("SetGameOption NoLimit 1")
    assert (server.game.options.score_limit, server.game.options.no_limit) == (500, True)


def test_a_stand_in_can_be_sent_for_and_sent_away():
    server, (ann, bo, *_) = among_friends()
    server.play_to(Phase.TURN)
    bo.hang_up()
    server.apply(cmd.StandInFor(2))
    (robot,) = server.robots_arrive()
    assert server.play(lambda: len(ann.all(nt.PlayerDiscards)) > 4)
    assert server.table.snapshot().table.stood_in == ((0, 1),)
    server.apply(cmd.WaitFor(2))
    server.wait(1000)
    assert (robot.gone, ann.view.active, server.orders) == (True, False, [])


@pytest.mark.parametrize("absent", [False, True])
def test_a_released_seat_goes_to_whoever_has_the_link_without_its_private_chat(absent):
    server, (ann, bo, *_) = among_friends()
    server.play_to(Phase.TURN)
    if absent:
        bo.hang_up()
    ann.say(rq.SendMessage(2, "psst"), rq.SendMessage(0, "hello"))
    assert [[line.text for line in server.summary.chat_for(n)] for n in (2, 3)] == [
        ["psst", "hello"],
        ["hello"],
    ]
    assert sit(server, "Bo").gone
    server.apply(cmd.Release(2))
    assert bo.gone
    assert sit(server, "Ed").view.id == 2
    assert sit(server, "Bo", bo.last(nt.Token).token).gone
    assert [line.text for line in server.summary.chat_for(2)] == ["hello"]


def test_a_robot_can_have_a_seat_for_good():
    server, (ann, bo, *_) = among_friends()
    server.play_to(Phase.TURN)
    server.apply(cmd.Release(2))
    server.apply(cmd.AddRobots({1: Person(0, "Mei", "basic")}))
    server.robots_arrive()
    assert sit(server, "Bo", bo.last(nt.Token).token).gone
    server.play()
    assert (ann.view.over, ann.view.names[2]) == (True, "Mei")


def test_the_turn_clock_runs_for_an_idle_player_but_not_for_an_absent_one_or_in_a_pause():
    server, (ann, bo, *_) = among_friends(turn_clock=60)
    server.play_to(Phase.TURN)
    bo.say(rq.RequestPause("tea"))
    server.wait(1000)
    bo.hang_up()
    server.wait(1000)
    sit(server, "Bo", bo.last(nt.Token).token)
    server.play_to(Phase.TURN)
    assert not server.orders
    assert server.summary.players[0].awaited_until == server.now + 60
    server.wait(60)
    assert [robot.view.id for robot in server.robots_arrive()] == [ann.view.id]


def test_a_long_absence_takes_nothing_from_the_turn_clock():
    server, (ann, *_) = among_friends(turn_clock=60)
    server.play_to(Phase.TURN)
    server.wait(10)
    ann.hang_up()
    server.wait(1000)
    sit(server, "Ann", ann.last(nt.Token).token)
    server.play_to(Phase.TURN)
    assert (server.summary.players[0].awaited_until, server.orders) == (server.now + 50, [])


def test_an_idle_players_seat_can_be_filled_and_anybody_can_replace_an_idle_manager():
    def why_not(asker, player, for_good):
        table = server.summary
        return why_not_manage_seat(
            table, table.player(asker), table.player(player), for_good=for_good
        )

    server, _ = among_friends()
    server.play_to(Phase.TURN)
    server.wait(IDLE_SECONDS - 1)
    assert "manager" in why_not(2, 1, False)
    server.wait(1)
    assert why_not(2, 1, False) is None and "manager" in why_not(2, 1, True)
    server.apply(cmd.StandInFor(1))
    server.robots_arrive()
    server.wait(1)
    assert server.summary.manager == 2
    assert why_not(2, 1, True) is None and "is here" in why_not(2, 3, True)
