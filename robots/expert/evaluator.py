"""The settlement to expect after each move of a position."""

from collections.abc import Sequence

import numpy as np
from attrs import frozen

from mjserver.rules import moves as mv
from mjserver.rules.moves import Move
from mjserver.rules.position import Phase
from mjserver.rules.view import View
from protocol.tiles import HIDDEN, PLAYING, Tile
from robots.distance import wonders
from robots.expert import layout as at
from robots.expert.cannons import cannon_costs
from robots.expert.encoding import hand_of, seats_of, setting_of
from robots.expert.features import Features, features
from robots.expert.network import Floats, fitted
from robots.expert.prospects import WIN, WIN_SCORE, prospects, without_wins
from robots.expert.rivals import read_rivals
from robots.expert.stakes import compute_stakes
from robots.outlook import Kept, has_spare_tile, kept_after

# The chance of Thirteen Unique Wonders by tiles missing, early in a hand.
_WONDERS = (1.0, 0.5, 0.2, 0.07, 0.02)
# What a claim gains beyond the network's figure, at single stakes, when simulated hands are played
# on both ways. It keeps the tile from the rivals, for one thing.
_CLAIM_EXTRAS: dict[type, float] = {mv.Chow: 1, mv.Pung: 4.5, mv.Kong: 3}


@frozen
class Choices:
    """The hands that some moves lead to. A claim leads to one for each discard that may follow."""

    moves: Sequence[Move | None]
    origins: at.Indices
    """Which move leads to each hand."""
    thrown: at.Indices
    """HIDDEN where nothing is discarded."""
    hands: Floats
    seen: Features
    prospects: Floats
    values: Floats
    """The settlement to expect, in points."""

    def kept(self, view: View, place: int) -> Kept:
        counts, melds = kept_after(view, self.moves[self.origins[place]])
        counts[at.HELD] = self.hands[at.HELD, place].astype(int).tolist()
        return counts, melds

    def best_of_each(self) -> list[int]:
        """For each move, the place of its best hand."""
        order = np.argsort(self.values, kind="stable")
        best = dict(zip(self.origins[order].tolist(), order.tolist(), strict=True))
        return [best[move] for move in range(len(best))]


class Evaluator:
    """Evaluates one position, in points, by the seat's own stakes and the game's options."""

    def __init__(self, view: View) -> None:
        self.view, setting, seats = view, setting_of(view), seats_of(view)
        reading = read_rivals(fitted("rivals"), setting, seats)
        self.setting, self.stakes = compute_stakes(setting, seats, reading)
        self.stakes.charges[:, 0] += cannon_costs(view, reading, self.setting[at.LIMIT, 0])
        self.worth = self.stakes.worth[:, 0]
        self.near_wonders = not view.mine.melds and wonders(view.mine.counts)[0] < len(_WONDERS)

    def choices(self, moves: Sequence[Move | None]) -> Choices:
        """None stands for the hand as it is."""
        view = self.view
        now = hand_of(view.mine.counts, view.mine.melds)
        ways: list[tuple[int, Tile]] = []
        kept = []
        for index, move in enumerate(moves):
            if isinstance(move, mv.Discard) and move.tile in PLAYING:
                hand, tiles = now, [move.tile]
            else:
                hand, tiles = hand_of(*(after := kept_after(view, move))), [HIDDEN]
                if has_spare_tile(view, after):
                    tiles = [tile for tile in PLAYING if after[0][tile]]
                else:
                    hand[at.GAP] = self._gap_after(move)
            kept += [hand] * len(tiles)
            ways += [(index, tile) for tile in tiles]
        indices, thrown = np.array(ways).T
        hands = at.discarding(np.array(kept).T.copy(), thrown)
        seen = features(hands, self.setting.repeat(len(kept), axis=1))
        safe = prospects(fitted("values"), seen)
        if self.near_wonders:
            self._allow_for_wonders(hands, safe)
        ahead, values = self.stakes.weigh(safe, seen.losing, thrown, np.zeros_like(thrown))
        extras = np.array([_CLAIM_EXTRAS.get(type(move), 0) for move in moves], np.float32)
        values += extras[indices] * (self.worth[WIN_SCORE] / 4)
        return Choices(moves, indices, thrown, hands, seen, ahead, values)

    def _gap_after(self, move: Move | None) -> int:
        view = self.view
        if view.phase is Phase.OPENING:
            return view.seat
        return (view.seat - view.turn - 1) % 4 if isinstance(move, mv.Pass | None) else 0

    def _allow_for_wonders(self, hands: Floats, ahead: Floats) -> None:
        """It is too rare for the network to have learnt."""
        view = self.view
        for hand, own in zip(hands.T, ahead.T, strict=True):
            missing, wanted = wonders(hand[at.HELD].astype(int).tolist())
            lost = any(not hand[tile] and not view.unseen(tile) for tile in wanted)
            if missing < len(_WONDERS) and not hand[at.SETS] and not lost:
                odds = _WONDERS[missing] * min(1, view.live_tiles / 60) ** (missing - 1)
                instead = without_wins(own) * (1 - odds)
                instead[[WIN, WIN_SCORE]] = odds, odds * self.setting[at.LIMIT, 0]
                if instead @ self.worth > own @ self.worth:
                    own[:] = instead
