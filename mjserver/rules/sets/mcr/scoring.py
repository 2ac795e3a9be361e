"""The points of a hand under the Mahjong Competition Rules."""

from functools import cache

from attrs import evolve

from mjserver.rules import forms, tally
from mjserver.rules.patterns import Reading, readings
from mjserver.rules.score import Award, Entry, Score
from mjserver.rules.sets.mcr.fan import CHICKEN_HAND, FAN, FLOWER_TILES, MIXED_KONGS
from mjserver.rules.tally import Item
from mjserver.rules.win import WinningHand

UNIT = "point"
FORMS = forms.Forms(
    (
        forms.sets_and_pair,
        forms.seven_pairs,
        forms.thirteen_orphans,
        forms.honours_and_knitted,
        forms.knitted_straight,
    )
)


@cache
def _fan(mixed_kongs: int) -> tuple[Item, ...]:
    """All but the flowers."""
    fan = (item for item in FAN if item is not FLOWER_TILES)
    return tuple(evolve(item, amount=mixed_kongs) if item is MIXED_KONGS else item for item in fan)


def table(*, flowers: bool = True, mixed_kongs: int = MIXED_KONGS.amount) -> tuple[Entry, ...]:
    return tally.entries(_fan(mixed_kongs) + (FLOWER_TILES,) * flowers, UNIT)


def fan_of(reading: Reading, mixed_kongs: int = MIXED_KONGS.amount) -> list[Award]:
    """What one reading earns, flowers apart."""
    return tally.earned(_fan(mixed_kongs), reading, UNIT) or [CHICKEN_HAND.award(UNIT)]


def score(
    hand: WinningHand, *, flowers: bool = True, mixed_kongs: int = MIXED_KONGS.amount
) -> Score | None:
    """The best reading's score; None if the hand is not complete."""
    if not (way := tally.best(readings(hand, FORMS), lambda r: fan_of(r, mixed_kongs))):
        return None
    reading, awards = way
    bonus = tally.earned([FLOWER_TILES] * flowers, reading, UNIT)
    return tally.total(reading, awards + bonus, UNIT, extra=tally.added(bonus))
