"""The state of a game between two hands."""

from collections.abc import Sequence
from typing import Self, TypeVar

from attrs import evolve, frozen

from mjserver.rules.moves import Seat
from protocol.tiles import Wind

LONGEST_RUN = 13
"""In Chinese Classical, the wins after which East must pass the deal."""

T = TypeVar("T")


@frozen
class Standing:
    """Players are numbered 0 to 3 by their seats in the game's first hand."""

    dealer: int = 0
    """The player who is East."""
    wind: Wind = 0
    """The prevailing wind."""
    east_wins: int = 0
    totals: tuple[int, ...] = (0, 0, 0, 0)
    """By player."""
    hands: int = 0
    """Hands completed, wash-outs included."""
    rounds: int = 0
    """Rounds completed."""
    counters: int = 0
    """Riichi's counters, or the dealer's streak in the Taiwanese game."""
    deposits: int = 0
    """The points that lie on the table. With `totals`, they add up to nothing."""

    def player_at(self, seat: Seat) -> int:
        return (self.dealer + seat) % 4

    def seat_of(self, player: int) -> Seat:
        return (player - self.dealer) % 4

    def by_seat(self, by_player: Sequence[T]) -> tuple[T, ...]:
        return (*by_player[self.dealer :], *by_player[: self.dealer])

    def changes_to(self, later: Self) -> tuple[int, ...]:
        """What each seat of this hand must gain to reach the later totals."""
        return self.by_seat([b - a for a, b in zip(self.totals, later.totals, strict=True)])

    def after(self, changes: Sequence[int]) -> Self:
        """The standing once a hand has been paid for, before the deal passes."""
        totals = tuple(total + changes[self.seat_of(p)] for p, total in enumerate(self.totals))
        deposits = self.deposits - sum(changes)
        return evolve(self, totals=totals, hands=self.hands + 1, deposits=deposits)

    def ends_game(self, before: Self, rounds: int) -> bool:
        """Whether a game of so many rounds is over, now that one hand has led here."""
        return self.rounds > before.rounds and self.rounds >= rounds

    def with_deal_passed(self) -> Self:
        dealer = (self.dealer + 1) % 4
        new_round = dealer == 0
        wind, rounds = (self.wind + new_round) % 4, self.rounds + new_round
        return evolve(self, dealer=dealer, east_wins=0, wind=wind, rounds=rounds)
