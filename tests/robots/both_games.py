"""One hand played twice: by the referee, and by the simulator. It needs Numba."""

from copy import deepcopy

import numpy as np

from mjserver.rules import events as ev
from mjserver.rules import moves as mv
from mjserver.rules.melds import PLACES
from mjserver.rules.options import Options
from mjserver.rules.position import Phase
from mjserver.rules.win import Source
from protocol.tiles import HIDDEN
from robots import Strategy
from robots.arena.contest import Contest
from robots.arena.table import play_out
from robots.expert import layout as at
from robots.expert.encoding import hand_of
from scripts.training import simulator
from scripts.training import tables as tb
from scripts.training.opponent_model import INPUTS, opponent_move, weights_of

FIRST = np.arange(1)


def quick_model():
    """An opponent model that plays for speed, and goes by nothing but its own tiles."""
    liking = np.zeros((1, INPUTS), "f4")
    liking[0, : tb.MAH_JONG] = -4.5, -4.25, -4, -2, 4, 4, 4, 0, 0
    liking[0, 18:46] = np.outer([0, 0.25, 0.5, 0.75, 0.5, 0.25, 0], [1, 1, 1, 0]).ravel() / -2
    liking[0, 46] = -10
    one = np.ones((1, 1), "f4")
    return tb.DISTANCES, weights_of([(liking, 100 * one), (one, 0 * one), (one, 0 * one)])


MODEL = quick_model()


def as_move(move, tile):
    plain = {tb.PUNG: mv.Pung, tb.KONG: mv.Kong, tb.PASS: mv.Pass, tb.MAH_JONG: mv.MahJong}
    with_tile = {
        tb.CONCEALED_KONG: mv.ConcealedKong,
        tb.ADD_TO_PUNG: mv.AddToPung,
        tb.DISCARD: mv.Discard,
    }
    if move <= tb.UPPER:
        return mv.Chow(PLACES[move])
    return plain[move]() if move in plain else with_tile[move](int(tile))


def moment(discards, claiming, hand):
    return discards, claiming, tuple(hand[: at.GAP].astype(int))


class ModelPlayer(Strategy):
    """Plays the referee's four seats as the opponent model would, and notes one seat's choices."""

    def __init__(self, agent):
        super().__init__()
        self.agent, self.choices = agent, {}

    def choose(self, view, moves):
        if isinstance(moves[0], mv.DeclareBonus):
            return moves[0]
        if view.phase is Phase.OPENING:
            return mv.FinishOpening()
        claiming, tables = view.phase is Phase.CLAIMS, tb.empty_tables(1)
        tables["hands"][0, view.seat] = hand = hand_of(view.mine.counts, view.mine.melds)
        drawn = HIDDEN if view.source is Source.DISCARD else view.mine.last_drawn
        tables["tile"] = view.offer if claiming else drawn
        chowing = claiming and view.seat == (view.supplier + 1) % 4
        move = as_move(*opponent_move(tables[0], view.seat, claiming, chowing, MODEL))
        move = mv.MahJong() if mv.MahJong() in moves else move
        if view.seat == self.agent:
            self.choices[moment(view.discard_count, claiming, hand)] = deepcopy(view), move
        return move


class BothGames:
    """A hand that the referee has played, and the same tiles in the simulator."""

    def __init__(self, wall):
        hand, self.agent = Contest((), Options(), 9).hand(4 * wall + 1), wall // 4 % 4
        play_out(hand, [player := ModelPlayer(self.agent)] * 4)
        self.end, self.choices, self.events = hand.position, player.choices, hand.record().events()
        self.tables = tables = tb.empty_tables(1)
        tables["agent"], tables["wind"] = self.agent, self.end.standing.wind
        self.draws = [[e.tile for e in self.of(ev.Drew) if e.seat == seat] for seat in range(4)]
        self.turns = []

    def of(self, kind):
        return [event for event in self.events if isinstance(event, kind)]

    def is_left_out(self):
        """Whether the hand has something that the simulator is known to do otherwise."""
        end = self.end
        return (
            end.live_tiles <= 1
            or max(map(len, self.draws)) > self.tables["wall"].shape[2]
            or end.win.source is Source.ROBBED
            or end.holdings[end.win.seat].liable is not None
        )

    def simulate(self):
        """Keeps the table and the referee's view at each of the agent's choices."""
        tables, discards = self.tables, [event.tile for event in self.of(ev.Discarded)]
        for seat, tiles in enumerate(self.draws):
            tables["wall"][0, (seat - self.agent) % 4, : len(tiles)] = tiles
        simulator.begin(tables, MODEL)
        while (table := tables[0])["phase"] != tb.OVER:
            _, told, _ = simulator.options(tables, FIRST, tb.DISTANCES)
            now = moment(table["discards"], table["phase"] == tb.ASKED, table["hands"][self.agent])
            if len(told) > 1 or now in self.choices:
                view, move = self.choices[now]
                self.turns.append((view, tables.copy(), {as_move(*row[:2]) for row in told}))
                told = told[[as_move(*row[:2]) == move for row in told]]
                if isinstance(move, mv.Chow | mv.Pung):
                    told = told[told[:, simulator.THROWN] == discards[table["discards"]]]
            simulator.take(tables, FIRST, told, MODEL)
