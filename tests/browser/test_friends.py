"""An evening with friends: bad networks, people who leave, and seats that change hands."""

import base64
import json
import time

from mjserver.records import qr
from protocol import notices as nt
from protocol import requests as rq
from protocol.codec import VERSION
from tests.browser.player import ASKED
from tests.browser.test_settings import options_of
from tests.support.servers import Client
from tests.webtable.network import bad_network
from tests.webtable.running import FRIEND, ROBOT, running
from tests.webtable.staged import document, every_claim, far_from_winning, two_suits


def link(home, key):
    return f"{home}#game={key['game']}&invite={key['invite']}"


def sit(visit, url, name, **more):
    player = visit(url, name=name, **more)
    player.expects_the_server_to_stop()
    player.press("Take a seat")
    player.page.get_by_label("Menu").wait_for()
    return player


def ann_and_bo(visit, site, game, bos_home=None, **setup):
    """Ann is East, and Bo is South on a phone."""
    key = site.lay(document(game), (FRIEND, ROBOT, ROBOT), **setup)
    ann = sit(visit, link(site.url, key), "Ann")
    return ann, sit(visit, link(bos_home or site.url, key), "Bo", touch=True)


def choose(player, item):
    player.press("Menu")
    player.press(item)


def say(player, text):
    box = player.page.get_by_label("Say something")
    if not box.count():
        player.press("Chat and moves")
    box.fill(text)
    box.press("Enter")
    return box


def chat(player):
    return player.page.locator(".talk p:has(b)").all_inner_texts()


def set_limit(manager, limit):
    choose(manager, "Game options")
    manager.page.get_by_label("Score Limit").fill(str(limit))
    manager.press("Apply")
    manager.page.wait_for_selector("dialog", state="detached")


def seats(player):
    return [" ".join(seat.split()) for seat in player.page.locator(".people li").all_inner_texts()]


def seconds_left(player):
    return int(player.page.get_by_role("timer").first.inner_text().split()[0])


def test_both_ends_notice_lost_packets_and_the_claim_clock_keeps_its_time(visit, site):
    with bad_network(site.port) as network:
        network.delay = 0.05
        ann, bo = ann_and_bo(visit, site, every_claim(Timeout=60), network.url)
        offered = bo.offered()
        bo.page.get_by_role("timer").filter(has_not_text="60").wait_for()
        network.drop()
        before, dropped = seconds_left(bo), time.monotonic()
        bo.sees("The connection is lost")
        assert not bo.page.locator("[data-move]").count()
        ann.sees("Waiting for Bo to come back")
        noticed_in = time.monotonic() - dropped
        assert ann.page.locator(".plate:has-text('Bo') .presence").inner_text() == "away"
        assert noticed_in < 20  # five seconds, on a machine that is not busy
        ann.page.wait_for_timeout(5000)
        bo.frames.clear()
        network.restore(lose=True)
        assert bo.offered() == offered
        # As it was sent: by the time that we read the page, the clock has been running again.
        clock = next(filter(None, (json.loads(frame).get("clock") for frame in bo.frames)))
        assert before - noticed_in - 4 < clock["left"] < before


def test_chat_outlasts_absence_and_a_restart_and_an_unsent_line_is_kept(visit, tmp_path):
    with running(tmp_path) as site, bad_network(site.port) as network:
        ann, bo = ann_and_bo(visit, site, two_suits(), network.url)
        ann.hand()
        network.drop()
        box = say(bo, "in a tunnel")
        ann.sees("Waiting for Bo")
        say(ann, "are you there?")
        network.restore(lose=True)
        bo.sees("are you there?")
        assert (box.input_value(), chat(bo)) == ("in a tunnel", ["Ann: are you there?"])
        box.press("Enter")
        ann.sees("in a tunnel")
        bo.page.wait_for_selector(".talk p:has-text('in a tunnel')")
        assert box.input_value() == ""
    ann.sees("The connection is lost")
    with running(tmp_path, port=site.port):
        ann.page.reload()
        ann.sees("in a tunnel")
        assert chat(ann) == ["Ann: are you there?", "Bo: in a tunnel"]


def test_leaving_warns_and_the_new_manager_fills_the_seat(visit, site):
    ann, bo = ann_and_bo(visit, site, two_suits())
    ann.hand()
    choose(ann, "Leave the table")
    ann.sees("The others cannot play on")
    ann.press("Leave")
    bo.sees("Waiting for Ann to come back")
    bo.press("Seats")
    bo.press("Give it to a robot")
    bo.sees("cannot have it back")
    assert bo.accessibility_faults() == []
    bo.press("Confirm")
    bo.press("Close")
    bo.page.wait_for_selector(ASKED)
    ann.press("Resume")
    ann.sees("Your seat has been given up")
    ann.press("Watch")
    ann.page.wait_for_selector(".board")


def test_an_absent_player_is_stood_in_for_then_awaited_and_then_their_seat_is_freed(visit, site):
    ann, bo = ann_and_bo(visit, site, far_from_winning())
    ann.hand()
    ann.keys("i")
    invitation = ann.page.get_by_label("Invitation link", exact=True).input_value()
    ann.press("Close")
    choose(bo, "Leave the table")
    bo.press("Leave")
    ann.sees("Waiting for Bo to come back")
    set_limit(ann, 500)
    ann.press("Seats")
    ann.press("Let a robot stand in")
    ann.sees("a robot stands in")
    ann.press("Wait for them")
    ann.page.wait_for_selector(".people li:has-text('Bo'):has-text('away')")
    ann.press("Free the seat")
    ann.press("Confirm")
    ann.page.wait_for_selector(".people .free")
    cy = sit(visit, invitation, "Cy")
    cy.page.wait_for_selector(".seat.at-bottom[aria-label='South: Cy']")
    assert options_of(cy)["ScoreLimit"] == 500
    bo.press("Resume")
    bo.sees("Your seat has been given up")


def test_an_idle_player_is_stood_in_for_and_comes_back(visit, site):
    ann, bo = ann_and_bo(visit, site, two_suits(), turn_clock=3)
    ann.page.wait_for_selector("button:has-text('I am back')")
    bo.hand()
    assert bo.page.locator(".plate:has-text('Ann') .presence").inner_text() == "robot"
    ann.press("I am back")
    bo.page.wait_for_selector(".plate:has-text('Ann') .presence", state="detached")


def test_a_seat_moves_to_another_device_by_its_qr_code(visit, site):
    ann = visit(site.url).play_on(document(two_suits()))
    hand = ann.hand()
    choose(ann, "Move to another device")
    picture = ann.page.get_by_alt_text("QR code").get_attribute("src").partition(",")[2]
    phone = visit(qr.scan(base64.b64decode(picture)).decode(), touch=True)
    phone.press("Play here")
    assert phone.hand() == hand
    ann.sees("This seat has moved to another device")
    phone.page.reload()
    assert phone.hand() == hand


def test_the_waiting_room(visit, site):
    ann = visit(site.url, name="Robot Wrangler")
    ann.press("With friends")
    ann.page.get_by_label("Time for a move").fill("300")
    ann.press("Open the table")
    ann.sees("300 seconds")
    invitation = ann.page.get_by_label("Invitation link", exact=True).input_value()
    assert "--" not in ann.page.locator(".card").text_content()

    visit(ann.page.url).sees("ask somebody at the table")
    bo, cy = (sit(visit, invitation, name) for name in ("Bo", "Cy"))
    again = bo.page.context.new_page()
    again.goto(invitation)
    again.wait_for_selector(".people li:has-text('Bo'):has-text('you')")
    again.close()

    choose(bo, "Leave the table")
    bo.press("Leave")
    cy.page.wait_for_selector(".people li:nth-child(2).free")
    assert seats(cy) == ["Robot Wrangler manager", "Free seat", "Cy you", "Free seat"]
    assert ann.accessibility_faults() == []

    name = ann.page.get_by_label("Name for an original client", exact=True).input_value()
    xmj = Client(json.loads(site.fetch("/api/about")[2])["reach"]["clients"])
    site.tabs.append(xmj)
    xmj.say(rq.Connect(VERSION, 0, name.replace("NAME", "Old Di", 1)))
    assert xmj.expect(nt.ConnectReply).id
    cy.page.wait_for_selector(".people li:nth-child(2):has-text('Old Di')")
    ann.press("Fill 1 empty seat")
    xmj.expect(nt.StartPlay)
    xmj.say(rq.Ready())
    cy.page.wait_for_selector(".board")


def test_the_waiting_room_keeps_its_seats_manager_and_options_over_a_restart(visit, tmp_path):
    with running(tmp_path) as site, bad_network(site.port) as network:
        key = site.lay(opponents=(FRIEND, FRIEND, FRIEND))
        ann, mei = sit(visit, link(network.url, key), "Ann"), sit(visit, link(site.url, key), "Mei")
        set_limit(ann, 500)
        network.drop()  # so that the guest is the first to be back
        site.stop()
        mei.sees("The connection is lost")
        with running(tmp_path, port=site.port):
            mei.page.wait_for_selector(".offline", state="detached")
            assert seats(mei) == ["Ann manager, away", "Mei you", "Free seat", "Free seat"]
            network.restore(lose=True)
            mei.page.wait_for_selector(".people li:has-text('away')", state="detached")
            ann.press("Fill 2 empty seats")
            assert options_of(mei)["ScoreLimit"] == 500
            names = mei.page.locator(".plate .name").all_inner_texts()
            assert len({*names}) == 4  # though Mei is a name that robots have


def test_one_press_takes_back_a_decision_past_a_flower_and_the_friend_is_told(visit, site):
    game = far_from_winning(draws="RD 3B 3B 1F")
    ann, bo = ann_and_bo(visit, site, game, training=True)
    held = ann.hand()
    ann.answer(ann.tile("WD").click)
    bo.hand()
    bo.keys("End", "d")
    ann.page.wait_for_selector(".at-bottom:has(.hand.live) .bonus")
    ann.keys("u")
    bo.sees("Ann takes back a move")
    ann.page.wait_for_selector('.hand.live [data-code="WD"]')
    assert ann.hand() == held


def test_pause_works_during_a_claim(visit, site):
    south = visit(site.url).play_on(document(every_claim(Timeout=60), human=1))
    offered = south.offered()
    south.page.keyboard.press("z")
    south.sees("Ann has paused the game")
    south.press("Ready")
    assert south.offered() == offered
