import pickle
from collections import Counter

import pytest

from mjserver.records.people import TIERS
from mjserver.rules import moves as mv
from protocol.tiles import TILE_BY_CODE, parse_tiles
from robots import Strategy
from robots.advice import Wait, advise, summarise
from robots.tiers import robot_for
from tests.robots.seats import discard, hands_played_by, view_of
from tests.rules.staging import EAST, NORTH, READY, WEST, dealt, stage

ONE, FOUR = parse_tiles("1D 4D")


def test_the_best_discard_comes_with_its_live_tiles():
    best, second, *_ = advise(view_of(stage("South draws NW", south=READY, discarded="1D 1D 4D")))
    assert (best.move, best.missing, best.helpers) == (discard("NW"), 1, ((ONE, 2), (FOUR, 3)))
    assert best.reason.startswith("Waiting on 5 live tiles")
    assert 40 <= best.likely_score <= 60
    assert second.missing == 2
    assert second.win_chance < best.win_chance
    assert second.expected < best.expected


def test_a_win_is_scored_by_the_rules():
    best = advise(view_of(stage("West discards 4D", south=READY)))[0]
    assert (best.move, best.missing, best.likely_score) == (mv.MahJong(), 0, 40)
    assert best.expected == 4 * 40


def test_a_claim_says_what_to_discard_next():
    best = advise(view_of(stage("West discards RD", south="RD RD 123B 456C 78D 99B NW")))[0]
    assert best.move == mv.Pung()
    assert best.reason.startswith("Then discard North wind. Waiting on 8 live tiles")


def test_danger_follows_what_the_others_have_shown():
    table = stage(
        "South draws 5B", south="5D NW", west="[234B] [678B] [999B]", discarded="NW NW NW", live=30
    )
    table.position.discard_count = 45
    table.position.holdings[WEST].discards += parse_tiles("5D 4C 6C 3D 7D 2C 8D 6D 5C 4D")
    advice = {each.move: each for each in advise(view_of(table))}
    bamboo, circle, wind = (advice[discard(code)] for code in ("5B", "5D", "NW"))
    assert bamboo.danger > circle.danger > wind.danger
    assert (bamboo.cannon, circle.cannon) == (True, False)
    assert "pay for everybody" in bamboo.reason


def test_summary_has_waits_and_worth():
    hand = "[RD RD RD] [1F] 999B 678C 23D 55C"
    summary = summarise(view_of(stage("North draws NW", south=hand, discarded="4D")))
    won = (20 + 4 + 4 + 8) * 2
    assert summary.waits == (Wait(ONE, 4, won), Wait(FOUR, 3, won))
    assert summary.losing_score == (4 + 4 + 8) * 2
    assert summary.unseen[TILE_BY_CODE["RD"]] == 1


def test_there_is_no_advice_without_a_move():
    assert advise(view_of(stage("South draws 1B"), NORTH)) == []
    table = stage("South draws 4D", south=READY)
    assert summarise(view_of(table)).missing == 0
    table.play("South goes out")
    assert advise(view_of(table)) == []
    assert summarise(view_of(table)) is None


@pytest.mark.parametrize("tier", TIERS)
def test_advice_ranks_every_legal_move_as_the_tier_plays(tier):
    class Pupil(Strategy):
        asked = 0

        def choose(self, view, moves):
            advice = advise(view, tier)
            assert Counter(each.move for each in advice) == Counter(moves)
            assert advice[0].move == robot_for(tier).choose(view, moves)
            assert all(0 <= each.win_chance <= 1 and each.reason for each in advice)
            values = advice, summarise(view)
            assert pickle.loads(pickle.dumps(values)) == values
            self.asked += 1
            return advice[0].move

    pupil = Pupil()
    list(hands_played_by(pupil, 2))
    assert pupil.asked > 10


@pytest.mark.parametrize("hand", ["123456789C 1111D", "[111D] 123456789C 1D"])
def test_a_hand_that_lacks_only_a_fifth_copy_is_not_waiting(hand):
    summary = summarise(view_of(stage("West discards RD", south=hand)))
    assert (summary.missing, summary.waits) == (2, ())
    helpers = dict(summary.helpers)
    assert ONE not in helpers
    assert helpers[FOUR] == 4


def test_original_call_cannot_win_on_a_hand_that_is_not_waiting():
    table = dealt(east="123456789C 1111D RD")
    table.play("all finish")
    advice = {each.move: each for each in advise(view_of(table, EAST))}
    # The first leaves it wanting a fifth 1D, and the second two tiles short.
    for code in ("RD", "1C"):
        call = advice[discard(code, calling=True)]
        assert (call.win_chance, call.likely_score) == (0, 0)
        assert call.expected < 0 < advice[discard(code)].win_chance
        assert "could never win" in call.reason
    assert advice[discard("1D", calling=True)].win_chance > 0
