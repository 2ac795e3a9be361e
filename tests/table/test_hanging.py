"""Corners in which a table could be left waiting for ever, or lose its game."""

import pytest

from mjserver.records.people import Person
from mjserver.records.session import GameSession, Tournament
from mjserver.rules.position import Phase
from mjserver.table import commands as cmd
from mjserver.table.handshake import CONNECT_SECONDS
from mjserver.table.lifecycle import Closing, Status
from mjserver.table.settings import Seating
from protocol import notices as nt
from protocol import requests as rq
from tests.support.games import new_game
from tests.support.in_memory import NAMES, MemoryClient, MemoryServer


def test_a_stand_in_hears_of_the_pause_in_which_its_player_left():
    server = MemoryServer(stand_in=30)
    ann, bo, *_ = server.seat_four()
    server.play(lambda: server.position and server.paused)
    bo.hang_up()
    server.wait(30)
    server.robots_arrive()
    assert server.play(lambda: ann.all(nt.PlayerDiscards))


def test_asking_to_reconnect_does_not_stop_a_stand_in():
    server = MemoryServer(stand_in=30)
    ann, bo, *_ = server.seat_four()
    server.play_to(Phase.TURN)
    server.wait(30)
    server.robots_arrive()
    ann.say(rq.RequestReconnect())
    ann.hang_up()
    assert server.play(lambda: bo.all(nt.PlayerDiscards))


@pytest.mark.parametrize("returns", [False, True])
def test_a_player_who_asks_to_reconnect_and_does_not_has_left(returns):
    ending, exiting = MemoryServer(end_on_disconnect=True), MemoryServer(exit_on_disconnect=True)
    for server in (ending, exiting):
        _, bo, *_ = server.seat_four()
        server.play_to(Phase.TURN)
        bo.say(rq.RequestReconnect())
        bo.say(rq.Connect(1111, 2, "Bo")) if returns else bo.hang_up()
        server.wait(CONNECT_SECONDS)
    assert ending.game.over != returns
    assert exiting.closings == ([] if returns else [("main", Closing.PLAYER_LEFT)])


def test_pause_after_pause_cannot_keep_the_others_from_playing():
    server = MemoryServer()
    ann, bo, *_ = server.seat_four()
    server.play_to(Phase.TURN)
    bo.say(rq.RequestPause("tea"))
    server.play(lambda: not server.paused)
    assert "already" in bo.refusal(rq.RequestPause("more tea"))
    server.on_offer()
    server.play_to(Phase.TURN)
    bo.say(rq.RequestPause("more tea"))
    assert ann.heard[-1] == nt.Pause(0, 2, "more tea")


def pause_play(server):
    server.loop.run(lambda now: server.registry.halt(now, "The disk is full"))
    server.loop.run(server.registry.carry_on)


@pytest.mark.parametrize("upset", ["pause", "store", "reconnect", "silence"])
def test_the_last_hand_is_settled_whatever_else_befalls_it_when_a_loser_leaves(upset):
    server = MemoryServer(end_on_disconnect=True, stand_in=30)
    server.seat_four()
    seat = server.play_to(Phase.DECLARING).win.seat
    winner, leaver, other = (server.client_at(seat + n) for n in range(3))
    if upset == "pause":
        pause_play(server)
    leaver.hang_up()
    if upset == "store":
        pause_play(server)
    elif upset == "reconnect":
        other.say(rq.RequestReconnect())
    elif upset == "silence":
        other.act = lambda: False
        server.play()
        server.wait(30)
        server.robots_arrive()
    server.play()
    assert [type(notice) for notice in winner.heard[-2:]] == [nt.Settlement, nt.GameOver]


def test_nothing_is_loaded_at_a_table_whose_game_has_ended():
    server = MemoryServer(end_on_disconnect=True)
    server.files["next"] = GameSession(new_game())
    ann, bo, *_ = server.seat_four()
    bo.hang_up()
    assert "before the first deal" in ann.refusal(rq.LoadState("next"))


def between_matches(**rules):
    server = MemoryServer(
        lambda: GameSession(new_game(NumRounds=1), tournament=Tournament(7, 2)), **rules
    )
    clients = server.seat_four()
    assert server.play(lambda: server.session.tournament.results)
    return server, clients


def between_hands_with_no_history(**rules):
    server = MemoryServer(history=False, **rules)
    clients = server.seat_four()
    assert server.play(lambda: server.game.standing.hands)
    return server, clients


@pytest.mark.parametrize("lull", [between_matches, between_hands_with_no_history])
def test_a_lull_in_a_game_is_not_taken_for_the_time_before_its_first_deal(lull):
    server, clients = lull(tables=2, any_seat=True)
    server.files["other"] = GameSession(new_game())
    assert "before the first deal" in clients[0].refusal(rq.LoadState("other"))
    for client in clients:
        client.hang_up()
    assert not server.closings
    assert server.join("Stranger").last(nt.Joined).table == "2"


@pytest.mark.parametrize("seating", Seating)
def test_a_challenge_is_played_from_its_own_seat_however_the_rest_are_seated(seating):
    server = MemoryServer(lambda: GameSession(new_game(), human=2, to_beat=0), seating=seating)
    server.seat_four()
    assert server.session.people[2].name == "Ann"


def test_a_name_is_never_blank_once_its_table_is_taken_off():
    assert MemoryServer(tables=1).join("  @tea").gone


def test_load_state_does_not_read_a_table_into_a_name():
    server = MemoryServer(tables=1)
    server.files["deal"] = GameSession(new_game())
    server.join("ann@home@tea").say(rq.LoadState("deal"))
    assert [player.person.name for player in server.summary.players] == ["ann@home"]


def test_a_long_list_of_tables_is_made_once_for_all_who_ask_at_about_the_same_time():
    server = MemoryServer(tables=1000)
    for _ in range(500):
        server.open()
    first = MemoryClient(server).say(rq.ListTables())
    server.open()
    assert MemoryClient(server).say(rq.ListTables()) == first
    server.wait(1)
    assert len(MemoryClient(server).say(rq.ListTables())) == len(first) + 1


@pytest.mark.parametrize("noise", ["NoClaim 1", "Ready", "Discard -- 0", "SendMessage 0 wait"])
def test_noise_from_the_player_on_turn_does_not_keep_a_stand_in_away(noise):
    server = MemoryServer(stand_in=30)
    ann, bo, *_ = server.seat_four()
    server.play_to(Phase.TURN)
    server.wait(30)
    ann.say(noise)
    (robot,) = server.robots_arrive()
    ann.say(noise)
    assert server.play(lambda: bo.all(nt.PlayerDiscards) and not robot.gone)
    ann.say(noise)
    assert robot.gone


def test_a_table_whose_game_is_ended_by_its_only_player_closes():
    people = tuple(Person(n, name) for n, name in enumerate(NAMES, 1))
    server = MemoryServer(lambda: GameSession(new_game(), people), end_on_disconnect=True)
    server.join("Ann").hang_up()
    assert server.closings == [("main", Closing.FINISHED)]


@pytest.mark.parametrize("says_ready", [False, True])
def test_reconnecting_does_not_put_off_a_stand_in(says_ready):
    server = MemoryServer(stand_in=30)
    ann, *others = server.seat_four()
    server.play_to(Phase.TURN)
    for seconds in (10, 10, 10, 0):
        server.wait(seconds)
        ann.hang_up()
        ann = server.join("Ann")
        for client in [*others, *[ann] * says_ready]:
            client.say(rq.Ready())
    (robot,) = server.robots_arrive()
    assert server.play(lambda: others[0].all(nt.PlayerDiscards))
    assert (robot.gone, ann.view.stood_in_for) == (True, set())


def test_nobody_is_stood_in_for_because_another_player_kept_the_table_waiting():
    server = MemoryServer(stand_in=30)
    _, bo, *_ = server.seat_four()
    server.play_to(Phase.TURN)
    server.wait(20)
    bo.hang_up()
    server.wait(20)
    server.join("Bo")
    server.play_to(Phase.TURN)
    server.wait(9.9)
    assert not server.orders
    server.wait(0.1)
    assert [robot.view.id for robot in server.robots_arrive()] == [1]


def test_two_players_who_fail_to_reconnect_together_end_the_game_once():
    server = MemoryServer(end_on_disconnect=True)
    ann, bo, cy, _ = server.seat_four()
    server.play_to(Phase.TURN)
    for client in (bo, cy):
        client.say(rq.RequestReconnect())
    server.wait(CONNECT_SECONDS)
    assert len(ann.all(nt.GameOver)) == 1


@pytest.mark.parametrize("failing", [cmd.Halt, cmd.Resume])
def test_a_fault_at_one_table_while_the_store_fails_leaves_the_others_playing(failing):
    server = MemoryServer(tables=2)
    server.fault = lambda table: None
    server.seat_four()
    first, apply = server.table, server.table.apply
    ann, *_ = server.seat_four()
    first.apply = lambda now, command: 1 / 0 if command == failing() else apply(now, command)
    server.loop.run_guarded(lambda now: server.registry.halt(now, "The disk is full"))
    assert list(server.registry.tables.values())[-1].status is Status.SUSPENDED
    server.loop.run_guarded(server.registry.carry_on)
    assert server.closings == [("1", Closing.FAULT)]
    assert server.play(lambda: ann.all(nt.PlayerDiscards))
