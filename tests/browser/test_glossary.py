"""Words of the game open their meanings."""

from tests.browser.player import RESULT, in_both_browsers
from tests.webtable.staged import document, every_claim


@in_both_browsers
def test_a_term_in_a_hint_or_a_result_opens_its_meaning_and_leaves_the_table_as_it_was(site, visit):
    ann = visit(site.url, hints=True, name="Dora").play_on(document(every_claim(), human=1))
    page, meaning = ann.page, ann.page.locator(".meaning")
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
