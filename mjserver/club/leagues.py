"""Seasons of club nights: their rounds, their games with real tiles, and their standings."""

from collections.abc import Collection, Mapping, Sequence

from attrs import define, evolve

from mjserver.club.members import tidy_name
from mjserver.club.ranks import beaten, ranks
from mjserver.club.records import ClubRecords
from mjserver.club.seating import SeatingPlan
from mjserver.rules.options import OF_PLAY, Options
from mjserver.store.club_rows import RealGame, Round, Scoring, Season
from mjserver.table.refusal import Refusal

BYE_PLACE_POINTS = 1.5
"""The average of the four places."""
MAX_UNCONFIRMED = 20
"""Games with real tiles that one member has offered."""


@define
class LeagueLine:
    member: int
    rank: int = 0
    games: int = 0
    byes: int = 0
    points: int = 0
    """The sum of their totals."""
    place_points: float = 0.0
    """In each game, one for every player who finished below them, and a half for a tie."""


def counts(game: RealGame) -> bool:
    return len(game.confirmed) == 4 and not game.void


def add_game(by_member: dict[int, LeagueLine], seats: Sequence[tuple[int, int]]) -> None:
    """`seats` are each a member, or 0 for a robot, and a total."""
    for place, (member, total) in enumerate(seats):
        if member:
            line = by_member.setdefault(member, LeagueLine(member))
            line.games += 1
            line.points += total
            line.place_points += beaten(total, [t for p, (_, t) in enumerate(seats) if p != place])


class Leagues:
    """Methods that change something raise `Refusal`."""

    def __init__(self, records: ClubRecords) -> None:
        self._records = records

    def add_season(self, name: str, options: Options, scoring: Scoring) -> Season:
        season_id = self._records.next_id(Season)
        season = Season(season_id, tidy_name(name), options.rules, options.differences(), scoring)
        self._records.save(season)
        return season

    def open_season(self, season_id: int) -> Season:
        season = self._records.get(Season, season_id)
        if season.closed:
            raise Refusal("That season is over")
        return season

    def close_season(self, now: int, season_id: int) -> None:
        """Any round that is still being played ends too."""
        season = evolve(self.open_season(season_id), closed=True)
        going_on = [each for each in self.rounds_of(season_id) if not each.stopped]
        self._records.save(season, *(_ended(now, each) for each in going_on))

    def standings(self, season: Season, played: Mapping[int, LeagueLine]) -> list[LeagueLine]:
        """Best first. `played` are the lines that the games at the club's tables make."""
        by_member = {
            member: LeagueLine(member, 0, line.games, 0, line.points, line.place_points)
            for member, line in sorted(played.items())
        }
        for game in filter(counts, self.real_games_of(season.id)):
            add_game(by_member, _seats(game))
        for member in (member for each in self.rounds_of(season.id) for member in each.byes):
            line = by_member.setdefault(member, LeagueLine(member))
            line.byes += 1
            line.place_points += BYE_PLACE_POINTS
        lines, by_points = [*by_member.values()], season.scoring == "points"
        scores = [line.points if by_points else line.place_points for line in lines]
        for line, rank in zip(lines, ranks(scores), strict=True):
            line.rank = rank
        return sorted(lines, key=lambda line: line.rank)

    def rounds_of(self, season_id: int) -> list[Round]:
        return [each for each in self._records.all(Round) if each.season == season_id]

    def add_round(self, now: int, season_id: int, plan: SeatingPlan, minutes: int) -> Round:
        """With no `minutes`, it has no set time."""
        self.open_season(season_id)
        ends = now + 60 * minutes if minutes else None
        added = Round(self._records.next_id(Round), season_id, now, ends, plan.tables, plan.byes)
        self._records.save(added)
        return added

    def keep_tables(self, round_id: int, seated: Collection[int]) -> None:
        """The others were never opened. A round with no table goes, and its byes with it."""
        added = self._records.get(Round, round_id)
        kept = tuple(table for table in added.tables if any(m in seated for m in table))
        if not kept:
            self._records.save(delete=[added])
        elif kept != added.tables:
            self._records.save(evolve(added, tables=kept))

    def end_round(self, now: int, round_id: int) -> None:
        """Its time is up."""
        self._records.save(_ended(now, self._records.get(Round, round_id)))

    def due_to_stop(self, now: int) -> list[Round]:
        rounds = self._records.all(Round)
        return [each for each in rounds if each.ends and each.ends <= now and not each.stopped]

    def note_stopped(self, round_id: int) -> None:
        self._records.save(evolve(self._records.get(Round, round_id), stopped=True))

    def real_games_of(self, season_id: int) -> list[RealGame]:
        return [game for game in self._records.all(RealGame) if game.season == season_id]

    def unconfirmed(self, member: int) -> list[RealGame]:
        """Those of a member that somebody has yet to confirm."""
        return [
            game
            for game in self._records.all(RealGame)
            if member in game.members
            and not (game.void or counts(game) or self._records.get(Season, game.season).closed)
        ]

    def offer(
        self, now: int, by: int, season_id: int, options: Options, totals: Mapping[int, int]
    ) -> RealGame:
        """`totals` are gains and losses, by member. A player who offers a game has confirmed it."""
        _check_scoring(self.open_season(season_id), options)
        if len(totals) != 4:
            raise Refusal("A game has four different members")
        if by not in totals:
            raise Refusal("Only one of its players can offer a game")
        pending = self.unconfirmed(by)
        for game in pending:  # as when two of the players each kept the score
            if game.season == season_id and totals == dict(_seats(game)):
                return self.answer(by, game.id, agreed=True)
        if sum(game.confirmed[0] == by for game in pending) >= MAX_UNCONFIRMED:
            raise Refusal(f"{MAX_UNCONFIRMED} of the games that you offered are still unconfirmed")
        game_id = self._records.next_id(RealGame)
        game = RealGame(game_id, season_id, now, (*totals,), (*totals.values(),), (by,))
        self._records.save(game)
        return game

    def answer(self, member: int, game_id: int, *, agreed: bool) -> RealGame:
        """One player who disagrees makes the game void."""
        game = self._records.get(RealGame, game_id)
        if game not in self.unconfirmed(member):
            raise Refusal("That game is not waiting for your answer")
        if agreed:
            game = evolve(game, confirmed=(*dict.fromkeys((*game.confirmed, member)),))
        else:
            game = evolve(game, void=True)
        self._records.save(game)
        return game

    def set_void(self, game_id: int, void: bool) -> None:
        self._records.save(evolve(self._records.get(RealGame, game_id), void=void))


def _check_scoring(season: Season, options: Options) -> None:
    if season.rule_set != options.rules:
        raise Refusal("That season is played under another rule set")
    for option in (option for option in options.offered if option.name not in OF_PLAY):
        wanted, used = (
            season.options.get(option.name, option.default),
            options.value_of(option.name),
        )
        if used != wanted:
            raise Refusal(
                f"That season has {option.name} at {option.in_words(wanted)},"
                f" and this game was scored with {option.in_words(used)}"
            )


def _ended(now: int, going_on: Round) -> Round:
    return evolve(going_on, ends=min(now, going_on.ends or now), stopped=False)


def _seats(game: RealGame) -> Sequence[tuple[int, int]]:
    return [*zip(game.members, game.totals, strict=True)]
