"""What Classical can do at the table, the other rule sets can too."""

import json

import pytest

from mjserver import mjpf
from mjserver.rules.sets.registry import RULE_SETS
from tests.support.servers import serving
from tests.webtable.running import FRIEND, ROBOT, Refused, running, upload
from tests.webtable.staged import document
from tests.webtable.staged_rules import dealt, flush
from tests.webtable.test_command import key_of
from tests.webtable.test_seats import leave, said, until_presence

OTHERS = pytest.mark.parametrize("rules", [*RULE_SETS][1:])


def play_to_the_result(tab):
    """Wins if it can, and otherwise passes or discards."""
    while tab.until(lambda s: s["result"] or s["prompt"]["moves"]) is not tab.state["result"]:
        words = tab.offered()
        tab.play(next(word for start in "mnd" for word in words if word.startswith(start)))
    return tab.state["result"]


@OTHERS
def test_hints_taking_back_and_every_kind_of_sharing(site, rules):
    ann = site.sit(site.lay(document(flush(rules))), hints=True)
    advice = ann.until(lambda state: state["advice"]["move"] and state["advice"])
    assert (advice["move"]["waiting"], advice["worth"]) == (True, None)
    ann.play("d1B")
    ann.offered()
    ann.send("Press", button="take_back")
    ann.until(lambda state: state["prompt"]["moves"] and not state["board"]["seats"][0]["discards"])
    ann.play("d1B")
    assert play_to_the_result(ann)["winners"] == [0]

    source = {"key": ann.key, "hand": 0}
    assert site.ask("replay", **source)["result"]["winners"] == [0]
    assert isinstance(site.ask("review", **source), list)
    for kind in ("save", "result"):
        shared = site.ask("share", source=source, kind=kind)["file"]
        assert site.ask("replay", document=upload(shared), hand=0)["result"]["winners"] == [0]


@OTHERS
def test_a_tournaments_hand_is_shared_as_a_challenge_under_its_rules(site, rules):
    ann = site.sit(site.lay(mjpf.tournament(7, matches=2, rules=rules).json()))
    gain = play_to_the_result(ann)["hands"][0]["change"]
    assert ann.state["rules"]["id"] == rules
    for kind in ("deal", "challenge"):
        shared = site.ask("share", source={"key": ann.key, "hand": 0}, kind=kind)["file"]
        assert site.ask("open", document=upload(shared))["rule_sets"][0]["id"] == rules
    assert json.loads(shared)["result"]["gain"] == gain
    again = site.sit(site.lay(shared))
    assert play_to_the_result(again)["hands"][0]["change"] == gain


def test_rules_that_do_not_suit_are_refused(site):
    with pytest.raises(Refused, match="does not understand"):
        site.lay(rules="american")
    with pytest.raises(Refused, match="no option called 'ScoreLimit'"):
        site.lay(rules="mcr", options={"ScoreLimit": 500})
    with pytest.raises(Refused, match="but not classical"):
        site.lay(mjpf.deal(7, rules="taiwanese16").json(), rules="classical")


def test_a_page_follows_the_rules_of_another_server(tmp_path):
    flags = ["--rules", "riichi-lite", "--seed", "7", "--robots", "3", "--tier", "basic"]
    with (
        serving(tmp_path, *flags) as server,
        running(tmp_path, "--server", server.address, "--name", "Ann") as site,
    ):
        ann = site.sit(key_of(site))
        result = play_to_the_result(ann)
        assert ann.state["rules"]["id"] == "riichi-lite"
        assert len(result["indicators"]) == 1
        assert "told" not in result


def test_furiten_is_told_to_its_player_alone_and_lasts_into_their_turn(site):
    game = dealt(
        "riichi-lite",
        "123C 456C 789D 23B 99B",
        *["19C 159D 68B EW SW WW GD WD 7C"] * 3,
        draws="4B NW NW NW RD",
    )
    key = site.lay(document(game))
    ann, watcher = site.sit(key), site.sit(key, watch=True)
    ann.play("d4B")
    assert "dRD" in ann.offered()
    assert ann.state["prompt"]["note"].startswith("You are furiten: you have discarded 4 bamboos")
    watcher.until(lambda state: len(state["board"]["seats"][3]["discards"]) == 1)
    assert "You are furiten:" not in "".join(watcher.frames)


def test_a_held_option_outlasts_its_manager_and_a_restart(tmp_path):
    game = dealt("hongkong", "", "123C 345C 567C 78C 99C", draws="9C", moves="Ed9C Wn Nn")
    with running(tmp_path) as site:
        invitation = site.lay(document(game), (FRIEND, ROBOT, ROBOT))
        ann = site.sit(invitation)
        assert ann.key
        bo = site.sit(invitation, "Bo")
        assert "m" in bo.offered()
        ann.send("SetOptions", values={"DiscarderPays": 1, "DeadWall": 14})
        bo.until(lambda state: state["options"]["DeadWall"] == 14)
        leave(ann)
        absent = until_presence(bo, "Ann", "away")
        bo.until(lambda state: state["table"]["manager"])
        bo.send("ManageSeat", player=absent["id"], action="stand_in")
        until_presence(bo, "Ann", "stand_in")
        key = bo.key
    with running(tmp_path) as site:
        bo = site.sit(key)
        changes = [hand["change"] for hand in play_to_the_result(bo)["hands"]]
        assert changes[2:] == [0, 0]  # in this hand the discarder still pays it all
        told = "Ann sets “the tiles left undrawn” to always 14. It applies from the next deal."
        bo.until(lambda _: told in said(bo))
        bo.send("Press", button="ready")
        bo.until(lambda state: state["board"]["hand"] == 1)
        assert (bo.state["options"]["DiscarderPays"], bo.state["options"]["DeadWall"]) == (1, 14)
