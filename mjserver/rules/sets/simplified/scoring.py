"""The score of a hand in the simplified game, which is our own."""

from mjserver.rules import patterns as p
from mjserver.rules import tally
from mjserver.rules.forms import Forms, sets_and_pair
from mjserver.rules.score import Entry, Score
from mjserver.rules.tally import Item
from mjserver.rules.win import WinningHand

UNIT = "point"
FORMS = Forms((sets_and_pair,))

ITEMS = (
    Item("Going out", 1, "Four sets and a pair.", "[123C] 456D 777B 23B 99C +4B", lambda r: True),
    Item(
        "Self-drawn",
        1,
        "You drew the winning tile yourself.",
        "[123C] 456D 777B 23B 99C +4B --drawn",
        lambda r: r.self_drawn,
    ),
    Item(
        "Concealed hand",
        1,
        "You claimed no set before the winning tile.",
        "123C 456D 777B 23B 99C +4B",
        lambda r: r.closed,
    ),
    Item("All pungs", 2, "Four pungs or kongs.", "[222C] 444D 777B 33B 99C +3B", p.all_pungs),
    Item(
        "One suit",
        3,
        "Every tile is of the same suit.",
        "[123B] 345B 777B 56B 99B +4B",
        p.full_flush,
    ),
)


def table() -> tuple[Entry, ...]:
    return tally.entries(ITEMS, UNIT)


def score(hand: WinningHand) -> Score | None:
    """The best reading's score; None if the hand is not complete."""
    way = tally.best(p.readings(hand, FORMS), lambda r: tally.earned(ITEMS, r, UNIT))
    return way and tally.total(*way, UNIT)
