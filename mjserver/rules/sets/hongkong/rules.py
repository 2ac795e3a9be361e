"""Hong Kong Old Style."""

from collections.abc import Sequence

from mjserver.rules.circumstances import Circumstances
from mjserver.rules.dead_wall import dead_wall_option
from mjserver.rules.forms import Forms
from mjserver.rules.moves import Seat, others
from mjserver.rules.option import Option
from mjserver.rules.options import Options, default_options
from mjserver.rules.payments import Payment, Settlement
from mjserver.rules.ruleset import HandState, RuleSet, east_won
from mjserver.rules.score import Entry, Score
from mjserver.rules.sets.hongkong import scoring
from mjserver.rules.win import Source, Win, WinningHand
from mjserver.rules.written import HandError
from protocol.tiles import DRAGONS, WIND_NAMES, Tile

_LADDERS = {
    "half-spicy": (1, 2, 4, 8, 16, 24, 32, 48, 64, 96, 128, 192, 256, 384),
    "full-spicy": tuple(2**faan for faan in range(14)),
    "laak": (1, 2, 4, 8, 16, 16, 16, 32, 32, 32, 64, 64, 64, 64),
}
"""The unit of payment for each number of faan."""

_OPTIONS = (
    dead_wall_option(0, 14),
    Option("MinimumFaan", 3, "nat", "the least that a hand must have to go out", most=13),
    Option("BonusTowardsMinimum", 1, "bool", "faan for bonus tiles count towards the minimum"),
    Option("Limit", 10, "nat", "the most faan that a hand can have", most=13),
    Option("Ladder", 0, "nat", "how payments grow with faan", choices=(*enumerate(_LADDERS),)),
    Option(
        "DiscarderPays",
        0,
        "nat",
        "the discarder's share of a win; the other two pay the rest",
        choices=((0, "all"), (1, "half")),
    ),
    Option("Liability", 1, "bool", "who gave a fourth set or third dragon pays a self-drawn win"),
    Option("RobbedKongPaysSelfDraw", 0, "bool", "a robbed kong costs a whole self-drawn win"),
    Option("DealerStaysOnDraw", 1, "bool", "East deals again when nobody wins"),
)


class HongKong(RuleSet):
    id = "hongkong"
    title = "Hong Kong"
    summary = "A hand needs 3 faan from a short list of patterns, and only the winner is paid."
    unit = scoring.UNIT
    options = default_options(id, _OPTIONS, rounds=4, flowers=True)

    wonders_rob_concealed_kong = True
    any_second_kong = True

    def guide(self, options: Options) -> tuple[str, ...]:
        share = "half, and the other two the rest" if options.value_of("DiscarderPays") else "alone"
        return (
            f"Patterns are worth faan. A hand needs {self.minimum(options)} faan to go out, and "
            f"counts for at most {options.value_of('Limit')}."
            + " Your seventh or eighth bonus tile offers a win by itself."
            * options.flowers,
            "Only the winner is paid, in points that rise steeply with the faan. All three pay for "
            f"a self-drawn win. For a win on a discard, the discarder pays {share}. East deals "
            "again after winning.",
        )

    def forms(self, options: Options) -> Forms:
        return scoring.FORMS

    def scoring_table(self, options: Options) -> tuple[Entry, ...]:
        return scoring.table(options)

    def score(self, hand: WinningHand, options: Options) -> Score | None:
        return scoring.score(hand, options)

    def minimum(self, options: Options) -> int:
        return options.value_of("MinimumFaan")

    def bonus_win(self, hand: HandState, win: Win) -> Score | None:
        """A seventh or eighth bonus tile offers a win, until the next discard."""
        holding = hand.holdings[win.seat]
        offered = win.supplier is None and holding.has_new_bonus
        return scoring.flower_win(holding.bonus, hand.options) if offered else None

    def payments(
        self, score: int, winner: Seat, supplier: Seat | None, options: Options, counters: int = 0
    ) -> list[Payment]:
        ladder = [*_LADDERS.values()][options.value_of("Ladder")]
        unit = ladder[min(score, len(ladder) - 1)]
        if supplier is None:
            return [Payment(payer, winner, 2 * unit) for payer in others(winner)]
        if options.value_of("DiscarderPays"):
            return [Payment(p, winner, unit * (2 if p == supplier else 1)) for p in others(winner)]
        return [Payment(supplier, winner, 4 * unit)]

    def settle(self, hand: HandState) -> Settlement:
        win = hand.win
        if win is None or (liable := _liable(hand, win)) is None:
            return super().settle(hand)
        return self._paid_by(liable, hand.holdings[win.seat].score or 0, win.seat, hand.options)

    def _paid_by(self, liable: Seat, score: int, winner: Seat, options: Options) -> Settlement:
        shares = self.payments(score, winner, None, options)
        payment = Payment(liable, winner, sum(share.amount for share in shares))
        note = f"{WIND_NAMES[liable]} {self.liability}, and pays for everybody."
        return Settlement((payment,), liable, note)

    def dealer_stays(self, hand: HandState) -> bool:
        return east_won(hand) if hand.wins else bool(hand.options.value_of("DealerStaysOnDraw"))

    own_circumstances = frozenset({"liable"})

    def highest_score(self, options: Options) -> int:
        return options.value_of("Limit")

    def score_bonus_tiles(
        self, bonus: Sequence[Tile], how: Circumstances, options: Options
    ) -> Score | None:
        if (score := scoring.flower_win(bonus, options)) and how.robbed:
            raise HandError("a bonus tile cannot be robbed under the hongkong rules")
        return score

    def settle_real(self, score: Score, how: Circumstances, options: Options) -> Settlement:
        liable = how.liable if how.self_drawn and options.value_of("Liability") else None
        if how.robbed and options.value_of("RobbedKongPaysSelfDraw"):
            liable = how.supplier
        if liable is None:
            return super().settle_real(score, how, options)
        return self._paid_by(liable, score.total, how.seat, options)


def _liable(hand: HandState, win: Win) -> Seat | None:
    """Who alone pays all that a self-drawn win is paid."""
    if win.source is Source.ROBBED and hand.options.value_of("RobbedKongPaysSelfDraw"):
        return win.supplier
    if win.supplier is not None or not hand.options.value_of("Liability"):
        return None
    holding = hand.holdings[win.seat]
    dragons = [place for place, meld in enumerate(holding.melds) if meld.tile in DRAGONS]
    fourth_set_or_third_dragon = {3, *dragons[2:]}
    liable = [seat for place, seat in holding.suppliers if place in fourth_set_or_third_dragon]
    return liable[-1] if liable else None
