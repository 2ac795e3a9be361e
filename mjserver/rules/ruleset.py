"""What the referee asks of a rule set.

`RuleSet` holds what most rule books agree on, and each one in `sets` states its differences.
"""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from enum import Enum
from typing import ClassVar, Protocol

from mjserver.rules.circumstances import Circumstances
from mjserver.rules.dead_wall import DeadWall, chosen_dead_wall
from mjserver.rules.forms import Forms
from mjserver.rules.holding import Holding
from mjserver.rules.melds import Meld, Shape
from mjserver.rules.moves import Seat
from mjserver.rules.options import Options
from mjserver.rules.payments import Payment, Settlement
from mjserver.rules.score import Entry, Score, counted
from mjserver.rules.shapes import Counts, list_tiles
from mjserver.rules.standing import Standing
from mjserver.rules.win import Source, Win, WinningHand
from mjserver.rules.written import WrittenHand
from protocol.tiles import Tile


class HandState(Protocol):
    """What a rule set may read of a hand. `Position` has it, and says what each part means.

    It may be one seat's view: a question about a seat must need no other seat's hidden tiles.
    """

    options: Options
    standing: Standing
    holdings: tuple[Holding, ...]
    source: Source
    offer: Tile | None
    offers: bytearray
    supplier: Seat
    discarded: Counts
    indicators: tuple[Tile, ...]
    wins: tuple[Win, ...]
    changes: tuple[int, ...]
    kong_run: int

    @property
    def live_tiles(self) -> int: ...
    @property
    def has_loose_tile(self) -> bool: ...
    @property
    def win(self) -> Win | None: ...


class RuleSet(ABC):
    """A whole game's rules. Each `why_not` gives a reason, or None for what is allowed."""

    id: ClassVar[str]
    revision: ClassVar[int] = 1
    """Raise it with any change to scores or payments."""
    title: ClassVar[str]
    summary: ClassVar[str]
    """One line, for a person who is choosing."""
    unit: ClassVar[str]
    """Of a score, for `counted`. Payments are always in points."""
    options: ClassVar[Options]
    """The defaults."""
    start_points: ClassVar[int] = 0
    """What players are said to start with. Totals count from 0 all the same."""
    known_to_xmj: ClassVar[bool] = False

    honours: ClassVar[bool] = True
    hand_size: ClassVar[int] = 13
    automatic: ClassVar[bool] = True
    """The referee replaces the dealt bonus tiles, and declares and scores only the winner."""
    must_declare_bonus: ClassVar[bool] = True
    call: ClassVar[str] = ""
    """The name of the call that can go with a discard and freezes the hand, if there is one."""
    call_meaning: ClassVar[str] = ""
    call_deposit: ClassVar[int] = 0
    """The points that the call puts on the table."""
    counter: ClassVar[str] = "counter"
    """What players call one of a standing's `counters`."""
    liability: ClassVar[str] = "is liable"
    """What is said of a player who must pay for everybody."""
    swap_ban: ClassVar[bool] = False
    """A claimant may not at once discard a tile that would have made the same set."""
    face_down_kongs: ClassVar[bool] = False
    wonders_rob_concealed_kong: ClassVar[bool] = False
    any_second_kong: ClassVar[bool] = False
    """Any second kong in a turn is kong on kong, not only one made with the first's replacement."""
    pays_for_ready: ClassVar[bool] = False
    """When the wall runs out, those who are one tile from a complete hand are paid."""
    three_may_win: ClassVar[bool] = False
    """When all three claim a tile to win, all win. Otherwise the first in turn does."""

    @abstractmethod
    def guide(self, options: Options) -> tuple[str, ...]:
        """A few paragraphs on winning and paying, for a person who knows what a set is."""

    def dead_wall(self, options: Options) -> DeadWall:
        return chosen_dead_wall(options.value_of("DeadWall"))

    def indicator_places(self, options: Options) -> tuple[int, ...]:
        """The places in the wall of the tiles turned up at the deal: -1 is the last."""
        return ()

    # Claims and bans

    def why_not_take(self, hand: HandState, seat: Seat, shape: Shape) -> str | None:
        """Claiming the discard for a set."""
        if not hand.live_tiles:
            return "The last discard can be claimed only to win"
        return self.why_not_kong(hand, seat, None) if shape is Shape.KONG else None

    def why_not_kong(self, hand: HandState, seat: Seat, tile: Tile | None) -> str | None:
        """Making a kong with a tile from the hand, or for None with the discard."""
        if tile is not None and hand.source is Source.DISCARD:
            return "After claiming a tile you must discard"
        if not hand.live_tiles:
            return "No kong can be made once the live wall is empty"
        return None if hand.has_loose_tile else "No replacement is left for a kong"

    def why_not_bonus(self, hand: HandState) -> str | None:
        return None

    def why_not_call(self, hand: HandState, seat: Seat, tile: Tile) -> str | None:
        return f"{self.title} has no call to make with a discard"

    def why_not_win(self, hand: HandState, win: Win) -> str | None:
        """Going out with a complete hand, whatever it scores."""
        if hand.offer is None and hand.source is Source.DISCARD:
            return "After claiming a tile you must discard"
        return None

    def warning(self, hand: HandState, seat: Seat) -> str | None:
        """A ban that a waiting seat should know of before its winning tile comes."""
        return None

    def may_rob_bonus(self, hand: HandState, seat: Seat) -> bool:
        """Whether the bonus tile that another has just declared would win for this seat."""
        return False

    def threats(self, hand: HandState, seat: Seat, tile: Tile, discarding: bool) -> frozenset[Enum]:
        """What makes `tile` dangerous to give to `seat`, where the rules announce that."""
        return frozenset()

    # Winning

    @abstractmethod
    def forms(self, options: Options) -> Forms:
        """The forms that a complete hand can take."""

    def is_complete(self, counts: Counts, melds: Sequence[Meld], options: Options) -> bool:
        whole = sum(counts) + 3 * len(melds) == self.hand_size + 1
        return whole and self.forms(options).is_complete(counts, melds)

    def waits(self, counts: Counts, melds: Sequence[Meld], options: Options) -> list[Tile]:
        """The kinds that would complete a hand that is one tile short, whatever it would score."""
        return self.forms(options).waits(counts, melds)

    @abstractmethod
    def scoring_table(self, options: Options) -> tuple[Entry, ...]:
        """Everything that scores, for people to read."""

    @abstractmethod
    def score(self, hand: WinningHand, options: Options) -> Score | None:
        """The best reading's score, whatever the minimum; None if the hand is not complete."""

    def minimum(self, options: Options) -> int:
        """The least that a score's `qualifying` must be."""
        return 0

    def lacks(self, score: Score, options: Options) -> str | None:
        """Why a complete hand cannot go out with this score."""
        if score.qualifying >= (least := self.minimum(options)):
            return None
        apart = " without its bonus tiles" * (score.qualifying < score.total)
        has, needs = counted(score.qualifying, self.unit), counted(least, self.unit)
        return f"Your hand is complete, but it has {has}{apart} and needs {needs} to go out"

    def bonus_win(self, hand: HandState, win: Win) -> Score | None:
        """A win by bonus tiles, which needs no form and no minimum."""
        return None

    def best_score(self, hand: HandState, win: Win) -> Score | None:
        """What going out in this way is worth; None if there is no such win."""
        score = self.score(winning_hand(hand, win), hand.options)
        bonus = self.bonus_win(hand, win)
        if not bonus or not score:
            return bonus or score
        barred = self.lacks(score, hand.options) or self.why_not_win(hand, win)
        return bonus if barred or bonus.total > score.total else score

    def score_of(self, hand: HandState, seat: Seat) -> Score | None:
        """The score of a seat whose tiles have been shown; None for one that is not scored."""
        return next((self.best_score(hand, win) for win in hand.wins if win.seat == seat), None)

    # Payments, and the next hand

    @abstractmethod
    def payments(
        self, score: int, winner: Seat, supplier: Seat | None, options: Options, counters: int = 0
    ) -> list[Payment]:
        """For a win with this total: on the tile of `supplier`, or self-drawn for None."""

    def paid_at_wash_out(self, hand: HandState) -> list[Seat]:
        """The seats that show their tiles, to be paid, when the wall runs out."""
        return []

    def settle(self, hand: HandState) -> Settlement:
        """All the payments of a hand that has been scored, or has run out of tiles."""
        payments = []
        for win in hand.wins:
            score, counters = hand.holdings[win.seat].score or 0, hand.standing.counters
            payments += self.payments(score, win.seat, win.supplier, hand.options, counters)
        return Settlement(tuple(payments))

    def dealer_stays(self, hand: HandState) -> bool:
        return False

    def standing_after(self, hand: HandState) -> Standing:
        after = hand.standing.after(hand.changes)
        return after if self.dealer_stays(hand) else after.with_deal_passed()

    # A hand of real tiles, of which we know only what its players tell us

    own_circumstances: ClassVar[frozenset[str]] = frozenset()
    """The fields of `Circumstances` that these rules have, and some others do not."""

    def why_impossible(self, hand: WinningHand, how: Circumstances) -> str | None:
        """Why these rules, unlike some others, could not have led to this win."""
        if hand.last_tile and hand.source is Source.ROBBED:
            return "no kong can be made, and so none robbed, once the live wall is empty"
        if hand.first_turn and hand.melds:
            return "a kong ends the first turn"
        return None

    def why_not_melds(self, melds: Sequence[Meld], options: Options) -> str | None:
        """Why nobody can have declared these sets."""
        return None

    def highest_score(self, options: Options) -> int | None:
        return None

    def why_not_total(self, total: int, how: Circumstances, options: Options) -> str | None:
        """Why no winning hand has this score, for players who give only that."""
        least, most = self.minimum(options), self.highest_score(options)
        if total < least and total != most:  # a hand that was cut to the limit may have had enough
            return f"a hand needs {counted(least, self.unit)} to go out"
        if most is not None and total > most:
            return f"a hand can have at most {counted(most, self.unit)}"
        return None

    def score_bonus_tiles(
        self, bonus: Sequence[Tile], how: Circumstances, options: Options
    ) -> Score | None:
        """The win that these make with no winning tile, if any. May raise `HandError`."""
        return None

    def score_loser(self, hand: WrittenHand, how: Circumstances, options: Options) -> Score | None:
        """None where only the winner is scored."""
        return None

    def settle_real(self, score: Score, how: Circumstances, options: Options) -> Settlement:
        counters = how.counters or how.streak
        payments = self.payments(score.total, how.seat, how.supplier, options, counters)
        return Settlement(tuple(payments))


def east_won(hand: HandState) -> bool:
    return any(win.seat == 0 for win in hand.wins)


def waiting_tiles(holding: Holding, win: Win) -> Counts:
    """The tiles in hand without the winning one."""
    counts = holding.counts.copy()
    if win.supplier is None and counts[win.tile]:
        counts[win.tile] -= 1
    return counts


def winning_hand(hand: HandState, win: Win) -> WinningHand:
    """What a scorer needs to know of a win, before any of its tiles are declared."""
    holding = hand.holdings[win.seat]
    return WinningHand(
        tuple(holding.melds),
        list_tiles(waiting_tiles(holding, win)),
        win.tile,
        win.source,
        tuple(holding.bonus),
        win.seat,
        hand.standing.wind,
        kong_run=win.kong_run,
        last_tile=win.wall_empty,
        fourth=win.fourth,
        first_turn=win.first_turn,
        first_discard=win.source is Source.DISCARD and win.discards == 1,
        riichi=win.called,
        double_riichi=win.called and holding.called_first_turn,
        indicators=hand.indicators,
    )
