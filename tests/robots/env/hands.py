"""The four-seat environment on a hand that the test chooses, and can look into."""

from unittest.mock import patch

from mjserver.rules.hand import Hand
from mjserver.rules.sets.registry import rule_set
from mjserver.rules.standing import Standing
from mjserver.rules.wall import Wall
from robots.env import env, four_seats
from tests.rules.staging import dealt


def seeded_hand(rules, seed):
    options = rule_set(rules).options
    return Hand(options, Standing(), Wall.from_seed(seed, options))


def stacked_hand(*tiles, wind=0, **wall):
    """A Classical hand, with each seat's tiles filled up to those that it is dealt."""
    return Hand(
        rule_set("classical").options, Standing(wind=wind), dealt(*tiles, **wall).game.hand.wall
    )


def table_for(hand, skip_forced=True):
    table = env(hand.position.options.rules, skip_forced=skip_forced)
    with patch.object(four_seats, "random_hand", return_value=hand):
        table.reset()
    return table


def seat_to_act(table):
    """None once the hand is over."""
    agent = table.agent_selection
    return None if table.terminations[agent] else int(agent.removeprefix("player_"))
