"""The best way to declare a hand, won or lost."""

from collections.abc import Iterator
from itertools import chain, product

from attrs import evolve

from mjserver.rules import moves as mv
from mjserver.rules.melds import PLACES, Meld, Shape
from mjserver.rules.moves import Move, Seat
from mjserver.rules.ruleset import HandState
from mjserver.rules.score import Score
from mjserver.rules.sets.classical.complete import arrangements
from mjserver.rules.sets.classical.items import DeclaredHand
from mjserver.rules.sets.classical.scoring import declared_hand, score_hand
from mjserver.rules.shapes import count_tiles, is_thirteen_wonders
from mjserver.rules.taking import FORMING, take_with
from protocol.tiles import HONOURS, PLAYING, Tile

_USES: list[Move] = [mv.Pair(), mv.Pung(), *map(mv.Chow, PLACES)]


def best_declaration(position: HandState, seat: Seat) -> list[Move]:
    """The moves that finish a seat's declaring with the highest score."""
    hand = declared_hand(position, seat)
    if position.holdings[seat].score is not None:
        return []
    if not hand.win:
        ways = _losing_ways(hand)
        return ways[0][0] if len(ways) == 1 else best_loss(hand)[0]
    if len(wins := list(_winning_ways(hand, position.offer))) == 1:
        return wins[0][0]  # scoring is slow, and there is nothing to choose
    # A winner who has begun with too many chows must still be able to finish.
    best = best_win(hand, position.offer) or best_win(
        evolve(hand, options=hand.options.changed({"MaxChows": 4})), position.offer
    )
    return best[0] if best else []


def best_win(hand: DeclaredHand, claimed: Tile | None) -> tuple[list[Move], Score] | None:
    """The best moves and score for a winner, who has yet to use the tile `claimed`, if any.

    None if the hand is not complete, or only with more chows than the house allows.
    """
    chows = hand.options.value_of("MaxChows") - len(hand.shaped(Shape.CHOW))
    ways = (
        (moves, score_hand(evolve(hand, melds=[*hand.melds, *melds], undeclared=())))
        for moves, melds in _winning_ways(hand, claimed)
        if sum(meld.shape is Shape.CHOW for meld in melds) <= chows
    )
    return max(ways, key=lambda way: way[1].total, default=None)


def best_loss(hand: DeclaredHand) -> tuple[list[Move], Score]:
    """The best moves and score for a loser."""
    losses = ((moves, score_hand(declared)) for moves, declared in _losing_ways(hand))
    return max(losses, key=lambda loss: loss[1].total)


def _losing_ways(hand: DeclaredHand) -> list[tuple[list[Move], DeclaredHand]]:
    counts = count_tiles(hand.undeclared)
    pungs = [Meld(Shape.PUNG, tile) for tile in PLAYING if counts[tile] >= 3]
    # A pair of any wind can make Little Four Winds, so take every pair of honours.
    pairs = [Meld(Shape.PAIR, tile) for tile in HONOURS if counts[tile] == 2]
    choices = [[[pung]] for pung in pungs]
    if hand.options.own:  # only a house rule can make pairs worth more than their pung
        for ways, pung in zip(choices, pungs, strict=True):
            if pung.tile in HONOURS:
                ways.append([Meld(Shape.PAIR, pung.tile)] * (counts[pung.tile] // 2))
    return [_loss(hand, [*chain(*chosen), *pairs]) for chosen in product(*choices)]


def _loss(hand: DeclaredHand, melds: list[Meld]) -> tuple[list[Move], DeclaredHand]:
    rest = list(hand.undeclared)
    for tile in (tile for meld in melds for tile in meld.tiles):
        rest.remove(tile)
    moves = [*map(_forming, melds), *[mv.ShowTiles()] * bool(rest)]
    return moves, evolve(hand, melds=[*hand.melds, *melds], undeclared=rest)


def _forming(meld: Meld) -> Move:
    return mv.FormWonders() if meld.shape is Shape.WONDERS else FORMING[meld.shape](meld.tile)


def _winning_ways(
    hand: DeclaredHand, claimed: Tile | None
) -> Iterator[tuple[list[Move], list[Meld]]]:
    counts, seven_pairs = count_tiles(hand.undeclared), hand.options.seven_pairs
    if claimed is None:
        for melds in arrangements(counts, hand.melds, seven_pairs):
            yield [*map(_forming, melds)], [*melds]
        return
    for use in _USES:
        if taken := take_with(counts, claimed, use):
            first, rest = taken
            for melds in arrangements(rest, [*hand.melds, first], seven_pairs):
                yield [use, *map(_forming, melds)], [first, *melds]
    counts[claimed] += 1
    if is_thirteen_wonders(counts):
        yield [mv.Wonders()], [Meld(Shape.WONDERS, counts.index(2))]
