"""Who may do what, asked of the deciding code itself. test_access.py asks a running club."""

from types import SimpleNamespace

import pytest
from attrs import evolve
from starlette.requests import HTTPConnection

from mjserver.club import duplicate, labels
from mjserver.club.club import Club
from mjserver.club.passwords import hash_password
from mjserver.records.people import Person
from mjserver.rules.options import Options
from mjserver.store.club_rows import ClubSettings, Event, Member
from mjserver.store.rows import StoredPlayer, StoredTable
from mjserver.table import access
from mjserver.table.credentials import digest
from mjserver.table.lifecycle import Status
from mjserver.table.player import Player
from mjserver.table.refusal import Refusal
from mjserver.table.requests import JoinRequest
from mjserver.table.settings import TableSpec
from mjserver.table.snapshot import PlayerSummary
from protocol import notices as nt
from protocol import requests as rq
from tests.support.in_memory import MemoryServer
from webtable import messages as ms
from webtable.club.visitors import ClubVisitors
from webtable.errors import RequestError

ANN, BO, CY = 1001, 1002, 1003
INVITED = digest("invitation")


@pytest.fixture
def club():
    club = Club([ClubSettings(1, "key", "Föhn", "", "classical", {})], lambda put, delete: None)
    for name in ("Ann", "Bo", "Cy"):
        club.members.add(0, name, organiser=name == "Ann")
    return club


def event_label(club, closes=None):
    return labels.of_event(club.events.add("Cup", Options(), "basic", 2, True, closes).id)


def refusal(decide, *arguments):
    try:
        decide(*arguments)
    except Refusal as reason:
        return str(reason)
    return None


def test_a_member_goes_by_the_clubs_name_and_a_guest_cannot_pass_for_one(club):
    asked = JoinRequest(id=BO, name="Bo", token="t", code="c", ticket="k")
    as_member = JoinRequest(id=ANN, name="Ann", member=ANN)
    assert access.as_member_or_guest(club.membership, ANN, asked) == as_member
    as_guest = JoinRequest(name="Bo (guest)", token="t", code="c")
    assert access.as_member_or_guest(club.membership, 0, asked) == as_guest
    club.members.set_status(BO, "suspended")
    for member, asked in ((BO, as_guest), (0, JoinRequest(name="Bo", game="g"))):
        with pytest.raises(Refusal, match="for its members"):
            access.as_member_or_guest(club.membership, member, asked)


@pytest.mark.parametrize("shown", ["invitation", "token", "code", "reconnect_key"])
def test_a_guest_needs_any_one_secret_and_a_name_that_fits(club, shown):
    guest = access.as_member_or_guest(
        club.membership, 0, JoinRequest(name="x" * 64, **{shown: "s"})
    )
    assert (len(guest.name), guest.member) == (64, 0)


@pytest.mark.parametrize(
    ("asked", "binding", "secret", "reason"),
    [
        ({"invitation": "invitation"}, False, False, None),
        ({"invitation": "wrong"}, False, False, access.MEMBERS_ONLY),
        ({"invitation": "invitation"}, True, False, access.MEMBERS_ONLY),
        ({"member": BO}, True, True, None),
        ({"member": BO, "watch": True}, True, False, None),
        ({"member": BO, "watch": True}, True, True, access.SECRET),
        ({"member": ANN, "watch": True}, False, False, "You cannot watch a table at which you sit"),
    ],
)
def test_who_may_sit_or_watch_in_a_club(club, asked, binding, secret, reason):
    spec = TableSpec(
        invitation_hash=INVITED,
        binding=binding,
        label=event_label(club) if secret else labels.RATED,
    )
    players, asked = [Player(Person(ANN, "Ann"), 0, member=ANN)], JoinRequest(**asked)
    assert refusal(access.check_entry, club.membership, "game", spec, players, asked) == reason


def test_a_muted_member_has_no_words_and_nobody_has_files(club):
    club.members.set_muted(BO, True)
    ann, bo, guest = (Player(Person(1, "x"), 0, member=member) for member in (ANN, BO, 0))
    chat, pause = rq.SendMessage(0, "hello"), rq.RequestPause("hello")
    for player in (ann, guest):
        assert access.as_permitted(club.membership, player, chat) == chat
    assert "muted" in refusal(access.as_permitted, club.membership, bo, chat)
    assert access.as_permitted(club.membership, bo, pause) == rq.RequestPause("")
    assert access.as_permitted(club.membership, bo, rq.Ready()) == rq.Ready()
    for request in (rq.SaveState("a"), rq.LoadState("a")):
        assert "no files" in refusal(access.as_permitted, club.membership, ann, request)


def stored(*others, **fields):
    ann = StoredPlayer(Person(ANN, "Ann"), 0, token_hash=digest("token"), member=ANN)
    players = (ann, *(StoredPlayer(person, 1) for person in others))
    return StoredTable("1", "game", players, invitation_hash=INVITED, **fields)


def test_hidden_tiles_are_read_only_by_somebody_alone_with_robots_in_a_game_that_is_not_rated():
    robot, friend = Person(2, "Ju", "basic"), Person(2, "Bo")
    for proof in (ms.Key(token="token"), ms.Key(member=ANN)):
        assert access.may_read_whole(stored(robot), proof)
        assert not access.may_read_whole(stored(robot, friend), proof)
        assert not access.may_read_whole(stored(robot, binding=True), proof)
    for proof in (ms.Key(), ms.Key(token="wrong"), ms.Key(token="token", member=BO)):
        assert not access.may_read_whole(stored(robot), proof)


def test_who_may_look_at_a_game_and_read_its_hands(club):
    def who_may_look(table):
        shown = {
            "player": ("", ms.Key(token="token")),
            "member": ("", ms.Key(member=BO)),
            "guest": ("invitation", ms.Key()),
            "stranger": ("wrong", ms.Key()),
        }
        return [who for who in shown if access.may_look(table, *shown[who], club.membership)]

    assert who_may_look(stored()) == ["player", "member", "guest"]
    assert who_may_look(stored(binding=True)) == ["player", "member"]
    event = stored(binding=True, label=event_label(club))
    assert who_may_look(event) == ["player"]
    assert refusal(access.check_reading, event, club.membership) == access.SECRET
    assert club.events.secret_labels == [event.label]
    club.events.close(1)
    assert who_may_look(event) == ["player", "member"]
    assert refusal(access.check_reading, event, club.membership) is None
    assert club.events.secret_labels == []


def seat(member, robot=None, **fields):
    person = Person(member, str(member), robot)
    usual = PlayerSummary(person, 0, "", digest(str(member)), True, False, False, None, 0, member)
    return evolve(usual, **fields)


def table(*players, status=Status.PLAYING, binding=False, game_id="game"):
    started = status is not Status.WAITING
    return SimpleNamespace(
        players=players,
        status=status,
        started=started,
        spec=TableSpec(binding=binding),
        is_bound=binding and started,
        manager=ANN,
        game_id=game_id,
        name=game_id,
    )


def test_a_table_is_closed_by_its_manager_or_its_last_person():
    def closers(table):
        return [
            member for member in (ANN, BO, CY) if access.may_close(table, ms.Key(member=member))
        ]

    assert closers(table(seat(ANN), seat(BO))) == [ANN]
    assert closers(table(seat(BO), seat(2, "basic"), seat(3, open_to_all=True))) == [BO]
    assert closers(table(seat(2, "basic"))) == []
    assert closers(table(seat(ANN), seat(BO), binding=True)) == []
    assert closers(table(seat(ANN), seat(BO), binding=True, status=Status.WAITING)) == [ANN]
    assert not access.may_close(table(seat(ANN), seat(BO)), ms.Key())


AWAY, IDLE, STOOD_IN = {"connected": False}, {"waited": 30}, {"stood_in_for": True}


@pytest.mark.parametrize(
    ("asker", "whose", "state", "for_good", "setting", "reason"),
    [
        (ANN, BO, AWAY, True, {}, None),
        (ANN, BO, IDLE, True, {}, None),
        (ANN, BO, STOOD_IN, True, {}, None),
        (ANN, BO, {"waited": 29}, False, {}, "is here"),
        (ANN, BO, {}, True, {"status": Status.WAITING, "binding": True}, None),
        (ANN, BO, AWAY, True, {"binding": True}, "This game counts"),
        (ANN, BO, AWAY, False, {"binding": True}, None),
        (ANN, BO, AWAY, False, {"status": Status.OVER}, "cannot be done"),
        (ANN, BO, {"robot": "basic"}, False, {}, "cannot be done"),
        (ANN, ANN, {}, True, {}, "cannot be done"),
        (BO, BO, {}, False, {}, None),
        (BO, CY, IDLE, False, {}, "Only the table's manager"),
        (BO, ANN, IDLE, False, {}, None),
        (BO, ANN, IDLE, True, {}, "Only the table's manager"),
        (BO, ANN, AWAY, False, {}, "Only the table's manager"),
    ],
)
def test_who_may_take_a_seat_away_or_call_a_stand_in(
    asker, whose, state, for_good, setting, reason
):
    seats = {member: seat(member, **(state if member == whose else {})) for member in (ANN, BO, CY)}
    at = table(*seats.values(), **setting)
    said = access.why_not_manage_seat(at, seats[asker], seats[whose], for_good=for_good)
    assert said is None if reason is None else reason in said


@pytest.mark.parametrize("other", [AWAY, STOOD_IN, {"robot": "basic"}])
def test_the_last_person_playing_can_dismiss_a_stand_in_but_not_call_one(other):
    for ann, allowed in ((seat(ANN), False), (seat(ANN, **STOOD_IN), True)):
        said = access.why_not_manage_seat(table(ann, seat(BO, **other)), ann, ann, for_good=False)
        assert (said is None) == allowed


def test_a_member_has_one_seat_at_a_time(club):
    def is_free(member, game_id=""):
        return refusal(access.check_free_to_sit, club.membership, member, game_id) is None

    club.membership.note_table("a", table(seat(ANN), seat(BO, **AWAY), game_id="a"))
    assert [is_free(ANN), is_free(ANN, "a"), is_free(BO), is_free(CY)] == [False, True, True, True]
    assert club.membership.seat_to_resume(BO).game_id == "a"
    club.membership.note_table("b", table(seat(BO, **AWAY), binding=True, game_id="b"))
    assert not is_free(BO)
    club.membership.note_table("a", table(seat(ANN), status=Status.OVER, game_id="a"))
    club.membership.note_table("b", None)
    assert is_free(ANN) and is_free(BO) and [*club.membership.tables] == ["a"]


def test_a_password_ends_with_its_membership(club):
    club.members.set_password(BO, hash_password("secret"))
    assert club.membership.password_check(BO, "secret")()
    club.members.set_status(BO, "suspended")
    assert not club.membership.password_check(BO, "secret")()
    club.members.set_status(BO, "removed")
    assert club.records.get(Member, BO).password_hash == ""


def test_nobody_enters_an_event_twice_or_late(club):
    event_label(club, closes=100)
    club.events.enter(0, 1, [ANN, BO])
    assert "twice" in refusal(club.events.enter, 0, 1, [CY, ANN])
    club.events.keep_entrants(1, [ANN])
    assert "closed" in refusal(club.events.enter, 100, 1, [BO])
    assert club.events.enter(99, 1, [BO]).entrants == (ANN, BO)
    assert club.events.due_to_close(50) == []
    club.events.end(50, 1)
    assert [event.id for event in club.events.due_to_close(50)] == [1]
    club.events.close(1)
    assert club.events.due_to_close(50) == []
    assert "closed" in refusal(club.events.enter, 0, 1, [CY])


def browser(club, member=0):
    secret = club.members.sign_in(0, club.members.new_link(0, member), "Phone") if member else "x"
    headers = [(b"cookie", f"mj-club-key={secret}".encode())]
    return HTTPConnection({"type": "http", "headers": headers})


@pytest.fixture
def visitors(club):
    return ClubVisitors(club, None, secure=True)


def test_a_guest_can_ask_only_about_one_table_and_is_not_told_the_clubs_name(club, visitors):
    key, suspended = ms.Key("game", "invitation"), browser(club, BO)
    club.members.set_status(BO, "suspended")
    for guest in (browser(club), suspended):
        assert visitors.club_json(guest) == {"member": None, "suspended": guest is suspended}
        for asked in (key, ms.Keys([key]), ms.Source(key)):
            assert visitors.signed(guest, asked) == asked
        for asked in (ms.Setup(), ms.Setup(source=ms.Source(key)), ms.Source(document=b"{}")):
            with pytest.raises(RequestError, match="sign in"):
                visitors.signed(guest, asked)


def test_a_members_request_has_the_members_key_and_no_token(club, visitors):
    ann, key = browser(club, ANN), ms.Key("game", token="token")
    own = ms.Key("game", member=ANN)
    assert visitors.signed(ann, ms.Keys([key])) == ms.Keys([own])
    assert visitors.signed(ann, ms.Setup(source=ms.Source(key))).source == ms.Source(own)
    with pytest.raises(RequestError, match="every device"):
        visitors.signed(ann, ms.SeatCode("code"))
    club.membership.note_table("game", table(seat(ANN)))
    assert "already have a seat" in refusal(visitors.signed, ann, ms.Setup())


def test_a_rated_game_has_random_seats_another_member_and_no_help(club, visitors):
    ann, robot = browser(club, ANN), ms.Opponent()
    rated = ms.Setup(rated=True, opponents=(ms.Opponent(None), robot, robot))
    assert visitors.signed(ann, rated) == evolve(rated, label=labels.RATED, random_seats=True)
    assert visitors.signed(ann, ms.Setup()).label == labels.FRIENDLY
    for change in ({"training": True}, {"source": ms.Source()}, {"opponents": (robot,) * 3}):
        with pytest.raises(RequestError, match="A rated game"):
            visitors.signed(ann, evolve(rated, **change))


def test_the_cookie_is_kept_from_scripts_other_sites_and_plain_http(club, visitors):
    cookie = visitors.about(browser(club, ANN), {}).headers["set-cookie"]
    assert {"HttpOnly", "SameSite=strict", "Secure"} <= set(cookie.split("; "))
    assert "set-cookie" not in visitors.about(browser(club), {}).headers


class ServerWithMembers(MemoryServer):
    def check_password(self, check, answer):
        self.answers.append(lambda now: answer(now, check()))


def test_a_protocol_client_is_a_member_only_with_the_password_and_only_once(club):
    def connect(password):
        client = server.join("Somebody", ANN)
        assert client.all(nt.AuthReqd)
        client.say(rq.AuthInfo("basic", password))
        return client

    club.members.set_password(ANN, hash_password("secret"))
    server = ServerWithMembers(tables=4, membership=club.membership)
    assert server.join("Ann", ANN - 1).last(nt.ConnectReply).text == access.MEMBERS_ONLY
    assert connect("wrong").last(nt.ConnectReply).text == "Wrong password"
    first = connect("secret")
    assert not first.gone
    second = connect("secret")
    assert (first.gone, second.gone) == (True, False)


def test_a_suspended_members_link_signs_nobody_in_even_where_there_is_no_organiser():
    members = Club([], lambda put, delete: None).members
    bo, link = members.add(0, "Bo")
    members.set_status(bo.id, "suspended")
    assert "expired" in refusal(members.sign_in, 0, link, "Phone", "Olga")
    assert members.named("BO") == members.named(str(bo.id)) == evolve(bo, status="suspended")


def test_an_event_has_from_1_to_64_boards(club):
    said = [
        refusal(club.events.add, "Cup", Options(), "basic", n, True, None) for n in (0, 1, 64, 65)
    ]
    assert [reason is None for reason in said] == [False, True, True, False]


def test_an_event_has_results_only_once_it_has_closed_and_the_robot_has_played(club):
    def has_results():
        return duplicate.has_results(club.records.get(Event, 1))

    event_label(club)
    for _ in range(2):
        club.events.add_robot_result(1, (0, 0, 0, 0))
    assert not has_results()
    club.events.end(5, 1)
    club.events.close(1)
    assert has_results()
