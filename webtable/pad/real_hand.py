"""One hand on the pad: what to ask of each player, their scores, and how the hand is settled."""

from collections import Counter
from collections.abc import Sequence
from functools import cache
from typing import Any

from attrs import evolve, frozen

from mjserver.rules.circumstances import Circumstances
from mjserver.rules.examples import circumstances_of
from mjserver.rules.holding import Holding
from mjserver.rules.moves import Seat
from mjserver.rules.options import Options
from mjserver.rules.payments import Settlement
from mjserver.rules.real_tiles import check_kinds, score_written
from mjserver.rules.score import Score, counted
from mjserver.rules.sets.registry import rule_set
from mjserver.rules.shapes import count_tiles
from mjserver.rules.standing import Standing
from mjserver.rules.told_hand import ToldHand
from mjserver.rules.win import Source, Win
from mjserver.rules.written import HandError, WrittenHand, check_copies
from protocol.tiles import HIDDEN, NAMES, Tile
from webtable.lookup import circumstances_for
from webtable.pad.messages import HandEntry
from webtable.pad.tapped import INDICATOR, TappedHand, kinds_offered
from webtable.wording import sentence

_ONLY_IF_DRAWN = {"loose", "after_flower", "kong_on_kong"}
_NEVER_IF_DRAWN = {"robbed", "first_discard"}
_CALLS = {"riichi", "double_riichi"}


class Unfinished(HandError):
    """Nothing is wrong so far, but there is more to enter."""


@frozen
class Outcome:
    scores: tuple[Score | None, ...]
    """By seat."""
    settlement: Settlement
    after: Standing


@cache
def _scoring_circumstances(rules_id: str) -> frozenset[str]:
    """Those that a rule set's table needs for its examples. No other is worth asking about."""
    rules = rule_set(rules_id)
    table = rules.scoring_table(rules.options)
    found = {name for entry in table for name in circumstances_of(entry).given()}
    return frozenset([*found, *["after_flower"] * ("loose" in found)]) - {"drawn"}


class RealHand:
    """An entry, seen from the seats of the hand that it tells of. `names` are by player."""

    def __init__(
        self, entry: HandEntry, standing: Standing, options: Options, names: Sequence[str]
    ) -> None:
        self.standing, self.options, self.rules = standing, options, rule_set(options.rules)
        self.names = standing.by_seat(names)
        self._entries = standing.by_seat(entry.players)
        winner, giver = (
            None if player is None else standing.seat_of(player)
            for player in (entry.winner, entry.supplier)
        )
        self.drawn = winner is not None and giver == winner
        self.supplier = None if self.drawn or winner is None else giver
        self.winners: list[Seat] = [] if winner is None else [winner]
        if entry.all_won and self.supplier is not None and self.rules.three_may_win:
            self.winners = [(self.supplier + n) % 4 for n in (1, 2, 3)]
        self.tapped = [
            TappedHand.read(each.tiles if self.is_scored(seat) else "")
            for seat, each in enumerate(self._entries)
        ]

    def is_scored(self, seat: Seat) -> bool:
        return seat in self.winners or (bool(self.winners) and not self.rules.automatic)

    def room(self, seat: Seat) -> int:
        return self.rules.hand_size + (seat in self.winners)

    def written(self, seat: Seat) -> WrittenHand:
        """With a winning tile, once a winner's hand is full."""
        tapped = self.tapped[seat]
        if seat in self.winners and tapped.whole.size == self.room(seat):
            return tapped.won_with(self._entries[seat].winning, self.drawn)
        return tapped.whole

    # What the players are asked

    def statements(self, seat: Seat) -> dict[str, str]:
        """By name, what may be true of this seat and would change the result."""
        if seat in self.winners:
            return self._of_a_winner(seat)
        rules, asked = self.rules, {}
        if rules.call_deposit:
            asked["riichi"] = f"Put down a {rules.call} stick"
        if rules.pays_for_ready and not self.winners:
            asked["ready"] = "Was ready"
        if self.winners and "liable" in rules.own_circumstances:
            how = Circumstances(
                seat=self.winners[0], drawn=self.drawn, discarder=self.supplier, liable=seat
            )
            if rules.settle_real(self._bare(0), how, self.options).cannon is not None:
                asked["liable"] = f"{sentence(rules.liability)}, and pays for everybody"
        return asked

    def _of_a_winner(self, seat: Seat) -> dict[str, str]:
        names = _scoring_circumstances(self.rules.id)
        if not self.tapped[seat].taps:  # a score has them all in it, but these change who pays
            names &= {"robbed", "riichi"}
        names -= _NEVER_IF_DRAWN if self.drawn else _ONLY_IF_DRAWN
        if not self.options.flowers:
            names -= {"after_flower"}
        worded = circumstances_for(self.tapped[seat].whole)
        asked = {name: words for name, words in worded.items() if name in names}
        if gone := self._other_waits(seat):
            kinds = " and ".join(NAMES[tile] for tile in gone)
            asked["gone"] = f"All four copies of {kinds} were on the table"
        return asked

    def _other_waits(self, seat: Seat) -> tuple[Tile, ...]:
        """Those that, if all were on the table, would leave the winning tile as the only one."""
        hand = self.written(seat)
        if hand.tile is None or "gone" not in self.rules.own_circumstances:
            return ()
        waits = self.rules.waits(count_tiles(hand.concealed), hand.melds, self.options)
        rest = tuple(tile for tile in waits if tile != hand.tile)
        return rest if hand.tile in waits and set(rest).isdisjoint(hand.concealed) else ()

    def marks(self, seat: Seat) -> set[str]:
        """The statements that are said to be true."""
        return set(self._entries[seat].marks.split()).intersection(self.statements(seat))

    # What follows

    def check_tiles(self) -> None:
        """Raises `HandError` if no more taps could make these tiles possible."""
        for seat, tapped in enumerate(self.tapped):
            tapped.check(self.room(seat))
            check_kinds(tapped.whole, self.options)
            if reason := self.rules.why_not_melds(tapped.whole.melds, self.options):
                raise HandError(reason)
        in_winning_hands = [t for seat in self.winners for t in self.tapped[seat].whole.tiles]
        self._check_copies(max(in_winning_hands, key=in_winning_hands.count, default=None))

    def _check_copies(self, shared: Tile | None) -> None:
        """When three win on one tile it is tapped into each hand, and it may be `shared`."""
        tiles = Counter(t for h in self.tapped for t in (*h.whole.tiles, *h.whole.bonus))
        tiles.update(tile for hand in self.tapped for tile in hand.indicators)
        if shared is not None:
            tiles[shared] -= sum(shared in self.tapped[s].whole.tiles for s in self.winners) - 1
        check_copies(tiles.elements())

    def outcome(self) -> Outcome:
        """Raises `HandError` for a hand that cannot be settled as it stands."""
        self.check_tiles()
        if self.winners and self.supplier is None and not self.drawn:
            raise Unfinished("say where the winning tile came from")
        scores = tuple(self._score(seat) if self.is_scored(seat) else None for seat in range(4))
        winning = {self.written(seat).tile for seat in self.winners} - {None}
        if len(winning) > 1:
            raise HandError("all three must have won with the same tile")
        self._check_copies(next(iter(winning), None))
        told = self._told(scores)
        settlement = self._settle_with_liability(scores) or self.rules.settle(told)
        after = self.rules.standing_after(evolve(told, changes=settlement.changes))
        return Outcome(scores, settlement, after)

    def standing_if_unpaid(self) -> Standing:
        """The deal passes as this hand's ending says, even while its scores are in doubt."""
        return self.rules.standing_after(self._told([None] * 4))

    def _score(self, seat: Seat) -> Score:
        name, total = self.names[seat], self._entries[seat].score
        if self.tapped[seat].taps:
            return self._winning_score(seat) if seat in self.winners else self._losing_score(seat)
        if seat not in self.winners:
            most = self.rules.highest_score(self.options)
            if total and most is not None and total > most:
                raise HandError(f"a hand can have at most {counted(most, self.rules.unit)}")
        elif total is None:
            raise Unfinished(f"enter the tiles or the score of {name}")
        elif reason := self.rules.why_not_total(total, self._circumstances(seat), self.options):
            raise HandError(reason)
        return self._bare(total or 0)

    def _bare(self, total: int) -> Score:
        return Score((), total, counted(total, self.rules.unit), total, ())

    def _winning_score(self, seat: Seat) -> Score:
        hand, how = self.written(seat), self._circumstances(seat)
        if not hand.tiles and (
            score := self.rules.score_bonus_tiles(hand.bonus, how, self.options)
        ):
            if not (how.robbed or self.drawn):
                raise HandError("a win with bonus tiles is self-drawn, not made with a discard")
            return score
        if hand.tile is None:
            raise Unfinished(self._tiles_wanted(seat))
        scored = score_written(hand, how, self.options)
        if (
            how.indicator is None
            and INDICATOR in kinds_offered(self.options)
            and not scored.why_not
        ):
            raise Unfinished("choose Dora indicator, and tap that tile")
        if scored.why_not:
            raise HandError(scored.why_not)
        return scored.score

    def _losing_score(self, seat: Seat) -> Score:
        """A loser's other tiles can be left out, unless the whole hand can earn a double."""
        hand = self.written(seat)
        if self.options.losers_purity and hand.size < self.room(seat):
            raise Unfinished(self._tiles_wanted(seat))
        how = Circumstances(seat=seat, round=self.standing.wind)
        score = self.rules.score_loser(hand, how, self.options)
        assert score
        return score

    def _tiles_wanted(self, seat: Seat) -> str:
        missing = self.room(seat) - self.written(seat).size
        return f"tap {missing} more tile{'s' * (missing > 1)} for {self.names[seat]}"

    def _circumstances(self, seat: Seat) -> Circumstances:
        marks: dict[str, Any] = dict.fromkeys(self.marks(seat), True)
        if "gone" in marks:
            marks["gone"] = self._other_waits(seat)
        return Circumstances(
            seat=seat,
            round=self.standing.wind,
            discarder=self.supplier,
            drawn=self.drawn,
            streak=self.standing.east_wins,
            indicator=next(iter(self.tapped[seat].indicators), None),
            **marks,
        )

    def has_called(self, seat: Seat) -> bool:
        return not _CALLS.isdisjoint(self.marks(seat))

    def is_ready(self, seat: Seat) -> bool:
        """At a wash-out. Only a ready hand can have made the call."""
        return not self.winners and ("ready" in self.marks(seat) or self.has_called(seat))

    def _told(self, scores: Sequence[Score | None]) -> ToldHand:
        holdings = tuple(
            Holding(
                calling=self.has_called(seat),
                shown=self.is_ready(seat),
                score=score.total if score else None,
            )
            for seat, score in enumerate(scores)
        )
        wins = tuple(Win(seat, HIDDEN, self._source(seat), self.supplier) for seat in self.winners)
        return ToldHand(self.options, self.standing, holdings, wins)

    def _source(self, seat: Seat) -> Source:
        if self.drawn:
            return Source.WALL
        return Source.ROBBED if "robbed" in self.marks(seat) else Source.DISCARD

    def _settle_with_liability(self, scores: Sequence[Score | None]) -> Settlement | None:
        """The referee finds who is liable from the play. Here we take the players' word."""
        liable = [seat for seat in range(4) if "liable" in self.marks(seat)]
        if not liable:
            return None
        if len(liable) > 1:
            raise HandError("only one player can pay for everybody")
        (winner,) = self.winners
        how, score = evolve(self._circumstances(winner), liable=liable[0]), scores[winner]
        assert score
        return self.rules.settle_real(score, how, self.options)
