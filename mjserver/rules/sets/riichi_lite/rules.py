"""Japanese riichi, without its extra luck and rare endings."""

from bisect import bisect
from collections.abc import Sequence

from attrs import evolve

from mjserver.rules.circumstances import Circumstances
from mjserver.rules.dead_wall import dead_wall_option
from mjserver.rules.forms import Forms
from mjserver.rules.melds import Meld, Shape
from mjserver.rules.moves import Seat, others
from mjserver.rules.options import Options, default_options
from mjserver.rules.payments import Payment, Settlement
from mjserver.rules.ruleset import HandState, RuleSet, east_won
from mjserver.rules.score import Entry, Score
from mjserver.rules.sets.riichi_lite import scoring
from mjserver.rules.shapes import Counts, standard_waits, without
from mjserver.rules.standing import Standing
from mjserver.rules.win import Source, Win, WinningHand
from protocol.tiles import BONUS, CODES, MAJORS, Tile, format_tiles

_DEPOSIT = 1000
_READY_PAYMENT = 3000
_COUNTER = 300
_MOST_KONGS = 4
_LEAST_WALL = 4
"""The live tiles that riichi needs: one more draw for the player who declares it."""


class RiichiLite(RuleSet):
    id = "riichi-lite"
    title = "Riichi (lite)"
    summary = "The Japanese game in one round: a hand needs a yaku, with riichi, furiten and dora."
    unit = scoring.UNIT
    options = default_options(id, [dead_wall_option(14)], rounds=1, flowers=False)
    start_points = 25_000

    call = "riichi"
    call_meaning = f"Discard, stake {_DEPOSIT} points and keep this hand unchanged, for a yaku"
    call_deposit = _DEPOSIT
    swap_ban = True
    pays_for_ready = True

    def guide(self, options: Options) -> tuple[str, ...]:
        return (
            "A hand needs a yaku, which is a pattern worth han, to go out. Seven pairs and "
            "Thirteen Orphans are complete too. The tile that follows the dora indicator is the "
            "dora: each one in your hand adds a han, but is no yaku.",
            "If you are one tile from a win and have claimed nothing, you may declare riichi with "
            f"your discard. It is a yaku. It freezes your hand, and puts a stick of {_DEPOSIT} "
            "points on the table for the next winner.",
            "You are furiten if you have discarded a tile that would complete your hand, or have "
            "let one pass since your last discard or since riichi. You can then win only on a "
            "tile that you draw.",
            f"Everybody starts with {self.start_points} points. Han and fu set the payment, which "
            "the discarder makes, or all three share for a self-drawn win. East wins half as much "
            f"again, and each counter adds {_COUNTER}. When the wall runs out, those who are not "
            f"ready pay {_READY_PAYMENT} in all to those who are.",
        )

    def indicator_places(self, options: Options) -> tuple[int, ...]:
        """The first tile that no replacement can reach."""
        return (-1 - _MOST_KONGS - len(BONUS) * options.flowers,)

    def why_not_kong(self, hand: HandState, seat: Seat, tile: Tile | None) -> str | None:
        melds = (meld for holding in hand.holdings for meld in holding.melds)
        if sum(meld.shape is Shape.KONG for meld in melds) == _MOST_KONGS:
            return "A hand has room for only four kongs"
        holding, options = hand.holdings[seat], hand.options
        if holding.calling and tile is not None and (after := without(holding.counts, [tile] * 4)):
            before = [*after[:tile], 3, *after[tile + 1 :]]
            with_kong = [*holding.melds, Meld(Shape.KONG, tile)]
            if self.waits(before, holding.melds, options) != self.waits(after, with_kong, options):
                return "After riichi, a kong must leave your waits as they are"
        return super().why_not_kong(hand, seat, tile)

    def why_not_call(self, hand: HandState, seat: Seat, tile: Tile) -> str | None:
        holding = hand.holdings[seat]
        if holding.calling:
            return "You have already declared riichi"
        if any(meld.exposed for meld in holding.melds):
            return "Riichi needs a hand with no claimed set"
        if hand.live_tiles < _LEAST_WALL:
            return f"Riichi needs {_LEAST_WALL} tiles in the live wall"
        rest = without(holding.counts, [tile])
        if not rest or not self.waits(rest, holding.melds, hand.options):
            return f"Without {CODES[tile]} your hand would not be ready"
        return None

    def why_not_win(self, hand: HandState, win: Win) -> str | None:
        if hand.offer is None:
            return super().why_not_win(hand, win)
        return self._furiten(hand, win.seat, hand.holdings[win.seat].counts)

    def warning(self, hand: HandState, seat: Seat) -> str | None:
        """In the seat's own turn, it is for the hand without the tile just drawn."""
        holding = hand.holdings[seat]
        waiting: Counts | None = holding.counts
        if sum(holding.counts) % 3 == 2:
            drew = hand.source is not Source.DISCARD and holding.has_discarded
            waiting = without(holding.counts, [holding.last_drawn]) if drew else None
        furiten = self._furiten(hand, seat, waiting) if waiting else None
        return furiten and f"{furiten}. You can win only by self-draw"

    def _furiten(self, hand: HandState, seat: Seat, counts: Counts) -> str | None:
        holding = hand.holdings[seat]
        waits = set(self.waits(counts, holding.melds, hand.options))
        if discarded := sorted(waits.intersection([*holding.discards, *holding.given])):
            return f"You are furiten: you have discarded {format_tiles(discarded)}, which would win"
        since = holding.called_at if holding.calling else holding.last_offer
        if waits.intersection(hand.offers[since : None if hand.offer is None else -1]):
            when = "riichi" if holding.calling else "your last discard"
            return f"You are furiten: you have let a winning tile pass since {when}"
        return None

    def forms(self, options: Options) -> Forms:
        return scoring.FORMS

    def waits(self, counts: Counts, melds: Sequence[Meld], options: Options) -> list[Tile]:
        """A kind of which the hand holds all four is no wait."""
        # This runs for every tile of every turn, and most hands are far from the other forms.
        irregular = counts.count(2) == 6 or sum(counts[tile] for tile in MAJORS) == 13
        found = scoring.FORMS.waits(counts, melds) if irregular else standard_waits(counts)
        return [tile for tile in found if counts[tile] < 4]

    def scoring_table(self, options: Options) -> tuple[Entry, ...]:
        return scoring.table()

    def score(self, hand: WinningHand, options: Options) -> Score | None:
        return scoring.score(hand)

    def minimum(self, options: Options) -> int:
        return 1

    def lacks(self, score: Score, options: Options) -> str | None:
        return None if score.qualifying else "Your hand is complete, but it needs a yaku to go out"

    def payments(
        self, score: int, winner: Seat, supplier: Seat | None, options: Options, counters: int = 0
    ) -> list[Payment]:
        """A score is all that the winner is paid for the hand itself."""
        if supplier is not None:
            return [Payment(supplier, winner, score + _COUNTER * counters)]
        # East pays double, and each share was rounded up to a hundred.
        each = score // 3 if winner == 0 else -(-score // 400) * 100
        extra = _COUNTER * counters // 3
        return [
            Payment(p, winner, (each if p else score - 2 * each) + extra) for p in others(winner)
        ]

    def paid_at_wash_out(self, hand: HandState) -> list[Seat]:
        held = enumerate(hand.holdings)
        return [seat for seat, h in held if self.waits(h.counts, h.melds, hand.options)]

    def settle(self, hand: HandState) -> Settlement:
        deposits = [Payment(seat, None, _DEPOSIT) for seat in range(4) if _deposited(hand, seat)]
        on_table = hand.standing.deposits + _DEPOSIT * len(deposits)
        if hand.win:
            payments, taker = [*deposits, *super().settle(hand).payments], hand.win.seat
        else:
            payments = [*deposits, *_ready_payments(hand)]
            after = hand.standing.after(Settlement(tuple(payments)).changes)
            last = after.with_deal_passed().ends_game(after, hand.options.num_rounds)
            if self.dealer_stays(hand) or not last:
                return Settlement(tuple(payments))
            taker = after.seat_of(after.totals.index(max(after.totals)))
        return Settlement((*payments, *[Payment(None, taker, on_table)] * bool(on_table)))

    def dealer_stays(self, hand: HandState) -> bool:
        return east_won(hand) if hand.wins else hand.holdings[0].shown

    def standing_after(self, hand: HandState) -> Standing:
        counters = hand.standing.counters + 1 if east_won(hand) or not hand.wins else 0
        return evolve(super().standing_after(hand), counters=counters)

    own_circumstances = frozenset({"riichi", "double_riichi", "indicator", "counters", "deposits"})

    def why_not_total(self, total: int, how: Circumstances, options: Options) -> str | None:
        possible = scoring.possible_totals(how.seat, how.self_drawn)
        if total in possible:
            return None
        ordered = sorted(possible)
        above = bisect(ordered, total)
        nearest = " or ".join(map(str, ordered[max(0, above - 1) : above + 1]))
        return (
            f"no such win is paid {total} points in all, without counters and sticks: "
            f"it may be {nearest}"
        )

    def settle_real(self, score: Score, how: Circumstances, options: Options) -> Settlement:
        taken = [Payment(None, how.seat, _DEPOSIT * how.deposits)] * bool(how.deposits)
        return Settlement((*super().settle_real(score, how, options).payments, *taken))


def _deposited(hand: HandState, seat: Seat) -> bool:
    """Riichi costs nothing if its own discard is won on."""
    holding, win = hand.holdings[seat], hand.win
    won_on = win and win.supplier == seat and holding.called_at == len(hand.offers) - 1
    return holding.calling and not won_on


def _ready_payments(hand: HandState) -> list[Payment]:
    ready = [seat for seat in range(4) if hand.holdings[seat].shown]
    pairs = [(payer, payee) for payer in range(4) if payer not in ready for payee in ready]
    return [Payment(payer, payee, _READY_PAYMENT // len(pairs)) for payer, payee in pairs]
