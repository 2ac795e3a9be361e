"""What lies beyond one table's play: a tournament's next match."""

from attrs import evolve

from mjserver.records.session import Board, GameSession, Tournament
from mjserver.rules.game import Game
from mjserver.rules.options import Options
from mjserver.rules.seeds import match_seed
from mjserver.rules.standing import Standing
from mjserver.rules.wall import Schedule


def after_match(session: GameSession) -> Tournament | None:
    """The tournament, with the finished game as its latest match."""
    if (tournament := session.tournament) is None:
        return None
    return evolve(tournament, results=(*tournament.results, session.game.standing.totals))


def next_match(session: GameSession, tournament: Tournament) -> GameSession | None:
    if len(tournament.results) >= tournament.matches:
        return None
    if tournament.boards:
        game = game_of(tournament.boards[len(tournament.results)], session.game.options)
        return evolve(session, game=game, tournament=tournament)
    schedule = Schedule(match_seed(tournament.seed, len(tournament.results)), is_match=True)
    return evolve(session, game=Game(session.game.options, schedule), tournament=tournament)


def game_of(board: Board, options: Options) -> Game:
    """Its table needs a `hand_limit` of 1."""
    return Game(options, Schedule(board.seed), Standing(board.dealer, board.wind))
