"""Standings, challenges, and what is remembered of a finished game, in Chromium."""

import json
import re
from datetime import UTC, datetime

from attrs import evolve

from mjserver import mjpf
from mjserver.records.documents import write
from mjserver.records.people import Person
from mjserver.records.session import GameSession, Tournament
from mjserver.rules.standing import Standing
from tests.browser.player import ASKED, RESULT
from tests.browser.test_records import download
from tests.support.servers import serving
from tests.webtable.running import running
from tests.webtable.staged import document, every_claim, last_hand

# Ann wins `last_hand` with 68, which East pays double: by place, +272, -68, -68 and -136.
GAME = [("1st", "Ann (you)", "272"), ("Joint 2nd", "Mei", "-68"), ("Joint 2nd", "Lan", "-68")]


def standings(player):
    rows = player.page.locator("dialog .standings tbody tr")
    rows.first.wait_for()
    texts = (row.replace("\N{MINUS SIGN}", "-") for row in rows.all_inner_texts())
    return [tuple(cell.strip() for cell in row.split("\t")) for row in texts]


def go_out(player):
    player.page.click('[data-move="m"]')
    player.page.wait_for_selector(RESULT)


def shown(player, selector):
    return " ".join(player.page.locator(selector).first.inner_text().split())


def choose(player, name):
    return player.page.get_by_label(name, exact=True).locator("option:checked").inner_text()


def test_a_game_ends_on_ranked_standings_that_outlast_a_restart(tmp_path, visit):
    expected = [*GAME, ("4th", "Ju", "-136")]
    with running(tmp_path) as site:
        ann = visit(site.url, touch=True).play_on(document(last_hand()))
        go_out(ann)
        ann.sees("Game over")
        assert standings(ann) == expected
        assert shown(ann, ".leaders") == "Ann wins"
        assert ann.accessibility_faults() == []
        table = ann.page.url
        ann.press("Back to the start")
        ann.sees("Finished")
        ann.expects_the_server_to_stop()
    with running(tmp_path, port=site.port):
        ann.page.reload()
        ann.sees("Chinese Classical · From a save")
        began = datetime.fromisoformat(ann.page.locator(".games time").get_attribute("datetime"))
        assert abs((datetime.now(UTC) - began).total_seconds()) < 600
        assert ann.accessibility_faults() == []
        ann.press("Standings")
        assert standings(ann) == expected
        ann.page.goto(table)
        ann.sees("This table has closed")
        assert standings(ann) == expected


def test_a_game_on_another_server_ends_on_standings_too(tmp_path, visit):
    (tmp_path / "last.mjpf").write_text(document(last_hand()))
    with (
        serving(tmp_path, "--load-game", "last.mjpf", "--robots", "3") as server,
        running(tmp_path / "page", "--server", str(server.address), "--name", "Ann") as site,
    ):
        ann = visit(site.url)
        go_out(ann)
        ann.sees("Game over")
        assert [(rank, total) for rank, _, total in standings(ann)] == [
            (rank, total) for rank, _, total in [*GAME, ("4th", "", "-136")]
        ]
        ann.page.close()


def test_a_tournament_ends_on_the_sum_of_its_matches_not_on_the_last(site, visit):
    earlier = Tournament(5, 2, ((-500, 400, 400, -300),))
    ann = visit(site.url).play_on(document(last_hand(), tournament=earlier))
    assert shown(ann, ".played-for") == "Match 2 of 2"
    go_out(ann)
    ann.sees("Tournament over")
    assert standings(ann) == [
        ("Joint 1st", "Mei", "332"),
        ("Joint 1st", "Lan", "332"),
        ("3rd", "Ann (you)", "-228"),
        ("4th", "Ju", "-436"),
    ]
    assert shown(ann, ".leaders") == "Mei and Lan share first place"
    assert not any("Standings after" in str(frame) for frame in ann.frames)
    ann.press("Matches")
    ann.sees("Played elsewhere")
    assert ann.accessibility_faults() == []


def test_an_earlier_match_is_replayed_while_the_next_is_on(site, visit):
    ann = visit(site.url).play_on(document(last_hand(), tournament=Tournament(5, 2)))
    go_out(ann)
    ann.sees("Match 1 of 2 over")
    assert standings(ann)[:3] == GAME
    assert shown(ann, ".leaders") == "Ann leads"
    ann.press("Next match")
    held = ann.hand()
    assert shown(ann, ".played-for") == "Match 2 of 2"
    ann.keys("j")
    ann.press("Replay match 1")
    ann.sees("Replay of match 1")
    ann.press("Share")
    ann.sees("This holds hand 4 of match 1")
    ann.page.go_back()
    assert ann.hand() == held


def test_a_challenge_shows_its_score_in_play_and_its_verdict_lasts(site, visit):
    ann = visit(site.url, touch=True).play_on(document(every_claim(), human=1, to_beat=272))
    assert shown(ann, ".played-for") == "To beat: +272"
    assert ann.accessibility_faults() == []
    go_out(ann)
    verdict = "Challenge equalled. The score to beat was +272, and you made +272."
    assert shown(ann, ".verdict") == verdict
    ann.press("Next hand")
    ann.sees("Hand 2")
    ann.page.reload()
    assert shown(ann, ".played-for") == "+272 equalled"
    ann.press("Menu")
    ann.press("Standings")
    assert shown(ann, ".verdict") == verdict
    ann.page.goto(site.url)
    ann.sees("Challenge (+272 equalled)")


def test_the_same_moves_equal_a_challenge_from_a_table_of_mixed_robots(site, visit):
    def play(player):
        player.play_hand_by_mouse()
        return player.page.locator(".scored").all_text_contents()

    ann = visit(site.url).open(mjpf.deal(7, seat=2, tier="basic").json())
    ann.page.get_by_label("Opposite", exact=True).select_option(index=1)
    opposite = choose(ann, "Opposite")
    ann.press("Play it")
    hands = play(ann)
    ann.press("Share")
    ann.page.get_by_label("What to share").select_option("A challenge")
    ann.sees(re.compile(r"This holds hand 1, from Ann's seat \(West\), with .* the score to beat"))
    challenge = download(ann, "Download the file")
    again = visit(site.url).open(challenge)
    assert choose(again, "Opposite") == opposite != choose(again, "On your left")
    again.press("Play it")
    assert play(again) == hands
    again.sees("Challenge equalled")


def named_save():
    """Bea, at place 2, is about to win the second hand."""
    people = (
        Person(1, "Tick", "moderate", "pungs"),
        Person(2, "Trick", "basic"),
        Person(3, "Bea"),
        Person(4, "Track", "wizard"),
    )
    game = last_hand()
    record = evolve(game.hand.record(), standing=Standing(dealer=1, hands=1))
    game.hand = None
    game.resume(record)
    return write.resume(GameSession(game, people, human=2)).json()


def test_a_save_keeps_its_owners_name_and_take_over_the_robots(site, visit):
    ann = visit(site.url).play_on(named_save())
    assert shown(ann, ".at-bottom .name") == "Bea"
    go_out(ann)
    ann.press("Replay")
    assert choose(ann, "Seat") == "Bea"
    ann.press("Step on")
    ann.page.get_by_label("Seat").select_option("Trick")
    ann.press("Take over")
    ann.page.wait_for_selector(ASKED)
    ann.keys("w")
    saved = json.loads(download(ann, "Download the file"))["classical"]["players"]
    assert saved[0] == {"id": 1, "name": "Tick", "robot": "moderate", "personality": "pungs"}
    assert saved[3] == {"id": 4, "name": "Track", "robot": "wizard"}
    assert saved[1] == {"id": 2, "name": "Ann"}
    ann.page.goto(site.url)
    ann.sees("Taken over")


def test_a_finished_game_remembers_its_players_seat_and_back_leaves_its_replay(site, visit):
    ann = visit(site.url).open(document(last_hand(), human=2))
    ann.press("Play on")
    ann.sees("Game over")
    ann.press("Back to the start")
    ann.press("Replay")
    assert choose(ann, "Seat") == "Ann"
    ann.press("Share")
    ann.page.get_by_label("What to share").select_option("The result")
    ann.sees("This holds hand 4, from Ann's seat (North), with a score of \N{MINUS SIGN}68.")
    assert ann.accessibility_faults() == []
    ann.page.go_back()
    ann.sees("Your games")
    assert ann.page.url == site.url


def test_a_remove_that_fails_removes_nothing(site, visit):
    ann = visit(site.url).play_on(document(every_claim(), human=1))
    held = ann.hand()
    ann.keys("q")
    ann.expected.append("net::ERR_")
    ann.page.route("**/api/end", lambda route: route.abort())
    ann.press("Remove this game")
    ann.press("Remove it")
    ann.sees("does not answer")
    assert ann.page.locator(".games li").count() == 1
    ann.page.reload()
    ann.press("Resume")
    assert ann.hand() == held
