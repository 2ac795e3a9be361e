"""Where the focus is, and what the keys do to it."""

from tests.browser.player import in_both_browsers
from tests.webtable.staged import OPENED, document, every_claim, stacked, two_suits


def discards(player):
    return player.page.get_attribute(".at-bottom .pond", "aria-label").removeprefix("Discards: ")


@in_both_browsers
def test_the_focus_stays_in_the_hand_and_d_discards_the_ringed_tile(site, visit):
    game = stacked(
        "258C 258D 258B EW SW WW NW RD", "222333444666D 7D", draws="3B 3B 3B 7C", moves=OPENED
    )
    ann = visit(site.url).play_on(document(game))
    ann.has_focus_on(".hand button")
    ann.keys("Home", "ArrowRight")
    second = ann.hand()[1]
    ann.has_focus_on(f'[data-code="{second}"]')
    ann.keys("Shift+Tab", "d")  # away from the hand, D only comes back to it
    ann.has_focus_on(f'[data-code="{second}"]')
    ann.answer(lambda: ann.keys("d"))
    ann.has_focus_on('.hand.live [data-code="7C"]')
    assert second not in ann.hand()
    ann.tile("RD").focus()  # as a screen reader does
    ann.answer(lambda: ann.keys("d"))
    ann.page.wait_for_selector('.at-bottom .pond[aria-label$=", Red dragon"]')


@in_both_browsers
def test_a_claim_takes_the_focus_says_each_chow_and_gives_it_back(site, visit):
    ann = visit(site.url).play_on(document(every_claim(), human=1))
    ann.has_focus_on('[data-move="m"]')
    spoken = ann.page.text_content("#spoken")
    assert "Pung, key P. Chow of 5 bamboos, 6 bamboos, 7 bamboos, key 1." in spoken
    assert "Chow of 3 bamboos, 4 bamboos, 5 bamboos, key 3. Pass, key N" in spoken
    ann.keys("ArrowDown")
    ann.has_focus_on(".hand button")
    ann.keys("ArrowUp", "ArrowRight", "ArrowRight", "?")
    ann.has_focus_on('[aria-label="Close"]')
    ann.keys("Escape")
    ann.has_focus_on('[data-move="p"]')
    ann.keys("Enter")
    ann.page.wait_for_selector('[aria-label^="Exposed pung"]')
    ann.has_focus_on(".hand button")


@in_both_browsers
def test_a_short_drag_and_space_with_nothing_chosen_discard_nothing(site, visit):
    ann = visit(site.url).play_on(document(two_suits()))
    box, mouse = ann.tile("RD").bounding_box(), ann.page.mouse
    x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    mouse.move(x, y)
    mouse.down()
    mouse.move(x - 8, y)
    mouse.up()
    ann.keys("Space")
    ann.page.wait_for_selector('.chosen[data-code="RD"]')
    ann.keys("p")  # its refusal comes after whatever was sent before it
    ann.page.wait_for_selector(".toast")
    assert discards(ann) == "none"
    ann.keys("Space")
    ann.page.wait_for_selector('.at-bottom .pond[aria-label="Discards: Red dragon"]')


def test_keys_work_under_other_layouts(site, visit):
    ann = visit(site.url).play_on(document(every_claim(), human=1))

    def press(key, code, number=0):
        event = {"key": key, "code": code, "keyCode": number}
        ann.page.locator(":focus").dispatch_event("keydown", event)

    layouts = [
        ("Scores", "\N{CYRILLIC SMALL LETTER DE}", "KeyL", 76),
        ("Scores", "\N{ARABIC LETTER MEEM}", "KeyL", 0),
        ("Scores", "l", "KeyP", 76),  # Dvorak
        ("Preferences", "\N{CYRILLIC SMALL LETTER BE}", "Comma", 188),
    ]
    for title, *key in layouts:
        press(*key)
        assert ann.page.inner_text("#dialog-title") == title
        ann.keys("Escape")
    press("é", "Digit2", 50)  # French
    ann.page.wait_for_selector('[aria-label="Exposed chow: 4 bamboos, 5 bamboos, 6 bamboos"]')
