"""Classical's scoring table, and the house rules that change the worth of its items."""

import pytest

from mjserver.records.option_file import read_option_file
from mjserver.rules.classical_table import ITEMS
from mjserver.rules.options import Options
from mjserver.rules.sets.registry import DEFAULT_RULES
from mjserver.score import score_hand
from tests.rules.sets.scorers import split_flags
from tests.rules.staging import SOUTH, won


def worths(item, options):
    tiles, how = split_flags(item.example)
    answer = score_hand(tiles, options={"SevenPairs": 1, **options}, **how)
    return {award["name"]: award["worth"] for award in answer["items"]}


def table(**options):
    return {e.name: e.worth for e in DEFAULT_RULES.scoring_table(Options().changed(options))}


@pytest.mark.parametrize("item", ITEMS.values(), ids=ITEMS)
def test_each_example_earns_its_item_which_a_file_can_change_or_switch_off(item, tmp_path):
    assert worths(item, {}).get(item.name) == table(SevenPairs=1).get(item.name)
    path = tmp_path / "house.txt"
    for words, worth in (("6 points and 3 doubles",) * 2, ("off", None)):
        path.write_text(f"{item.option} {words}\n")
        options = read_option_file(path)
        assert worths(item, options).get(item.name) == worth
        assert table(SevenPairs=1, **options).get(item.name) == worth


def test_no_two_options_have_one_name_in_any_letter_case():
    own = [item.option for item in ITEMS.values() if isinstance(item.worth, int)]
    assert [Options().find(name).meaning for name in own] == [
        f"worth of {item.name}" for item in ITEMS.values() if item.option in own
    ]


def test_the_table_lists_only_what_can_be_earned():
    assert {"Flower or season", "Going out"} <= set(table())
    assert {"Seven pairs", "Semi-concealed", "Own flower"}.isdisjoint(table())
    assert "Flower or season" not in table(Flowers=0)


def test_a_limit_hand_can_be_half_the_limit_or_an_ordinary_hand():
    hand = "[EW EW EW] SW SW SW WW WW WW NW NW 55D +NW"
    assert score_hand(hand, options={"FourBlessings": 50_000_000})["score"] == 500
    assert score_hand(hand, options={"FourBlessings": 0, "NoLimit": 1})["score"] == 44 << 6


def test_the_referee_scores_by_the_house_rules():
    game = won("[RD RD RD] 999B 456B SW SW 78C", "draws 9C", SetOfDragons=0, PairOfOwnWind=10)
    assert game.score(SOUTH).total == 4 + 8 + 10 + 20 + 2


def test_a_loser_declares_pairs_where_the_house_makes_them_worth_more_than_a_pung():
    hand = "RD RD RD RD 147C 258D 369B"
    assert score_hand(hand)["score"] == 16
    assert score_hand(hand, options={"PairOfDragons": 10})["score"] == 20
