"""The Gymnasium environment, and policies as strategies."""

from unittest.mock import patch

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env

from mjserver.rules.sets.registry import RULE_SETS
from robots import Basic, FinishOpening, Strategy
from robots.arena.table import play_out
from robots.env import MOVES, OneSeat, Policy, env, fields, one_seat
from robots.strategy import StrategyError
from robots.tiers import strategy_for
from tests.robots.env.hands import seeded_hand, stacked_hand


class Lowest(Policy):
    rule_sets = tuple(RULE_SETS)

    def __init__(self, seed=0):
        super().__init__(seed)
        self.seen = []

    def act(self, observation):
        self.seen.append(observation)
        return observation["action_mask"].argmax()


@pytest.mark.filterwarnings("ignore:An action that action_mask")
@pytest.mark.parametrize("rules", RULE_SETS)
def test_gymnasiums_own_check_passes(rules):
    check_env(gymnasium.make("mjserver/OneSeat-v0", against="speed", rules=rules).unwrapped)


def test_an_episode_is_the_hand_that_the_seated_policy_plays_in_the_arena():
    rewards = []
    for seat, name in enumerate(["basic", "moderate", "veryGood", "speed"]):
        hand, same = seeded_hand("classical", 3), seeded_hand("classical", 3)
        table, learner, seated, over = OneSeat(name, seat=seat), Lowest(), Lowest(), False
        with patch.object(one_seat, "random_hand", return_value=hand):
            observation, _ = table.reset()
        while not over:
            np.testing.assert_equal(table.action_masks(), observation["action_mask"] == 1)
            observation, reward, over, _, _ = table.step(learner.act(observation))
            assert over or reward == 0
        play_out(same, [seated if each == seat else strategy_for(name) for each in range(4)])
        assert hand.record() == same.record()
        assert reward == same.position.changes[seat]
        np.testing.assert_equal(learner.seen, seated.seen)
        rewards.append(reward)
        with pytest.raises(gymnasium.error.ResetNeeded):
            table.step(0)
    assert any(rewards)


class Told(Basic):
    def __init__(self):
        super().__init__()
        self.gains = []

    def hand_ended(self, view):
        self.gains.append((view.seat, view.changes[view.seat]))


def test_opponents_are_told_each_result_once():
    told, hand, over = Told(), seeded_hand("classical", 3), False
    table = OneSeat(told, seat=1)
    with patch.object(one_seat, "random_hand", return_value=hand):
        table.reset()
    while not over:
        assert not told.gains
        over = table.step(table.action_masks().argmax())[2]
    assert any(hand.position.changes)
    assert sorted(told.gains) == [(seat, hand.position.changes[seat]) for seat in (0, 2, 3)]


def test_a_strategy_that_is_asked_is_told_that_seats_result():
    told, table = Told(), env()
    table.reset(seed=1)
    while not table.last()[2]:
        table.step(table.ask(told if table.agent_selection == "player_2" else "moderate"))
    assert told.gains == [(2, table.rewards["player_2"])] != [(2, 0)]


def test_every_seat_and_wind_is_drawn():
    table = OneSeat("basic")
    seen = fields(np.array([table.reset(seed=seed)[0]["observation"] for seed in range(40)]))
    assert seen["seat"].any(axis=0).all() and seen["wind"].any(axis=0).all()


def test_a_hand_that_gives_no_choice_is_dealt_again():
    won_at_once, next_hand = stacked_hand("123456789C 123D 99D"), stacked_hand("5B", "46B")
    with patch.object(one_seat, "random_hand", side_effect=[won_at_once, next_hand]):
        observation, _ = OneSeat("moderate", seat=1).reset()
    assert won_at_once.position.win.seat == 0 and observation["action_mask"].sum() > 1


def test_illegal_actions_change_nothing_and_in_the_end_truncate():
    table = OneSeat("basic", seat=0, rules="simplified")
    before, _ = table.reset(seed=1)
    with pytest.warns(UserWarning, match="action_mask rules out"):
        steps = [table.step(MOVES.index(FinishOpening())) for _ in range(100)]
    assert [step[1:4] for step in steps] == [(0, False, False)] * 99 + [(0, False, True)]
    assert "action 167 is not legal now" in steps[0][4]["refused"]
    np.testing.assert_equal(steps[-1][0], before)


def test_bad_opponents_and_seats_are_refused_at_once():
    class OnlyClassical(Strategy):
        def choose(self, view, moves):
            return moves[0]

    with pytest.raises(StrategyError, match="neither a tier"):
        OneSeat("grandmaster")
    with pytest.raises(StrategyError, match="does not play"):
        OneSeat(OnlyClassical(), rules="mcr")
    with pytest.raises(ValueError, match="seat must be"):
        OneSeat(seat=4)


def test_a_policy_that_ignores_the_mask_is_told_so():
    class Stubborn(Policy):
        def act(self, observation):
            return -1

    with pytest.raises(StrategyError, match="action -1 is not legal now"):
        play_out(stacked_hand(), [Stubborn()] * 4)
