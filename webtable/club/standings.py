"""Standings worked out from a store. The work grows with it, so a server has a worker do it."""

from pathlib import Path

from mjserver.club import duplicate, labels
from mjserver.club.tally import Tally
from mjserver.store import club_results
from mjserver.store.club_results import FinishedGame
from mjserver.store.club_rows import Event


def whole_tally(store: Path) -> Tally:
    tally = Tally()
    tally.add(club_results.game_totals(store))
    return tally


def of_event(store: Path, event: Event) -> list[duplicate.EventLine]:
    games = club_results.games_labelled(store, labels.of_event(event.id))
    return duplicate.standings(event, duplicate.compare(event, games))


def of_board(
    store: Path, event: Event, board: int
) -> tuple[list[duplicate.BoardResult], list[FinishedGame]]:
    games = club_results.games_labelled(store, labels.of_event(event.id))
    games = [game for game in games if game.match == board]
    return duplicate.compare(event, games), games
