"""MJPF's arithmetic: random numbers, the shuffle and derived seeds."""

from typing import TypeVar

MAX_SEED = 2**64 - 1
_GOLDEN = 0x9E3779B97F4A7C15
_MIX_A = 0xBF58476D1CE4E5B9
_MIX_B = 0x94D049BB133111EB

T = TypeVar("T")


class SplitMix64:
    """The generator that MJPF prescribes."""

    def __init__(self, seed: int) -> None:
        self._state = seed or _GOLDEN

    def next(self) -> int:
        z = self._state = (self._state + _GOLDEN) & MAX_SEED
        z = (z ^ z >> 30) * _MIX_A & MAX_SEED
        z = (z ^ z >> 27) * _MIX_B & MAX_SEED
        return z ^ z >> 31

    def below(self, bound: int) -> int:
        """An unbiased index, by Lemire's method."""
        while True:
            product = self.next() * bound
            low = product & MAX_SEED
            if low >= bound or low >= 2**64 % bound:
                return product >> 64


def shuffled(items: list[T], seed: int) -> list[T]:
    """A copy of `items` in the order that the seed gives."""
    items, numbers = items.copy(), SplitMix64(seed)
    for i in range(len(items) - 1):
        j = i + numbers.below(len(items) - i)
        items[i], items[j] = items[j], items[i]
    return items


def hand_seed(match: int, number: int) -> int:
    """The seed of a match's hand, counting from 0."""
    return (match * _GOLDEN + number * _MIX_A) & MAX_SEED


def match_seed(tournament: int, number: int) -> int:
    """The seed of a tournament's match, counting from 0."""
    return (tournament * _GOLDEN + number * 0xD1B54A32D192ED03 + 0x7047) & MAX_SEED
