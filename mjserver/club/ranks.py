"""Ranks that ties share."""

from bisect import bisect_right
from collections.abc import Sequence
from fractions import Fraction


def ranks(values: Sequence[float] | Sequence[Fraction]) -> list[int]:
    """From 1 for the highest. The ranks that equal values would have had are left out."""
    ascending = sorted(values)
    return [1 + len(values) - bisect_right(ascending, value) for value in values]


def beaten(value: int, others: Sequence[int]) -> float:
    """How many of the others a value beats, with a tie counting half."""
    return sum((value > other) + (value >= other) for other in others) / 2
