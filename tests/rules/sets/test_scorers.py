"""What all five scorers have in common: recorded hands, their tables, and their pages."""

import random
import re
import subprocess
import sys

import pytest

from mjserver.rules import tally
from mjserver.rules.examples import example_of
from mjserver.rules.patterns import readings
from mjserver.rules.sets.mcr import scoring as mcr
from mjserver.rules.sets.registry import rule_set
from mjserver.rules.shapes import count_tiles, with_tile
from protocol.tiles import PLAYING
from tests.rules.random_hands import random_win
from tests.rules.sets.scorers import SCORERS, hand_of, recorded, scored, table_of
from tests.support import needs


def test_the_recorded_mcr_hands_have_the_same_fan_and_show_nearly_all():
    seen = {"Flower Tiles", "Three-Suited Terminal Chows"}  # in test_mcr_scoring.py
    options = rule_set("mcr").options
    for text, case in recorded("mcr"):
        ways = [mcr.fan_of(reading, options) for reading in readings(hand_of(text), mcr.FORMS)]
        most = max(map(tally.added, ways))
        best = [{award.name for award in way} for way in ways if tally.added(way) == most]
        assert set(case["items"]) in best, text
        seen.update(case["items"])
    assert seen == {entry.name for entry in table_of("mcr")}


@pytest.mark.parametrize("rules", SCORERS)
def test_each_example_earns_its_item_at_its_worth(rules):
    names = [entry.name for entry in table_of(rules)]
    assert len(set(names)) == len(names)
    for entry in table_of(rules):
        assert set(entry.drops) <= set(names)
        score = example_of(entry, rule_set(rules).options).scored.score
        assert (entry.name, entry.worth.split(",")[0]) in [(a.name, a.worth) for a in score.awards]


@pytest.mark.parametrize("rules", SCORERS)
def test_the_page_has_the_scorers_table(rules):
    page = (needs.ROOT / "docs" / "rules" / f"{rules}.md").read_text(encoding="utf-8")
    section = page.split("\n### Items\n")[1].split("\n#")[0]
    assert re.findall(r"(?m)^\|.*", section)[2:] == list(map(page_row, table_of(rules)))


def page_row(entry):
    drops = re.sub(r", (?!.*, )", " and ", ", ".join(entry.drops))
    meaning = entry.meaning + f" It leaves out {drops}." * bool(drops)
    return f"| {entry.name} | {entry.worth} | {meaning} | `{entry.example}` |"


@pytest.mark.parametrize("rules", SCORERS)
def test_an_incomplete_hand_has_no_score(rules):
    assert (
        scored(rules, "123C 456D 777B 23B 99C" + " 678C" * (rules == "taiwanese16") + " +5B")
        is None
    )


@pytest.mark.parametrize("rules", ["hongkong", "mcr", "riichi-lite"])
def test_a_score_has_the_hands_own_tiles_and_its_waits_are_those_that_complete_it(rules):
    rng, scorer, complete = random.Random(rules), rule_set(rules), 0
    forms = scorer.forms(scorer.options)
    for _ in range(500):
        hand = random_win(rng)
        counts = count_tiles(hand.concealed)
        waits = forms.waits(counts, hand.melds)
        assert waits == [
            kind for kind in PLAYING if forms.is_complete(with_tile(counts, kind), hand.melds)
        ]
        score = scorer.score(hand, scorer.options)
        assert (score is not None) == (hand.tile in waits)
        if score:
            complete += 1
            assert sorted(tile for meld in score.melds for tile in meld.tiles) == sorted(hand.tiles)
    assert complete > 500 / 2


def test_the_mahjong_package_is_loaded_only_to_score_a_riichi_hand():
    program = (
        "import sys, mjserver.rules.sets.riichi_lite.scoring; sys.exit('mahjong' in sys.modules)"
    )
    subprocess.run([sys.executable, "-c", program], check=True)
