"""Many practice hands at once, for one seat, to learn values from.

This is a model and not the game. The rivals draw and throw by a rule of thumb, and in place of
their winning there is the chance of it, from robots/data/pace.npz. That makes a hand a hundred
times cheaper than real self-play, and far less noisy. Wins are scored by the real rules.
"""

import numpy as np
from attrs import evolve, frozen

from mjserver.rules.declaring import best_win
from mjserver.rules.items import DeclaredHand
from mjserver.rules.melds import PLACES, Meld, Shape, claimed_meld
from mjserver.rules.options import DOUBLE, Options
from mjserver.rules.position import Source, Win
from mjserver.rules.shapes import list_tiles
from protocol.tiles import BONUS, PLAYING
from robots.expert import layout as at
from robots.expert.features import features
from robots.expert.plans import ANY, PAIRS
from robots.expert.prospects import LOSS, LOSS_SCORE, WIN, WIN_SCORE
from robots.expert.rivals import LONGEST_HAND, pace

KINDS = len(PLAYING)
BONUS_SHARE = 8 / 144
# An action is one of these, times KINDS, plus a tile. The chows take three numbers.
KEEP, PASS, PUNG, KONG, CONCEALED_KONG, ADD_TO_PUNG, CHOW = range(7)
# How much a rival likes a tile for each other tile that it holds.
COMPANY = (3 * np.eye(KINDS) + 1.3 * (at.APART == 1) + 0.8 * (at.APART == 2)).astype("f4")


@frozen
class Rivals:
    liking: tuple
    """For each of `layout.SORTS`."""
    whim: float
    skipping: float
    """The chance that a pung takes our turn away."""
    speed: float


MILD = Rivals((0.7, 0.4, 0, 0.1, 0.6), whim=0.6, skipping=0, speed=1)
STERN = Rivals((0.1, 0.1, 0, 0.3, 0.8), whim=1.0, skipping=0.08, speed=1.15)
"""Set so that their discards, and the wins of a robot playing for speed, are as in real games."""


def meld_for(action):
    kind, tile = divmod(action, KINDS)
    if kind >= CHOW:
        return claimed_meld(Shape.CHOW, tile, PLACES[kind - CHOW])
    shape = Shape.PUNG if kind == PUNG else Shape.KONG
    return Meld(shape, tile, kind != CONCEALED_KONG, kind == ADD_TO_PUNG) if kind > PASS else None


def change_for(action):
    """What an action adds to a hand's row. An impossible chow takes tiles that nobody has."""
    (kind, tile), meld = divmod(action, KINDS), meld_for(action)
    if meld is None:
        return np.full(at.HAND_SIZE, -9 * (kind >= CHOW))
    change = at.set_row(meld).copy()
    np.subtract.at(change, list(meld.tiles), 1)
    if kind == ADD_TO_PUNG:
        change -= at.set_row(Meld(Shape.PUNG, tile, exposed=True))
    change[tile] += {CONCEALED_KONG: 0, ADD_TO_PUNG: 3}.get(kind, 1)
    return change


CHANGES = np.array([change_for(action) for action in range(9 * KINDS)], np.int16)


def varied_options(rng):
    def pick(*values):
        return values[rng.integers(len(values))]

    return Options(
        score_limit=pick(200, 500, 1000, 1000, 4000),
        mah_jong_score=pick(0, 10, 20, 20, 20, 50),
        seven_pairs=pick(False, True),
        flowers=pick(False, True, True),
        concealed_fully=pick(0, 1, 1, 2) * DOUBLE,
        concealed_almost=pick(0, 0, 1, 2) * DOUBLE,
        losers_settle=pick(False, True, True),
    )


class Solitaire:
    def __init__(self, size, rng, varied, kind):
        """`varied` is the share of the hands that are not played under the default options."""
        self.rng, self.kind = rng, kind
        plain = Options()
        self.options = [
            varied_options(rng) if rng.random() < varied else plain for _ in range(size)
        ]
        self.winds = rng.integers(4, size=(size, 2)).tolist()
        self.melds = [[] for _ in range(size)]
        self.bonus = [
            {tile for tile in BONUS if options.flowers and rng.random() < 0.095}
            for options in self.options
        ]
        self.settings = np.array([self._fixed_setting(hand) for hand in range(size)])
        self.walls = rng.permuted(np.tile(np.arange(136) // 4, (size, 1)), axis=1)
        dealt = np.eye(KINDS, dtype="f4")[self.walls[:, :52].reshape(size, 4, 13)].sum(axis=2)
        self.hands = np.zeros((size, at.HAND_SIZE), np.int16)
        self.hands[:, at.HELD], self.rivals = dealt[:, 3], dealt[:, :3]
        self.rival_sets = np.zeros((size, 3), int)
        self.drawn = np.full(size, 52)
        self.settings[:, at.UNSEEN] = 4 - dealt[:, 3]
        self.settings[:, at.GAP] = [seat for seat, _ in self.winds]
        self.settings[:, at.LIVE] = 71
        self.playing, self.loose = np.ones(size, bool), np.zeros(size, bool)
        self.waits, self.losing = np.zeros((size, KINDS), bool), np.zeros(size, "f4")
        # Since each hand's latest choice: how it has ended, and the chance that it has not.
        self.ended, self.open = np.zeros((size, 4), "f4"), np.ones(size, "f4")
        self._note(np.arange(size), features(self.hands, self.settings), np.arange(size))

    def _fixed_setting(self, hand):
        return at.fixed_setting(self.options[hand], *self.winds[hand], tuple(self.bonus[hand]))

    def _note(self, hands, seen, rows):
        waiting = seen.missing[[ANY, PAIRS]][:, rows, None] == 1
        self.waits[hands] = (seen.helps[:, rows][[ANY, PAIRS]] & waiting).any(axis=0)
        self.losing[hands] = seen.losing[rows]

    def advance(self):
        """Play a turn of each hand. Returns the choices that arise, in order of hand.

        They are the hand, the action, and the row and the setting that it leads to.
        """
        gap = self.settings[:, at.GAP]
        self._risk(np.flatnonzero(self.playing & (gap == 3)))
        self.playing &= self.settings[:, at.LIVE] > 0
        gap[(gap == 0) & ~self.loose & (self.rng.random(len(gap)) < self.kind.skipping)] = 2
        ours, theirs = (np.flatnonzero(self.playing & when) for when in (gap == 0, gap > 0))
        hands, actions = np.hstack([*self._our_turn(ours), *self._their_turn(theirs)])
        rows, kinds = self.hands[hands] + CHANGES[actions], actions // KINDS
        spare = (kinds == KEEP) | (kinds == PUNG) | (kinds >= CHOW)
        origins, _, left = at.each_discard(rows[spare])
        origins = np.hstack([np.flatnonzero(spare)[origins], np.flatnonzero(~spare)])
        order = np.argsort(hands[origins], kind="stable")
        origins, rows = origins[order], np.vstack([left, rows[~spare]])[order]
        settings = self.settings[hands[origins]]
        settings[:, at.GAP] *= kinds[origins] == PASS
        settings[:, at.GAP] += 3 * spare[origins]
        return hands[origins], actions[origins], rows, settings

    def take(self, hands, actions, rows, settings, seen, chosen):
        """Make the chosen ones of the choices that `advance` returned."""
        hands, actions = hands[chosen], actions[chosen]
        self.hands[hands], self.settings[hands] = rows[chosen], settings[chosen]
        self.settings[hands, at.DISCARDS] += self.settings[hands, at.GAP] == 3
        self.loose[hands] = np.isin(actions // KINDS, (KONG, CONCEALED_KONG, ADD_TO_PUNG))
        self._note(hands, seen, chosen)
        self.ended[hands], self.open[hands] = 0, 1
        for hand, action in zip(hands.tolist(), actions.tolist(), strict=True):
            if meld := meld_for(action):
                pung = meld.annexed and evolve(meld, shape=Shape.PUNG, annexed=False)
                self.melds[hand] = [*(m for m in self.melds[hand] if m != pung), meld]

    def _draw(self, hands):
        self.drawn[hands] += 1
        self.settings[hands, at.LIVE] -= 1
        return self.walls[hands, self.drawn[hands] - 1]

    def _our_turn(self, hands):
        for hand in hands[self.rng.random(len(hands)) < BONUS_SHARE].tolist():
            if self.options[hand].flowers:
                self.bonus[hand].add(int(self.rng.choice(BONUS)))
                columns = [at.BONUS_POINTS, at.BONUS_DOUBLES]
                self.settings[hand, columns] = self._fixed_setting(hand)[columns]
        tiles = self._draw(hands)
        self.hands[hands, tiles] += 1
        self.settings[hands, tiles] -= 1
        hands, _ = self._go_out(hands, tiles, drawn=True)
        held = self.hands[hands, at.HELD]
        yield hands, np.full(len(hands), KEEP * KINDS)
        fourth = held * self.hands[hands, at.OPEN_PUNGS]
        for kind, possible in (CONCEALED_KONG, held == 4), (ADD_TO_PUNG, fourth):
            rows, tiles = np.nonzero(possible)
            yield hands[rows], kind * KINDS + tiles

    def _their_turn(self, hands):
        tiles = self._throw(hands)
        hands, tiles = self._go_out(hands, tiles, drawn=False)
        self._risk(hands)
        any_claim = np.zeros(len(hands), bool)
        for kind in (PUNG, KONG, CHOW, CHOW + 1, CHOW + 2):
            actions = kind * KINDS + tiles
            possible = (self.hands[hands, at.HELD] + CHANGES[actions, at.HELD]).min(axis=1) >= 0
            possible &= (kind < CHOW) | (self.settings[hands, at.GAP] == 0)
            any_claim |= possible
            yield hands[possible], actions[possible]
        yield hands[any_claim], np.full(any_claim.sum(), PASS * KINDS)

    def _throw(self, hands):
        """The next rival draws, or else shows a set as if by a claim, and discards."""
        who, rows = 3 - self.settings[hands, at.GAP].astype(int), np.arange(len(hands))
        held, sets = self.rivals[hands, who], self.rival_sets[hands, who]
        claims = (self.rng.random(len(hands)) < 4 * self._pace(hands)[rows, who, 1]) & (sets < 4)
        held[rows[~claims], self._draw(hands[~claims])] += 1
        liking = held @ COMPANY + at.SORTS @ np.array(self.kind.liking, "f4")
        liking += self.kind.whim * self.rng.standard_normal(held.shape, "f4")
        liking += 0.3 * self.settings[hands, at.UNSEEN]
        for _ in range(2):
            shown = np.where(held[claims] > 0, liking[claims], -99).argmax(axis=1)
            held[rows[claims], shown] -= 1
            self.settings[hands[claims], shown] -= 1
        tiles = np.where(held > 0, liking, 99).argmin(axis=1)
        held[rows, tiles] -= 1
        self.rivals[hands, who], self.rival_sets[hands, who] = held, sets + claims
        self.settings[hands, tiles] -= 1
        self.settings[hands, at.GAP] -= 1
        self.settings[hands, at.DISCARDS] += 1
        return tiles

    def _pace(self, hands):
        discards = np.minimum(self.settings[hands, at.DISCARDS], LONGEST_HAND).astype(int)
        return pace()[self.rival_sets[hands], discards[:, None]]

    def _risk(self, hands):
        """After a discard, some of the chance that the hand goes on becomes that of a loss."""
        self.settings[hands, at.HAZARD] = self._pace(hands)[:, :, 0].sum(axis=1)
        self.settings[hands, at.RIVAL_SETS] = self.rival_sets[hands].sum(axis=1)
        lost = self.kind.speed * self.open[hands] * self.settings[hands, at.HAZARD]
        self.ended[hands, LOSS] += lost
        self.ended[hands, LOSS_SCORE] += lost * self.losing[hands]
        self.open[hands] -= lost

    def _go_out(self, hands, tiles, drawn):
        """End the hands that these tiles complete, and return the others."""
        won = self.waits[hands, tiles]
        for hand, tile in zip(hands[won].tolist(), tiles[won].tolist(), strict=True):
            (seat, wind), melds = self.winds[hand], self.melds[hand]
            source = (
                (Source.LOOSE if self.loose[hand] else Source.WALL) if drawn else Source.DISCARD
            )
            win = Win(seat, tile, source, None if drawn else seat - 1, len(melds))
            held = list_tiles(self.hands[hand, at.HELD].tolist())
            declared = DeclaredHand(
                melds, self.bonus[hand], held, seat, wind, self.options[hand], win
            )
            _, score = best_win(declared, None if drawn else tile)
            self.ended[hand, [WIN, WIN_SCORE]] = self.open[hand], self.open[hand] * score.total
        self.playing[hands[won]] = False
        return hands[~won], tiles[~won]
