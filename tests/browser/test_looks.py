"""Every screen fits the three sizes, and passes axe-core."""

from tests.browser.player import RESULT, SIZES
from tests.webtable.staged import crowded, document, every_claim, two_suits

# Tiles and buttons that are off the screen, or that lie under something else.
HIDDEN_THINGS = """(things) => [...document.querySelectorAll(things)]
  .filter((thing) => {
    const { left, right, top, bottom, width } = thing.getBoundingClientRect();
    if (!width) return false;
    const onTop = document.elementFromPoint((left + right) / 2, (top + bottom) / 2);
    const inside = left >= 0 && top >= 0 && right <= innerWidth && bottom <= innerHeight;
    return !inside || !thing.contains(onTop) || width < 11;
  })
  .map((thing) => thing.outerHTML.slice(0, 120))"""
OUTSIDE_RACKS = """[...document.querySelectorAll(".rack .tile")]
  .filter((tile) => {
    const [own, rack] = [tile, tile.closest(".rack")].map((it) => it.getBoundingClientRect());
    return own.bottom > rack.bottom + 2 || own.right > rack.right + 2;
  })
  .map((tile) => tile.title)"""
SETTLED = "new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))"


def each_size(player):
    for width, height in SIZES:
        player.page.set_viewport_size({"width": width, "height": height})
        yield


def assert_it_fits(player, things=".board .tile, .action, .plate, .tool"):
    player.page.evaluate(SETTLED)
    assert player.page.evaluate(HIDDEN_THINGS, things) == [], player.page.viewport_size


def test_four_kongs_and_eight_bonus_tiles_fit_at_any_seat(site, visit):
    # Names too long for their plates take as much room in one font as in another.
    deal = document(crowded(), name="Wilhelmina Montgomery")
    ann = visit(site.url, size=120).play_on(deal)
    assert ann.page.locator(".at-bottom .rack .tile").count() == 24
    for _ in each_size(ann):
        assert_it_fits(ann)
    ann.page.set_viewport_size({"width": 640, "height": 360})  # small is quick to draw
    ann.page.keyboard.press("q")
    ann.page.route("**/api/review", lambda route: route.fulfill(json=[]))  # slow, and not at issue
    ann.open(deal).press("Replay")
    ann.sees("The tiles are dealt")
    ann.page.keyboard.press("End")
    for _ in each_size(ann):
        for seat, side in ((1, "left"), (2, "top"), (3, "right")):
            ann.page.get_by_label("Seat").select_option(index=seat)
            ann.page.wait_for_selector(f".at-{side} .bonus")
            assert_it_fits(ann)


def test_every_claim_can_be_reached_at_every_size(site, visit):
    ann = visit(site.url).play_on(document(every_claim(Timeout=600), human=1))
    for _ in each_size(ann):
        assert_it_fits(ann, ".action, .hand .tile, .latest, .countdown")


def test_neither_the_panel_nor_a_dialog_hides_a_claim(site, visit):
    ann = visit(site.url, touch=True, hints=True)
    ann.play_on(document(every_claim(Timeout=600), human=1))
    for _ in each_size(ann):
        ann.page.evaluate(SETTLED)
        ann.page.get_by_role("button", name="★ Mah-jong").tap()
        ann.page.wait_for_selector(".side")
        assert_it_fits(ann, ".action, .question .tile, .hand .tile, .countdown")
        ann.press("Scores")
        assert ann.page.locator("dialog .action").count() == 7
        assert_it_fits(ann, "dialog :is(.action, .tile, .countdown)")
        ann.press("Close")
    ann.press("Scores")
    ann.press("Pung")
    ann.page.wait_for_selector('[aria-label^="Exposed pung"]')


def test_hands_that_are_shown_at_the_end_stay_in_their_racks(site, visit):
    ann = visit(site.url, touch=True, size=120).play_on(document(two_suits()))
    ann.answer(lambda: ann.keys("End", "d"))
    ann.page.tap('[data-move="m"]')
    ann.page.wait_for_selector(RESULT)
    ann.press("Close")
    ann.page.evaluate(SETTLED)
    assert ann.page.locator(".rack .open .tile").count() >= 26
    assert ann.page.evaluate(OUTSIDE_RACKS) == []


def test_axe_finds_nothing_serious_on_any_screen(site, visit):
    ann = visit(site.url, hints=True)
    page, faults = ann.page, {}

    def check(screen, once):
        page.wait_for_selector(once)
        if found := ann.accessibility_faults():
            faults[screen] = found

    check("start", ".begin")
    ann.press("With friends")
    page.click("text=Every rule and score")
    check("new game", "details[open]")
    ann.press("Open the table")
    check("waiting", ".people")
    page.keyboard.press("q")
    ann.play_on(document(every_claim(Timeout=600), human=1))
    check("claim", ".advised-move")
    for key, once in (("?", ".help"), (",", "dialog select"), ("w", ".qr")):
        page.keyboard.press(key)
        check(key, once)
        page.keyboard.press("Escape")
    page.keyboard.press("m")
    check("result", RESULT)
    page.keyboard.press("Escape")
    page.keyboard.press("l")
    check("scores", ".ledger")
    page.keyboard.press("Escape")
    page.keyboard.press("v")
    check("replay", ".replaying")
    assert faults == {}
