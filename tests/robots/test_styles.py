"""Each strategy flag moves the statistic that it names."""

from functools import cache
from statistics import fmean

import pytest

from mjserver.rules import moves as mv
from mjserver.rules.melds import Shape
from protocol.tiles import MAJORS, SUITS
from robots import Strategy, outlook
from robots.cli.player import player
from robots.cli.style_flags import personality_from
from robots.strategy import next_moves
from robots.style import Personality, Style
from robots.tiers import robot_for
from tests.robots.seats import discard, hands_played_by, view_of
from tests.rules.staging import stage

HANDS = 16


def personality(flags):
    return personality_from(player.make_context("mj-player", flags.split()).params)


class Observed(Strategy):
    def __init__(self, flags):
        self.robot = robot_for("wizard", 1, personality(flags))
        self.choices, self.tiles, self.missing = [], [], []

    def choose(self, view, moves):
        move = self.robot.choose(view, moves)
        self.choices.append((move, moves))
        if isinstance(move, mv.Discard):
            self.tiles.append([*view.mine.tiles, *(t for m in view.mine.melds for t in m.tiles)])
            self.missing.append(outlook(view, move).missing - outlook(view).missing)
        return move

    def claims(self, kinds):
        return sum(isinstance(move, kinds) for move, _ in self.choices)

    def share(self, *groups):
        """Of its tiles, in whichever of the groups it has most of."""
        return fmean(max(fmean(t in g for t in tiles) for g in groups) for tiles in self.tiles)


@cache
def observed(flags=""):
    strategy = Observed(flags)
    list(hands_played_by(strategy, HANDS))
    return strategy


def test_chowness():
    chows = [observed(f).claims(mv.Chow) for f in ("--chowness -1", "", "--chowness 1")]
    assert 0 == chows[0] < min(chows[1:])
    # The quickest hand: it gives up a tile of distance less often than a robot with no leaning.
    assert sum(observed("--chowness 1").missing) < sum(observed().missing)


def test_hiddenness():
    flags = ("--hiddenness 1", "--hiddenness 0.4", "")
    claims = [observed(f).claims(mv.Chow | mv.Pung | mv.Kong) for f in flags]
    assert 0 == claims[0] < claims[1] < claims[2]


def test_a_hidden_robot_still_claims_to_win():
    view = view_of(stage("West discards 4D", south="123B 456B 789C 23D 55C"))
    robot = robot_for("veryGood", 0, personality("--hiddenness 1"))
    assert next_moves(robot, view) == [mv.MahJong()]


def test_majorness():
    shares = [observed(f).share(MAJORS) for f in ("", "--majorness 0.4", "--majorness 1")]
    assert shares[0] + 0.05 < shares[1] < shares[2]
    for move, moves in observed("--majorness 1").choices:
        if isinstance(move, mv.Discard) and move.tile in MAJORS:
            assert all(other.tile in MAJORS for other in moves)


def test_suitness():
    assert observed("--suitness 1").share(*SUITS) > observed().share(*SUITS) + 0.05


def test_randomness():
    flags = ("", "--randomness 1", "--randomness 4")
    setbacks = [fmean(observed(f).missing) for f in flags]
    assert setbacks[0] < setbacks[1] < setbacks[2]


def test_a_short_list_goes_on_with_its_last_value():
    assert personality("--chowness 0,-1,1 --suitness 0.5 --hysteresis 4") == Personality(
        tuple(Style(chowness=chowness, suitness=0.5) for chowness in (0, -1, 1)), 4
    )


@pytest.mark.parametrize(("hysteresis", "switches"), [(0, True), (1000, False)])
def test_hysteresis_holds_a_robot_to_its_strategy(hysteresis, switches):
    view = view_of(stage("South draws 9B", south="12345678B 44D RD RD EW"))
    robot = robot_for("moderate", 0, personality(f"--suitness 0,1 --hysteresis {hysteresis}"))
    assert next_moves(robot, view) == [discard("4D" if switches else "EW")]


def test_a_robot_keeps_to_the_strategy_that_its_play_shows():
    table = stage("South draws 9B", south="[123B] [456B] 78B 44D RD RD EW")
    assert {meld.shape for meld in view_of(table).mine.melds} == {Shape.CHOW}
    robot = robot_for("moderate", 0, personality("--suitness 0,1 --hysteresis 1000"))
    assert next_moves(robot, view_of(table)) == [discard("4D")]
