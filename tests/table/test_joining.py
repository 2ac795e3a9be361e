import pytest

from mjserver.records.people import MAX_NAME
from mjserver.records.session import GameSession
from mjserver.rules.options import OPTIONS
from mjserver.table.handshake import CONNECT_SECONDS, MAX_UNSEATED
from mjserver.table.passwords import FREE_GUESSES, SECONDS_A_GUESS
from mjserver.table.settings import Seating
from protocol import notices as nt
from protocol import requests as rq
from tests.support.games import new_game
from tests.support.in_memory import MemoryClient, MemoryServer


def original_notices(client):
    return [notice for notice in client.heard if not notice.NAME.startswith("#")]


def seats(client):
    game = client.last(nt.Game)
    return game.east, game.south, game.west, game.north


def test_the_fourth_player_starts_the_game_with_the_protocols_sequence():
    *_, di = MemoryServer(GameSession).seat_four()
    heard = original_notices(di)
    assert heard[:5] == [
        nt.ConnectReply(1111, 4),
        nt.Player(1, "Ann"),
        nt.Player(2, "Bo"),
        nt.Player(3, "Cy"),
        nt.Game(1, 2, 3, 4, 0, 0, 1, 0, 0, 0, 0, 1111, 1),
    ]
    assert [notice.name for notice in heard[5:-2]] == [*(o.name for o in OPTIONS), "End"]
    assert heard[-2:] == [nt.Pause(0, 0, "to start hand"), nt.StartPlay(0)]


def test_a_newcomer_is_announced_and_local_timeouts_are_ordered_off():
    server = MemoryServer()
    ann = server.join("Ann")
    server.join("Bo", 7)
    assert ann.heard[-2:] == [nt.Player(7, "Bo"), nt.PlayerOptionSet("LocalTimeouts", False, 0)]


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        ("Connect 1111 1 Bo", "in use"),
        ("Connect 1111 0 ", "name"),
        ("Connect 1111 0 " + "x" * (MAX_NAME + 1), "name"),
        ("Connect 2000 0 Bo", "protocol"),
        ("Connect 1111 -1 Bo", "id"),
        ("Connect 1111 2147483648 Bo", "id"),
        ("GET / HTTP/1.1", "not a web server"),
    ],
)
def test_a_refused_client_is_told_why_and_closed(line, reason):
    server = MemoryServer()
    ann = server.join("Ann")
    client = MemoryClient(server)
    assert reason in client.refusal(line)
    assert client.gone
    assert not ann.all(nt.Player)


def test_a_fifth_player_is_refused():
    server = MemoryServer()
    server.seat_four()
    assert server.join("Ed").last(nt.ConnectReply).id == 0


def test_a_place_given_up_before_play_is_free_again():
    server = MemoryServer()
    ann, bo = server.join("Ann"), server.join("Bo")
    ann.hang_up()
    assert bo.heard[-1] == nt.Player(1, "")
    server.seat_four()
    assert bo.last(nt.Game).manager == 2
    assert bo.view.names == {1: "Ann", 3: "Bo", 4: "Cy"}


@pytest.mark.parametrize(
    ("seating", "expected"), [(Seating.ARRIVAL, (9, 3, 12, 5)), (Seating.ID, (3, 5, 9, 12))]
)
def test_seats_follow_arrival_or_id(seating, expected):
    server = MemoryServer(seating=seating)
    clients = [server.join("P", n) for n in (9, 3, 12, 5)]
    assert seats(clients[0]) == expected


def test_random_seats_are_fixed_by_the_seed_and_not_by_arrival():
    def seated(seed, ids):
        server = MemoryServer(lambda: GameSession(new_game(seed)), seating=Seating.RANDOM)
        return seats([server.join("P", n) for n in ids][-1])

    assert all(seated(seed, (1, 2, 3, 4)) == seated(seed, (4, 2, 1, 3)) for seed in range(5))
    assert len({seated(seed, (1, 2, 3, 4)) for seed in range(20)}) > 5


def test_the_manager_is_the_first_player_not_called_robot_and_is_named_by_id():
    server = MemoryServer()
    clients = [server.join(*who) for who in (("Robot(1)", 5), ("Ann", 9), ("Bo", 2), ("Cy", 1))]
    assert clients[0].last(nt.Game).manager == 9


def test_a_1110_client_sets_the_games_version():
    server = MemoryServer()
    old = server.join("Old", version=1110)
    server.seat_four()
    assert old.last(nt.ConnectReply).version == 1111
    assert old.last(nt.Game).version == 1110
    server.play()
    assert old.view.over


def test_errors_count_every_message_and_leave_the_connection_open():
    client = MemoryClient(MemoryServer())
    answers = client.say("Nonsense", "Ready", "Connect 1111 0 Ann", "Discard 1B 0", "Discard")
    errors = [answer for answer in answers if isinstance(answer, nt.Error)]
    assert [error.seqno for error in errors] == [1, 2, 4, 5]
    assert errors[0].text.startswith("Protocol error")
    assert errors[2].text == "Game not active"
    assert not client.gone


def test_a_client_that_never_says_connect_is_turned_away():
    server = MemoryServer()
    silent, ann = MemoryClient(server), server.join("Ann")
    server.wait(CONNECT_SECONDS - 1)
    assert not silent.gone
    server.wait(1)
    assert silent.gone
    assert not ann.gone


def test_a_crowd_of_silent_connections_keeps_nobody_out():
    server = MemoryServer()
    crowd = [MemoryClient(server) for _ in range(MAX_UNSEATED + 10)]
    assert sum(client.gone for client in crowd) == 10
    assert server.seat_four()[0].view.active


def test_a_password_is_asked_for_and_checked():
    server = MemoryServer(passwords={1: "open sesame", 2: ""})
    ann = server.join("Ann", 1)
    assert ann.heard[-1] == nt.AuthReqd("basic")
    assert ann.say(rq.AuthInfo("basic", "open sesame"))[0] == nt.ConnectReply(1111, 1)
    assert server.join("Bo", 2).view.id == 2
    assert server.join("Cy", 3).gone
    assert server.join("Di", 0).gone
    assert ann.refusal(rq.NewAuthInfo("basic", "new"))


def test_one_players_password_does_not_open_anothers_seat():
    server = MemoryServer(passwords=dict.fromkeys(range(1, 6), ""), any_seat=True)
    clients = [server.join("P", n) for n in range(1, 5)]
    clients[0].hang_up()
    assert server.join("P", 5).gone


def test_repeated_wrong_passwords_are_judged_slowly_but_the_right_one_still_works():
    server = MemoryServer(passwords={1: "right"})

    def guess(password, origin="a"):
        client = MemoryClient(server, origin)
        client.say(rq.Connect(1111, 1, "Ann"), rq.AuthInfo("basic", password))
        return client

    assert all(guess("wrong").gone for _ in range(FREE_GUESSES))
    slowed, right = guess("wrong"), guess("right")
    assert not slowed.gone
    assert guess("wrong", origin="b").gone
    server.wait(SECONDS_A_GUESS)
    assert (slowed.gone, right.view.id) == (True, 0)
    server.wait(SECONDS_A_GUESS)
    assert right.view.id == 1


def test_a_tables_name_is_taken_off_a_returning_players_too():
    server = MemoryServer(tables=1)
    ann, bo, *_ = [server.join(f"P{n}@tea") for n in range(4)]
    ann.hang_up()
    server.join("P0@tea", 1, rq.ExpectGame(ann.last(nt.Joined).game))
    assert (bo.view.active, bo.view.names[1]) == (True, "P0")
