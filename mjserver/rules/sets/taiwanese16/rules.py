"""The 16-tile game of Taiwan."""

from collections.abc import Sequence

from attrs import evolve

from mjserver.rules.circumstances import Circumstances
from mjserver.rules.dead_wall import dead_wall_option
from mjserver.rules.forms import Forms
from mjserver.rules.melds import Meld, Shape
from mjserver.rules.moves import Seat, others
from mjserver.rules.option import Option
from mjserver.rules.options import Options, default_options
from mjserver.rules.payments import Payment, Settlement
from mjserver.rules.ruleset import HandState, RuleSet, east_won, waiting_tiles, winning_hand
from mjserver.rules.score import Entry, Score
from mjserver.rules.sets.taiwanese16 import scoring
from mjserver.rules.shapes import Counts, list_tiles
from mjserver.rules.standing import Standing
from mjserver.rules.win import Source, Win, WinningHand
from mjserver.rules.written import HandError
from protocol.tiles import BONUS, Tile

_PASSED_WIN = "You let a win pass, so first you must discard a tile that would not have won"

_OPTIONS = (
    dead_wall_option(14, 16),
    Option("Base", 5, "nat", "what each payer gives for the win itself", most=100_000),
    Option("PerTai", 1, "nat", "what each payer gives for each tai", most=100_000),
    Option("MinimumTai", 0, "nat", "the least that a hand must have to go out", most=8),
    Option("TaiCap", 0, "nat", "the most tai that a hand can have; 0 for no cap", most=1000),
    Option(
        "AllChows",
        0,
        "nat",
        "traditional All Chows may be concealed, and has no honours or flowers",
        choices=((0, "league"), (1, "traditional")),
    ),
)


class Taiwanese(RuleSet):
    id = "taiwanese16"
    title = "Taiwanese"
    summary = "Hands of 16 tiles: any five sets and a pair win, and tai add to the payment."
    unit = scoring.UNIT
    options = default_options(id, _OPTIONS, rounds=4, flowers=True)

    hand_size = 16
    counter = "repeat deal"
    swap_ban = True
    face_down_kongs = True
    three_may_win = True

    def guide(self, options: Options) -> tuple[str, ...]:
        least = self.minimum(options)
        return (
            "Patterns are worth tai. "
            + (f"A hand needs {least} tai to go out." if least else "Any complete hand wins.")
            + " So do all eight flowers, or seven and another player's eighth." * options.flowers,
            "If you let a win pass, you can neither claim nor win until you have discarded a tile "
            "that would not have won. After a claim you may not discard a tile that would have "
            "made the same set. A concealed kong lies face down.",
            f"A payment is {options.value_of('Base')} points, and {options.value_of('PerTai')} for "
            "each tai. The discarder pays, or all three for a self-drawn win. East pays and is "
            "paid one tai more, and two more for each repeat deal, which follows East's win or a "
            "wash-out. If three claim one tile to win, they all win.",
        )

    def why_not_take(self, hand: HandState, seat: Seat, shape: Shape) -> str | None:
        if shape is Shape.KONG and seat == (hand.supplier + 1) % 4:
            return "The previous player's discard cannot be claimed for a kong"
        if self._passed_a_win(hand, seat, hand.holdings[seat].counts):
            return _PASSED_WIN
        return super().why_not_take(hand, seat, shape)

    def why_not_win(self, hand: HandState, win: Win) -> str | None:
        kong = hand.holdings[win.seat].last_kong
        if kong and kong.exposed and not kong.annexed:
            return "You cannot win on the replacement for a claimed kong"
        if self._passed_a_win(hand, win.seat, waiting_tiles(hand.holdings[win.seat], win)):
            return _PASSED_WIN
        return super().why_not_win(hand, win)

    def _passed_a_win(self, hand: HandState, seat: Seat, counts: Counts) -> bool:
        """Whether the seat's last discard or kong, or a tile offered since, would have won."""
        holding = hand.holdings[seat]
        melds, kong = holding.melds, holding.last_kong
        if kong and not kong.exposed:
            before = [count + 3 * (tile == kong.tile) for tile, count in enumerate(counts)]
            return self._would_win(hand, Win(seat, kong.tile, Source.WALL), before, melds[:-1])
        gone_by = hand.offers[holding.last_offer : None if hand.offer is None else -1]
        waits = self.waits(counts, melds, hand.options)
        first_is_own = kong.annexed if kong else holding.discards_made > 0
        for place, tile in enumerate(gone_by):
            source = Source.WALL if first_is_own and not place else Source.DISCARD
            if tile in waits and self._would_win(hand, Win(seat, tile, source), counts, melds):
                return True
        return False

    def _would_win(self, hand: HandState, win: Win, counts: Counts, melds: list[Meld]) -> bool:
        then = evolve(winning_hand(hand, win), concealed=list_tiles(counts), melds=tuple(melds))
        score = self.score(then, hand.options)
        return score is not None and not self.lacks(score, hand.options)

    def may_rob_bonus(self, hand: HandState, seat: Seat) -> bool:
        return len(hand.holdings[seat].bonus) == len(BONUS) - 1

    def forms(self, options: Options) -> Forms:
        return scoring.FORMS

    def scoring_table(self, options: Options) -> tuple[Entry, ...]:
        return scoring.table(options)

    def score(self, hand: WinningHand, options: Options) -> Score | None:
        return scoring.score(hand, options)

    def minimum(self, options: Options) -> int:
        return options.value_of("MinimumTai")

    def bonus_win(self, hand: HandState, win: Win) -> Score | None:
        """All eight flowers, or seven when another player shows or holds the last."""
        holding = hand.holdings[win.seat]
        offered = holding.has_new_bonus if win.supplier is None else win.tile in BONUS
        robbed = _other_with_flowers(hand, win.seat) is not None
        return scoring.flower_win(holding.bonus, robbed, hand.options) if offered else None

    def payments(
        self, score: int, winner: Seat, supplier: Seat | None, options: Options, counters: int = 0
    ) -> list[Payment]:
        base, per_tai = options.value_of("Base"), options.value_of("PerTai")
        dealer_tai = 1 + 2 * counters
        return [
            Payment(payer, winner, base + per_tai * (score + dealer_tai * (0 in (payer, winner))))
            for payer in (others(winner) if supplier is None else [supplier])
        ]

    def settle(self, hand: HandState) -> Settlement:
        win = hand.win
        by_flowers = win and self.bonus_win(hand, win)
        if not win or not by_flowers or by_flowers != self.best_score(hand, win):
            return super().settle(hand)
        score, payer = hand.holdings[win.seat].score or 0, _other_with_flowers(hand, win.seat)
        payments = self.payments(score, win.seat, payer, hand.options, hand.standing.counters)
        return Settlement(tuple(payments))

    def dealer_stays(self, hand: HandState) -> bool:
        return east_won(hand) or not hand.wins

    def standing_after(self, hand: HandState) -> Standing:
        streak = hand.standing.counters + 1 if self.dealer_stays(hand) else 0
        return evolve(super().standing_after(hand), counters=streak)

    own_circumstances = frozenset({"streak"})

    def highest_score(self, options: Options) -> int | None:
        return scoring.cap(options)

    def score_bonus_tiles(
        self, bonus: Sequence[Tile], how: Circumstances, options: Options
    ) -> Score | None:
        if len(bonus) == len(BONUS) and how.robbed:
            raise HandError("no bonus tile is left to rob when the hand has all eight")
        if len(bonus) == len(BONUS) - 1 and not how.robbed:
            raise HandError("seven bonus tiles win only by robbing the eighth: give --robbed")
        return scoring.flower_win(bonus, how.robbed, options)


def _other_with_flowers(hand: HandState, seat: Seat) -> Seat | None:
    return next((other for other in others(seat) if hand.holdings[other].bonus), None)
