"""Who is let in, and the limits on what they send."""

import json
import re

import pytest

from mjserver import mjpf
from tests.webtable.running import FRIEND, ROBOT, Refused, Tab, running, upload
from tests.webtable.staged import document, every_claim, played
from webtable.http_requests import MAX_UPLOAD_BYTES
from webtable.local_tables import MAX_TABLES_A_VISITOR
from webtable.messages import MAX_MESSAGE_BYTES


def test_every_response_has_a_strict_policy(site):
    for path in ("/", "/js/main.js", "/api/about", "/missing"):
        policy = site.fetch(path)[1]["Content-Security-Policy"]
        assert "default-src 'none'" in policy and "frame-ancestors 'none'" in policy
        assert "unsafe" not in policy


@pytest.mark.parametrize("host", ["rebound.example", "localhost.example:80", "[", "a@b"])
def test_another_name_for_this_machine_is_refused(site, host):
    assert site.fetch("/", Host=host)[0] == 403
    assert site.fetch("/api/tables", "{}", Host=host, Origin=f"http://{host}")[0] == 403


def test_its_own_names_are_answered(site, tmp_path):
    assert site.fetch("/", Host=f"LOCALHOST:{site.port}")[0] == 200
    flags = [
        f"--allow-host={name}" for name in ("Club.example", "b.example:8443", "straße.example")
    ]
    with running(tmp_path, *flags) as proxied:
        for host, origin, status in [
            ("club.example", "club.example", 200),
            ("club.example", "club.example:8443", 403),
            ("b.example:8443", "b.example:8443", 200),
            ("b.example", "b.example:8443", 200),
            ("xn--strae-oqa.example", "xn--strae-oqa.example", 200),
        ]:
            headers = {"Host": host, "Origin": f"https://{origin}"}
            assert proxied.fetch("/api/look", '{"keys": []}', **headers)[0] == status


@pytest.mark.parametrize("origin", [None, "null", "http://other.example", "http://127.0.0.1:1"])
def test_another_site_can_neither_post_nor_open_a_socket(site, origin):
    assert site.fetch("/api/tables", "{}", Origin=origin)[0] == 403
    site.tabs.append(tab := Tab(site, {}, origin or "null"))
    assert not tab.accepted


def test_no_file_outside_the_page_is_served(site):
    assert site.fetch("/../cli.py")[0] == site.fetch("/%2e%2e/cli.py")[0] == 404


@pytest.mark.parametrize(
    "body",
    [
        *("", "[]", "null", "7", '"x"', "{", "[" * 100_000, b"\xff\xfe\xfd"),
        '{"opponents": [{}]}',
        '{"opponents": [{}, {}, {"tier": "god"}]}',
        '{"opponents": [{}, {}, {"name": "\\ud800"}]}',
        '{"opponents": [{}, {}, {"name": "\\u001b[2J"}]}',
        json.dumps({"opponents": [{}, {}, {"name": "x" * 65}]}),
        '{"options": {"Timeout": 1e999}}',
        '{"options": {"Timeout": -1}}',
        '{"options": {"Nonsense": 1}}',
        '{"options": []}',
        '{"opponents": [1, 2, 3]}',
        '{"opponents": "abc"}',
        '{"opponents": [{}, {}, {"tier": []}]}',
        '{"turn_clock": -1}',
        '{"source": {"key": 7}}',
        '{"source": {"document": 7}}',
        "[" * 4000,
        '{"training": "no"}',
        '{"source": {"document": "!"}}',
        '{"source": {"document": ""}}',
        '{"source": {"seat": 4}}',
        '{"source": {}}',
    ],
    ids=lambda body: repr(body[:50]),
)
def test_a_bad_request_gets_one_line(site, body):
    status, _, text = site.fetch("/api/tables", body)
    assert status == 400
    assert len(text.splitlines()) == 1


def test_an_upload_past_the_limit_is_refused_before_it_is_read(site):
    status, _, text = site.fetch("/api/open", "", **{"Content-Length": str(MAX_UPLOAD_BYTES + 1)})
    assert (status, text) == (400, "A file can have up to 16 MiB")


@pytest.mark.parametrize("route", ["look", "end"])
def test_a_request_that_carries_no_file_has_a_small_limit(site, route):
    status, _, text = site.fetch(f"/api/{route}", "{}" + " " * 6_000_000)
    assert (status, text) == (400, "That request can have up to 32 KiB")


def test_a_large_request_may_hold_a_file_but_not_many_values(site):
    padded = mjpf.deal(1).json() + " " * 2**20
    assert site.ask("open", document=upload(padded))["kind"] == "deal"
    with pytest.raises(Refused, match="does not understand"):
        site.ask("open", document=upload(padded), more=[0] * 5000)


def test_what_is_no_document_is_named_as_such(site):
    with pytest.raises(Refused, match="not an MJPF document"):
        site.ask("open", document=upload("Dear Ann, <b>hello</b>!"))


def test_no_refusal_gives_a_command_or_an_event_number(site):
    def spoiled(change):
        data = json.loads(document(every_claim()))
        change(data)
        return {"document": upload(json.dumps(data))}

    def foreign(data):
        del data["classical"]
        data["requires"] = data["uses"] = ["event-log"]

    won = {"document": upload(document(played(every_claim(), "Sn Wn Nn Ex")))}
    bundle = mjpf.tournament(1, matches=2).data
    del bundle["classical"]["matches"]
    for cause, what, fields in [
        ("record of play", "open", spoiled(lambda data: data["events"].reverse())),
        ("record of play", "open", spoiled(lambda data: data["events"].append(7))),
        ("another app", "tables", {"source": spoiled(foreign)}),
        ("how many matches", "tables", {"source": {"document": upload(json.dumps(bundle))}}),
        ("earlier step", "tables", {"source": {**won, "step": 999}}),
    ]:
        with pytest.raises(Refused, match=cause) as refusal:
            site.ask(what, **fields)
        assert not re.search(r"--|mjpf |mj-server|events?\W?\d", str(refusal.value))


def test_a_seat_needs_the_invitation_or_its_token(site):
    invitation = site.lay(opponents=(FRIEND, ROBOT, ROBOT))
    ann = site.sit(invitation)
    token = ann.key["token"]
    assert len(token) >= 32 and len(invitation["invite"]) >= 24
    for wrong in ({}, {"invite": "guess"}, {"token": token[:-1]}):
        key = {"game": invitation["game"], **wrong}
        assert "has closed" in site.sit(key, "Ann").until(lambda state: state["ended"])
        assert site.ask("look", keys=[key]) == [None]
    again = site.sit({"game": invitation["game"], "token": token}, "Anybody")
    people = again.until(lambda state: state["table"]["people"])
    assert [person["name"] for person in people if person["you"]] == ["Ann"]


def test_the_invitation_and_a_name_do_not_take_a_held_seat(site):
    invitation = site.lay()
    site.sit(invitation).offered()
    for name in ("Ann", "Bo"):
        assert "full" in site.sit(invitation, name).until(lambda state: state["ended"])


def test_bad_messages_are_refused_and_a_huge_one_closes_the_socket(site):
    ann = site.sit(site.lay())
    ann.offered()
    stamp = ann.state["prompt"]["stamp"]
    assert "does not understand" in ann.refusal("Cheat")
    assert "does not understand" in ann.refusal("Chat", text="x" * 1001)
    assert "not a move" in ann.refusal("Play", word="zz", stamp=stamp)
    for ruling in ("x", "t", ":NoLimit=1", "/1C=2C"):
        assert "not a player's move" in ann.refusal("Play", word=ruling, stamp=stamp)
    assert "NumRounds must be" in ann.refusal("SetOptions", values={"NumRounds": 3})
    ann.send_text("x" * (MAX_MESSAGE_BYTES + 1))
    ann.until(lambda _: ann.closed)


def test_past_a_visitors_limit_an_empty_table_makes_way_and_later_comes_back(tmp_path):
    with running(tmp_path) as site:
        ann = site.sit(site.lay(document(every_claim(), human=1)))
        offered, key = ann.offered(), ann.key
        ann.send("Press", button="leave")
        ann.until(lambda _: ann.closed)
        tabs = [site.sit(site.lay(opponents=[FRIEND] * 3)) for _ in range(MAX_TABLES_A_VISITOR)]
        assert all(tab.key for tab in tabs)
        with pytest.raises(Refused, match="leave one"):
            site.lay()
    with running(tmp_path) as site:
        (listed,) = site.ask("look", keys=[key])
        assert (listed["started"], listed["over"], listed["manager"]) == (True, False, True)
        assert site.ask("share", source={"key": key}, kind="save")["file"]
        assert site.sit(key).offered() == offered


def test_a_game_whose_table_was_freed_can_be_removed(tmp_path):
    with running(tmp_path) as site:
        keys = [site.lay(opponents=[FRIEND] * 3) for _ in range(MAX_TABLES_A_VISITOR + 1)]
        site.ask("end", **keys[0])
        assert [n for n, game in enumerate(site.ask("look", keys=keys)) if not game] == [0]
