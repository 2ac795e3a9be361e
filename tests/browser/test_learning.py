"""Lessons, practice and the costliest decisions, by touch and by keyboard."""

import pytest

from tests.browser.player import NO_STORAGE, RESULT
from tests.browser.test_looks import assert_it_fits
from tests.webtable.lesson_answers import ANSWERS
from tests.webtable.staged import document, last_hand, two_can_win

READY = '.exercise[data-busy="false"]'
TASK = f"{READY} .prompt.asked"
FOCUSED = (
    "(all) => all.map((it) => [it.dataset.code, it === document.activeElement, it.ariaPressed])"
)
STORED = """
  localStorage["mj-table.1.lessons"] = '{"tiles":{"step":0,"done":true},"sets":{"step":2}}';
  localStorage["mj-table.1.practice"] = '{"waits":{"right":1,"asked":2}}'"""
SEEDS_IN_ORDER = "let seed = 0; crypto.getRandomValues = (numbers) => numbers.fill(seed++)"


class Finger:
    def __init__(self, player):
        self.page = player.page

    def tap(self, selector):
        box = self.page.locator(selector).first.bounding_box()
        self.page.touchscreen.tap(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)

    def pick(self, code):
        self.tap(f'.hand [data-code="{code}"]:not([aria-pressed="true"])')

    def discard(self, code):
        if not self.page.locator(f'.hand .chosen[data-code="{code}"]').count():
            self.pick(code)
        self.tap(".hand .chosen")

    def button(self, word):
        self.tap(f'[data-move="{word}"]')

    def onward(self, selector):
        self.tap(selector)


class Keyboard:
    def __init__(self, player):
        self.page, self.keys = player.page, player.keys

    def pick(self, code):
        self.keys("ArrowDown")
        tiles = self.page.locator(".hand button").evaluate_all(FOCUSED)
        at = next(n for n, (_, focused, _) in enumerate(tiles) if focused)
        ways = (n - at for n, (own, _, on) in enumerate(tiles) if own == code and on != "true")
        steps = min(ways, key=abs)
        self.keys(*["ArrowRight" if steps > 0 else "ArrowLeft"] * abs(steps), "Enter")

    discard = pick

    def button(self, word):
        shown = self.page.locator(f'[data-move="{word}"]').get_attribute("aria-keyshortcuts")
        self.keys(shown.split()[0].lower())

    def onward(self, selector):
        self.page.wait_for_selector(f"{selector}:focus")
        self.keys("Enter")


def give(player, hands, answer):
    player.page.wait_for_selector(TASK)
    if player.page.locator(f'[data-move="{answer}"]').count():
        hands.button(answer)
    elif answer.startswith("d"):
        hands.discard(answer[1:])
    else:
        for code in answer.split():
            hands.pick(code)


@pytest.mark.parametrize("using", [Finger, Keyboard])
def test_every_lesson_leads_to_the_next_and_the_last_to_a_game(site, visit, using):
    ann = visit(site.url, touch=using is Finger)
    hands, page = using(ann), ann.page
    if using is Finger:
        hands.tap('a[href="#learn"]')
    else:
        page.get_by_role("link", name="Learn").press("Enter")
    hands.onward(".study [data-first]")
    for answers in ANSWERS.values():
        for step, (wrong, right) in enumerate(answers):
            if step == (1 if using is Finger else 0):  # test_lessons.py makes every mistake
                give(ann, hands, wrong)
                page.wait_for_selector(f"{READY} .verdict-line.wrong")
                assert_it_fits(ann, ".action, .hand .tile, .tool")
            give(ann, hands, right)
            page.wait_for_selector(f"{READY} .verdict-line.right")
            hands.onward(".action.go")
        hands.onward("dialog [data-first]")
    page.wait_for_selector(".screen:not(.exercise) .prompt.asked")
    people = page.evaluate("import('./js/store.js').then(({ state }) => state.live.table.people)")
    assert [person["robot"] for person in people].count(True) == 3
    ann.sees("Training")
    page.goto(f"{site.url}#learn")
    page.reload()
    ann.sees("Dangerous tiles")
    assert page.locator(".status").all_inner_texts() == ["Done"] * len(ANSWERS)


def test_progress_lasts_the_visit_without_storage_and_a_lesson_can_be_skipped(site, visit):
    ann = visit(f"{site.url}#learn=tiles", script=NO_STORAGE)
    give(ann, Keyboard(ann), "4D")
    ann.sees("That is the 4 circles")
    ann.press("Skip this lesson")
    ann.sees("Pick two tiles that make a pair")
    ann.page.locator(".teacher dfn .term").press("Enter")
    ann.sees("Two copies of one tile")
    ann.keys("Escape")
    ann.press("All lessons")
    ann.sees("Step 2 of 5")
    assert ann.accessibility_faults() == []
    ann.press("The tiles")
    ann.sees("Pick the 1 bamboos")
    ann.press("The step before")
    ann.sees("Pick the tile that shows 4 circles")


def test_stored_progress_is_shown_and_a_lesson_outlasts_a_silent_server(site, visit):
    ann = visit(f"{site.url}#learn", script=STORED)
    ann.sees("Step 3 of 5")
    assert ann.page.locator(".status").all_inner_texts() == ["Done", "Step 3 of 5"]
    ann.expects_the_server_to_stop()
    ann.page.route("**/api/lesson", lambda route: route.abort(), times=1)
    ann.press("Scores and payments")
    ann.sees("does not answer")
    ann.press("Try again")
    give(ann, Keyboard(ann), "m")
    ann.press("Result")
    ann.sees("East pays South (you)")
    assert ann.accessibility_faults() == []
    ann.press("Done")
    ann.press("Continue")
    give(ann, Keyboard(ann), "20")
    ann.sees("Not quite")
    assert ann.accessibility_faults() == []


def test_each_kind_of_question_is_answered_explained_and_counted(site, visit):
    ann = visit(site.url, touch=True, script=f"{STORED}; {SEEDS_IN_ORDER}")
    ann.page.get_by_role("link", name="Practise").tap()
    finger = Finger(ann)
    for kind in ("Waits", "Scores", "Discards"):
        ann.press(kind)
        ann.page.wait_for_selector(TASK)
        assert_it_fits(ann, ".action, .hand .tile, .tool")
        if kind == "Discards":
            finger.discard(ann.hand()[0])
        else:
            finger.tap(".action.option")
        if kind == "Waits":
            assert ann.accessibility_faults() == []
            ann.press("Check")
        ann.sees("of 3 right" if kind == "Waits" else "of 1 right")
        ann.page.wait_for_selector(".verdict-line")
        assert ann.accessibility_faults() == []
        if kind == "Waits":
            ann.press("Another")
            ann.page.wait_for_selector(TASK)
        ann.press("All practice")
    assert ann.page.get_by_text("of 1 right").count() == 2
    assert ann.accessibility_faults() == []


def test_after_a_game_the_costliest_decision_is_played_again(site, visit):
    ann = visit(site.url).play_on(document(last_hand(two_can_win)))
    ann.keys("n")
    ann.page.wait_for_selector(RESULT)
    ann.press("What cost you most")
    missed = ann.page.locator(
        ".decision", has_text="You chose to pass", has=ann.page.get_by_text("go out")
    )
    missed.wait_for()
    assert ann.accessibility_faults() == []
    missed.get_by_role("button", name="Play it again").click()
    give(ann, Keyboard(ann), "m")
    ann.sees("Your total changes by +")
    assert ann.accessibility_faults() == []
    ann.press("Back to the decision")
    assert "m" in ann.offered()
    ann.page.goto(f"{site.url}#practise")
    ann.press("Chinese Classical")
    missed.wait_for()
