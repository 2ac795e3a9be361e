"""Absent and idle players, the manager's role, and the waiting room."""

import shutil
import signal

import pytest

from tests.store.support import FACTS, SAMPLES, VERSION_1
from tests.support import games
from tests.webtable.running import FRIEND, ROBOT, Refused, running
from tests.webtable.staged import (
    document,
    every_claim,
    far_from_winning,
    two_suits,
)
from tests.webtable.test_tables import WITH_A_FRIEND, own, two_people


def person(tab, name):
    return next((p for p in tab.state["table"]["people"] if p["name"] == name), None)


def until_presence(tab, name, presence):
    tab.until(lambda _: person(tab, name)["presence"] == presence)
    return person(tab, name)


def leave(tab):
    key = tab.key
    tab.send("Press", button="leave")
    tab.until(lambda _: tab.closed)
    return key


def invitation_of(key):
    return {**key, "token": ""}


def said(tab):
    return [line["text"] for line in tab.state["talk"]]


def test_when_the_manager_goes_somebody_present_can_give_their_seat_to_a_robot(site):
    ann, bo = two_people(site, two_suits())
    key = leave(ann)
    bo.until(lambda state: state["table"]["manager"])
    absent = until_presence(bo, "Ann", "away")
    assert absent["actions"] == ["stand_in", "release", "robot"]
    assert bo.state["prompt"]["text"] == "Waiting for Ann to come back"
    bo.send("ManageSeat", player=absent["id"], action="robot", tier="basic")
    assert bo.offered()
    assert {"You are now the table's manager", "Bo gives Ann's seat to a robot"} <= {*said(bo)}
    assert site.sit(key).until(lambda state: state["unseated"])
    assert site.sit(key, watch=True).until(lambda state: state["board"])


def test_a_stand_in_plays_until_its_player_is_back(site):
    ann, bo = two_people(site, two_suits())
    key = leave(bo)
    absent = until_presence(ann, "Bo", "away")["id"]
    ann.send("ManageSeat", player=absent, action="stand_in")
    ann.play("d2C")
    ann.until(lambda state: state["board"]["seats"][1]["discards"])
    ann.send("ManageSeat", player=absent, action="wait")
    until_presence(ann, "Bo", "away")
    ann.send("ManageSeat", player=absent, action="stand_in")
    until_presence(ann, "Bo", "stand_in")
    site.sit(key)
    until_presence(ann, "Bo", "here")


def test_a_released_seat_goes_to_whoever_has_the_link_without_its_private_chat(site):
    ann, bo = two_people(site, two_suits())
    ann.send("Chat", text="for Bo alone", to=person(ann, "Bo")["id"])
    ann.send("Chat", text="for all")
    bo.until(lambda _: said(bo)[-2:] == ["for Bo alone", "for all"])
    key = leave(bo)
    ann.send("ManageSeat", player=until_presence(ann, "Bo", "away")["id"], action="release")
    until_presence(ann, "Bo", "free")
    assert site.ask("look", keys=[invitation_of(key)])[0]["free"] == 1
    assert site.sit(key).until(lambda state: state["unseated"])
    cy = site.sit(invitation_of(key), "Cy")
    cy.until(lambda state: state["table"]["active"])
    assert (cy.state["board"]["seat"], said(cy)) == (1, ["for all"])


def test_nobody_takes_the_seat_of_somebody_who_is_playing(site):
    ann, bo = two_people(site, two_suits())
    for action in ("stand_in", "release", "robot"):
        assert "is here" in ann.refusal("ManageSeat", player=person(ann, "Bo")["id"], action=action)
        assert "manager" in bo.refusal("ManageSeat", player=person(bo, "Ann")["id"], action=action)


def test_the_turn_clock_brings_a_stand_in_who_stays_until_the_player_says_so(site):
    ann, bo = two_people(site, far_from_winning(), turn_clock=2)
    ann.until(lambda state: state["clock"])
    until_presence(bo, "Ann", "stand_in")
    bo.play(bo.offered()[0])
    bo.until(lambda state: state["table"]["manager"])
    # Ann's page has had discards to pass on, and Bo, who is now alone, has no clock.
    bo.offered()
    assert (person(bo, "Ann")["presence"], bo.state["clock"]) == ("stand_in", None)
    ann.until(lambda state: state["prompt"]["text"] == "A robot is playing for you")
    ann.send("ManageSeat", player=person(ann, "Ann")["id"], action="wait")
    until_presence(ann, "Ann", "here")


def test_robots_are_never_left_to_play_a_game_out(site):
    ann, bo = two_people(site, two_suits())
    bo.send("ManageSeat", player=person(bo, "Bo")["id"], action="stand_in")
    until_presence(ann, "Bo", "stand_in")
    own_id = person(ann, "Ann")["id"]
    assert "nobody else" in ann.refusal("ManageSeat", player=own_id, action="stand_in")


def test_friends_have_a_turn_clock_unless_it_is_turned_off(site):
    for setup, seconds in [({}, 120), ({"turn_clock": 0}, None)]:
        ann = site.sit(site.lay(opponents=WITH_A_FRIEND, **setup))
        assert ann.until(lambda state: state["table"])["turn_clock"] == seconds


@pytest.mark.parametrize("how", ["SIGTERM", "SIGKILL"])
def test_the_waiting_room_outlasts_a_restart(tmp_path, how):
    with running(tmp_path) as site:
        invitation = site.lay(opponents=[FRIEND] * 3)
        ann = site.sit(invitation, "Robot Wrangler")
        host, guest = ann.key, site.sit(invitation, "Bo").key
        ann.send("SetOptions", values={"ScoreLimit": 500})
        ann.send("Chat", text="hello")
        ann.until(lambda state: "hello" in said(ann))
        site.process.send_signal(signal.Signals[how])
        site.process.wait()
    with running(tmp_path) as site:
        bo = site.sit(guest)
        assert until_presence(bo, "Robot Wrangler", "away")["manager"]
        assert (bo.state["options"]["ScoreLimit"], said(bo)) == (500, ["hello"])
        assert site.sit(host).until(lambda state: state["table"])["manager"]


def test_leaving_the_waiting_room_frees_that_very_seat(site):
    invitation = site.lay(opponents=[FRIEND] * 3)
    ann, bo, cy = (tab for name in ("Ann", "Bo", "Cy") if (tab := site.sit(invitation, name)).key)
    leave(bo)
    cy.until(lambda state: [p["place"] for p in state["table"]["people"]] == [0, 2])
    leave(ann)
    cy.until(lambda state: state["table"]["manager"] and state["table"]["empty"] == 3)


def test_options_can_be_changed_while_somebody_is_away(site):
    ann, bo = two_people(site, two_suits())
    leave(bo)
    until_presence(ann, "Bo", "away")
    ann.send("SetOptions", values={"ScoreLimit": 500})
    ann.until(lambda state: state["options"]["ScoreLimit"] == 500)


def test_a_page_that_never_heard_of_its_seat_gets_the_same_one(site):
    invitation = site.lay(opponents=[FRIEND] * 3)
    tabs = [site.sit(invitation, page="one page") for _ in range(2)]
    assert tabs[0].key == tabs[1].key != site.sit(invitation, page="another").key


def test_a_link_moves_a_seat_once(site):
    ann = site.sit(site.lay())
    offered = ann.offered()
    with pytest.raises(Refused, match="no seat"):
        site.ask("seat-link", key=invitation_of(ann.key), page=site.url)
    link = site.ask("seat-link", key=ann.key, page=site.url)["link"]
    assert ann.key["token"] not in link
    code = link.partition("#seat=")[2]
    assert site.sit(site.ask("move-seat", code=code)).offered() == offered
    assert "moved" in ann.until(lambda state: state["ended"])
    with pytest.raises(Refused, match="has been used"):
        site.ask("move-seat", code=code)


def test_no_robot_has_a_players_name(site):
    invitation = site.lay(opponents=[ROBOT, FRIEND, FRIEND])
    ann = site.sit(invitation, "mei")
    assert ann.key and site.sit(invitation, "Ju").key
    ann.send("FillSeats", tier="basic")
    names = [seat["name"] for seat in ann.until(lambda state: state["board"])["seats"]]
    assert (names[0], names[2], len({name.lower() for name in names})) == ("mei", "Ju", 4)


def test_a_pause_during_a_claim_stops_its_clock(site):
    south = site.sit(site.lay(document(every_claim(Timeout=50), human=1)))
    offered = south.offered()
    south.send("Press", button="pause")
    south.until(lambda state: state["table"]["must_ready"] and state["clock"] is None)
    south.send("Press", button="ready")
    assert south.offered() == offered and south.state["clock"]["left"] < 50


def test_one_press_takes_back_a_decision_past_a_flower_and_the_others_are_told(site):
    game = far_from_winning(draws="RD 3B 3B 1F", loose="7B")
    ann, bo = two_people(site, game, training=True)
    ann.offered()
    before = own(ann)["tiles"]
    ann.play("dWD")
    bo.play("dRD")
    ann.until(lambda state: own(ann)["bonus"] and state["prompt"]["moves"])
    ann.send("Press", button="take_back")
    ann.until(lambda state: own(ann)["tiles"] == before and state["prompt"]["moves"])
    bo.until(lambda _: "Ann takes back a move" in said(bo))


def test_whoever_comes_late_gets_every_result_a_few_at_a_time(site):
    game = games.play(
        games.new_game(4, Timeout=0, NumRounds=16), until=lambda g: len(g.history) > 19
    )
    ann = site.sit(site.lay(document(game)))
    ann.until(lambda state: len(state["results"]) == 20)
    for result, record in zip(ann.state["results"], game.history, strict=True):
        assert [hand["change"] for hand in result["hands"]] == [*record.result.changes]
    assert max(frame.count('"dealer"') for frame in ann.frames) < 20


def test_a_private_line_waits_for_an_absent_player_and_for_nobody_else(site):
    ann, bo = two_people(site, two_suits())
    key = leave(bo)
    ann.send("Chat", text="psst", to=until_presence(ann, "Bo", "away")["id"])
    ann.until(lambda _: "psst" in said(ann))
    for tab in (site.sit(key), site.sit(leave(ann))):
        (line,) = tab.until(lambda state: [line for line in state["talk"] if line["speaker"]])
        assert (line["speaker"], line["to"], line["text"]) == ("Ann", "Bo", "psst")
    watcher = site.sit(invitation_of(key), watch=True)
    watcher.until(lambda state: state["board"])
    assert "psst" not in "".join(watcher.frames)


def test_the_keys_of_the_first_release_open_their_seats(tmp_path):
    shutil.copy(SAMPLES / VERSION_1, tmp_path / "games.sqlite")
    with running(tmp_path) as site:
        assert all(site.ask("look", keys=[*FACTS["keys"].values()]))
        assert site.sit(FACTS["keys"]["mid-hand"]).offered()
        assert site.sit(FACTS["keys"]["waiting"]).until(lambda state: state["table"])["manager"]
