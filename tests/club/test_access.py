"""Every route and message, as a stranger, a guest, a member, a removed member and an organiser."""

import json
from types import SimpleNamespace
from typing import get_args
from unittest.mock import Mock

import attrs
import pytest

from mjserver.rules.standing import Standing
from protocol import notices as nt
from protocol import requests as rq
from protocol.codec import VERSION, Word
from protocol.tiles import Place
from tests.club.running import play_a_round, running_club
from tests.support.needs import ROOT
from tests.support.servers import wait_for
from tests.webtable.running import FRIEND, Refused, upload
from webtable.club.routes import ClubRoutes
from webtable.messages import PageCommand
from webtable.table_routes import TableRoutes

ROLES = STRANGER, GUEST, MEMBER, REMOVED, ORGANISER = (
    *("stranger", "guest", "member", "removed", "organiser"),
)
MEMBERS, ORGANISERS = {MEMBER, ORGANISER}, {ORGANISER}
PRIVATE = ("Olga", "Hanna", "Mabel", "Rupert", "Pia", "Premier", "Cup")
DEAL = upload((ROOT / "saved-games" / "result.mjpf").read_bytes())


@pytest.fixture(scope="module")
def world(tmp_path_factory):
    """A club with a finished league game, an open event, and a table that has a guest's link."""
    with running_club(tmp_path_factory.mktemp("club")) as site:
        olga = site.organiser
        hanna, mabel, rupert = map(site.member, ("Hanna", "Mabel", "Rupert"))
        players = [rupert, *(site.member(f"Pia {n}") for n in range(3))]
        event = olga.club("add-event", name="Cup", rules="classical", boards=1)
        play_a_round(site, players, "Premier")
        (finished,) = olga.club("games")["games"]
        olga.club("remove", id=rupert.id)
        key = hanna.lay(opponents=[FRIEND] * 3)
        hanna.sit(key).until(lambda state: state["table"])
        visitors = [site.visitor(), site.visitor(), mabel, rupert, olga]
        yield SimpleNamespace(
            site=site,
            visitors=dict(zip(ROLES, visitors, strict=True)),
            key=key,
            finished=finished,
            season=1,
            event=event,
            players=players[1:],
        )


def says_nothing_private(text):
    return not any(name in text for name in PRIVATE)


def club_requests(world):
    """By route: who may make it, a body, and any refusal that they then get for another reason."""
    pia, rules = world.players[0].id, {"name": "Next", "rules": "classical"}
    seats = [{"member": pia, "total": 0}] * 4
    return {
        "lobby": (MEMBERS, {}, ""),
        "say": (MEMBERS, {"text": "Hello"}, ""),
        "members": (MEMBERS, {}, ""),
        "member": (MEMBERS, {"id": pia}, ""),
        "games": (MEMBERS, {"member": pia}, ""),
        "ratings": (MEMBERS, {"rules": "classical"}, ""),
        "competitions": (MEMBERS, {}, ""),
        "season": (MEMBERS, {"id": world.season}, ""),
        "event": (MEMBERS, {"id": world.event}, ""),
        "board": (MEMBERS, {"event": world.event, "board": 0}, "until it has closed"),
        "play-alone": (MEMBERS, {"id": 99}, "no record"),
        "house-rules": (MEMBERS, {}, ""),
        "offer-game": (MEMBERS, {"season": 1, "rules": "classical", "seats": seats}, "different"),
        "confirm-game": (MEMBERS, {"id": 99, "on": True}, "no record"),
        "account": (MEMBERS, {}, ""),
        "device-link": (MEMBERS, {}, ""),
        "sign-out": (MEMBERS, {"device": "none"}, ""),
        "password": (MEMBERS, {}, ""),
        "add-member": (ORGANISERS, {"name": "New"}, ""),
        "member-link": (ORGANISERS, {"id": pia}, ""),
        "mute": (ORGANISERS, {"id": pia, "on": False}, ""),
        "organiser": (ORGANISERS, {"id": pia, "on": False}, ""),
        "suspend": (ORGANISERS, {"id": pia, "on": False}, ""),
        "remove": (ORGANISERS, {"id": 99}, "no such member"),
        "set-up": (ORGANISERS, rules, ""),
        "close-table": (ORGANISERS, {"game": "none"}, "has closed"),
        "void": (ORGANISERS, {"id": world.finished["number"], "on": False}, ""),
        "void-real-game": (ORGANISERS, {"id": 99, "on": True}, "no record"),
        "add-season": (ORGANISERS, rules, ""),
        "close-season": (ORGANISERS, {"id": 99}, "no record"),
        "start-round": (ORGANISERS, {"season": world.season, "members": []}, "Tick from"),
        "end-round": (ORGANISERS, {"id": 1}, ""),
        "add-event": (ORGANISERS, {**rules, "boards": 0}, "from 1 to"),
        "seat-event": (ORGANISERS, {"event": world.event, "members": [99]}, "no such member"),
        "close-event": (ORGANISERS, {"id": 99}, "no record"),
    }


def table_requests(key):
    """The same, where `key` has the finished game's id and the guest's invitation."""
    pad = {"version": 1, "rules": {"rules": "mcr"}, "names": [*"ABCD"], "hands": []}
    draft = {**pad, "before": attrs.asdict(Standing()), "entry": {"players": [{}] * 4}}
    return {
        "pad": (MEMBERS, pad, ""),
        "pad-hand": (MEMBERS, draft, ""),
        "tables": (MEMBERS, {"rated": True}, "another member"),
        "tiers": (MEMBERS, {}, ""),
        "standings": (MEMBERS, key, ""),
        "end": (MEMBERS, key, ""),
        "seat-link": (MEMBERS, {"key": key, "page": "/"}, "every device"),
        "move-seat": (MEMBERS, {"code": "none"}, "every device"),
        "open": (MEMBERS, {"document": DEAL}, ""),
        "replay": (MEMBERS, {"key": key}, ""),
        "review": (MEMBERS, {"key": key, "hand": 9}, "once it is finished"),
        "share": (MEMBERS, {"source": {"key": key}, "kind": "save"}, ""),
        "lesson": (MEMBERS, {"lesson": "tiles"}, ""),
        "question": (MEMBERS, {"kind": "waits", "seed": 1}, ""),
        "decisions": (MEMBERS, {"key": key, "match": 9}, "has not been played"),
        "retry": (MEMBERS, {"source": {"key": key, "hand": 9}}, "once it is finished"),
    }


def test_no_route_is_left_out_of_these_tests(world):
    routes = [*ClubRoutes(*[Mock()] * 7).routes(), *TableRoutes(*[Mock()] * 3).routes()]
    tried = [*(f"/api/club/{name}" for name in club_requests(world)), "/api/look"]
    tried += [f"/api/{name}" for name in table_requests({})]
    tried += ["/api/club/invitation", "/api/club/sign-in", "/api/club/export/{what}.{form}"]
    assert sorted(route.path for route in routes) == sorted(tried)


@pytest.mark.parametrize("role", ROLES)
def test_every_route(world, role):
    visitor = world.visitors[role]
    # Nobody is believed about who they are.
    key = {"game": world.finished["game"], "member": world.players[0].id}
    key |= {"invite": world.key["invite"]} if role == GUEST else {}
    requests = {f"club/{name}": how for name, how in club_requests(world).items()}
    for name, (allowed, body, refusal) in (requests | table_requests(key)).items():
        status, _, text = visitor.fetch(f"/api/{name}", json.dumps(body))
        if role in allowed:
            assert (status, refusal in text) == (400 if refusal else 200, True), (name, text)
        else:
            assert status == (403 if name in requests else 400), (name, text)
            assert says_nothing_private(text) and not (refusal and refusal in text), (name, text)
    for what in ("members.csv", "games.json"):
        status, _, text = visitor.fetch(f"/api/club/export/{what}")
        assert (status, "Rupert" in text) == ((200, True) if role == ORGANISER else (403, False))
    for name in ("invitation", "sign-in"):
        status, headers, text = visitor.fetch(f"/api/club/{name}", '{"secret": ""}')
        assert (status, headers["Set-Cookie"]) == (400, None) and says_nothing_private(text)
        visitor.club("invitation", secret=world.site.fresh_secret())  # or guesses would be slowed
    assert says_nothing_private(visitor.fetch("/api/about")[2]) == (role not in MEMBERS)
    waiting = {**key, "game": world.key["game"]}
    found = [bool(line) for line in visitor.ask("look", keys=[key, waiting])]
    assert found == [role in MEMBERS, role in {*MEMBERS, GUEST}]
    lobby = visitor.lobby_socket()
    assert bool(lobby.until(lambda state: state["club"])["member"]) == (role in MEMBERS)
    lobby.close()


def test_another_site_cannot_use_a_members_cookie(world):
    olga, link = world.visitors[ORGANISER], world.site.fresh_secret()
    for origin in ("http://other.example", None):
        assert olga.fetch("/api/club/members", "{}", Origin=origin)[0] == 403
    cookie = world.site.fetch("/api/club/sign-in", json.dumps({"secret": link}))[1]["Set-Cookie"]
    assert "HttpOnly" in cookie and "SameSite=strict" in cookie


COMMANDS = {
    "Play": {"word": "n", "stamp": 0},
    "SetOptions": {"values": {"Flowers": 0}},
    "FillSeats": {},
    "ManageSeat": {"player": 1002, "action": "release"},
    "Press": {"button": "save"},
    "Chat": {"text": "Hello"},
    "SetHabits": {"habits": {}},
}


@pytest.mark.parametrize("role", ROLES)
def test_every_message_of_a_page(world, role):
    assert len(COMMANDS) == len(get_args(PageCommand))
    visitor = world.visitors[role]
    key = world.key if role == GUEST else {"game": world.key["game"], "member": 1002}
    if role in (STRANGER, REMOVED):
        for watch in (False, True):
            tab = visitor.sit(key, watch=watch)
            for kind, fields in COMMANDS.items():
                tab.send(kind, **fields)
            tab.until(lambda state: state["ended"])
            assert says_nothing_private("".join(tab.frames))
        return
    *commands, (_, chat), (_, habits) = COMMANDS.items()
    watching = visitor.sit(key, watch=True)
    watching.send("SetHabits", **habits)
    for kind, fields in [*commands, ("Chat", chat)]:
        assert "only watch" in watching.refusal(kind, **fields)
    watching.close()

    tab = visitor.sit(key, "Olga")
    name = {GUEST: "Olga (guest)", MEMBER: "Mabel", ORGANISER: "Olga"}[role]
    assert tab.until(lambda s: [p["name"] for p in s["table"]["people"] if p["you"]]) == [name]
    reasons = ["No hand", "manager", "manager", "manager", "no files"]
    for (kind, fields), reason in zip(commands, reasons, strict=True):
        assert reason in tab.refusal(kind, **fields)
    tab.send("Chat", **chat)
    tab.until(lambda state: state["talk"][-1:] and state["talk"][-1]["speaker"] == name)
    if role in MEMBERS:
        assert "cannot watch" in visitor.sit(key, watch=True).until(lambda state: state["ended"])
        with pytest.raises(Refused, match="already have a seat"):
            visitor.lay()
    tab.send("Press", button="leave")
    tab.until(lambda state: state["ended"])


def every_request():
    """One of each kind that does not end its connection, with the waiting table in any name."""
    values = {str: "2", Word: "2", bool: False, Place: Place.ANY}
    kinds = set(rq.decode.kinds.values()) - {rq.Connect, rq.Disconnect, rq.RequestReconnect}
    for kind in sorted(kinds, key=lambda kind: kind.__name__):
        yield kind(*(values.get(field.type, 1) for field in attrs.fields(kind)))


def heard_after(client, *requests):
    """All that it is told, up to the end of a list of tables or of its connection."""
    before = len(client.all(nt.TablesEnd)) + sum(type(r) is rq.ListTables for r in requests)
    client.say(*requests, rq.ListTables())
    while not client.gone and len(client.all(nt.TablesEnd)) <= before:
        client.read()
    return client.heard


def test_a_stranger_learns_nothing_through_the_protocol(world):
    site, game = world.site, rq.ExpectGame(world.key["game"])
    attempts = [[request] for request in every_request()]
    attempts += [[*tried, rq.Connect(VERSION, 0, "Hanna")] for tried in attempts]
    attempts += [[game, rq.Watch("")], [game, rq.UseToken("x"), rq.Connect(VERSION, 0, "Hanna")]]
    attempts += [[rq.Connect(VERSION, 0, name)] for name in ("Eve@2", "Eve@2#x", "Eve@9#x")]
    attempts += [[rq.Connect(VERSION, 1002, "Hanna@2")]]
    for attempt in attempts:
        heard = heard_after(client := site.connect(), *attempt)
        client.close()
        kinds = nt.Hello | nt.Error | nt.ConnectReply | nt.TablesEnd | nt.AuthReqd
        assert all(isinstance(notice, kinds) for notice in heard), (attempt, heard)
        assert not client.view.id and says_nothing_private(repr(heard))


def test_a_wrong_password_and_a_removed_members_are_refused_alike(world):
    for client in (world.visitors[REMOVED].client(), world.players[0].client(password="wrong")):
        client.read_to_end()
        assert client.heard[-1] == nt.ConnectReply(VERSION, 0, "Wrong password")


@pytest.mark.parametrize("role", [GUEST, MEMBER, ORGANISER])
def test_no_request_from_a_seat_changes_a_table_or_tells_of_another(world, role):
    visitor = world.visitors[role]
    if role == GUEST:
        client = world.site.connect()
        client.say(rq.Connect(VERSION, 0, f"Hanna@2#{world.key['invite']}"))
    else:
        client = visitor.client("Hanna@2", visitor.club("password")["password"])
    assert client.expect(nt.ConnectReply).id
    heard = heard_after(client, *(r for r in every_request() if type(r) is not rq.ListTables))
    assert not client.all(nt.StateSaved | nt.TableListed | nt.ChangeManager)
    assert not any(name in repr(heard) for name in ("Pia", "Rupert"))
    name = {GUEST: "Hanna (guest)", MEMBER: "Mabel", ORGANISER: "Olga"}[role]

    def seated():
        (line,) = world.site.ask("look", keys=[world.key])
        return [person["name"] for person in line["people"]]

    assert seated() == ["Hanna", name]
    client.close()
    wait_for(lambda: seated() == ["Hanna"])


def test_a_rated_table_has_no_guests_and_no_training(world):
    host = world.site.member("Host")
    with pytest.raises(Refused, match="training"):
        host.lay(opponents=[FRIEND] * 3, rated=True, training=True)
    key = host.lay(opponents=[FRIEND] * 3, rated=True)
    table = host.sit(key).until(lambda state: state["table"])
    assert table["barred"]["hints"] and table["barred"]["take_back"]
    assert world.site.ask("look", keys=[key]) == [None]
    assert world.site.sit(key).until(lambda state: state["ended"])
    client = world.site.connect()
    client.say(rq.Connect(VERSION, 0, f"Eve@{table['name']}#{key['invite']}"))
    assert "members" in client.expect(nt.ConnectReply).text


def test_muting_suspending_and_signing_out_take_effect_at_once(world):
    olga, nuisance = world.visitors[ORGANISER], world.site.member("Nuisance")
    phone = world.site.visitor().sign_in(nuisance.club("device-link")["link"], device="Phone")
    assert phone.id == nuisance.id
    lobby = phone.lobby_socket()
    lobby.until(lambda state: state["club"]["member"])
    (device,) = (each for each in nuisance.club("account")["devices"] if not each["own"])
    olga.club("sign-out", device=device["id"])
    assert phone.about["member"]
    nuisance.club("sign-out", device=device["id"])
    lobby.until(lambda state: state["club"]["member"] is None)

    seat = nuisance.sit({"game": world.key["game"]})
    seat.until(lambda state: state["table"])
    for _ in range(5):
        nuisance.club("say", text="Buy now")
    with pytest.raises(Refused, match="too fast"):
        nuisance.club("say", text="Buy now")
    assert "Buy now" in str(olga.club("lobby")["chat"])
    olga.club("mute", id=nuisance.id, on=True)
    assert "muted" in seat.refusal("Chat", text="Buy now")
    with pytest.raises(Refused, match="muted"):
        nuisance.club("say", text="Buy now")
    wait_for(lambda: "Buy now" not in str(olga.club("lobby")["chat"]))

    client = nuisance.client("me@2")
    client.expect(nt.ConnectReply)
    lobby = nuisance.lobby_socket()
    lobby.until(lambda state: state["club"]["member"])
    olga.club("suspend", id=nuisance.id, on=True)
    client.read_to_end()
    lobby.until(lambda state: state["club"]["suspended"])
    assert "Nuisance" not in str(olga.ask("look", keys=[world.key]))
    olga.club("suspend", id=nuisance.id, on=False)
    assert nuisance.about["member"]


def test_a_host_who_is_removed_cannot_come_back_as_their_own_guest(world):
    site, host = world.site, world.site.member("Rude host")
    key = host.lay(opponents=[FRIEND] * 3)
    name = host.sit(key).until(lambda state: state["table"])["name"]
    seated_guest = site.sit(key, "Gil").key
    world.visitors[ORGANISER].club("remove", id=host.id)
    assert host.ask("look", keys=[key]) == [None]
    for watch in (False, True):
        assert "has closed" in host.sit(key, watch=watch).until(lambda state: state["ended"])
    client = site.connect()
    client.say(rq.Connect(VERSION, 0, f"Rude@{name}#{key['invite']}"))
    assert "members" in client.expect(nt.ConnectReply).text
    assert site.sit(seated_guest).until(lambda state: state["table"])
