"""The compiled simulated tables agree with the rules, on hands that the rules have played."""

from copy import deepcopy
from types import SimpleNamespace

import numpy as np
import pytest

from mjserver.rules import moves as mv
from mjserver.rules.options import Options
from mjserver.rules.win import Source
from robots import Strategy
from robots.arena.contest import Contest
from robots.arena.table import play_out
from robots.expert import layout as at
from robots.expert.encoding import hand_of, seats_of, setting_of
from robots.outlook import discards_from, kept_after, outlook_of, winning_score
from robots.tiers import robot_for
from tests.support import needs


class Witness(Strategy):
    def __init__(self):
        super().__init__()
        self.robot, self.views = robot_for("veryGood"), []

    def choose(self, view, moves):
        move = self.robot.choose(view, moves)
        if isinstance(move, mv.Discard) and not view.mine.calling:
            self.views.append(deepcopy(view))
        return move


def witnessed(hand):
    """Its events, and the view before each discard."""
    events, witness = [], Witness()

    def noted(new):
        events.extend(new)
        return new

    def play(seat, move):
        return noted(hand.play(seat, move))

    told = SimpleNamespace(position=hand.position, deal=lambda: noted(hand.deal()), play=play)
    play_out(told, [witness] * 4)
    return events, witness.views


@pytest.fixture(scope="module")
def turns():
    """Pairs of a seat's view and a simulated table at the same moment."""
    needs.module("numba")
    from scripts.training import logs, tables

    pairs = []
    for wall in range(36):
        hand = Contest((), Options(), 9).hand(4 * wall)
        events, views = witnessed(hand)
        replayed, made, _ = logs.decisions(hand.position.standing.wind, logs.steps_of(events))
        discarding = replayed[made[:, 0] == tables.DISCARD]
        for view in views:
            same = discarding[discarding["discards"] == view.discard_count]
            pairs += [(view, same)] * len(same)
    assert len(pairs) > 800
    return pairs


def test_a_agent_sees_what_a_robot_sees(turns):
    from scripts.training.encoding import encode

    for view, table in turns:
        setting, seats = encode(table, np.arange(1))
        assert (table["hands"][0, view.seat] == hand_of(view.mine.counts, view.mine.melds)).all()
        # The real dead wall is made up two tiles at a time.
        assert abs(setting[at.LIVE, 0] - view.live_tiles) <= 1
        setting[at.LIVE] = view.live_tiles
        assert setting.tolist() == setting_of(view).tolist()
        np.testing.assert_allclose(seats, seats_of(view), atol=1e-5)


def test_wins_score_as_the_rules_say(turns):
    from scripts.training import simulator, tables

    scores = set()
    for view, table in turns:
        for _, kept in discards_from(kept_after(view, None)):
            outlook = outlook_of(view, kept)
            # A robot's own sums leave out exhausted kinds and the wall's last tile.
            if outlook.missing > 1 or 4 in table["seen"] or not view.live_tiles:
                continue
            hands = hand_of(*kept)[None].astype(np.int16)
            (found,) = simulator.wins(table, np.arange(1), hands, tables.DISTANCES)
            wanted = np.zeros((2, at.KINDS))
            for tile, _ in outlook.helpers:
                sources = Source.WALL, Source.DISCARD
                wanted[:, tile] = [winning_score(view, kept, tile, source) for source in sources]
            assert found.tolist() == wanted.tolist()
            scores |= set(wanted.flat)
    assert len(scores) > 20
