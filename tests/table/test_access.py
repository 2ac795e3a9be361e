"""A seat belongs to who sat in it, and a game to its players."""

import re

import pytest

from mjserver.records.people import Person
from mjserver.records.session import GameSession
from mjserver.rules.game import Game
from mjserver.rules.position import Phase
from mjserver.table.credentials import digest
from protocol import notices as nt
from protocol import requests as rq
from tests.support.games import new_game, play
from tests.support.in_memory import NAMES, MemoryClient, MemoryServer

HOME, AWAY = "192.0.2.1", "192.0.2.2"


def code_of(client):
    (told,) = [m for m in client.all(nt.Message) if "#" in m.text]
    assert told.addressee == client.view.id
    return re.search(r"#\S+$", told.text)[0]


def in_play(names=NAMES, **settings):
    server = MemoryServer(**settings)
    clients = [server.join(name, origin=HOME) for name in names]
    server.robots_arrive()
    server.play_to(Phase.TURN)
    return server, clients


def refusal(client):
    assert client.gone
    assert not client.all(nt.PlayerDraws)
    return client.last(nt.ConnectReply).text


def loaded(people, **settings):
    return MemoryServer(lambda: GameSession(play(new_game(), moves=9), people), **settings)


@pytest.mark.parametrize("who", [("Ann", 0), ("Zed", 1)])
def test_an_id_or_a_name_brings_a_player_back_only_from_their_own_address(who):
    server, (ann, *_) = in_play()
    ann.hang_up()
    assert "another address" in refusal(server.join(*who, origin=AWAY))
    assert server.join(*who, origin=HOME).view.view.mine.tiles == ann.view.view.mine.tiles


def test_the_addresses_of_localhost_count_as_one():
    server = MemoryServer()
    ann, *_ = [server.join(name, origin="::1") for name in NAMES]
    ann.hang_up()
    assert server.join("Ann", origin="127.0.0.2").gone
    assert server.join("Ann", origin="127.0.0.1").view.id == 1


@pytest.mark.parametrize("form", ["Ann{}", "Ann {}@1", "Ann@1{}"])
def test_the_return_code_opens_a_seat_from_anywhere_and_is_told_to_nobody_else(form):
    server, (ann, bo, *_) = in_play(tables=2)
    code = code_of(ann)
    assert server.join("Ann#0000-0000-0000@1", origin=AWAY).gone
    back = server.join(form.format(code.upper()), origin=AWAY)
    assert (ann.gone, back.view.id, bo.view.names[1]) == (True, 1, "Ann")
    assert code[1:] not in repr(bo.heard).lower() + repr(server.table.snapshot().table)
    back.hang_up()
    assert server.join("Ann@1", origin=AWAY).view.id == 1


def test_a_hash_sign_can_be_part_of_a_name():
    server = MemoryServer()
    server.join("Ann#2")
    assert server.join("Bo").view.names[1] == "Ann#2"


def test_a_password_brings_a_player_back_from_anywhere():
    server = MemoryServer(passwords={1: "secret", 2: "", 3: "", 4: ""})

    def sit(player_id, origin):
        client = server.join("P", player_id, origin=origin)
        client.say(*[rq.AuthInfo("basic", "secret")] * (player_id == 1))
        return client

    for client in [sit(n, HOME) for n in (1, 2, 3, 4)][:2]:
        client.hang_up()
    assert (sit(1, AWAY).view.id, sit(2, AWAY).gone) == (1, True)


@pytest.mark.parametrize(("origin", "any_seat"), [(HOME, False), (AWAY, True)])
def test_nobody_can_lock_a_seat_that_they_did_not_first_take(origin, any_seat):
    server, (ann, *_) = in_play(any_seat=any_seat)
    ann.hang_up()
    zed = server.join("Zed", 1, rq.UseToken(""), origin=origin)
    assert zed.view.id == 1
    assert not zed.all(nt.Token)
    assert not any("#" in message.text for message in zed.all(nt.Message))
    back = server.join(f"Ann{code_of(ann)}", 0, rq.UseToken(""), origin=AWAY)
    assert zed.gone
    assert back.all(nt.Token)


def test_robots_open_no_seat_to_strangers_in_a_running_game():
    server, (ann, _) = in_play(["Ann", "Bo"], robots=2)
    ann.hang_up()
    assert "not one of this game's players" in refusal(server.join("Zed", origin=HOME))


def test_the_seats_of_a_loaded_game_go_by_name_once():
    server = loaded(tuple(Person(n, name) for n, name in enumerate(NAMES, 1)))
    server.join("Ann", origin=AWAY).hang_up()
    assert server.join("Ann", origin=HOME).gone
    assert server.join("Ann", origin=AWAY).view.id == 1


def test_with_robots_anybody_takes_a_loaded_games_last_seat_once():
    server = loaded(tuple(Person(n, name) for n, name in enumerate(NAMES, 1)), robots=3)
    server.join("Ed").hang_up()
    assert server.join("Zed").gone
    assert not server.join("Ed").gone


@pytest.mark.parametrize("first_has_gone", [False, True])
def test_a_name_that_two_players_have_needs_an_id(first_has_gone):
    server, (first, _, second, _) = in_play(["Ann", "Bo", "Ann", "Di"])
    for client in [second, first][: 1 + first_has_gone]:
        client.hang_up()
    assert "give your id" in refusal(server.join("Ann", origin=HOME))
    assert server.join("Ann", 3, origin=HOME).view.id == 3


@pytest.mark.parametrize(
    ("name", "origin", "coded", "theirs"),
    [
        ("Zed", HOME, False, False),
        ("Bo", AWAY, False, False),
        ("Bo", HOME, False, True),
        ("Bo", AWAY, True, True),
    ],
)
def test_only_a_saved_games_own_players_can_load_it(name, origin, coded, theirs):
    first, (_, bo, *_) = in_play()
    bo.say(rq.SaveState("game"))
    second = MemoryServer()
    second.files = first.files
    asker = second.join(name + code_of(bo) * coded, 2, origin=origin)
    asker.say(rq.LoadState("game"))
    assert bool(asker.all(nt.PlayerDraws)) == theirs
    assert theirs or "not yours" in asker.last(nt.Error).text


@pytest.mark.parametrize(("name", "theirs"), [("Zed", False), ("Bo", True)])
def test_a_save_that_does_not_say_where_its_players_were_goes_by_their_names(name, theirs):
    server = MemoryServer()
    people = tuple(Person(n, name) for n, name in enumerate(NAMES, 1))
    server.files["old"] = GameSession(play(new_game(), moves=9), people)
    asker = server.join(name, 2, origin=AWAY)
    asker.say(rq.LoadState("old"))
    assert bool(asker.all(nt.PlayerDraws)) == theirs


def test_a_private_table_is_for_those_who_have_its_invitation():
    server = MemoryServer(tables=2)
    name = server.open(invitation_hash=digest("s3cret")).name
    for address in (name, f"{name}#guess"):
        assert "invitation" in refusal(server.join(f"Zed@{address}"))
        assert "invitation" in MemoryClient(server).refusal(rq.Watch(address))
    assert "invitation" in MemoryClient(server).refusal(rq.Watch(""))
    assert MemoryClient(server).say(rq.ListTables()) == [nt.TablesEnd()]
    assert server.join("Zed").last(nt.Joined).table != name
    assert server.join(f"Ann@{name}#s3cret").last(nt.Joined).table == name
    assert MemoryClient(server).say(rq.Watch(f"{name}#s3cret"))[0].table == name


@pytest.mark.parametrize(("game", "told"), [(new_game, True), (Game, False)])
def test_players_are_told_when_the_walls_come_from_a_chosen_seed(game, told):
    for client in MemoryServer(lambda: GameSession(game())).seat_four():
        assert any("chosen seed" in message.text for message in client.all(nt.Message)) == told


def test_a_client_that_says_what_it_is_is_not_judged_by_its_name():
    server = MemoryServer()
    server.join("Ann", 0, rq.DeclareKind("robot"))
    robot_fan = server.join("Robot fan", 0, rq.DeclareKind("person"))
    server.seat_four()
    assert robot_fan.last(nt.Game).manager == 2


def test_reconnecting_opens_no_seat_at_another_table():
    server = MemoryServer(tables=2)
    ann, *_ = server.seat_four(rq.UseToken(""))
    server.play_to(Phase.TURN)
    ann.say(rq.RequestReconnect())
    zed = server.join("Zed", 1, origin=AWAY)
    zed.say(rq.RequestReconnect(), rq.ExpectGame(ann.last(nt.Joined).game))
    assert "token" in zed.refusal(rq.Connect(1111, 1, "Zed"))


def test_reconnecting_opens_no_seat_that_has_since_been_anothers():
    server = MemoryServer()
    zed = server.join("Zed", origin=AWAY)
    zed.say(rq.RequestReconnect())
    ann, *_ = server.seat_four(rq.UseToken(""))
    ann.hang_up()
    assert "token" in zed.refusal(rq.Connect(1111, 1, "Zed"))


@pytest.mark.parametrize(("origin", "any_seat"), [(HOME, False), (AWAY, True)])
def test_reconnecting_gives_no_right_to_lock_a_seat(origin, any_seat):
    server, (ann, *_) = in_play(any_seat=any_seat)
    ann.hang_up()
    zed = server.join("Zed", 1, origin=origin)
    zed.say(rq.RequestReconnect(), rq.UseToken(""), rq.Connect(1111, 1, "Zed"))
    assert (zed.gone, zed.all(nt.Token)) == (False, [])
    assert server.join(f"Ann{code_of(ann)}", origin=AWAY).view.id == 1
