"""Scoring real tiles from Python: payments, circumstances, and what is refused."""

import random
import re
from collections import Counter

import pytest
from attrs import fields

from mjserver.rules.circumstances import Circumstances
from mjserver.rules.sets.registry import RULE_SETS
from mjserver.rules.written import write_melds
from mjserver.score import HandError, score_hand
from protocol.tiles import CODES, format_tiles
from tests.rules.random_hands import random_win

PLAIN = "[123C] 456D 777B 23B 99C +4B"
CLOSED = "123C 456D 777B 23B 99C +4B"
FLUSH = "[123D] 345D 678D 999D 5D +5D 3F"
SIXTEEN = "123m 678m 55m 456p 789s 13s +2s"
SEVEN = "1F 2F 3F 4F 1S 2S 3S"


def paid(*args, **keywords):
    payments = score_hand(*args, **keywords)["payments"]
    return " ".join(f"{p['payer'] or 'table'}>{p['payee']}:{p['amount']}" for p in payments)


def names(*args, **keywords):
    return [item["name"] for item in score_hand(*args, **keywords)["items"]]


@pytest.mark.parametrize(
    ("hand", "rules", "how", "payments"),
    [
        (PLAIN, "classical", {}, "E>S:48 W>S:24 N>S:24"),
        (
            PLAIN,
            "classical",
            {"others": "e=8, West = 4"},
            "E>S:48 W>S:24 N>S:24 W>E:8 N>E:16 N>W:4",
        ),
        (PLAIN, "classical", {"others": {"E": 8}, "liable": "N"}, "N>S:48 N>S:24 N>S:24"),
        (
            PLAIN,
            "classical",
            {"options": {"DiscDoubles": 1}, "discarder": "W"},
            "E>S:48 W>S:48 N>S:24",
        ),
        (
            PLAIN,
            "classical",
            {"options": {"DiscDoubles": 1}, "robbed": True},
            "E>S:192 W>S:96 N>S:96",
        ),
        (CLOSED, "simplified", {}, "E>S:2 W>S:2 N>S:2"),
        (FLUSH, "hongkong", {"discarder": "north"}, "N>S:192"),
        (FLUSH, "hongkong", {"drawn": True}, "E>S:128 W>S:128 N>S:128"),
        (FLUSH, "hongkong", {"drawn": True, "liable": "W"}, "W>S:384"),
        (FLUSH, "hongkong", {"liable": "W"}, "E>S:192"),
        (
            "[123D] 345D 46D 999D 11D +7D 3F".replace("46D", "89D"),
            "hongkong",
            {"robbed": True, "options": {"RobbedKongPaysSelfDraw": 1}},
            "E>S:384",
        ),
        (SEVEN, "hongkong", {}, "E>S:16 W>S:16 N>S:16"),
        (SIXTEEN, "taiwanese16", {"drawn": True, "streak": 1}, "E>S:12 W>S:9 N>S:9"),
        (f"{SEVEN} 4S", "taiwanese16", {}, "E>S:14 W>S:13 N>S:13"),
        (SEVEN, "taiwanese16", {"robbed": True, "discarder": "N"}, "N>S:13"),
        ("[123m] 234p 345s 67s 99p +8s", "mcr", {"discarder": "W"}, "E>S:8 W>S:17 N>S:8"),
        (CLOSED, "riichi-lite", {"drawn": True, "counters": 2}, "E>S:700 W>S:500 N>S:500"),
        (CLOSED, "riichi-lite", {"riichi": True, "deposits": 2}, "E>S:1300 table>S:2000"),
    ],
)
def test_who_pays_south(hand, rules, how, payments):
    assert paid(hand, rules, seat="S", **how) == payments


@pytest.mark.parametrize(
    ("hand", "rules", "options", "score", "reason"),
    [
        (PLAIN, "hongkong", {}, 1, "it has 1 faan and needs 3 faan"),
        (PLAIN, "riichi-lite", {}, 0, "needs a yaku"),
        (PLAIN, "classical", {"MinimumScore": 30}, 24, "needs 30 points"),
        (PLAIN, "classical", {"MaxChows": 1}, 0, "more chows than this table allows"),
        (PLAIN.replace("+4B", "+5B"), "mcr", {}, 0, "not complete: it needs 1B or 4B"),
        ("[555B] RD RD RD WW WW 128C 47D 3F", "classical", {}, 28, "a losing hand"),
    ],
)
def test_a_hand_that_does_not_win_says_why_and_is_paid_nothing(hand, rules, options, score, reason):
    answer = score_hand(hand, rules, options)
    assert (answer["score"], answer["wins"], answer["payments"]) == (score, False, [])
    assert reason in answer["reason"]


def test_classicals_only_place_knows_which_kinds_are_gone():
    assert "Filling the only place" not in names(PLAIN)
    assert "Filling the only place" in names(PLAIN, gone="1B")
    assert "Filling the only place" in names("[1111B] 456D 777B 23B 99C +4B")


def test_a_bonus_tiles_replacement_is_loose_in_classical_only_by_option():
    assert "Winning from the wall" in names(f"{PLAIN} 2F", after_flower=True)
    loose = names(f"{PLAIN} 2F", options={"FlowersLoose": 1}, after_flower=True)
    assert "Winning with a loose tile" in loose


def test_only_a_claimed_kong_is_concealed_under_three_types():
    how = {"options": {"KongHas3Types": 1}, "drawn": True}
    assert "Fully concealed" in names("[1111C] 456D 777B 23B 99C +4B", **how)
    assert "Fully concealed" not in names("[111C+1C] 456D 777B 23B 99C +4B", **how)


@pytest.mark.parametrize(
    ("hand", "how", "reason"),
    [
        ("", {}, "the hand has no tiles"),
        ("123C 456D 777B 23B 9C +4B", {}, "has 12 tiles and needs 13"),
        ("123C 456D 777B 234B 99C +4B", {}, "has 14 tiles and needs 13"),
        ("123C 456D 777B 234B 99C", {}, "mark the winning tile"),
        ("123C 456D 777B 23B 99C", {"drawn": True}, "mark the winning tile"),
        ("123C 456D 777B 23B 99C", {"rules": "mcr"}, "score only a winner"),
        (SEVEN, {}, "has 0 tiles and needs 13"),
        (SEVEN, {"rules": "taiwanese16"}, "seven bonus tiles win only by robbing"),
        (SEVEN, {"rules": "hongkong", "robbed": True}, "cannot be robbed"),
        (f"{SEVEN} 4S", {"rules": "taiwanese16", "robbed": True}, "all eight"),
        (PLAIN, {"rules": "taiwanese16"}, "has 13 tiles and needs 16"),
        (PLAIN, {"rules": "american"}, "no rule set called 'american'"),
        (PLAIN, {"options": {"MinimumFaan": 1}}, "no option called 'MinimumFaan'"),
        (f"{PLAIN} 1F", {"rules": "riichi-lite"}, "no flowers or seasons"),
        (f"{PLAIN} 1F", {"options": {"Flowers": 0}}, "no flowers or seasons"),
        ("[123C] 456D 777B 23B RD RD +4B", {"rules": "simplified"}, "no winds or dragons"),
        (PLAIN, {"seat": "up"}, "'up' is not a wind"),
        (PLAIN, {"round": 4}, "4 is not a wind"),
        (PLAIN, {"streak": -1}, "from 0 to 1000"),
        (PLAIN, {"streak": 13}, "at most 12"),
        (PLAIN, {"others": "S12"}, "such as S=12,W=4"),
        (PLAIN, {"others": "S=1,S=2"}, "two scores"),
        (PLAIN, {"others": "E=12"}, "East is the winner"),
        (PLAIN, {"discarder": "E"}, "East's own tile"),
        (PLAIN, {"liable": "E"}, "East's own win"),
        (PLAIN, {"drawn": True, "robbed": True}, "both drawn and another player's"),
        (PLAIN, {"drawn": True, "discarder": "S"}, "both drawn and another player's"),
        (PLAIN, {"loose": True}, "needs a kong or a bonus tile"),
        (PLAIN, {"after_flower": True}, "needs a bonus tile"),
        (PLAIN, {"kong_on_kong": True}, "needs two kongs"),
        ("[123C] 456D 777B 234B 9C +9C", {"robbed": True}, "cannot have another"),
        ("[123C] 456D 777B 234B 9C +9C", {"fourth": True}, "one is in the hand"),
        (PLAIN, {"gone": "7B"}, "one is in the hand"),
        (PLAIN, {"original_call": True}, "no claimed set"),
        (PLAIN, {"rules": "riichi-lite", "riichi": True}, "no claimed set"),
        (CLOSED, {"riichi": True}, "--riichi has no meaning under the classical rules"),
        (CLOSED, {"rules": "mcr", "original_call": True}, "--original-call has no meaning"),
        (CLOSED, {"rules": "mcr", "robbed": True, "last_tile": True}, "no kong can be made"),
        (CLOSED, {"rules": "riichi-lite", "indicator": "1F"}, "cannot be the indicator"),
        (CLOSED, {"rules": "riichi-lite", "indicator": "12C"}, "is not one tile"),
        ("{1111C} 456D 777B 23B 99C +4B", {"rules": "riichi-lite", "indicator": "1m"}, "5 of 1C"),
        (
            "{1111C} 456D 777B 23B 99C +4B",
            {"rules": "riichi-lite", "first_turn": True, "drawn": True},
            "a kong ends the first turn",
        ),
        (PLAIN, {"first_turn": True, "drawn": True}, "so early"),
        (CLOSED, {"first_turn": True}, "East plays first"),
        (CLOSED, {"first_turn": True, "drawn": True, "last_tile": True}, "cannot be empty"),
        (CLOSED, {"first_turn": True, "drawn": True, "original_call": True}, "has made none"),
        (CLOSED, {"first_discard": True, "seat": "S", "discarder": "W"}, "is East's"),
    ],
)
def test_what_cannot_be_is_named(hand, how, reason):
    with pytest.raises(HandError, match=re.escape(reason)):
        score_hand(hand, **how)


def test_any_mix_of_hand_rules_and_circumstances_is_scored_or_refused_in_words():
    rng, outcomes = random.Random(1), Counter()
    switches = [f.name for f in fields(Circumstances) if f.default is False]
    for _ in range(1500):
        hand = random_win(rng)
        held = format_tiles(hand.concealed + hand.bonus)
        text = f"{write_melds(hand.melds)} {held} +{CODES[hand.tile]}"
        if rng.random() < 0.2:
            cut = rng.randrange(len(text))
            text = text[:cut] + rng.choice("[]{}+ 059sSzW") + text[cut + 1 :]
        how = dict.fromkeys(rng.sample(switches, rng.randrange(4)), True)
        try:
            answer = score_hand(text, rng.choice([*RULE_SETS]), seat=hand.seat, **how)
        except HandError:
            outcomes["refused"] += 1
        else:
            assert answer["wins"] == bool(answer["payments"]) == (answer["reason"] is None)
            outcomes[answer["wins"]] += 1
    assert len(outcomes) == 3
