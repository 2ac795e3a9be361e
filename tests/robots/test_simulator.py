"""The simulator agrees with the referee, move by move, when both play the same tiles."""

import numpy as np
import pytest

from mjserver.rules import events as ev
from mjserver.rules import moves as mv
from mjserver.rules.melds import Shape
from mjserver.rules.position import Phase
from mjserver.rules.win import Source
from robots.expert import layout as at
from robots.expert.encoding import hand_of, seats_of, setting_of
from robots.outlook import discards_from, kept_after, outlook_of, winning_score
from tests.support import needs

HANDS = 120
FIRST = np.arange(1)


@pytest.fixture(scope="module")
def games():
    needs.module("numba")
    from tests.robots.both_games import BothGames

    compared = [game for game in map(BothGames, range(HANDS)) if not game.is_left_out()]
    assert len(compared) > 0.9 * HANDS
    for game in compared:
        game.simulate()
    return compared


def turns_of(games):
    return [turn for game in games for turn in game.turns]


def test_every_seat_makes_the_same_moves(games):
    for game in games:
        table = game.tables[0]
        for seat, holding in enumerate(game.end.holdings):
            river = table["rivers"][seat, : table["river_sizes"][seat]].tolist()
            won_on = [game.end.win.tile] * (game.end.win.supplier == seat)
            assert river == holding.discards + won_on
            assert table["drawn"][(seat - game.agent) % 4] == len(game.draws[seat])
        assert table["discards"] == game.end.discard_count
    shapes = {event.shape for game in games for event in game.of(ev.Took)}
    kongs = {event.annexed for game in games for event in game.of(ev.KongDeclared)}
    assert shapes >= {Shape.CHOW, Shape.PUNG, Shape.KONG}
    assert kongs == {False, True}


def test_hands_are_won_scored_and_settled_alike(games):
    from scripts.training.scores import gains

    for game in games:
        assert game.tables["winner"][0] == game.end.win.seat
        assert game.tables["scores"][0].tolist() == [each.score for each in game.end.holdings]
        assert gains(game.tables)[0] == game.end.changes[game.agent]


def test_the_agent_has_the_legal_moves_that_nobody_would_overrule(games):
    from scripts.training import tables as tb

    for view, tables, offered in turns_of(games):
        legal = {move for move in view.legal_moves() if not getattr(move, "calling", False)}
        if mv.MahJong() in legal:
            legal = {mv.MahJong()}
        elif view.phase is Phase.CLAIMS and tables["claim"][0] in (tb.PUNG, tb.KONG):
            legal = {move for move in legal if not isinstance(move, mv.Chow)}
        assert offered == legal


def test_the_agent_sees_what_a_robot_sees(games):
    from scripts.training.encoding import encode

    for view, tables, _ in turns_of(games):
        setting, seats = encode(tables, FIRST)
        # The real dead wall is made up two tiles at a time.
        assert abs(setting[at.LIVE, 0] - view.live_tiles) <= 1
        setting[at.LIVE] = view.live_tiles
        assert setting.tolist() == setting_of(view).tolist()
        np.testing.assert_allclose(seats, seats_of(view), atol=1e-5)


def test_waits_score_as_the_rules_say(games):
    from scripts.training import simulator
    from scripts.training import tables as tb

    scores = set()
    for view, tables, _ in turns_of(games):
        # A robot's own sums leave out exhausted kinds.
        if view.phase is not Phase.TURN or 4 in tables["seen"]:
            continue
        for _, kept in discards_from(kept_after(view, None)):
            if (outlook := outlook_of(view, kept)).missing > 1:
                continue
            hands = hand_of(*kept)[None].astype(np.int16)
            (found,) = simulator.wins(tables, FIRST, hands, tb.DISTANCES)
            wanted = np.zeros((2, at.KINDS))
            for tile, _ in outlook.helpers:
                sources = Source.WALL, Source.DISCARD
                wanted[:, tile] = [winning_score(view, kept, tile, source) for source in sources]
            assert found.tolist() == wanted.tolist()
            scores |= set(wanted.flat)
    assert len(scores) > 20
