"""Choosing a rule set, and playing under each."""

import json

import pytest

from mjserver import mjpf
from mjserver.rules.sets.registry import RULE_SETS
from mjserver.rules.standing import Standing
from tests.browser.player import ASKED
from tests.browser.test_looks import assert_it_fits, each_size
from tests.browser.test_settings import chosen, options_of
from tests.webtable.running import boards_in
from tests.webtable.staged import document, played
from tests.webtable.staged_rules import (
    dealt,
    face_down_kongs,
    flush,
    last_draw,
    riichi_hand,
    three_winners,
)

ONCE_ROUND = "EdRD Sn Wn Nn SdNW En Wn Nn WdNW En Sn Nn NdNW En Sn Wn"
CUT_SHORT = "all => all.filter((it) => it.scrollWidth > it.clientWidth).map((it) => it.innerText)"


def choose_rules(player, title):
    player.page.get_by_role("combobox", name="Rule set").select_option(label=title)


@pytest.mark.parametrize("rules", [*RULE_SETS.values()][1:], ids=lambda rules: rules.id)
def test_a_hand_is_played_by_keyboard_and_replayed(site, visit, rules):
    ann = visit(site.url)
    ann.press("New game")
    choose_rules(ann, rules.title)
    ann.sees(rules.summary)
    strengths = ann.page.get_by_label("Opposite", exact=True).locator("option").all_inner_texts()
    assert ("Moderate robot" in strengths) == (not rules.minimum(rules.options))
    assert "Strongest robot" not in strengths
    ann.press("Start the game")
    assert len(ann.hand()) in (rules.hand_size, rules.hand_size + 1)
    ann.keys("?")
    ann.sees(f"You hold {rules.hand_size} tiles")
    ann.keys("Escape", "q")
    ann.sees(f"As in your last new game: {rules.title}.")

    ann.play_on(document(flush(rules.id)))
    ann.answer(lambda: ann.keys("End", "d"))
    while "m" not in ann.offered():
        ann.answer(lambda: ann.keys("n"))
    ann.keys("m")
    won, *lost = ann.changes()
    assert won == -sum(lost) > 0
    assert rules.unit in ann.page.inner_text(".won .summary")
    assert ann.page.locator(".won .meld .tile").count() == rules.hand_size + 1
    ann.keys("v")
    ann.sees("The tiles are dealt")
    ann.sees("In Ann's place")
    ann.keys("t")
    ann.page.wait_for_selector(ASKED)
    assert ann.page.inner_text("h1") == rules.title


def test_riichi_has_its_button_stick_indicator_and_counters(site, visit):
    standing = Standing(totals=(0, -1000, 0, 0), hands=2, counters=2, deposits=1000)
    ann = visit(site.url).play_on(document(riichi_hand(standing=standing)))
    ann.page.get_by_role("img", name="Dora indicator").wait_for()
    ann.sees("2 counters")
    ann.sees("1 riichi stick")
    assert "25000" in ann.page.inner_text(".at-bottom .total")
    for _ in each_size(ann):
        assert_it_fits(ann)
    ann.keys("o")
    ann.sees("Choose the tile to discard with Riichi")
    ann.answer(ann.tile("RD").click)
    ann.page.wait_for_selector(".at-bottom .stick")
    box = ann.page.locator(".at-bottom .pond .tile").bounding_box()
    assert box["width"] > box["height"]
    assert ann.accessibility_faults() == []
    assert "m" in ann.offered()
    ann.keys("m")
    assert sum(ann.changes()) == 1000
    ann.sees("Ann takes the sticks")
    assert ann.accessibility_faults() == []
    ann.keys("Escape", "l")
    for _ in each_size(ann):
        assert ann.page.locator(".ledger td, :has(> .ledger)").evaluate_all(CUT_SHORT) == []

    # Riichi can be called when the hand is played again, too.
    ann.page.goto(ann.page.url.replace("#game=", "#decisions=") + "&hand=2&step=0")
    ann.page.locator(".exercise").get_by_role("button", name="Riichi").click()
    ann.tile("RD").click()
    ann.page.wait_for_selector(".at-bottom .stick")


def test_when_a_riichi_discard_is_claimed_the_next_lies_sideways(site, visit):
    east, north = "123C 456C 789D 23B 99B", "RD RD 1D"
    moves = "EdWW Sn Wn Nn SdNW En Wn Nn WdNW En Sn Nn NdNW En Sn Wn"
    moves += " EoRD Sn Wn Np Nd1D En Sn Wn EdGD Sn Wn Nn"
    game = dealt("riichi-lite", east, "", "", north, draws="WW NW NW NW RD GD", moves=moves)
    south = visit(site.url).play_on(document(game, human=1))
    assert south.page.locator(".at-left .pond .tile").count() == 2
    assert south.page.get_attribute(".sideways", "title") == "Green dragon"


def test_those_who_are_not_ready_pay_at_a_draw(site, visit):
    ann = visit(site.url).play_on(document(last_draw(), human=1))
    ann.keys("End", "d")
    assert ann.changes() == [3000 - 1000, -1000, -1000, -1000]
    assert ann.page.locator(".scored .tag").all_text_contents() == ["Riichi", "Ready"]


def test_a_player_is_told_of_furiten_and_of_what_a_hand_lacks(site, visit):
    ann = visit(site.url, touch=True)
    ann.play_on(document(riichi_hand(moves=ONCE_ROUND)))
    ann.answer(lambda: ann.keys("ArrowDown", "End", "d"))
    ann.sees("You are furiten: you have discarded 4 bamboos")
    ann.keys("q")
    ann.play_on(
        document(
            dealt(
                "hongkong",
                "123C 567C 222D 78B 99D",
                draws="RD NW NW NW 6B",
                MinimumFaan=5,
                moves=ONCE_ROUND,
            )
        )
    )
    ann.sees("faan and needs 5 faan to go out")
    assert "m" not in ann.offered()


def test_three_win_on_one_tile(site, visit):
    ann = visit(site.url, touch=True).play_on(document(three_winners(), human=1))
    ann.page.tap('[data-move="m"]')
    *won, lost = ann.changes()
    assert min(won) > 0
    assert sum(won) == -lost
    assert ann.page.locator(".scored.won").count() == 3


def test_a_seventh_flower_wins(site, visit):
    ann = visit(site.url).play_on(document(dealt("hongkong", "1234F 12S", draws="3S")))
    ann.press("Mah-jong")
    ann.sees("Ann wins with flowers and seasons")


def test_seventeen_tiles_and_five_kongs_fit_and_stay_face_down(site, visit):
    ann = visit(site.url, touch=True).play_on(document(dealt("taiwanese16", "", draws="RD")))
    assert len(ann.hand()) == 17
    for _ in each_size(ann):
        assert_it_fits(ann)
    ann.keys("q")
    ann.play_on(document(face_down_kongs()))
    for _ in each_size(ann):
        assert_it_fits(ann)
    bob = visit(site.url).play_on(document(played(face_down_kongs(), "Ed9B Sn Wn Nn"), human=1))
    assert bob.page.locator('.at-left .meld [href="#t-back"]').count() == 20
    for _ in each_size(bob):
        assert_it_fits(bob)
    boards = boards_in(bob.frames)
    assert {tile for b in boards for m in b["seats"][0]["melds"] for tile in m["tiles"]} == {"--"}


def test_another_apps_deal_is_played_under_its_own_rules_or_as_classical(site, visit):
    deal = json.loads(mjpf.deal(7, rules="mcr", tier="basic").json())
    foreign = json.dumps(
        {key: deal[key] for key in deal if key != "rules"} | {"uses": ["bonus-tiles"]}
    )
    ann = visit(site.url, touch=True, hints=True).open(foreign)
    assert chosen(ann, "Rule set") == "Competition (MCR)"
    ann.sees("It is played under Competition (MCR) rules")
    ann.press("Play it")
    assert "MinimumPoints" in options_of(ann)
    assert ann.page.locator("h1 span").evaluate_all(CUT_SHORT) == []
    ann.keys("q")
    choose_rules(ann.open(foreign), "Chinese Classical")
    ann.sees("It is played under Chinese Classical rules")
    ann.press("Play it")
    assert "ScoreLimit" in options_of(ann)


def test_house_rules_are_set_in_new_game_and_shown_in_the_help(site, visit):
    ann = visit(site.url, touch=True)
    ann.press("New game")
    ann.page.click("summary >> text=House rules")
    ann.page.get_by_label("Minimum Score").fill("40")
    ann.page.get_by_label("Max Chows").fill("1")
    for item in ("No chows", "Exposed minor pung"):
        ann.page.get_by_label("A scoring item or limit hand").select_option(label=item)
        ann.press("Change it")
    ann.page.get_by_role("group", name="No chows").get_by_label("doubles").fill("2")
    ann.page.get_by_label("Exposed minor pung counts").uncheck()
    ann.page.locator("option", has_text="Moderate robot").first.wait_for(state="detached")
    worth = ann.page.get_by_role("group", name="Exposed minor pung").get_by_label("points")
    assert worth.input_value() == "0"
    assert ann.accessibility_faults() == []
    ann.press("Start the game")
    wanted = {"MinimumScore": 40, "MaxChows": 1, "NoChows": 20_000, "ExposedMinorPung": 0}
    assert wanted.items() <= options_of(ann).items()
    ann.keys("?")
    ann.sees("A hand must score 40 to go out.")


def test_a_rule_sets_own_option_is_changed_in_play(site, visit):
    ann = visit(site.url).play_on(document(dealt("hongkong", "123C 345C 567C 78C 99C", draws="9C")))
    ann.keys("?")
    ann.page.click("text=Everything that scores")
    assert ann.accessibility_faults() == []
    ann.keys("Escape", "g")
    walls = ann.page.get_by_label("Dead Wall").locator("option").all_inner_texts()
    assert walls == ["MJPF's 14", "none", "always 14"]
    ann.page.get_by_label("Discarder Pays").select_option(label="half")
    assert ann.accessibility_faults() == []
    ann.press("Apply")
    ann.page.wait_for_selector("dialog", state="detached")
    ann.sees("Your change will be made when this hand ends")
    ann.keys("t", "Escape", "m")
    ann.press("Next hand")
    ann.sees("Ann sets “the discarder's share of a win” to half.")
    ann.page.reload()
    assert options_of(ann)["DiscarderPays"] == 1
