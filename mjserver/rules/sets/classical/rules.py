"""Chinese Classical, as xmj plays it, and with a club's house rules."""

from collections.abc import Sequence
from enum import Enum

from attrs import evolve

from mjserver.rules import classical_table
from mjserver.rules.circumstances import Circumstances
from mjserver.rules.dead_wall import DeadWall, TopUp
from mjserver.rules.forms import Forms, sets_and_pair, seven_pairs, thirteen_orphans
from mjserver.rules.melds import Meld, Shape
from mjserver.rules.moves import Seat
from mjserver.rules.options import Options
from mjserver.rules.payments import Payment, Settlement
from mjserver.rules.ruleset import HandState, RuleSet, east_won
from mjserver.rules.score import Entry, Score
from mjserver.rules.sets.classical.complete import is_complete
from mjserver.rules.sets.classical.danger import END_TILES, threats_matched
from mjserver.rules.sets.classical.declaring import best_loss, best_win
from mjserver.rules.sets.classical.items import DeclaredHand
from mjserver.rules.sets.classical.scoring import award_for, declared_hand, score_hand
from mjserver.rules.sets.classical.settlement import settle, settlement_of
from mjserver.rules.shapes import Counts
from mjserver.rules.standing import LONGEST_RUN, Standing
from mjserver.rules.win import Source, Win, WinningHand
from mjserver.rules.written import WrittenHand
from protocol.tiles import Tile

_FORMS = Forms((sets_and_pair, thirteen_orphans))
_WITH_SEVEN_PAIRS = Forms((*_FORMS.forms, seven_pairs))
_DEAD_WALL = DeadWall(14, TopUp.IN_PAIRS)
_DEAD_WALL_16 = DeadWall(16, TopUp.NEVER)
_NO_DEAD_WALL = DeadWall(0, TopUp.EACH)


class Classical(RuleSet):
    id = "classical"
    title = "Chinese Classical"
    summary = "Any complete hand wins, and everybody scores points and doubles. xmj plays it too."
    unit = "point"
    options = Options()
    known_to_xmj = True

    automatic = False
    must_declare_bonus = False
    call = "Original Call"
    call_meaning = "Discard, and then keep this hand unchanged until it wins, for a double"
    liability = "let off a cannon"
    wonders_rob_concealed_kong = True

    def guide(self, options: Options) -> tuple[str, ...]:
        least, chows = self.minimum(options), options.value_of("MaxChows")
        house = [f"A hand must score {least} to go out."] * bool(least)
        house += [f"{_too_many_chows(options)}."] * (chows < 4)
        return (
            "Every hand scores, not only the winner's. Chows score nothing. Pungs, kongs and bonus "
            "tiles give points. A set gives more if it is of ones, nines, winds or dragons, and "
            "more if it is concealed, which means made without anybody's discard.",
            "Each seat is named after a wind, shown beside the player's name: that is your own "
            "wind. The round's wind is in the middle of the table. A set of either, or of dragons, "
            "doubles the score. So do fine winning hands, such as one of a single suit or with no "
            "chows.",
            "By the usual rules everybody pays the winner, the losers settle their differences, "
            "and East pays and receives twice as much. Turn on hints to see what your hand is "
            "worth as you play.",
            *house,
        )

    def dead_wall(self, options: Options) -> DeadWall:
        if not options.dead_wall:
            return _NO_DEAD_WALL
        return _DEAD_WALL_16 if options.dead_wall16 else _DEAD_WALL

    def why_not_take(self, hand: HandState, seat: Seat, shape: Shape) -> str | None:
        chows = sum(meld.shape is Shape.CHOW for meld in hand.holdings[seat].melds)
        if shape is Shape.CHOW and chows >= hand.options.value_of("MaxChows"):
            return _too_many_chows(hand.options)
        return None

    def why_not_kong(self, hand: HandState, seat: Seat, tile: Tile | None) -> str | None:
        return None

    def why_not_call(self, hand: HandState, seat: Seat, tile: Tile) -> str | None:
        holding = hand.holdings[seat]
        if holding.has_discarded or holding.melds:
            return "Original Call goes with your first discard, before you declare any set"
        return None

    def why_not_win(self, hand: HandState, win: Win) -> str | None:
        if hand.options.value_of("MaxChows") < 4 and not self.best_score(hand, win):
            return _too_many_chows(hand.options)
        return None

    def threats(self, hand: HandState, seat: Seat, tile: Tile, discarding: bool) -> frozenset[Enum]:
        fresh = hand.live_tiles <= END_TILES and hand.discarded[tile] + discarding <= 1
        return threats_matched(tile, hand.holdings[seat].melds, fresh)

    def forms(self, options: Options) -> Forms:
        return _WITH_SEVEN_PAIRS if options.seven_pairs else _FORMS

    def is_complete(self, counts: Counts, melds: Sequence[Meld], options: Options) -> bool:
        """`melds` may hold pairs, since a winner declares those too."""
        return is_complete(counts, melds, options.seven_pairs)

    def scoring_table(self, options: Options) -> tuple[Entry, ...]:
        """What can be earned under these options."""
        absent = [*classical_table.BONUS] * (not options.flowers or not options.bonus_scores)
        absent += [classical_table.ITEMS["Seven pairs"]] * (not options.seven_pairs)
        worths = ((item, award_for(item, options).worth) for item in classical_table.ITEMS.values())
        return tuple(
            Entry(item.name, worth, item.meaning, item.example)
            for item, worth in worths
            if worth and item not in absent
        )

    def score(self, hand: WinningHand, options: Options) -> Score | None:
        from_front = hand.source is Source.LOOSE and not hand.kong_run and not options.flowers_loose
        win = Win(
            hand.seat,
            hand.tile,
            Source.WALL if from_front else hand.source,
            supplier=None if hand.self_drawn else (hand.seat + 3) % 4,
            sets_before=len(hand.melds),
            wall_empty=hand.last_tile,
            discards=1 if hand.first_discard else 0 if hand.first_turn and not hand.seat else 2,
            kong_run=hand.kong_run,
            called=hand.riichi,
            exhausted=hand.gone,
            east_wins=hand.east_wins,
        )
        held = (*hand.concealed, *[hand.tile] * hand.self_drawn)
        declared = DeclaredHand(hand.melds, hand.bonus, held, hand.seat, hand.wind, options, win)
        best = best_win(declared, None if hand.self_drawn else hand.tile)
        return best[1] if best else None

    def minimum(self, options: Options) -> int:
        """Never above the limit, or nobody could win and East would deal for ever."""
        least = options.value_of("MinimumScore")
        return least if options.no_limit else min(least, options.score_limit)

    def best_score(self, hand: HandState, win: Win) -> Score | None:
        best = best_win(evolve(declared_hand(hand, win.seat), win=win), hand.offer)
        return best[1] if best else None

    def score_of(self, hand: HandState, seat: Seat) -> Score:
        return score_hand(declared_hand(hand, seat))

    def payments(
        self, score: int, winner: Seat, supplier: Seat | None, options: Options, counters: int = 0
    ) -> list[Payment]:
        """As if the losers had no score."""
        scores = [score * (seat == winner) for seat in range(4)]
        return list(settle(scores, winner, options, supplier).payments)

    def settle(self, hand: HandState) -> Settlement:
        return settlement_of(hand) if hand.wins else Settlement(())

    def standing_after(self, hand: HandState) -> Standing:
        """East stays after a wash-out or a win, unless that is the thirteenth."""
        wins = hand.standing.east_wins + east_won(hand)
        after = evolve(hand.standing.after(hand.changes), east_wins=wins)
        lost = hand.wins and not east_won(hand)
        return after.with_deal_passed() if lost or wins >= LONGEST_RUN else after

    own_circumstances = frozenset({"original_call", "gone", "others", "liable", "streak"})

    def why_impossible(self, hand: WinningHand, how: Circumstances) -> str | None:
        if how.streak >= LONGEST_RUN:
            return f"East can have won at most {LONGEST_RUN - 1} times in a row before this hand"
        return None

    def why_not_melds(self, melds: Sequence[Meld], options: Options) -> str | None:
        chows = sum(meld.shape is Shape.CHOW for meld in melds)
        return _too_many_chows(options) if chows > options.value_of("MaxChows") else None

    def highest_score(self, options: Options) -> int | None:
        """A house rule can make an item worth more than the limit."""
        shares = (award_for(item, options).limit_percent for item in classical_table.ITEMS.values())
        return None if options.no_limit else max(100, *shares) * options.score_limit // 100

    def score_loser(self, hand: WrittenHand, how: Circumstances, options: Options) -> Score:
        declared = DeclaredHand(
            hand.melds, hand.bonus, hand.concealed, how.seat, how.round, options
        )
        return best_loss(declared)[1]

    def settle_real(self, score: Score, how: Circumstances, options: Options) -> Settlement:
        scores = [score.total if seat == how.seat else how.others.get(seat, 0) for seat in range(4)]
        return settle(scores, how.seat, options, None if how.robbed else how.supplier, how.liable)


def _too_many_chows(options: Options) -> str:
    most = options.value_of("MaxChows")
    allowed = f"only {most} chow{'s' * (most > 1)}" if most else "no chows"
    return f"This table allows {allowed} in a hand"
