"""Members' ratings under one rule set."""

from array import array
from collections.abc import Callable, Iterable, Mapping

from attrs import Factory, define, frozen
from openskill.models import PlackettLuce

from mjserver.club.ranks import ranks

FIRST_RATING = 1000
_SCALE = 40
_MODEL = PlackettLuce()


@define
class Rating:
    mu: float = _MODEL.mu
    sigma: float = _MODEL.sigma
    history: "array[int]" = Factory(lambda: array("i"))
    """The value after each game. As an array, a whole club's pass quickly between processes."""

    @property
    def value(self) -> int:
        """A skill that the member very probably has, so that one lucky game makes no leader."""
        return round(FIRST_RATING + _SCALE * (self.mu - 3 * self.sigma))


@frozen
class RatingLine:
    rank: int
    member: int
    rating: int
    games: int


def add_game(by_member: dict[int, Rating], seats: Iterable[tuple[int, int]]) -> None:
    """Members are ranked among themselves, so robots neither give nor take any rating."""
    totals = {member: total for member, total in seats if member}
    if len(totals) < 2:
        return
    players = [by_member.get(m) or by_member.setdefault(m, Rating()) for m in totals]
    teams = [[_MODEL.rating(player.mu, player.sigma)] for player in players]
    order = [float(rank) for rank in ranks([*totals.values()])]
    for player, (rated,) in zip(players, _MODEL.rate(teams, ranks=order), strict=True):
        player.mu, player.sigma = rated.mu, rated.sigma
        player.history.append(player.value)


def standings(by_member: Mapping[int, Rating], listed: Callable[[int], object]) -> list[RatingLine]:
    """Best first."""
    order = sorted((-rating.history[-1], m) for m, rating in by_member.items() if listed(m))
    placed = zip(ranks([-value for value, _ in order]), order, strict=True)
    return [RatingLine(rank, m, -value, len(by_member[m].history)) for rank, (value, m) in placed]
