"""The points of a hand under the Mahjong Competition Rules."""

from functools import cache

from attrs import evolve

from mjserver.rules import forms, tally
from mjserver.rules.options import Options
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


def table(options: Options) -> tuple[Entry, ...]:
    flowers = (FLOWER_TILES,) * options.flowers
    return tally.entries(_fan(options.value_of("MixedKongs")) + flowers, UNIT)


def fan_of(reading: Reading, options: Options) -> list[Award]:
    """What one reading earns, flowers apart."""
    fan = _fan(options.value_of("MixedKongs"))
    return tally.earned(fan, reading, UNIT) or [CHICKEN_HAND.award(UNIT)]


def score(hand: WinningHand, options: Options) -> Score | None:
    """The best reading's score; None if the hand is not complete."""
    if not (way := tally.best(readings(hand, FORMS), lambda r: fan_of(r, options))):
        return None
    reading, awards = way
    bonus = tally.earned([FLOWER_TILES] * options.flowers, reading, UNIT)
    return tally.total(reading, awards + bonus, UNIT, extra=tally.added(bonus))
