"""A value network plays simulated hands, and looks a turn ahead in some of its positions."""

from typing import NamedTuple

import numpy as np
from attrs import astuple

from protocol.tiles import HIDDEN
from robots.expert import layout as at
from robots.expert.features import features
from robots.expert.network import read_network
from robots.expert.plans import ANY
from robots.expert.prospects import WIN, WIN_SCORE, prospects
from robots.expert.rivals import read_rivals
from robots.expert.stakes import Stakes, compute_stakes
from scripts.training import simulator
from scripts.training import tables as tb
from scripts.training.encoding import encode
from scripts.training.lookahead import Turn, a_turn_ahead, worth_trying
from scripts.training.opponent_model import weights_of

# Beside the move made, one is sampled that is most often a close one, and one that may be poor.
_TEMPERATURES = (4, 15)
SLOTS = 1 + len(_TEMPERATURES)
# The share of positions sampled, and how many more if the second best move is within some points.
_SAMPLED, _IF_CLOSE, _CLOSE = 0.18, 0.5, 12
_BIAS, _BIASED_SHARE = 25, 0.15
_AT_ONCE = 384
_ENDED, _CLAIMED = -1, -2


class Samples(NamedTuple):
    """The last axis is for positions. Hands and outcomes have one for their slots before it."""

    hands: np.ndarray
    outcomes: np.ndarray
    settings: np.ndarray
    worth: np.ndarray


class Agent:
    def __init__(self, network, reading, model):
        self.network, self.reading, self.model = network, reading, model

    def consider(self, tables, places):
        """Evaluate every option at these tables."""
        settings, seats = encode(tables, places)
        reading = read_rivals(self.reading, settings, seats)
        self.settings, self.stakes = compute_stakes(settings, seats, reading)
        self.hands, self.told, self.positions = simulator.options(tables, places, tb.DISTANCES)
        parts = []
        for start in range(0, len(self.hands), _AT_ONCE):
            some = slice(start, start + _AT_ONCE)
            settings = self.settings.take(self.positions[some], axis=1)
            seen = features(self.hands[some].T.astype("f4", order="C"), settings)
            parts.append((prospects(self.network, seen), seen.losing, seen.missing))
        self.safe, self.losing, self.missing = map(np.hstack, zip(*parts, strict=True))
        _, _, thrown, score = self.told.T
        won = np.flatnonzero(score)
        self.safe[:, won] = 0
        self.safe[WIN, won], self.safe[WIN_SCORE, won] = 1, score[won]
        self.ahead, self.values = self.stakes.weigh(self.safe, self.losing, thrown, self.positions)

    def best(self, values):
        """The option with the highest of these at each table."""
        order = np.lexsort((values, self.positions))
        return order[np.cumsum(np.bincount(self.positions)) - 1]

    def roll_out(self, tables, rng, shaping):
        """Play with some exploration, and return the samples. `shaping` is in points a tile."""
        # Some hands lean to one plan, or against claiming, so that these are tried at all.
        biases = np.eye(7)[rng.integers(7, size=len(tables))].T
        biases *= _BIAS * (rng.random(len(tables)) < _BIASED_SHARE)
        biases[ANY] += shaping
        turns = []
        simulator.begin(tables, self.model)
        while len(places := np.flatnonzero(tables["phase"] != tb.OVER)):
            self.consider(tables, places)
            against = np.vstack([self.missing, self.hands[:, at.EXPOSED]])
            noise = -(biases[:, places[self.positions]] * against).sum(axis=0)
            noise += rng.gumbel(0, 0.5, len(noise))
            noise += rng.gumbel(0, 5, (len(places), 10))[
                self.positions, self.told[:, simulator.MOVE]
            ]
            chosen = self.best(self.values + noise)
            turns.append(self._record(tables, places, chosen, rng))
            simulator.take(tables, places, self.told[chosen], self.model)
        return self._samples(turns, len(tables), rng)

    def _record(self, tables, places, chosen, rng):
        """What looking ahead needs of these positions, with the positions on the last axis."""
        move, tile, thrown, _ = self.told.T
        slots, spare = [chosen], []
        # The first alternative is another move. The second may be another discard after a claim.
        left = (move != move[chosen][self.positions]) | (tile != tile[chosen][self.positions])
        for temperature in _TEMPERATURES:
            other = self.best(
                np.where(left, self.values + rng.gumbel(0, temperature, len(move)), -1e9)
            )
            slots.append(np.where(left[other], other, chosen))
            left = ~np.isin(np.arange(len(move)), slots)
        for slot in slots:
            alike = (move == move[slot][self.positions]) & (thrown != HIDDEN)
            ranks = np.full((at.KINDS, len(places)), -np.inf)
            ranks[thrown[alike], self.positions[alike]] = self.values[alike]
            spare.append(worth_trying(ranks, thrown[slot]))
        slots, spare = np.array(slots), np.hstack(spare)
        hands = self.hands[slots.ravel()]
        # They all face the next turn that really came, so they must be as far from it.
        hands[:, at.GAP] = np.tile(self.hands[chosen, at.GAP], SLOTS)
        wins = simulator.wins(tables, np.tile(places, SLOTS), hands, tb.DISTANCES)
        undrawn = self.settings.copy()
        drew = tables["phase"][places] == tb.TURN
        undrawn[tables["tile"][places[drew]], drew] += 1
        by_slot = hands.T, np.moveaxis(wins, 0, -1), self.losing[slots.ravel()], spare
        lead = abs(self.values[chosen] - self.values[slots[1]]) * (4 / self.stakes.worth[WIN_SCORE])
        wanted = rng.random(len(places)) < _SAMPLED + _IF_CLOSE * np.exp(-lead / _CLOSE)
        return (
            (places, move[chosen], thrown[chosen], drew, wanted, slots, self.settings),
            [part.reshape(*part.shape[:-1], SLOTS, -1) for part in by_slot],
            (undrawn, *astuple(self.stakes, recurse=False)),
        )

    def _samples(self, turns, size, rng):
        (places, moves, thrown, drew, wanted, slots, now), by_slot, ahead = (
            [np.concatenate(parts, axis=-1) for parts in zip(*group, strict=True)]
            for group in zip(*turns, strict=True)
        )
        _, worth, risks, charges = ahead
        # The setting of the next turn is the real one, so the rivals get on as they really do.
        following, latest = np.empty(len(places), int), np.full(size, _ENDED)
        for position in reversed(range(len(places))):
            last_round = now[at.LIVE, position] < 4 and latest[places[position]] == _ENDED
            following[position] = position if last_round else latest[places[position]]
            # It must stand for a round in which nothing came that the hand would claim.
            if moves[position] != tb.PASS:
                latest[places[position]] = position if drew[position] else _CLAIMED
        (sampled,) = (wanted & (following >= 0) & (moves != tb.MAH_JONG)).nonzero()
        repeats = slots[:, sampled] == slots[0, sampled]
        repeats[0] = False
        outcomes = np.empty((4, *repeats.shape), "f4")
        for slot, index in np.array_split(np.argwhere(~repeats).T, 1 + repeats.size // 100, axis=1):
            hands, wins, losing, spare = (part[..., slot, sampled[index]] for part in by_slot)
            later, *stakes = (part.take(following[sampled[index]], axis=-1) for part in ahead)
            before = now[at.DANGER], risks, charges
            for then, past in zip((later[at.DANGER], *stakes[1:]), before, strict=True):
                _keep_danger(then, past[:, sampled[index]], thrown[sampled[index]])
            hands, settings = hands.astype("f4", order="C"), now.take(sampled[index], axis=1)
            turn = Turn(hands, settings, later, Stakes(*stakes), wins, losing, spare)
            outcomes[:, slot, index] = a_turn_ahead(self.network, turn)
        outcomes = np.where(repeats, outcomes[:, :1], outcomes)
        return Samples(by_slot[0][..., sampled], outcomes, now[:, sampled], worth[:, sampled])


def _keep_danger(later, now, thrown):
    """The tile that was really discarded is no safer for the hands that kept it."""
    np.maximum(later, now, out=later, where=np.arange(at.KINDS)[:, None] == thrown)


def agent_in(folder, network=None):
    """With the folder's networks, unless a value network is given."""
    model = tb.DISTANCES, weights_of(read_network(folder / "opponent_model.npz"))
    network = network or read_network(folder / "values.npz")
    return Agent(network, read_network(folder / "rivals.npz"), model)
