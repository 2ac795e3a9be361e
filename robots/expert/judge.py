"""The settlement to expect after each move of a position."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
from attrs import frozen

from mjserver.rules import moves as mv
from mjserver.rules.moves import Move
from mjserver.rules.position import Phase
from mjserver.rules.view import View
from protocol.tiles import BONUS, HIDDEN, PLAYING, Tile
from robots.distance import wonders
from robots.expert import layout as at
from robots.expert.features import Features, features
from robots.expert.layout import Hands
from robots.expert.network import Floats, fitted
from robots.expert.plans import ANY, PAIRS
from robots.expert.prospects import LOSS, LOSS_SCORE, WIN, WIN_SCORE, prospects
from robots.expert.rivals import LONGEST_HAND, Reading, pace, read_rivals, rivals_of, shown_by
from robots.outlook import kept_after

# A rival's final score over what their declared tiles are worth now.
_WINNER_GROWTH, _LOSER_GROWTH = 1.7, 8.0
# Taking the best of many estimates favours the slow, rich hands whose worth is least sure. These
# points lean the other way: for the chance to win, the live tiles that help, and each tile nearer.
_FOR_WIN, _FOR_LIVE, _FOR_STEP = 100, 8, 25
# The chance of Thirteen Unique Wonders by tiles missing, early in a hand.
_WONDERS = (1.0, 0.5, 0.2, 0.07, 0.02)


@frozen
class Choices:
    """The hands that some moves lead to. A claim leads to one for each discard that may follow."""

    moves: at.Indices
    thrown: at.Indices
    """HIDDEN where nothing is discarded."""
    hands: Hands
    prospects: Floats
    haste: Floats
    """Points to add for speed, when choosing."""

    def best_of_each(self, values: Floats) -> list[int]:
        """For each move, the place of its best hand."""
        best = {int(self.moves[place]): int(place) for place in np.argsort(values, kind="stable")}
        return [best[move] for move in range(len(best))]


class Judge:
    """Judges one position, in points, by the seat's own stakes and the game's options."""

    def __init__(self, view: View) -> None:
        self.view = view
        options, rivals = view.options, rivals_of(view)
        # Bonus tiles in hand are as good as declared.
        bonus = (*view.mine.bonus, *(tile for tile in BONUS if view.mine.counts[tile]))
        setting = at.fixed_setting(options, view.seat, view.standing.wind, bonus).copy()
        self.setting = setting
        setting[at.UNSEEN] = [view.unseen(tile) for tile in PLAYING]
        sets = [len(view.holdings[seat].melds) for seat in rivals]
        hazards = pace()[sets, min(view.discard_count, LONGEST_HAND), 0]
        setting[at.DISCARDS], setting[at.HAZARD] = view.discard_count, hazards.sum()
        setting[at.LIVE] = view.live_tiles * (136 / 144 if options.flowers else 1)
        setting[at.RIVAL_SETS] = sum(sets)

        def stake(one: int, other: int) -> int:
            return 2 if options.east_doubles and 0 in (one, other) else 1

        shown = [shown_by(view, seat) for seat in rivals]
        self.stakes = stakes = np.array([stake(view.seat, seat) for seat in rivals], np.float32)
        # By rival, should they win: how many times their score they are paid, what we owe the other
        # two losers for theirs, and how many times those two pay us ours.
        self.takings = [sum(stake(r, s) for s in range(4) if s != r) for r in rivals]
        settling = stakes * options.losers_settle
        owed = settling * np.array([each.losing + _LOSER_GROWTH for each in shown], np.float32)
        self.owed_to_losers = owed.sum() - owed
        self.against_losers = settling.sum() - settling
        # Under DiscDoubles about half of all payments are doubled.
        paid = 1.5 if options.disc_doubles else 1.0
        scores = np.array([_WINNER_GROWTH * each.winning for each in shown], np.float32)
        likely = (hazards + 0.01) / (hazards + 0.01).sum()
        self.worth = np.zeros(4, np.float32)
        self.worth[WIN_SCORE] = paid * stakes.sum()
        self.worth[LOSS] = -likely @ (paid * stakes * scores + self.owed_to_losers)
        self.worth[LOSS_SCORE] = likely @ self.against_losers

    def prospects(self, seen: Features) -> Floats:
        """The mean of two networks, which errs less than either."""
        mean: Floats = 0.5 * (prospects(fitted("mild"), seen) + prospects(fitted("stern"), seen))
        return mean

    def choices(self, moves: Sequence[Move | None]) -> Choices:
        """None stands for the hand as it is."""
        view = self.view
        now = at.hand_row(view.mine.counts, view.mine.melds)
        rows: list[tuple[int, Tile, int]] = []
        hands = []
        for index, move in enumerate(moves):
            if isinstance(move, mv.Discard) and move.tile in PLAYING:
                hand = now.copy()
                hand[move.tile] -= 1
                hands.append(hand)
                rows.append((index, move.tile, 3))
                continue
            hand = at.hand_row(*kept_after(view, move))
            if hand[at.HELD].sum() + 3 * hand[at.SETS] == 14:
                _, tiles, left = at.each_discard(hand[None])
                hands += list(left)
                rows += [(index, tile, 3) for tile in tiles.tolist()]
            else:
                hands.append(hand)
                rows.append((index, HIDDEN, self._gap_after(move)))
        indices, thrown, gaps = np.array(rows).T
        stacked, settings = np.array(hands), np.tile(self.setting, (len(hands), 1))
        settings[:, at.GAP] = gaps
        seen = features(stacked, settings)
        ahead = self.prospects(seen)
        live = np.log1p(seen.helps[ANY] @ self.setting[at.UNSEEN])
        missing = np.minimum(seen.missing[ANY], seen.missing[PAIRS])
        haste = _FOR_WIN * ahead[:, WIN] + _FOR_LIVE * live - _FOR_STEP * missing
        if not view.mine.melds and wonders(view.mine.counts)[0] < len(_WONDERS):
            self._allow_for_wonders(stacked, ahead)
        return Choices(indices, thrown, stacked, ahead, haste * self.stakes.sum() / 4)

    def _gap_after(self, move: Move | None) -> int:
        view = self.view
        if view.phase is Phase.OPENING:
            return view.seat
        return (view.seat - view.turn - 1) % 4 if isinstance(move, mv.Pass | None) else 0

    def _allow_for_wonders(self, hands: Hands, ahead: Floats) -> None:
        """It is too rare for the network to have learnt."""
        view = self.view
        for hand, row in zip(hands, ahead, strict=True):
            missing, wanted = wonders(hand[at.HELD].tolist())
            lost = any(not hand[tile] and not view.unseen(tile) for tile in wanted)
            if missing < len(_WONDERS) and not hand[at.SETS] and not lost:
                odds = _WONDERS[missing] * min(1, view.live_tiles / 60) ** (missing - 1)
                instead = row * (1 - odds) / (1 - row[WIN])
                instead[[WIN, WIN_SCORE]] = odds, odds * self.setting[at.LIMIT]
                if instead @ self.worth > row @ self.worth:
                    row[:] = instead

    @cached_property
    def reading(self) -> Reading:
        return read_rivals(self.view, self.setting[at.UNSEEN])
