"""Looking things up: the scoring table, and the words of the game."""

from tests.browser.player import RESULT
from tests.webtable.staged import document, every_claim, missed_win


def test_scoring_is_pictured_and_a_term_in_a_hint_or_a_result_opens_its_meaning(site, visit):
    ann = visit(site.url, hints=True, name="Dora")
    page, meaning = ann.page, ann.page.locator(".meaning")
    page.get_by_role("link", name="Look it up").click()
    page.get_by_label("Find a pattern").fill("knitted straight")
    page.get_by_label("Rule set").select_option("Competition (MCR)")
    ann.sees("12 points")
    assert page.locator(".items > div").first.locator(".tile").count() == 14
    assert ann.accessibility_faults() == []

    ann.press("Back to the start")
    ann.play_on(document(every_claim(NoChows=30_000), human=1)).keys("?")
    page.click("text=Everything that scores")
    page.get_by_label("Find a pattern").fill("no chows")
    assert "3 doubles" in page.locator("dt", has_text="No chows").inner_text()
    ann.press("Close")

    page.locator(".coach h3").get_by_role("button", name="unseen").click()
    assert "neither in your hand nor face up" in meaning.inner_text()
    meaning.get_by_role("button", name="wall").click()
    assert meaning.locator("h2").inner_text() == "Wall"
    ann.keys("Escape")
    meaning.wait_for(state="hidden")
    assert page.locator(".side").is_visible()

    ann.keys("m")
    item = page.locator(f"{RESULT} .won").get_by_role("button", name="Set of dragons")
    item.press("Enter")
    assert "Each pung or kong of dragons." in meaning.inner_text()
    assert ann.accessibility_faults() == []
    ann.keys("Escape")
    meaning.wait_for(state="hidden")
    assert page.locator(f"{RESULT} :focus").inner_text() == "Set of dragons"
    assert page.locator(f"{RESULT} .heading .term").all_inner_texts() == ["claims"]


def test_a_term_in_a_review_opens_its_meaning(site, visit):
    ann = visit(site.url, touch=True)
    move = {"text": "Pass", "reason": "It keeps the hand concealed."}
    review = [{"step": 4, "played": move, "advised": move}]
    ann.page.route("**/api/review", lambda route: route.fulfill(json=review))  # a real one is slow
    ann.open(document(missed_win(), human=1)).press("Replay")
    ann.press("Where the robot differs")
    ann.press("concealed")
    assert ann.page.inner_text(".meaning h2") == "Concealed"
    ann.press("Close the meaning")
    assert ann.accessibility_faults() == []
    ann.press("Go to this move")
    ann.sees("The robot: Pass")
