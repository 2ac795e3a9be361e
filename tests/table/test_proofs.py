"""What a token or a password proves, and how guesses at a password are slowed."""

import pytest

from mjserver.records.people import Person
from mjserver.records.session import GameSession
from mjserver.store.rows import StoredPlayer
from mjserver.table import access
from mjserver.table.credentials import digest
from mjserver.table.passwords import FORGET_AFTER, FREE_GUESSES, Passwords
from mjserver.table.player import Player
from mjserver.table.refusal import Refusal
from mjserver.table.requests import JoinRequest
from protocol import notices as nt
from protocol import requests as rq
from tests.support.in_memory import MemoryClient, MemoryServer

HOME, AWAY = "192.0.2.1", "192.0.2.2"


@pytest.mark.parametrize(
    ("asked", "proven"),
    [
        (JoinRequest(token="token"), "Ann"),
        (JoinRequest(token="wrong", id=1, name="Ann"), None),
        (JoinRequest(id=2, has_password=True), "Bo"),
        (JoinRequest(id=2), None),
        (JoinRequest(id=3, has_password=True), None),
    ],
)
def test_a_proof_opens_its_own_seat_unless_a_password_finds_it_taken(asked, proven):
    players = [
        Player(Person(1, "Ann"), 0, token_hash=digest("token")),
        Player(Person(2, "Bo"), 1),
        Player(Person(3, "Cy"), 2, client=object()),
    ]
    player = access.proven_player(players, asked)
    assert (player and player.person.name) == proven
    assert access.is_admitted(players, digest("invitation"), asked) == bool(proven)


def test_a_save_is_loaded_from_elsewhere_with_a_players_password_and_never_as_its_robot():
    people = Person(1, "Ann"), Person(2, "Ju", "basic")
    owners = access.owners_of([StoredPlayer(person, 0, origin=HOME) for person in people], ())
    save = GameSession(people=people, owners=owners)
    access.check_loading(save, AWAY, JoinRequest(id=1, name="Ann", has_password=True))
    for origin, asked in ((AWAY, JoinRequest(id=1, name="Ann")), (HOME, JoinRequest(name="Ju"))):
        with pytest.raises(Refusal, match="not yours"):
            access.check_loading(save, origin, asked)


def test_a_server_with_passwords_has_no_spectators_and_takes_no_password_before_connect():
    server = MemoryServer(passwords={1: "right"})
    server.join("Ann", 1).say(rq.AuthInfo("basic", "right"))
    assert "no spectators" in MemoryClient(server).refusal(rq.Watch(""))
    assert isinstance(MemoryClient(server).say(rq.AuthInfo("basic", "right"))[-1], nt.Error)


def test_a_name_has_up_to_64_characters():
    server = MemoryServer()
    assert [server.join("x" * length).gone for length in (64, 65)] == [False, True]


def guessed_too_often():
    passwords = Passwords({1: "right"})
    assert {passwords.book(0, HOME, 1, 30) for _ in range(FREE_GUESSES)} == {0}
    return passwords


def test_a_guess_that_would_be_judged_too_late_delays_no_other():
    passwords = guessed_too_often()
    assert [passwords.book(0, HOME, 1, latest=2) for _ in range(4)] == [1, 2, 3, 3]


@pytest.mark.parametrize(
    ("password", "now", "delay"), [("wrong", 0, 1), ("right", 0, 0), ("wrong", FORGET_AFTER + 1, 0)]
)
def test_wrong_guesses_are_forgotten_after_a_right_one_or_in_time(password, now, delay):
    passwords = guessed_too_often()
    assert passwords.check(HOME, 1, password) == (password == "right")
    times = [passwords.book(now, HOME, 1, now + 30) for _ in range(2)]
    assert times == [now + delay, now + 2 * delay]
