"""What a club's finished games add up to. It is never stored, but worked out from the results."""

from collections import defaultdict
from collections.abc import Iterable

from mjserver.club import labels, leagues, ratings
from mjserver.club.leagues import LeagueLine
from mjserver.club.ratings import Rating
from mjserver.store.club_results import GameTotals


class Tally:
    def __init__(self) -> None:
        self.sequence = 0
        """Of the last game that has been added."""
        self.ratings: defaultdict[str, dict[int, Rating]] = defaultdict(dict)
        """By rule set and member."""
        self.seasons: defaultdict[int, dict[int, LeagueLine]] = defaultdict(dict)
        """By season and member, without byes and games with real tiles."""

    def add(self, games: Iterable[GameTotals]) -> None:
        """`games` come in the order in which they finished."""
        for game in games:
            self.sequence = game.sequence
            if game.season:
                leagues.add_game(self.seasons[game.season], game.seats)
            if labels.is_rated(game.label):
                ratings.add_game(self.ratings[game.rule_set], game.seats)
