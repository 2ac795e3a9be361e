"""Playing at mj-table's own tables, through the page's WebSocket."""

import json
import random
import signal
from base64 import b64decode

import pytest

from mjserver import mjpf
from mjserver.records.session import Tournament
from protocol import notices as nt
from protocol import requests as rq
from protocol.codec import VERSION
from tests.support import games
from tests.support.servers import Client, play, wait_for
from tests.webtable.running import FRIEND, ROBOT, Refused, running, upload
from tests.webtable.staged import document, every_claim, last_hand, played, two_suits

WITH_A_FRIEND = (FRIEND, ROBOT, ROBOT)


def two_people(site, game=None, **setup):
    invitation = site.lay(game and document(game), WITH_A_FRIEND, **setup)
    ann = site.sit(invitation, hints=True)
    assert ann.key
    bo = site.sit(invitation, "Bo", hints=True)
    ann.until(lambda state: state["table"]["active"])
    bo.until(lambda state: state["table"]["active"])
    return ann, bo


def own(tab):
    board = tab.state["board"]
    return board["seats"][board["seat"]]


def test_a_win_is_itemised_and_paid_as_the_rules_say(site):
    south = site.sit(site.lay(document(every_claim(), human=1)))
    south.play("m")
    result = south.until(lambda state: state["result"])
    winner = result["hands"][1]
    # 20 for going out, 4 and 8 for the concealed pungs, 2 for the pair; the dragons double it.
    assert (result["winner"], winner["score"]) == (1, 68)
    assert sorted(award["worth"] for award in winner["awards"]) == [
        *("1 double", "2 points", "20 points", "4 points", "8 points")
    ]
    assert result["payments"] == [[0, 1, 136], [2, 1, 68], [3, 1, 68]]
    assert result["how"] == "Ann claims 5 bamboos from Zhu"
    assert all("--" not in hand["tiles"] for hand in result["hands"])


@pytest.mark.parametrize("by_hand", [False, True])
def test_any_offered_move_is_taken_all_the_way_to_the_end_of_a_game(site, by_hand):
    rng = random.Random(1)
    deal = mjpf.deal(11 + by_hand, options={"NumRounds": 1, "Timeout": 0, "SevenPairs": 1})
    habits = dict.fromkeys(("flowers", "winning", "losing"), not by_hand)
    ann = site.sit(site.lay(deal.json()), **habits)
    while True:
        ann.until(lambda s: s["prompt"]["moves"] or s["table"]["must_ready"] or s["table"]["over"])
        if ann.state["table"]["over"]:
            break
        if ended := ann.state["result"]:
            ann.send("Press", button="ready")
            ann.until(lambda state, ended=ended: state["board"]["hand"] > ended["hand"])
        else:
            ann.play(rng.choice(ann.offered()))
    assert not [item for item in ann.news if "refusal" in item]
    results = ann.state["results"]
    assert [result["hand"] for result in results] == [*range(len(results))]
    assert {result["dealer"] for result in results} == {0, 1, 2, 3}
    assert not any("told" in hand for result in results for hand in result["hands"])
    assert sum(hand["total"] for hand in results[-1]["hands"]) == 0


def test_a_new_game_has_the_robots_and_options_that_were_asked_for(site):
    opponents = [{"tier": "basic", "name": name} for name in ("Right", "Across", "Left")]
    ann = site.sit(site.lay(opponents=opponents, options={"Flowers": 0, "ScoreLimit": 500}))
    ann.offered()
    assert [seat["name"] for seat in ann.state["board"]["seats"]] == [
        *("Ann", "Right", "Across", "Left")
    ]
    assert (ann.state["options"]["ScoreLimit"], ann.state["board"]["wall"]["size"]) == (500, 136)


def test_robots_fill_the_empty_seats_when_the_manager_says_so(site):
    invitation = site.lay(opponents=[FRIEND] * 3)
    ann = site.sit(invitation)
    assert ann.key
    bo = site.sit(invitation, "Bo")
    assert "manager" in bo.refusal("FillSeats")
    ann.until(lambda state: state["table"]["empty"] == 2)
    ann.send("FillSeats", tier="basic")
    bo.until(lambda state: state["board"])
    assert [person["robot"] for person in bo.state["table"]["people"]] == [False, False, True, True]


def test_chat_pause_and_options_reach_the_other_player(site):
    ann, bo = two_people(site, two_suits())
    ann.offered()
    bo.send("Chat", text="two\nlines")
    assert ann.until(lambda state: state["talk"])[-1]["text"] == "two lines"
    assert "manager" in bo.refusal("SetOptions", values={"NoLimit": 1})
    ann.send("SetOptions", values={"NoLimit": 1})
    bo.until(lambda state: state["options"]["NoLimit"])
    bo.send("Press", button="pause")
    ann.until(lambda state: state["table"]["must_ready"])
    assert ann.state["prompt"] | {"stamp": 0} == {
        "note": "",
        "stamp": 0,
        "text": "Bo has paused the game",
        "moves": [],
    }
    bo.until(lambda state: state["table"]["must_ready"])
    for tab in (ann, bo):
        tab.send("Press", button="ready")
    assert "dRD" in ann.offered()


def test_a_spectator_sees_no_hand_and_cannot_play(site):
    invitation = site.lay(document(two_suits()))
    site.sit(invitation).offered()
    watcher = site.sit(invitation, watch=True, hints=True)
    seats = watcher.until(lambda state: state["board"]["seats"])
    assert {tile for seat in seats for tile in seat["tiles"]} == {"--"}
    assert "only watch" in watcher.refusal("Play", word="dRD", stamp=0)
    with pytest.raises(Refused, match="only a finished hand"):
        site.ask("share", source={"key": invitation}, kind="position")


def test_alone_with_robots_there_are_hints_and_moves_can_be_taken_back(site):
    ann = site.sit(site.lay(document(two_suits())), hints=True)
    move = ann.until(lambda state: state["advice"]["move"])
    assert move["word"] in ann.offered() and move["reason"]
    assert "no move to take back" in ann.refusal("Press", button="take_back")
    before = own(ann)["tiles"]
    ann.play("d2C")
    ann.offered()
    assert own(ann)["tiles"] != before
    ann.send("Press", button="take_back")
    ann.until(lambda state: own(ann)["tiles"] == before and state["prompt"]["moves"])
    assert all(not seat["discards"] for seat in ann.state["board"]["seats"])


def test_with_a_friend_there_is_no_training_unless_the_table_was_opened_for_it(site):
    ann, _ = two_people(site, two_suits())
    ann.play("dRD")
    assert "opened for training" in ann.refusal("Press", button="take_back")
    assert not any(json.loads(frame).get("advice") for frame in ann.frames)

    ann, bo = two_people(site, two_suits(), training=True)
    ann.play("dRD")
    waits = ann.until(lambda state: state["advice"]["waits"])
    assert {"tile": "6C", "unseen": 3}.items() <= next(
        w for w in waits if w["tile"] == "6C"
    ).items()
    bo.until(lambda state: state["board"]["seats"][0]["discards"])
    ann.send("Press", button="take_back")
    bo.until(lambda state: state["board"]["seats"][0]["discards"] == [])


def test_an_original_client_can_sit_down_and_then_nothing_is_taken_back(site):
    ann = site.sit(site.lay(opponents=WITH_A_FRIEND, training=True))
    assert ann.key
    xmj = Client(json.loads(site.fetch("/api/about")[2])["reach"]["clients"])
    site.tabs.append(xmj)
    xmj.say(rq.Connect(VERSION, 0, f"Old Bo@{ann.state['table']['name']}#{ann.key['invite']}"))
    play([xmj], lambda: xmj.all(nt.PlayerDraws))
    ann.until(lambda state: state["board"]["seats"][1]["name"] == "Old Bo")
    assert "original client" in ann.refusal("Press", button="take_back")
    assert any("training" in message.text for message in xmj.all(nt.Message))


def test_while_a_friend_plays_nothing_shared_tells_of_a_hidden_tile(site):
    seed = 918273645  # not 123456789, which the scoring table has as a run of tiles
    deal = mjpf.deal(seed, options={"Timeout": 0}).json()
    invitation = site.lay(deal, WITH_A_FRIEND)
    ann = site.sit(invitation)
    source = {"key": ann.key}
    site.sit(invitation, "Bo")
    ann.offered()
    for kind in ("deal", "challenge", "result", "position", "save"):
        with pytest.raises(Refused, match="only a finished hand"):
            site.ask("share", source=source, kind=kind)
    for what in ("replay", "review"):
        with pytest.raises(Refused, match="once it is finished"):
            site.ask(what, **source)
    with pytest.raises(Refused, match="once it is finished"):
        site.ask("tables", source={**source, "step": 0, "seat": 1})
    assert not any(str(seed) in frame for frame in ann.frames)


def test_a_seeded_game_with_a_friend_shares_its_finished_hands_without_the_seed(site):
    game = games.play(games.new_game(987654321, Timeout=0), until=lambda game: game.history)
    ann, _ = two_people(site, game)
    source = {"key": ann.key}
    seeds = [str(game.schedule.seed_for(hand)) for hand in (0, 1)]
    for kind in ("result", "position", "save"):
        shared = site.ask("share", source=source, kind=kind)["file"]
        assert not any(seed in shared for seed in seeds)
    with pytest.raises(Refused, match="no seed"):
        site.ask("share", source=source, kind="deal")
    alone = site.sit(site.ask("tables", source={**source, "step": 0}))
    assert seeds[0] not in site.ask("share", source={"key": alone.key}, kind="save")["file"]


def test_a_view_only_document_is_replayed_but_not_played_or_reviewed(site):
    plain = mjpf.read(document(every_claim()))
    source = {"document": upload(mjpf.view_only(plain).json())}
    assert "view-only" in site.ask("open", **source)["barred"]
    assert site.ask("replay", **source)["view_only"]
    for what, fields in (("review", source), ("tables", {"source": {**source, "step": 1}})):
        with pytest.raises(Refused, match="view-only"):
            site.ask(what, **fields)


def test_the_review_finds_a_win_that_was_let_go(site):
    source = {"document": upload(document(played(every_claim(), "Sn Wn Nn"), human=1))}
    difference = site.ask("review", **source)[-1]
    assert (difference["played"]["text"], difference["advised"]["text"]) == ("Pass", "Mah-jong!")
    shared = site.ask("share", source={**source, "step": difference["step"]}, kind="position")
    for form in (shared["file"], shared["code"], b64decode(shared["qr"])):
        assert "m" in site.sit(site.lay(form)).offered()


def test_a_finished_game_can_be_replayed_after_its_table_has_closed(site):
    south = site.sit(site.lay(document(last_hand())))
    south.play("m")
    south.until(lambda state: state["table"]["over"] and state["result"])
    key = south.key
    south.close()
    (listed,) = wait_for(lambda: [g for g in site.ask("look", keys=[key]) if "free" not in g])
    assert listed["over"] and listed["standings"][0]["total"] == 272
    assert site.ask("replay", key=key)["result"]["winner"] == 1


def test_the_last_hand_of_a_match_is_shown_until_the_player_is_ready_for_the_next(site):
    south = site.sit(site.lay(document(last_hand(), tournament=Tournament(5, 2))))
    south.play("m")
    south.until(lambda state: state["table"]["between_matches"] and state["table"]["must_ready"])
    assert (south.state["result"]["hand"], south.state["result"]["winner"]) == (3, 1)
    assert south.state["table"]["match"] == {"number": 1, "of": 2}
    south.send("Press", button="ready")
    south.offered()
    assert (south.state["board"]["hand"], south.state["results"]) == (0, [])
    assert not south.state["table"]["between_matches"]


def test_a_killed_table_gives_back_the_seat_the_prompt_and_the_result(tmp_path):
    with running(tmp_path) as site:
        south = site.sit(site.lay(document(every_claim(), human=1)))
        offered, key = south.offered(), south.key
        site.process.send_signal(signal.SIGKILL)
    with running(tmp_path) as site:
        south = site.sit(key)
        assert south.offered() == offered
        south.play("m")
        result = south.until(lambda state: state["result"])
    with running(tmp_path) as site:
        south = site.sit(key)
        south.until(lambda state: state["table"]["must_ready"])
        assert south.state["result"] == result
        south.send("Press", button="ready")
        south.until(lambda state: state["board"]["hand"] == 1)
