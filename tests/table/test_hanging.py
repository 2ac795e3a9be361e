"""Corners in which a table could be left waiting for ever, or lose its game."""

import pytest

from mjserver.records.people import Person
from mjserver.records.session import GameSession, Tournament
from mjserver.rules.position import Phase
from mjserver.table.house import Closing, Seating
from mjserver.table.lobby import CONNECT_SECONDS
from protocol import notices as nt
from protocol import requests as rq
from tests.support.games import new_game
from tests.support.parlour import NAMES, Guest, Parlour


def test_a_stand_in_hears_of_the_pause_in_which_its_player_left():
    parlour = Parlour(stand_in=30)
    ann, bo, *_ = parlour.seat_four()
    parlour.play(lambda: parlour.position and parlour.table.pause)
    bo.hang_up()
    parlour.wait(30)
    parlour.robots_arrive()
    assert parlour.play(lambda: ann.all(nt.PlayerDiscards))


def test_asking_to_reconnect_does_not_stop_a_stand_in():
    parlour = Parlour(stand_in=30)
    ann, bo, *_ = parlour.seat_four()
    parlour.play_to(Phase.TURN)
    parlour.wait(30)
    parlour.robots_arrive()
    ann.say(rq.RequestReconnect())
    ann.hang_up()
    assert parlour.play(lambda: bo.all(nt.PlayerDiscards))


@pytest.mark.parametrize("returns", [False, True])
def test_a_player_who_asks_to_reconnect_and_does_not_has_left(returns):
    ending, exiting = Parlour(end_on_disconnect=True), Parlour(exit_on_disconnect=True)
    for parlour in (ending, exiting):
        _, bo, *_ = parlour.seat_four()
        parlour.play_to(Phase.TURN)
        bo.say(rq.RequestReconnect())
        bo.say(rq.Connect(1111, 2, "Bo")) if returns else bo.hang_up()
        parlour.wait(CONNECT_SECONDS)
    assert ending.table.game.over != returns
    assert exiting.closings == ([] if returns else [("main", Closing.PLAYER_LEFT)])


def test_pause_after_pause_cannot_keep_the_others_from_playing():
    parlour = Parlour()
    ann, bo, *_ = parlour.seat_four()
    parlour.play_to(Phase.TURN)
    bo.say(rq.RequestPause("tea"))
    parlour.play(lambda: not parlour.table.pause)
    assert "already" in bo.refusal(rq.RequestPause("more tea"))
    parlour.on_offer()
    parlour.play_to(Phase.TURN)
    bo.say(rq.RequestPause("more tea"))
    assert ann.heard[-1] == nt.Pause(0, 2, "more tea")


def pause_play(parlour):
    parlour.hall.halt("The disk is full")
    parlour.hall.carry_on(parlour.now)
    parlour.deliver()


@pytest.mark.parametrize("upset", ["pause", "store", "reconnect", "silence"])
def test_the_last_hand_is_settled_whatever_else_befalls_it_when_a_loser_leaves(upset):
    parlour = Parlour(end_on_disconnect=True, stand_in=30)
    parlour.seat_four()
    seat = parlour.play_to(Phase.DECLARING).win.seat
    winner, leaver, other = (parlour.guest_at(seat + n) for n in range(3))
    if upset == "pause":
        pause_play(parlour)
    leaver.hang_up()
    if upset == "store":
        pause_play(parlour)
    elif upset == "reconnect":
        other.say(rq.RequestReconnect())
    elif upset == "silence":
        other.act = lambda: False
        parlour.play()
        parlour.wait(30)
        parlour.robots_arrive()
    parlour.play()
    assert [type(notice) for notice in winner.heard[-2:]] == [nt.Settlement, nt.GameOver]


def test_nothing_is_loaded_at_a_table_whose_game_has_ended():
    parlour = Parlour(end_on_disconnect=True)
    parlour.files["next"] = GameSession(new_game())
    ann, bo, *_ = parlour.seat_four()
    bo.hang_up()
    assert "before the first deal" in ann.refusal(rq.LoadState("next"))


def between_matches(**rules):
    parlour = Parlour(
        lambda: GameSession(new_game(NumRounds=1), tournament=Tournament(7, 2)), **rules
    )
    guests = parlour.seat_four()
    assert parlour.play(lambda: parlour.table.session.tournament.results)
    return parlour, guests


def between_hands_with_no_history(**rules):
    parlour = Parlour(history=False, **rules)
    guests = parlour.seat_four()
    assert parlour.play(lambda: parlour.table.game.standing.hands)
    return parlour, guests


@pytest.mark.parametrize("lull", [between_matches, between_hands_with_no_history])
def test_a_lull_in_a_game_is_not_taken_for_the_time_before_its_first_deal(lull):
    parlour, guests = lull(tables=2, any_seat=True)
    parlour.files["other"] = GameSession(new_game())
    assert "before the first deal" in guests[0].refusal(rq.LoadState("other"))
    for guest in guests:
        guest.hang_up()
    assert not parlour.closings
    assert parlour.join("Stranger").last(nt.Joined).table == "2"


@pytest.mark.parametrize("seating", Seating)
def test_a_challenge_is_played_from_its_own_seat_however_the_rest_are_seated(seating):
    parlour = Parlour(lambda: GameSession(new_game(), human=2, to_beat=0), seating=seating)
    parlour.seat_four()
    assert parlour.table.players[2].name == "Ann"


def test_a_name_is_never_blank_once_its_table_is_taken_off():
    assert Parlour(tables=1).join("  @tea").gone


def test_load_state_does_not_read_a_table_into_a_name():
    parlour = Parlour(tables=1)
    parlour.files["deal"] = GameSession(new_game())
    parlour.join("ann@home@tea").say(rq.LoadState("deal"))
    assert [player.name for player in parlour.table.players] == ["ann@home"]


def test_a_long_list_of_tables_is_made_once_for_all_who_ask_at_about_the_same_time():
    parlour = Parlour(tables=1000)
    for _ in range(500):
        parlour.hall.open(parlour.now)
    first = Guest(parlour).say(rq.ListTables())
    parlour.hall.open(parlour.now)
    assert Guest(parlour).say(rq.ListTables()) == first
    parlour.wait(1)
    assert len(Guest(parlour).say(rq.ListTables())) == len(first) + 1


@pytest.mark.parametrize("noise", ["NoClaim 1", "Ready", "Discard -- 0", "SendMessage 0 wait"])
def test_noise_from_the_player_on_turn_does_not_keep_a_stand_in_away(noise):
    parlour = Parlour(stand_in=30)
    ann, bo, *_ = parlour.seat_four()
    parlour.play_to(Phase.TURN)
    parlour.wait(30)
    ann.say(noise)
    (robot,) = parlour.robots_arrive()
    ann.say(noise)
    assert parlour.play(lambda: bo.all(nt.PlayerDiscards) and not robot.gone)
    ann.say(noise)
    assert robot.gone


def test_a_table_whose_game_is_ended_by_its_only_player_closes():
    people = tuple(Person(n, name) for n, name in enumerate(NAMES, 1))
    parlour = Parlour(lambda: GameSession(new_game(), people), end_on_disconnect=True)
    parlour.join("Ann").hang_up()
    assert parlour.closings == [("main", Closing.FINISHED)]
