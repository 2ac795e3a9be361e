"""Whole hands and hard moments."""

import json
import re
import subprocess
import tempfile
from contextlib import ExitStack

from mjserver import mjpf
from protocol.tiles import CODES, NAMES, parse_tiles
from tests.browser.player import ASKED, RESULT, in_both_browsers
from tests.support import needs
from tests.support.servers import serving, started
from tests.webtable.running import boards_in, running
from tests.webtable.staged import document, every_claim, stacked, two_suits

EVERY_CLAIM = ["m", "k", "p", "cL", "cM", "cU", "n"]


@in_both_browsers
def test_one_click_starts_a_hand_that_is_played_by_mouse(site, visit):
    ann = visit(site.url)
    ann.press("Play against three robots")
    ann.play_hand_by_mouse()
    changes = ann.changes()
    assert (len(changes), sum(changes)) == (4, 0)
    ann.press("Next hand")
    ann.sees("Hand 2")


@in_both_browsers
def test_a_hand_by_keyboard_alone(site, visit):
    ann = visit(site.url)
    keys = ann.page.keyboard
    ann.sees("Play against three robots")
    keys.press("o")
    ann.page.wait_for_selector("textarea")
    for _ in range(3):
        keys.press("Tab")
    keys.insert_text(mjpf.deal(7, tier="basic", options={"Timeout": 0}).code())
    keys.press("Tab")
    keys.press("Enter")
    ann.sees("Play it")
    keys.press("Enter")

    def discard():
        keys.press("ArrowLeft")
        keys.press("Enter")

    assert ann.play_hand(discard, lambda word: keys.press(word[0].replace("a", "k"))) > 3
    keys.press("Enter")
    ann.sees("Hand 2")


def test_on_a_phone_the_first_tap_chooses_and_the_second_discards(site, visit):
    ann = visit(site.url, touch=True, motion=True).play_on(document(two_suits()))
    ann.tile("RD").tap()
    ann.page.wait_for_selector(".hand .chosen")
    assert "RD" in ann.hand()
    ann.answer(ann.tile("RD").tap)
    ann.page.locator('[data-move="m"]').tap()
    ann.sees("Mah-jong for Ann")


@in_both_browsers
def test_arranging_original_call_a_barred_move_and_declaring_by_hand(site, visit):
    game = stacked("123456789C 123D 5D 1F", "222333444666D 7D", draws="RD RD 3B 3B 5D")
    ann = visit(site.url, flowers=False, winning=False).play_on(document(game))
    assert ann.offered() == ["b1F", "f"]
    ann.page.keyboard.press("f")
    ann.sees("Your turn")
    ann.tile("RD").drag_to(ann.tile("1C"))
    assert ann.hand()[:2] == ["RD", "1C"]
    ann.page.reload()
    assert ann.hand()[:2] == ["RD", "1C"]
    ann.page.keyboard.press("s")
    ann.page.wait_for_selector('.hand [data-code="1C"]:first-child')
    ann.press("Original Call")
    ann.answer(ann.tile("RD").click)
    ann.page.wait_for_selector('[data-move="m"]')
    ann.tile("1C").click()
    ann.sees("After Original Call you can only play the tile that you have just drawn")
    ann.page.keyboard.press("m")
    ann.page.click('[data-move="E5D"]')
    ann.page.wait_for_selector('[aria-label^="Concealed pair"]')
    ann.press("Declare for me")
    ann.page.wait_for_selector(RESULT)
    assert "Original Call" in ann.page.inner_text(f"{RESULT} .won")


def test_two_people_at_one_table_never_receive_a_hidden_tile(site, visit):
    ann = visit(site.url).open(document(two_suits()))
    ann.page.get_by_label("On your right", exact=True).select_option("A friend")
    ann.press("Play on")
    ann.press("Seats")
    link = ann.page.get_by_label("Invitation link", exact=True).input_value()
    ann.press("Close")
    name = "<img src=x>Bo"
    bo = visit(link, name=name)
    bo.press("Take a seat")
    bo.page.get_by_label("Say something").fill("<b>hello</b>")
    bo.page.keyboard.press("Enter")
    ann.sees(f"{name}: <b>hello</b>")
    assert ann.page.locator(".side img, .plate img").count() == 0

    ann.page.wait_for_selector(ASKED)
    ann.answer(ann.tile("RD").click)
    bo.page.wait_for_selector(ASKED)
    bo.answer(bo.tile("RD").click)
    while (offered := ann.offered()) != ["m"] and offered:
        ann.answer(ann.page.locator('[data-move="n"]').click)

    public_help = json.loads(site.fetch("/api/about")[2])["rule_sets"][0]["help"]

    def mentioned(player, tiles):
        frames = [json.loads(frame) for frame in player.frames]
        for rules in (frame["rules"] for frame in frames if "rules" in frame):
            assert rules.pop("help") == public_help  # whose examples are tiles too
        text = json.dumps(frames)
        return [t for t in parse_tiles(tiles) if f'"{CODES[t]}"' in text or NAMES[t] in text]

    assert len(mentioned(ann, "23456C")) == len(mentioned(bo, "23457D")) == 5
    assert mentioned(ann, "23457D") == mentioned(bo, "23456C") == []
    for player, seat in ((ann, 0), (bo, 1)):
        boards = boards_in(player.frames)
        others = [s for board in boards for n, s in enumerate(board["seats"]) if n != seat]
        assert {tile for other in others for tile in other["tiles"]} == {"--"}
        assert {other["drawn"] for other in others} == {None, "--"}
    bo.page.get_by_label("Say something").fill("g")
    ann.page.keyboard.press("m")
    bo.sees("Next hand")
    bo.page.keyboard.type("reat\n")  # the result waits for this, or R would be a key
    ann.sees(f"{name}: great")
    bo.sees("Mah-jong for Ann")


@in_both_browsers
def test_a_reload_and_a_restart_during_a_claim_bring_the_prompt_back(tmp_path, visit):
    with running(tmp_path) as site:
        ann = visit(site.url).play_on(document(every_claim(Timeout=600), human=1))
        assert ann.offered() == EVERY_CLAIM
        ann.page.reload()
        assert ann.offered() == EVERY_CLAIM
        assert 300 < int(re.search(r"\d+", ann.page.get_by_role("timer").inner_text())[0]) <= 600
        ann.expects_the_server_to_stop()
    ann.sees("The connection is lost")
    with running(tmp_path, port=site.port):
        ann.page.wait_for_selector(".offline", state="detached")
        assert ann.offered() == EVERY_CLAIM
        ann.page.keyboard.press("2")
        ann.page.wait_for_selector('[aria-label="Exposed chow: 4 bamboos, 5 bamboos, 6 bamboos"]')


def test_on_another_server_the_printed_address_leads_back_to_the_seat(tmp_path, visit):
    with serving(tmp_path, "--robots", "3", "--tier", "basic") as server:
        flags = ["--server", server.address]
        with running(tmp_path, *flags) as site:
            ann = visit(site.url)
            ann.expects_the_server_to_stop()
            held = ann.hand()
            ann.page.evaluate("sessionStorage.clear()")  # as in the new tab that mj-table opens
            ann.page.goto(f"http://{site.host}/favicon.svg")
        with running(tmp_path, *flags, port=site.port) as site:
            ann.page.goto(site.url)
            assert ann.hand() == held


def test_a_hand_on_the_reference_server(tmp_path, visit):
    reference = needs.reference()
    with ExitStack() as opened:
        socket = opened.enter_context(tempfile.TemporaryDirectory()) + "/mj"
        argv = [reference / "mj-server", "--server", socket, "--seed", "1"]
        server = opened.enter_context(started(argv, cwd=tmp_path, stdout=subprocess.PIPE))
        assert server.stdout.readline().startswith(b"OK")
        site = opened.enter_context(running(tmp_path, "--server", socket, "--name", "Ann"))
        ann = visit(site.url)
        ann.expects_the_server_to_stop()
        ann.sees("Waiting for players")
        for _ in range(3):
            opened.enter_context(started([reference / "mj-player", "--server", socket]))
        held = ann.hand()
        ann.page.reload()
        assert ann.hand() == held
        assert ann.play_hand_by_mouse() > 3
        changes = ann.changes()
        assert (len(changes), sum(changes)) == (4, 0)
        ann.press("Next hand")
        ann.sees("Hand 2")
