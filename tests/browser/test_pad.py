"""The score pad and the scoring table, on a phone."""

import csv
import io
import re
import subprocess

import pytest

from mjserver.records.files import load_file
from tests.browser.pad import Scorer
from tests.browser.test_records import download
from tests.club.running import running_club
from tests.support.needs import ROOT, command
from tests.support.servers import run_server
from tests.webtable.pad_entries import NAMES, entry_for
from tests.webtable.running import running
from webtable.lookup import CIRCUMSTANCES

MOST_TAPS = 25
TOO_WIDE = "document.getElementById('app').scrollWidth > innerWidth"


def assert_it_suits_a_phone(player):
    assert player.accessibility_faults() == []
    assert not player.page.evaluate(TOO_WIDE)


def round_on_the_server(folder):
    """Its hands, and the totals that the server printed, by player."""
    flags = ["--seed", 1, "--robots", 4, "--tier", "basic", "--option-file", "quick"]
    printed = run_server(folder, *flags, "--store", "games.db").stdout.split("Final scores:")[1]
    export = [*command("mjpf"), "store", "export", "games.db", "1", "-o", "game.mjpf"]
    subprocess.run(export, cwd=folder, check=True)
    session = load_file(folder / "game.mjpf")
    totals = dict(re.findall(r"(\d+) \(.*\) +(-?\d+)", printed))
    return session.game.history, [int(totals[str(person.id)]) for person in session.people]


def test_a_round_on_the_pad_has_the_servers_totals_through_a_restart_and_a_correction(
    tmp_path, visit
):
    history, totals = round_on_the_server(tmp_path)
    with running(tmp_path / "data") as site:
        ann = visit(site.url, touch=True)
        ann.expects_the_server_to_stop()
        pad = Scorer(ann, NAMES).begin()
        pad.won(3, 0)
        pad.tiles("claimed-pung:RD")
        assert pad.status() == "Tap 11 more tiles for Di"
    pad.tiles("1B")
    assert "does not answer" in pad.status()

    with running(tmp_path / "data", port=site.port):
        ann.page.reload()
        ann.press("Take away claimed pung")
        pad.score(3, 500)
        pad.save()
        assert pad.totals() == {"Ann": -1000, "Ben": -500, "Cy": -500, "Di": 2000}
        ann.press("Hand 1")
        assert_it_suits_a_phone(ann)
        ann.press("Correct")
        pad.tap("Winner", "Nobody")
        pad.save()
        assert set(pad.totals().values()) == {0}  # and East deals again, as at the start

        for number, record in enumerate(history):
            enter(pad, record, by_tiles=number < 2)
        ann.sees("Game over")
        assert pad.totals() == dict(zip(NAMES, totals, strict=True))
        assert_it_suits_a_phone(ann)
        rows = [*csv.DictReader(io.StringIO(download(ann, "Export as CSV").decode("utf-8-sig")))]
        assert [int(rows[-1][f"{name} total"]) for name in NAMES] == totals


def enter(pad, record, by_tiles):
    """The losers' hands go in as scores. tests/webtable/test_pad.py enters every tile."""
    entry, pad.taps = entry_for(record), 0
    if (winner := entry["winner"]) is None:
        pad.tap("", "Nobody: a wash-out")
        pad.save()
        return
    own = entry["players"][winner]
    pad.won(winner, entry["supplier"])
    if by_tiles:
        pad.tiles(own["tiles"])
        pad.winning_tile(own["winning"])
        for mark in set(own["marks"].split()) - {"fourth"}:
            pad.taps += 1
            pad.page.get_by_label(CIRCUMSTANCES.get(mark, "All four copies")).tap()
    for player in {0, 1, 2, 3} - ({winner} if by_tiles else set()):
        pad.score(player, record.result.scores[record.standing.seat_of(player)])
    pad.save()
    assert pad.taps <= MOST_TAPS


def test_a_long_hand_fits_25_taps_what_is_impossible_is_stopped_and_tabs_agree(site, visit):
    stored = (ROOT / "tests/webtable/samples/pads-1.json").read_text("utf-8")
    ann = visit(site.url, touch=True, script=f"localStorage['mj-table.1.pads'] ??= `{stored}`")
    pad = Scorer(ann, NAMES).begin("Taiwanese")
    pad.won(1, 1)
    pad.tiles("kong:1C chow:2C chow:5C pung:8C claimed-chow:2C 9C 9C 1F 2F 3F 4F 1S 2S 3S 4S")
    pad.winning_tile("5C")
    assert pad.status().endswith(" tai")
    assert_it_suits_a_phone(ann)
    assert pad.taps + 1 <= MOST_TAPS  # with Save

    ann.press("Take away 9 characters")
    pad.tiles("1C")
    assert pad.status() == "There are 5 of 1 characters, and a set of tiles has only 4"
    ann.page.get_by_role("button", name="1 characters", exact=True).focus()
    ann.keys("ArrowDown", "ArrowRight", "Enter")
    assert pad.status() == "This hand is not complete"
    assert ann.page.get_by_role("button", name="Take away 2 circles").is_visible()
    ann.page.get_by_role("button", name="Save").click(force=True)
    assert ann.page.locator(".tapped .tile").count() == 26 and "not complete" in pad.status()

    ann.page.go_back()
    ann.sees("Your games")
    assert_it_suits_a_phone(ann)
    ann.page.locator('a[href="#pad=sample"]').tap()
    ann.sees("Tap 11 more tiles for Di")
    second = ann.page.context.new_page()
    second.goto(ann.page.url)
    second.locator('[aria-label="Red dragon"]').tap()
    ann.sees("Tap 10 more tiles for Di")


@pytest.mark.parametrize("browser", ["firefox"], indirect=True)
def test_a_hand_is_entered_in_firefox(site, visit):
    pad = Scorer(visit(site.url), NAMES).begin()
    pad.won(1, 2)
    pad.tiles("claimed-pung:RD chow:1C chow:4D 5B 5B 2B 3B 4B")
    pad.score(2, 4)
    assert "48" in pad.status()
    pad.page.reload()
    pad.save()
    # 20 for going out and 4 for the pung, doubled for dragons. East pays double.
    assert pad.totals() == {"Ann": -96 - 8, "Ben": 192, "Cy": -48 + 12, "Di": -48 - 4}


def test_in_a_club_a_game_counts_for_a_league_once_its_players_confirm_it(tmp_path, visit):
    with running_club(tmp_path) as site:
        olga = site.organiser
        options = {"ScoreLimit": 500}
        season = olga.club("add-season", name="Spring", rules="classical", options=options)
        others = [site.member(name) for name in ("Ben", "Cy", "Diana")]
        ann = visit(olga.club("add-member", name="Ann")["link"], touch=True)
        ann.press("Sign in")
        pad = Scorer(ann, NAMES).begin()
        pad.won(3, 0)
        pad.score(3, 50)
        pad.save()
        ann.press("Count it for a league")
        ann.sees("This game is not over")
        ann.sees("other options than that season's")
        assert ann.page.locator("dialog select:invalid").count() == 2
        ann.press("Score it with the season's options")
        ann.press("Count it for a league")
        ann.press("Offer it")  # refused, since no member is called Di
        ann.page.locator("dialog select:invalid").select_option("Diana")
        assert_it_suits_a_phone(ann)
        ann.press("Offer it")
        ann.sees("Offered to Spring")
        ann.page.close()

        for member in others:
            assert olga.club("season", id=season)["standings"] == []
            (game,) = member.club("lobby")["unconfirmed"]
            member.club("confirm-game", id=game["id"], on=True)
        standings = olga.club("season", id=season)["standings"]
        points = {line["name"]: line["points"] for line in standings}
        assert points == {"Ann": -100, "Ben": -50, "Cy": -50, "Diana": 200}
