"""Saving, sharing and replaying, in Chromium."""

import json
import re
from pathlib import Path

from tests.browser.player import RESULT
from tests.webtable.staged import document, every_claim, two_suits


def download(player, name):
    with player.page.expect_download() as started:
        player.page.get_by_role("link", name=name).click()
    return Path(started.value.path()).read_bytes()


def test_a_game_is_resumed_from_the_start_page_a_saved_file_and_a_qr_code(site, visit):
    ann = visit(site.url).play_on(document(every_claim(), human=1))
    ann.answer(ann.page.locator('[data-move="p"]').click)
    held = ann.hand()
    ann.press("Menu")
    ann.press("Save")
    session = download(ann, "Download the file")
    ann.press("Close")
    ann.page.keyboard.press("x")
    ann.page.get_by_label("What to share").select_option("The position")
    picture = download(ann, "Download the picture")
    ann.press("Close")
    ann.page.keyboard.press("q")
    ann.press("Resume")
    assert ann.hand() == held
    for content in (session, picture):
        ann.page.keyboard.press("q")
        assert ann.play_on(content).hand() == held
    ann.page.keyboard.press("q")
    ann.press("Remove this game")
    ann.press("Remove it")
    ann.page.locator(".games li").nth(2).wait_for(state="detached")
    assert ann.page.locator(".games li").count() == 2


def test_a_hand_is_replayed_with_all_tiles_shown_and_another_seat_taken_over(site, visit):
    ann = visit(site.url).play_on(document(two_suits()))
    ann.answer(ann.tile("RD").click)
    ann.page.click('[data-move="m"]')
    ann.page.wait_for_selector(RESULT)
    ann.press("Replay")
    ann.sees("The tiles are dealt")
    assert ann.page.locator(".backs").count() == 0
    assert ann.page.locator(".rack .open .tile").count() == 39
    ann.sees("the strongest robot would have")
    ann.page.get_by_label("Seat").select_option("Mei")
    for told in ("Play begins", "Ann discards Red dragon", "Mei draws Red dragon"):
        ann.press("Step on")
        ann.sees(told)
    ann.press("Take over")
    assert ann.hand() == [*(f"{n}D" for n in "2223334445557"), "RD"]
    assert ann.page.locator(".backs").count() == 3


def test_a_spoiled_file_is_refused_with_no_command_and_no_event_number(site, visit):
    data = json.loads(document(every_claim()))
    data["events"].reverse()
    ann = visit(site.url)
    ann.press("A file, code or QR")
    ann.page.get_by_label("Or paste a code").fill(json.dumps(data))
    ann.press("Open the code")
    refusal = ann.page.inner_text(".toast")
    assert "record of play" in refusal
    assert not re.search(r"--|mjpf |mj-server|\d", refusal)
