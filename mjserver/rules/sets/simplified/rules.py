"""The simplified game, which is our own: a beginner's first."""

from mjserver.rules.dead_wall import dead_wall_option
from mjserver.rules.forms import Forms
from mjserver.rules.melds import Shape
from mjserver.rules.moves import Seat, others
from mjserver.rules.options import Options, default_options
from mjserver.rules.payments import Payment
from mjserver.rules.ruleset import HandState, RuleSet
from mjserver.rules.score import Entry, Score
from mjserver.rules.sets.simplified import scoring
from mjserver.rules.win import WinningHand


class Simplified(RuleSet):
    id = "simplified"
    title = "Simplified"
    summary = "A first game: three suits only, any four sets and a pair win, and four hands in all."
    unit = scoring.UNIT
    options = default_options(id, [dead_wall_option(0, 14)], rounds=1, flowers=False)

    honours = False

    def guide(self, options: Options) -> tuple[str, ...]:
        return (
            "There are no winds or dragons, and any complete hand wins.",
            "Only the winner scores, and each of the others pays that score, whoever gave the "
            "tile. The deal passes after every hand.",
        )

    def why_not_take(self, hand: HandState, seat: Seat, shape: Shape) -> str | None:
        """The last discard can be claimed like any other."""
        return self.why_not_kong(hand, seat, None) if shape is Shape.KONG else None

    def forms(self, options: Options) -> Forms:
        return scoring.FORMS

    def scoring_table(self, options: Options) -> tuple[Entry, ...]:
        return scoring.table()

    def score(self, hand: WinningHand, options: Options) -> Score | None:
        return scoring.score(hand)

    def payments(
        self, score: int, winner: Seat, supplier: Seat | None, options: Options, counters: int = 0
    ) -> list[Payment]:
        return [Payment(payer, winner, score) for payer in others(winner)]
