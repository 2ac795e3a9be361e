"""New game, Open, game options and preferences."""

import json

from mjserver import mjpf
from tests.webtable.running import running
from tests.webtable.staged import OPENED, document, every_claim, stacked

# Kept by the page of the first release.
FIRST_SETUP = {
    "opponents": [{"tier": "basic", "name": "Kim"}] * 3,
    "preset": "",
    "options": {"Timeout": 0, "NumRounds": 4, "SevenPairs": 1},
}


def options_of(player):
    player.page.wait_for_selector(".board")
    return player.page.evaluate("import('./js/store.js').then(({ state }) => state.live.options)")


def chosen(player, label):
    return player.page.get_by_role("combobox", name=label).locator(":checked").text_content()


def test_remembered_rules_are_named_and_quick_sets_its_clock(site, visit):
    kept = f"localStorage['mj-table.1.robots'] ??= {json.dumps(json.dumps(FIRST_SETUP))}"
    ann = visit(site.url, script=kept)
    ann.sees("As in your last new game: Custom rules.")
    ann.press("New game")
    assert chosen(ann, "Rules") == "Custom rules"
    ann.sees("Changed: Seven Pairs")
    rules, clock = (
        ann.page.get_by_role("combobox", name="Rules"),
        ann.page.get_by_label("Time to claim"),
    )
    for name, seconds in (("Quick", "8"), ("Usual rules", "0"), ("Quick", "8")):
        rules.select_option(label=name)
        assert (chosen(ann, "Rules"), clock.input_value()) == (name, seconds)

    ann.page.click("text=Every rule and score")
    ann.page.get_by_label("Score Limit").fill("")
    ann.page.click("text=Every rule and score")
    ann.press("Start the game")
    ann.page.wait_for_selector("details[open] input:invalid:focus")
    ann.page.keyboard.type("1000\n")
    assert {"Timeout": 8, "NumRounds": 1, "SevenPairs": 0}.items() <= options_of(ann).items()
    ann.sees("Kim")
    ann.keys("q")
    ann.sees("As in your last new game: Quick, 1 round, 8 seconds to claim.")


def test_open_says_what_clock_a_document_runs_and_lets_it_be_changed(site, visit):
    ann = visit(site.url)
    for content, said, shown in (
        (document(every_claim(Timeout=5), human=1), "It comes with 5 seconds.", "5"),
        (
            mjpf.deal(7, tier="basic", options={"Timeout": 9}).json(),
            "It comes with 9 seconds.",
            "9",
        ),
        (mjpf.deal(7, tier="basic").json(), "It sets no clock.", "0"),
    ):
        ann.open(content).sees(said)
        clock = ann.page.get_by_label("Time to claim")
        assert clock.input_value() == shown
        clock.fill("300")
        ann.keys("Enter")
        assert options_of(ann)["Timeout"] == 300
        ann.keys("q")


def test_one_bad_option_keeps_the_other_edits_and_changes_are_told_in_words(site, visit):
    ann = visit(site.url).play_on(document(every_claim(), human=1))
    ann.keys("t", "Escape", "g")
    ann.page.get_by_role("group", name="Seven Pairs Val").get_by_label("doubles").fill("2")
    ann.page.get_by_label("Num Rounds").fill("3")
    ann.press("Apply")
    assert "1, 2 or a multiple of 4" in ann.page.inner_text(".refusal")
    ann.page.get_by_label("Num Rounds").fill("2")
    ann.press("Apply")
    ann.page.wait_for_selector("dialog", state="detached")
    ann.keys("t")
    ann.sees("Ann sets “what seven pairs are worth on top” to 20 points and 2 doubles.")
    ann.sees("Ann sets “rounds in the game” to 2. It applies when this round ends.")


def test_the_hand_is_sorted_always_only_at_the_deal_or_never(site, visit):
    east = "258C 258D 258B EW SW WW NW RD"
    game = stacked(east, "222333444666D 7D", draws="3B 3B 3B 7C", moves=OPENED)

    def before_and_after_a_draw(**prefs):
        ann = visit(site.url, **prefs).play_on(document(game))
        dealt = ann.hand()
        ann.answer(ann.tile("RD").click)
        ann.page.wait_for_selector('.hand.live [data-code="7C"]')
        ann.answer(ann.tile("NW").click)
        ann.tile("NW").wait_for(state="detached")
        return [code for code in dealt if code not in ("RD", "NW")], ann.hand()[:13]

    in_order, later = before_and_after_a_draw()
    assert later[later.index("5C") + 1] == "7C"
    # The first release kept this choice as `sorted`.
    assert before_and_after_a_draw(sorted=False) == (in_order, [*in_order, "7C"])
    dealt, later = before_and_after_a_draw(sorting="never")
    assert dealt != in_order
    assert later == [*dealt, "7C"]


def test_the_table_takes_any_colour_and_stays_readable(site, visit):
    ann = visit(site.url).play_on(document(every_claim(), human=1))
    ann.keys(",")
    ann.page.get_by_label("Table colour").select_option(label="Any colour")
    ann.page.get_by_label("Your colour").fill("#ffffee")
    ann.page.reload()
    colour = ann.page.locator(".stage").evaluate("it => getComputedStyle(it).backgroundColor")
    assert colour == "rgb(255, 255, 238)"
    assert ann.accessibility_faults() == []


def test_a_robots_personality_decides_its_claims_also_after_a_restart(tmp_path, visit):
    """South is offered a pung of dragons that leaves it waiting, which any plain robot takes."""
    game = stacked("258C 258D 258B EW SW WW NW RD", "234D 567D 88D 3B 7C 8C RD RD", moves=OPENED)
    with running(tmp_path) as site:
        ann = visit(site.url).open(document(game))
        ann.page.get_by_label("On your right", exact=True).select_option("Strong robot")
        ann.page.click("text=Robots' personalities")
        ann.page.get_by_label("The robot to the right").select_option("Claims only to win")
        ann.press("Play on")
        ann.hand()
        ann.expects_the_server_to_stop()
    ann.page.wait_for_selector(".offline")
    with running(tmp_path, port=site.port) as site:
        ann.page.wait_for_selector(".offline", state="detached")
        ann.hand()
        ann.tile("RD").click()
        ann.page.wait_for_selector(".at-right :is(.meld, .pond .tile)")
        assert ann.page.locator(".at-right .meld").count() == 0

        key = ann.page.evaluate("import('./js/store.js').then(({ state }) => state.key)")
        saved = site.ask("share", source={"key": key}, kind="save")["file"]
        ann.keys("q")
        ann.open(saved).sees("Robots' personalities (1 set)")
        ann.keys("Escape")
        ann.open(document(game))
        ann.page.get_by_label("On your right", exact=True).select_option("Strong robot")
        ann.press("Play on")
        ann.hand()
        ann.tile("RD").click()
        ann.page.wait_for_selector(".at-right .meld")
