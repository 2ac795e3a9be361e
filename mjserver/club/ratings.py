"""Ratings for each rule set. They are never stored, but worked out from the results in order."""

from array import array
from collections.abc import Iterable, Mapping

from attrs import Factory, define
from openskill.models import PlackettLuce

from mjserver.club import labels
from mjserver.club.ranks import ranks
from mjserver.store.club_results import MemberTotals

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


class Ratings:
    def __init__(self) -> None:
        self.sequence = 0
        """Of the last game that has been looked at."""
        self._by_rules: dict[str, dict[int, Rating]] = {}

    @property
    def rule_sets(self) -> list[str]:
        return [*self._by_rules]

    def under(self, rule_set: str) -> Mapping[int, Rating]:
        """By member."""
        return self._by_rules.get(rule_set, {})

    def add(self, games: Iterable[MemberTotals]) -> None:
        """Members are ranked among themselves, so robots neither give nor take any rating."""
        for game in games:
            self.sequence = game.sequence
            if not labels.is_rated(game.label) or len(game.totals) < 2:
                continue
            known = self._by_rules.setdefault(game.rule_set, {})
            players = [known.get(m) or known.setdefault(m, Rating()) for m in game.totals]
            teams = [[_MODEL.rating(player.mu, player.sigma)] for player in players]
            order = [float(rank) for rank in ranks([*game.totals.values()])]
            for player, (rated,) in zip(players, _MODEL.rate(teams, ranks=order), strict=True):
                player.mu, player.sigma = rated.mu, rated.sigma
                player.history.append(player.value)
