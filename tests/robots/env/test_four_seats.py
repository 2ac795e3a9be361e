"""The PettingZoo environment keeps to its API, and to the referee."""

import pickle

import numpy as np
import pytest
from pettingzoo.test import api_test, seed_test

from mjserver.records.errors import RecordError
from mjserver.rules.legality import legal_moves
from mjserver.rules.sets.registry import RULE_SETS
from protocol.tiles import CODES, Place, parse_tiles
from robots import Chow, ConcealedKong, Pass, Pung
from robots.arena.table import play_out
from robots.env import MOVES, env, fields
from robots.tiers import strategy_for
from tests.robots.env.hands import seat_to_act, seeded_hand, stacked_hand, table_for
from tests.robots.seats import discard


# Its advice is against any dictionary of arrays, and against the empty mask of a finished hand.
@pytest.mark.filterwarnings("ignore::UserWarning:pettingzoo")
@pytest.mark.parametrize("rules", RULE_SETS)
def test_pettingzoos_own_checks_pass(rules):
    api_test(env(rules=rules))
    seed_test(lambda: env(rules=rules))
    api_test(env(rules=rules, skip_forced=False), num_cycles=10)


@pytest.mark.parametrize("rules", RULE_SETS)
def test_masks_are_the_referees_choices_and_rewards_its_settlement(rules):
    robot, paid = strategy_for("speed"), False
    for seed in range(4):
        hand, same, rewards = seeded_hand(rules, seed), seeded_hand(rules, seed), {}
        table = table_for(hand)
        for agent in table.agent_iter():
            observation, reward, over, _, _ = table.last()
            assert observation in table.observation_space(agent)
            allowed = {MOVES[action] for action in np.flatnonzero(observation["action_mask"])}
            if over:
                rewards[agent] = reward
                assert not allowed
            else:
                assert allowed == set(legal_moves(hand.position, seat_to_act(table)))
                assert len(allowed) > 1 and reward == 0
            table.step(None if over else table.ask(robot))
        play_out(same, [robot] * 4)
        assert hand.record() == same.record()
        assert [rewards[f"player_{seat}"] for seat in range(4)] == list(same.position.changes)
        paid |= any(rewards.values())
    assert paid or rules == "mcr"  # where playing for speed seldom reaches the minimum


def test_an_observation_describes_the_table_from_the_seat():
    hand = stacked_hand("9999C 5B RD", "RD RD 7D", "1F 12C 77D", "46B", then="8B 7B", wind=2)
    table = table_for(hand)
    table.step(MOVES.index(ConcealedKong(8)))
    while fields(table.last()[0]["observation"])["phase"][0]:
        table.step(table.ask("basic"))
    for move in (discard("RD"), Pung(), discard("7D")):
        table.step(MOVES.index(move))
    assert table.agent_selection == "player_2"
    seen = fields(table.last()[0]["observation"])

    def named(row):
        return {CODES[tile]: int(row[tile]) for tile in np.flatnonzero(row)}

    assert named(seen["hand"]).items() >= {"1C": 1, "2C": 1, "7D": 2, "8B": 1}.items()
    assert seen["hand"].sum() == 13 and not seen["drawn"].any()
    assert named(seen["offer"]) == {"7D": 1}
    assert named(seen["last_offered"]) == {"RD": 1, "7D": 2}
    assert [named(row) for row in seen["discards"]] == [{}, {}, {"RD": 1}, {"7D": 1}]
    assert [named(row) for row in seen["pungs"]] == [{}, {}, {}, {"RD": 1}]
    assert [named(row) for row in seen["kongs"]] == [{}, {}, {"9C": 1}, {}]
    assert [seen["unseen"][tile] for tile in parse_tiles("9C RD 7D 1F 2F")] == [0, 1, 1, 0, 1]
    assert np.argwhere(seen["bonus"]).tolist() == [[0, 0]]
    small = {name: row.tolist() for name, row in seen.items() if row.size <= 4}
    assert small == {
        "concealed_kongs": [0, 0, 1, 0],
        "called": [0, 0, 0, 0],
        "supplier": [0, 0, 0, 1],
        "seat": [0, 0, 1, 0],
        "wind": [0, 0, 1, 0],
        "phase": [0, 0, 1, 0],
        "live_tiles": [144 - 53 - 14 - 1],
    }


def test_a_call_a_chow_and_a_draw_are_observed():
    hand = stacked_hand("123456789C 123D 9D 5B", "46B WD", then="9B")
    table = table_for(hand)
    for move in (discard("5B", calling=True), Chow(Place.MIDDLE)):
        table.step(MOVES.index(move))
    south = fields(table.last()[0]["observation"])
    assert south["called"].tolist() == [0, 0, 0, 1] and not south["drawn"].any()
    assert np.argwhere(south["chows"]).tolist() == [[0, *parse_tiles("4B")]]
    table.step(MOVES.index(discard("WD")))
    assert table.agent_selection == "player_2"
    west = fields(table.last()[0]["observation"])
    assert tuple(np.flatnonzero(west["drawn"])) == parse_tiles("9B")


def test_an_illegal_action_is_refused_and_changes_nothing():
    table = table_for(hand := stacked_hand("5B"))
    before, moves = table.last()[0], hand.moves.copy()
    for action in (MOVES.index(Pass()), len(MOVES), MOVES.index(discard("5B")) - len(MOVES)):
        with pytest.raises(ValueError, match=f"action {action} is not legal now"):
            table.step(action)
    with pytest.raises(ValueError, match="player_0 must act"):
        table.step(None)
    with pytest.raises(TypeError):
        table.step(22.0)
    np.testing.assert_equal(table.last()[0], before)
    assert hand.moves == moves


def test_a_seed_fixes_the_hands_that_follow_it():
    def deals(seed):
        table = env()
        for given in (seed, None, None):
            table.reset(seed=given)
            yield table.last()[0]["observation"].tobytes()

    assert list(deals(7)) == list(deals(7))
    assert len({*deals(7), *deals(8)}) == 6


def test_a_hand_goes_on_alike_once_pickled():
    table = env()
    table.reset(seed=1)
    table.step(table.ask("basic"))
    sent = pickle.loads(pickle.dumps(table))
    for each in (table, sent):
        each.step(each.ask("basic"))
    np.testing.assert_equal(sent.last(), table.last())


def test_options_come_by_name_or_from_a_file(tmp_path):
    (tmp_path / "options").write_text("Flowers off\n")
    for options, bonus in ((None, 8), ({"flowers": False}, 0), (tmp_path / "options", 0)):
        table = env(options=options)
        table.reset(seed=1)
        seen = fields(table.last()[0]["observation"])
        assert seen["unseen"][34:].sum() + seen["hand"][34:].sum() + seen["bonus"].sum() == bonus


@pytest.mark.parametrize(
    ("arguments", "reason"),
    [
        ({"rules": "chess"}, "no rule set called 'chess'"),
        ({"rules": "mcr", "options": {"SevenPairs": 1}}, "no option called 'SevenPairs'"),
        ({"options": {"ScoreLimit": 1.5}}, "must be a whole number"),
        ({"options": "quik"}, "the presets are"),
    ],
)
def test_bad_rules_and_options_are_refused(arguments, reason):
    with pytest.raises((ValueError, RecordError), match=reason):
        env(**arguments)
