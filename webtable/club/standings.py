"""Standings and ratings worked out from a store. They grow with it, so a worker runs these."""

from collections.abc import Sequence
from pathlib import Path

from mjserver.club import duplicate, labels, leagues
from mjserver.club.ratings import Ratings
from mjserver.store import club_results
from mjserver.store.club_results import FinishedGame
from mjserver.store.club_rows import Event, RealGame, Round, Season

GAMES_SHOWN = 100


def all_ratings(store: Path) -> Ratings:
    ratings = Ratings()
    ratings.add(club_results.member_totals(store))
    return ratings


def of_season(
    store: Path, season: Season, rounds: Sequence[Round], real_games: Sequence[RealGame]
) -> tuple[list[leagues.LeagueLine], list[FinishedGame]]:
    """With its latest games."""
    games = club_results.games_labelled(store, [labels.of_round(each.id) for each in rounds])
    return leagues.standings(season, rounds, games, real_games), games[-GAMES_SHOWN:]


def of_event(store: Path, event: Event) -> list[duplicate.EventLine]:
    games = club_results.games_labelled(store, [labels.of_event(event.id)])
    return duplicate.standings(event, duplicate.compare(event, games))


def of_board(
    store: Path, event: Event, board: int
) -> tuple[list[duplicate.BoardResult], list[FinishedGame]]:
    games = club_results.games_labelled(store, [labels.of_event(event.id)])
    games = [game for game in games if game.match == board]
    return duplicate.compare(event, games), games
