"""A hand's score: the items that it earns, their total, and the explanation made from them."""

from collections.abc import Iterator

from attrs import frozen

from mjserver.rules import items
from mjserver.rules.items import DeclaredHand, Item
from mjserver.rules.moves import Seat
from mjserver.rules.options import DOUBLE, LIMIT_PERCENT, Options
from mjserver.rules.position import Position
from protocol.tiles import MAJORS, Tile, format_tiles

MAX_SCORE = 100_000_000


def _counted(number: int, noun: str) -> str:
    return f"{number} {noun}{'s' * (number != 1)}"


@frozen
class Award:
    """One line of a score. `tiles` are those that earn it, where it is for a set or a tile."""

    name: str
    tiles: tuple[Tile, ...]
    points: int
    doubles: int
    limit_percent: int

    @property
    def worth(self) -> str:
        parts = [
            _counted(self.points, "point") * bool(self.points),
            _counted(self.doubles, "double") * bool(self.doubles),
            "the limit" * (self.limit_percent == 100),
            f"{self.limit_percent}% of the limit" * (self.limit_percent not in (0, 100)),
        ]
        return " and ".join(filter(None, parts))


@frozen
class Score:
    awards: tuple[Award, ...]
    total: int
    summary: str
    """How the awards make the total."""

    def explain(self) -> str:
        """Lines for a fixed-width font."""
        labels = [
            f"{award.name} ({format_tiles(award.tiles)})" if award.tiles else award.name
            for award in self.awards
        ]
        width = max(map(len, labels), default=0)
        lines = [
            f"{label:{width}}  {a.worth}" for label, a in zip(labels, self.awards, strict=True)
        ]
        return "\n".join([*lines, self.summary])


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


def award_for(item: Item, options: Options, tiles: tuple[Tile, ...] = ()) -> Award:
    """What an item gives under these options."""
    worth = item.worth if isinstance(item.worth, int) else getattr(options, item.worth)
    percent, rest = divmod(worth, LIMIT_PERCENT)
    if percent and not (options.no_limit and rest):
        return Award(item.name, tiles, 0, 0, percent)
    return Award(item.name, tiles, rest % DOUBLE, rest // DOUBLE, 0)


def score_hand(hand: DeclaredHand) -> Score:
    options = hand.options
    earned = (award_for(item, options, tiles) for item, tiles in _earned(hand))
    awards = sorted(
        (a for a in earned if a.points or a.doubles or a.limit_percent),
        key=lambda award: (award.limit_percent > 0, award.doubles > 0),
    )
    points = sum(award.points for award in awards)
    doubles = sum(award.doubles for award in awards)
    percent = max((award.limit_percent for award in awards), default=0)
    total, limit = points << doubles, percent * options.score_limit // 100
    summary = _counted(points, "point")
    if doubles:
        summary += f" and {_counted(doubles, 'double')}"
    if percent and (limit > total or not options.no_limit):
        total, summary = limit, "A limit hand" if percent == 100 else f"{percent}% of the limit"
    elif total > options.score_limit and not options.no_limit:
        total, summary = options.score_limit, f"{summary}, cut to the limit"
    if total > MAX_SCORE:
        total, summary = MAX_SCORE, f"{summary}, cut to the highest score there is"
    return Score(tuple(awards), total, f"{summary}: score {total}")


def declared_hand(position: Position, seat: Seat) -> DeclaredHand:
    """What a seat has declared so far. Once it is scored, any view knows enough for this."""
    holding = position.holdings[seat]
    win = position.win if position.win and position.win.seat == seat else None
    wind = position.standing.wind
    return DeclaredHand(
        holding.melds, holding.bonus, holding.tiles, seat, wind, position.options, win
    )
