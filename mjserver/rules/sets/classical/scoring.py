"""A hand's score: the items that it earns, their total, and the explanation made from them."""

from collections.abc import Iterator

from attrs import frozen

from mjserver.rules.classical_table import Item
from mjserver.rules.moves import Seat
from mjserver.rules.option import DOUBLE, LIMIT_PERCENT
from mjserver.rules.options import Options
from mjserver.rules.ruleset import HandState
from mjserver.rules.score import Award, Score, counted
from mjserver.rules.sets.classical import items
from mjserver.rules.sets.classical.items import DeclaredHand
from protocol.tiles import MAJORS, Tile

MAX_SCORE = 100_000_000


@frozen
class ClassicalAward(Award):
    """An award of points, which are its `amount`, and of doubles or a share of the limit."""

    doubles: int
    limit_percent: int

    @property
    def worth(self) -> str:
        parts = [
            counted(self.amount, "point") * bool(self.amount),
            counted(self.doubles, "double") * bool(self.doubles),
            "the limit" * (self.limit_percent == 100),
            f"{self.limit_percent}% of the limit" * (self.limit_percent not in (0, 100)),
        ]
        return " and ".join(filter(None, parts))


def _earned(hand: DeclaredHand) -> Iterator[tuple[Item, tuple[Tile, ...]]]:
    for meld in hand.pungs:
        yield items.SET_POINTS[meld.shape, meld.exposed, meld.tile in MAJORS], meld.tiles
    for melds, table in ((hand.pairs, items.EACH_PAIR), (hand.pungs, items.EACH_SET)):
        yield from ((item, m.tiles) for m in melds for item, test in table if test(hand, m.tile))
    tests = items.ALL_HANDS
    if hand.bonus and hand.options.bonus_scores:
        yield from ((items.BONUS_TILE, (tile,)) for tile in hand.bonus)
        tests = items.BONUS_HANDS + tests
    if hand.win or hand.options.losers_purity:
        tests = tests + items.PURITY
    yield from ((item, ()) for item, test in tests if test(hand))
    if hand.win:
        yield from ((item, ()) for item, test in items.WINNER if test(hand, hand.win))


def award_for(item: Item, options: Options, tiles: tuple[Tile, ...] = ()) -> ClassicalAward:
    """What an item gives under these options."""
    worth = item.worth if isinstance(item.worth, int) else getattr(options, item.worth)
    if options.own:
        worth = dict(options.own).get(item.option, worth)
    percent, rest = divmod(worth, LIMIT_PERCENT)
    if percent and not (options.no_limit and rest):
        return ClassicalAward(item.name, tiles, 0, "point", 0, percent)
    return ClassicalAward(item.name, tiles, rest % DOUBLE, "point", rest // DOUBLE, 0)


def awards_of(hand: DeclaredHand) -> list[ClassicalAward]:
    earned = (award_for(item, hand.options, tiles) for item, tiles in _earned(hand))
    return sorted(
        (a for a in earned if a.amount or a.doubles or a.limit_percent),
        key=lambda award: (award.limit_percent > 0, award.doubles > 0),
    )


def score_hand(hand: DeclaredHand) -> Score:
    options, awards = hand.options, awards_of(hand)
    points = sum(award.amount for award in awards)
    doubles = sum(award.doubles for award in awards)
    percent = max((award.limit_percent for award in awards), default=0)
    total, limit = points << doubles, percent * options.score_limit // 100
    summary = counted(points, "point")
    if doubles:
        summary += f" and {counted(doubles, 'double')}"
    if percent and (limit > total or not options.no_limit):
        total, summary = limit, "A limit hand" if percent == 100 else f"{percent}% of the limit"
    elif total > options.score_limit and not options.no_limit:
        total, summary = options.score_limit, f"{summary}, cut to the limit"
    if total > MAX_SCORE:
        total, summary = MAX_SCORE, f"{summary}, cut to the highest score there is"
    return Score(tuple(awards), total, f"{summary}: score {total}", total, tuple(hand.melds))


def declared_hand(position: HandState, seat: Seat) -> DeclaredHand:
    """What a seat has declared so far. Once it is scored, any view knows enough for this."""
    holding = position.holdings[seat]
    win = position.win if position.win and position.win.seat == seat else None
    wind = position.standing.wind
    return DeclaredHand(
        holding.melds, holding.bonus, holding.tiles, seat, wind, position.options, win
    )
