"""The Mahjong Competition Rules."""

from mjserver.rules.dead_wall import dead_wall_option
from mjserver.rules.forms import Forms
from mjserver.rules.moves import Seat, others
from mjserver.rules.option import Option
from mjserver.rules.options import Options, default_options
from mjserver.rules.payments import Payment
from mjserver.rules.ruleset import HandState, RuleSet
from mjserver.rules.score import Entry, Score
from mjserver.rules.sets.mcr import scoring
from mjserver.rules.sets.mcr.fan import MIXED_KONGS
from mjserver.rules.win import WinningHand

_BASE = 8
"""What each of the others pays a winner, whoever gave the tile."""

_OPTIONS = (
    dead_wall_option(0, 14),
    Option("MinimumPoints", 8, "nat", "the least that a hand must have, flowers apart", most=8),
    Option(
        "MixedKongs",
        MIXED_KONGS.amount,
        "nat",
        "the points for one melded and one concealed kong",
        choices=((3, "three"), (5, "five"), (6, "six")),
    ),
)


class Competition(RuleSet):
    id = "mcr"
    title = "Competition (MCR)"
    summary = "The tournament game: a hand needs 8 points from 81 patterns, over sixteen hands."
    unit = scoring.UNIT
    options = default_options(id, _OPTIONS, rounds=4, flowers=True)

    must_declare_bonus = False
    face_down_kongs = True

    def guide(self, options: Options) -> tuple[str, ...]:
        return (
            f"Patterns are worth points, and a hand needs {self.minimum(options)} to go out, not "
            "counting flowers. Seven pairs, Thirteen Orphans and the knitted hands are complete "
            "too. A concealed kong lies face down.",
            f"Each of the others pays the winner {_BASE}. The discarder also pays the hand's "
            "points, and for a self-drawn win all three do. The deal passes after every hand.",
        )

    def why_not_bonus(self, hand: HandState) -> str | None:
        return None if hand.live_tiles else "No flower can be declared once the live wall is empty"

    def forms(self, options: Options) -> Forms:
        return scoring.FORMS

    def scoring_table(self, options: Options) -> tuple[Entry, ...]:
        return scoring.table(options)

    def score(self, hand: WinningHand, options: Options) -> Score | None:
        return scoring.score(hand, options)

    def minimum(self, options: Options) -> int:
        return options.value_of("MinimumPoints")

    def payments(
        self, score: int, winner: Seat, supplier: Seat | None, options: Options, counters: int = 0
    ) -> list[Payment]:
        return [Payment(p, winner, _BASE + score * (supplier in (None, p))) for p in others(winner)]
