"""The score pad's reckoning, against the referee's and against figures worked from the rules."""

import csv
import io
import json
from pathlib import Path

import pytest
from attrs import asdict

from mjserver.rules.standing import Standing
from tests.webtable.pad_entries import NAMES, entry_for, played_round
from webtable import parsing
from webtable.errors import RequestError
from webtable.pad.hand_json import hand_form
from webtable.pad.messages import MAX_HANDS, MAX_PAD_BYTES, Draft, Pad
from webtable.pad.sheet import score_sheet

PLAIN = "claimed-chow:1C chow:4D pung:7B chow:2B 9C 9C"
"""Under the usual Classical rules: 20 for going out, 4 for the pung, 4 and 2 for the last 9C."""


def sheet(hands, rules="classical", names=NAMES, **options):
    pad = {"version": 1, "rules": {"rules": rules, "options": options}, "names": names}
    return score_sheet(parsing.read(json.dumps({**pad, "hands": hands}), Pad))


def form(entry, rules="classical", before=None, **options):
    draft = {"rules": {"rules": rules, "options": options}, "names": NAMES, "entry": entry}
    draft["before"] = asdict(before or Standing())
    return hand_form(parsing.read(json.dumps(draft), Draft))


def held(tiles="", marks="", **more):
    words = (word if ":" in word else f"tile:{word}" for word in tiles.split())
    return {"tiles": " ".join(words), "marks": marks, **more}


def hand(winner, supplier, *players, **more):
    """`players` are from the winner on."""
    listed = [*players, {}, {}, {}, {}][:4]
    by_player = [listed[(player - (winner or 0)) % 4] for player in range(4)]
    return {"winner": winner, "supplier": supplier, "players": by_player, **more}


def gains(worked):
    return [player["gain"] for player in worked["players"]]


def changes(answer):
    return [each["change"] for each in answer["result"]["hands"]]


@pytest.mark.parametrize(
    ("rules", "options"),
    [
        ("classical", {}),
        ("classical", {"DiscDoubles": 1, "KongHas3Types": 1, "LosersSettle": 0}),
        ("simplified", {}),
        ("hongkong", {"MinimumFaan": 1}),
        ("taiwanese16", {}),
        ("mcr", {"MinimumPoints": 3}),
        ("riichi-lite", {}),
    ],
)
def test_a_round_on_the_pad_stands_after_every_hand_as_the_referees_did(rules, options):
    game = played_round(1, rules, **options)
    assert sum(record.result.winner is not None for record in game.history) >= 2
    for by_tiles in (True, False):
        hands = [entry_for(record, by_tiles=by_tiles) for record in game.history]
        worked = sheet(hands, rules, NumRounds=1, **options)
        assert [line.get("problem") for line in worked["lines"]] == [None] * len(hands)
        assert [line["before"] for line in worked["lines"]] == [
            asdict(record.standing) for record in game.history
        ]
        assert (gains(worked), worked["next"]) == ([*game.standing.totals], None)


@pytest.mark.parametrize(
    ("rules", "players", "reason"),
    [
        ("classical", [held("kong:5B 5B")], "There are 5 of 5 bamboos"),
        ("classical", [held("pung:RD"), held("RD RD")], "There are 5 of red dragon"),
        ("classical", [held("1F"), held("1F")], "a set of tiles has only 1"),
        ("classical", [held("chow:8B")], "tap the lowest"),
        ("classical", [held("claimed-chow:EW")], "make no chows"),
        ("classical", [held(f"{PLAIN} EW")], "15 tiles, and this hand has room for 14"),
        ("classical", [{}, held(PLAIN)], "14 tiles, and this hand has room for 13"),
        ("riichi-lite", [held("kong:5B indicator:5B")], "There are 5 of 5 bamboos"),
        ("riichi-lite", [held("indicator:5B indicator:6B")], "only one dora indicator"),
        ("riichi-lite", [held("1F")], "no flowers or seasons"),
        ("simplified", [held("RD")], "no winds or dragons"),
    ],
)
def test_tiles_that_no_hand_could_have_are_impossible_at_once(rules, players, reason):
    answer = form(hand(0, 1, *players), rules)
    assert answer["impossible"] and reason.lower() in answer["problem"].lower()


def test_a_house_rule_stops_a_chow_too_many():
    answer = form(hand(0, 1, held("claimed-chow:1C claimed-chow:1D")), MaxChows=1)
    assert answer["impossible"] and "only 1 chow" in answer["problem"]


@pytest.mark.parametrize(
    ("rules", "entry", "reason"),
    [
        ("classical", hand(0, None, held(PLAIN)), "where the winning tile came from"),
        ("classical", hand(0, 1), "the tiles or the score of Ann"),
        ("classical", hand(0, 1, held("pung:1C")), "11 more tiles for Ann"),
        ("classical", hand(0, 1, held(PLAIN[:-2] + "1D")), "not complete: it needs 9 characters"),
        ("classical", hand(0, 1, held(PLAIN, "original_call")), "allows no claimed set"),
        ("classical", hand(0, 0, held(PLAIN, "loose")), "needs a kong or a bonus tile"),
        ("classical", hand(0, 1, {"score": 1001}), "at most 1000 points"),
        ("classical", hand(0, 1, {"score": 30}, {"score": 1001}), "at most 1000 points"),
        ("classical", hand(0, 1, {"score": 30}, *[held("", "liable")] * 2), "only one player"),
        ("hongkong", hand(0, 1, held(PLAIN)), "needs 3 faan to go out"),
        ("hongkong", hand(0, 1, {"score": 2}), "needs 3 faan to go out"),
        ("hongkong", hand(0, 1, {"score": 11}), "at most 10 faan"),
        ("hongkong", hand(0, 1, held("1F 2F 3F 4F 1S 2S 3S")), "is self-drawn"),
        ("riichi-lite", hand(0, 1, held(PLAIN)), "needs a yaku"),
        ("riichi-lite", hand(0, 1, held(PLAIN, "riichi")), "no claimed set"),
        ("riichi-lite", hand(0, 1, held(PLAIN[8:], "riichi")), "Dora indicator"),
        ("riichi-lite", hand(1, 0, {"score": 4000}), "it may be 3900 or 4500"),
    ],
)
def test_a_hand_that_cannot_be_settled_says_why(rules, entry, reason):
    answer = form(entry, rules)
    assert "result" not in answer and reason.lower() in answer["problem"].lower()


def test_the_winning_tile_is_the_last_in_hand_unless_another_is_chosen():
    def score(**winner):
        return form(hand(1, 2, held(PLAIN, **winner)))["result"]["hands"][1]["score"]

    assert score() == score(winning="RD") == 30
    assert score(winning="7B") == 22  # the pung is exposed
    assert score(winning="2C") == 26  # the claimed chow was the last set, and had one place


def test_a_wait_whose_copies_are_all_on_the_table_leaves_the_only_place():
    entry = hand(1, 2, held(PLAIN, "gone", winning="4B"))
    answer = form(entry)
    asked = dict(answer["players"][1]["statements"])
    assert asked["gone"] == "All four copies of 1 bamboos were on the table"
    assert answer["result"]["hands"][1]["score"] == 26


def test_a_loser_needs_only_the_tiles_that_score_unless_the_whole_hand_can():
    entry = hand(0, 1, {"score": 20}, held("claimed-pung:RD 2F"))
    assert form(entry)["result"]["hands"][1]["score"] == 16
    assert "10 more tiles for Ben" in form(entry, LosersPurity=1)["problem"]


def test_whoever_is_liable_pays_for_everybody():
    liable = held("", "liable")
    assert changes(form(hand(1, 0, {"score": 100}, liable, {"score": 40}))) == [0, 400, -400, 0]
    assert changes(form(hand(1, 1, {"score": 3}, liable), "hongkong")) == [0, 48, -48, 0]
    assert changes(form(hand(1, 0, {"score": 3}, liable), "hongkong")) == [-32, 32, 0, 0]


def test_bonus_tiles_win_alone_where_the_rules_say_so():
    seven = "1F 2F 3F 4F 1S 2S 3S"
    assert changes(form(hand(1, 1, held(seven)), "hongkong")) == [-16, 48, -16, -16]
    assert changes(form(hand(1, 2, held(seven, "robbed")), "taiwanese16")) == [0, 13, -13, 0]


def test_three_taiwanese_winners_share_one_tile():
    def winner(suit, rest):
        return held(f"pung:1{suit} pung:2{suit} chow:7{suit} pung:{rest} 3{suit} 3{suit} 4B 6B 5B")

    winners = [winner("C", "EW"), winner("D", "5B"), winner("B", "RD")]
    assert form(hand(1, 0, *winners, all_won=True), "taiwanese16")["result"]["winners"] == [1, 2, 3]
    winners[1] = winner("D", "GD")
    winners[1]["winning"] = "4B"
    assert "same tile" in form(hand(1, 0, *winners, all_won=True), "taiwanese16")["problem"]
    scores = [{"score": tai} for tai in (0, 2, 4)]
    assert changes(form(hand(1, 0, *scores, all_won=True), "taiwanese16")) == [-24, 6, 8, 10]


def test_riichi_sticks_wait_for_a_winner_or_go_to_the_leader_at_the_end():
    stick = hand(None, None, {}, held("", "riichi"))
    worked = sheet([stick], "riichi-lite")
    assert gains(worked) == [-1000, 2000, -1000, -1000]
    assert worked["next"]["heading"] == "East round, hand 2, 1 counter, 1 riichi stick"
    assert gains(sheet([stick, hand(2, 3, {"score": 1000})], "riichi-lite"))[2:] == [1300, -2300]
    assert gains(sheet([stick, *[hand(None, None)] * 3], "riichi-lite"))[1] == 3000


def test_a_correction_reaches_later_hands_and_one_that_it_spoils_pays_nothing():
    heavenly = hand(0, 0, held(PLAIN[8:], "first_turn"))
    early = hand(1, 0, held(PLAIN[8:], "first_discard"))
    assert gains(sheet([heavenly, early]))[1] == -2000 + 4000
    worked = sheet([hand(1, 0, {"score": 20}), early, hand(2, 0, {"score": 30})])
    assert "East plays first" in worked["lines"][1]["problem"]
    assert gains(worked) == [-40 - 30, 80 - 60, -20 + 120, -20 - 30]


def test_hands_after_the_end_of_the_game_are_kept_but_not_counted():
    hands = [hand(0, 1, {"score": 1})] * 5
    worked = sheet(hands, "simplified")
    assert gains(worked) == [12, -4, -4, -4]
    assert [player["rank"] for player in worked["players"]] == [1, 2, 2, 2]
    assert "game was over" in worked["lines"][4]["problem"]


def test_the_csv_has_each_hand_and_runs_no_name():
    names = ["=1+1", 'B, "b"', "美", "@D"]
    text = sheet([hand(2, 0, {"score": 20}), hand(None, None)], names=names)["csv"]
    first, second = csv.DictReader(io.StringIO(text.encode().decode("utf-8-sig"), newline=""))
    assert (first["Hand"], first["Dealer"], second["Dealer"]) == ("1", "'=1+1", 'B, "b"')
    assert (first["美 score"], first["美 change"], second["美 total"]) == ("20", "80", "80")
    assert (first["'=1+1 change"], second["'@D score"]) == ("-40", "")


def test_a_pad_of_the_first_version_opens():
    (pad,) = json.loads((Path(__file__).with_name("samples") / "pads-1.json").read_text("utf-8"))
    worked = score_sheet(parsing.read(json.dumps(pad), Pad))
    assert gains(worked) == [-100, 120, 14, -34]


def test_the_longest_pad_is_read_and_a_longer_one_or_a_strange_tile_is_refused():
    full = held(" ".join(["claimed-pung:1C"] * 20), "riichi", winning="1C", score=1)
    hands = [hand(0, 1, *[full] * 4, all_won=True)] * MAX_HANDS
    assert len(json.dumps(hands)) < MAX_PAD_BYTES
    assert len(sheet(hands, NumRounds=16)["lines"]) == MAX_HANDS
    for bad in ([hand(None, None)] * (MAX_HANDS + 1), [hand(0, 1, held("--"))], [hand(4, 1)]):
        with pytest.raises(RequestError):
            sheet(bad)
