"""What hints say, and how a phone reaches them."""

from tests.webtable.staged import OPENED, document, every_claim, stacked


def test_a_tap_opens_the_details_which_quote_no_chance_beside_a_winning_tile(site, visit):
    ann = visit(site.url, touch=True, hints=True).play_on(document(every_claim(), human=1))
    ann.page.get_by_role("button", name="★ Mah-jong").tap()
    ann.sees("The tile on offer completes your hand")
    assert "%" not in ann.page.text_content(".coach")


def test_a_wait_for_a_fifth_copy_is_no_wait(site, visit):
    others = (
        "258C 258D 258B EW SW WW NW",
        "369C 369D 369B EW SW WW NW",
        "147C 479D 147B EW SW WW NW",
    )
    game = stacked("123456789C 1111D RD", *others, moves=OPENED)
    ann = visit(site.url, hints=True).play_on(document(game))
    ann.press("Original Call")
    assert ann.page.locator(".hand button:not(.barred)").evaluate_all(
        "tiles => [...new Set(tiles.map((tile) => tile.dataset.code))]"
    ) == ["1D"]
