"""The script that compares two strategies by the decisions where they differ."""

import random

from click.testing import CliRunner

from mjserver.rules.options import Options
from robots.arena.contest import Contest
from robots.arena.table import play_out
from robots.tiers import robot_for
from scripts.training.replays import Comparison, main

BASIC, MODERATE = robot_for("basic"), robot_for("moderate")


def hand_on(wall):
    return Contest((), Options(), 3).hand(4 * wall + 1)


def test_on_the_real_wall_the_gains_add_up_to_the_difference_of_the_results():
    def points(strategy, seat):
        play_out(hand := hand_on(seat), [strategy if s == seat else MODERATE for s in range(4)])
        return hand.position.changes[seat]

    comparison = Comparison(MODERATE, BASIC, MODERATE, replays=1)
    differences = [points(MODERATE, seat) - points(BASIC, seat) for seat in range(4)]
    assert any(differences)
    for seat, difference in enumerate(differences):
        assert sum(comparison.gains(hand_on(seat), seat, shuffle=lambda _: None)) == difference


def test_each_replay_has_another_wall():
    comparison = Comparison(MODERATE, BASIC, MODERATE, replays=1)
    one, other = (comparison.gains(hand_on(0), 0, random.Random(n).shuffle) for n in (1, 2))
    assert len(one) == len(other)
    assert one != other


def test_a_strategy_gains_nothing_on_itself():
    result = CliRunner().invoke(main, ["moderate", "speed", "--hands", "2"])
    assert result.output == "2 hands, 0 decisions differ: +0.0 ±0.0 points a hand\n"


def test_an_unknown_strategy_is_named():
    result = CliRunner().invoke(main, ["moderate", "nobody"])
    assert result.exit_code == 1
    assert "nobody" in result.output
