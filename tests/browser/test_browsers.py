"""What a browser can do to the page: lose the network, store nothing, translate it."""

from io import BytesIO

from PIL import Image

from tests.browser.player import NO_STORAGE, in_both_browsers
from tests.webtable.staged import document, every_claim, two_suits

# As Chrome's translator does, it puts an element of its own in the place of each text.
TRANSLATE = """() => {
  const walk = document.createTreeWalker(document.getElementById("app"), NodeFilter.SHOW_TEXT);
  const texts = [];
  while (walk.nextNode()) texts.push(walk.currentNode);
  for (const text of texts.filter(({ parentElement }) => parentElement.translate !== false))
    text.replaceWith(Object.assign(document.createElement("font"), { textContent: text.data }));
}"""


def red_share(tile, corner=1.0):
    """How much of a tile's picture is red, in that part of its width and height."""
    picture = Image.open(BytesIO(tile.screenshot())).convert("RGB")
    data = picture.crop((0, 0, picture.width * corner, picture.height * corner)).tobytes()
    return (
        sum(r > 150 and g < 90 for r, g in zip(data[::3], data[1::3], strict=True)) * 3 / len(data)
    )


@in_both_browsers
def test_faces_need_no_network_and_can_go_without_numerals(site, visit):
    ann = visit(site.url)
    ann.sees("Play against three robots")
    ann.expected.append("blocked an inline style")  # which a screenshot adds, in Firefox
    asked = []
    ann.page.on("request", lambda request: asked.append(request.url))
    ann.play_on(document(two_suits()))
    assert red_share(ann.tile("RD")) > 0.1
    assert [url for url in asked if "tiles.svg" in url] == []
    assert red_share(ann.tile("6C"), corner=0.25) > 0.1
    ann.keys(",")
    ann.page.get_by_label("Numerals and letters").uncheck()
    ann.press("Close")
    assert red_share(ann.tile("6C"), corner=0.25) == 0
    assert red_share(ann.tile("6C")) > 0.03


def test_with_storage_blocked_a_game_is_played_and_outlasts_a_reload(site, visit):
    ann = visit(site.url, script=NO_STORAGE)
    ann.sees("This browser stores nothing")
    held = ann.play_on(document(two_suits())).hand()
    ann.keys("q")
    ann.press("Resume")
    assert ann.hand() == held
    ann.page.reload()
    assert ann.hand() == held
    ann.answer(ann.tile("RD").click)


def test_a_translated_page_keeps_up_with_the_game(site, visit):
    ann = visit(site.url).play_on(document(every_claim(), human=1))
    ann.page.evaluate(TRANSLATE)
    ann.keys("k")
    ann.sees("Your turn: discard a tile")
    ann.page.wait_for_selector(".call", state="detached")
    translated = ann.page.inner_text(".board")
    assert ann.page.locator(".plate font").count() > 0
    ann.page.reload()
    ann.sees("Your turn: discard a tile")
    assert translated == ann.page.inner_text(".board")
