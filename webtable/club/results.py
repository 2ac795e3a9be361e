"""What the page is told of finished games: history, ratings, leagues and duplicate events."""

import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any, NoReturn, TypeVar, TypeVarTuple

import structlog
import trio
from attrs import asdict

from mjserver.club import duplicate, labels, leagues
from mjserver.club.club import Club, options_of
from mjserver.club.ranks import ranks
from mjserver.club.ratings import FIRST_RATING, Ratings
from mjserver.records.documents import write
from mjserver.records.errors import RecordError
from mjserver.rules.standing import Standing
from mjserver.store import club_results
from mjserver.store.club_results import FinishedGame
from mjserver.store.club_rows import Event, Member, RealGame, Round, Season
from mjserver.table import access
from mjserver.table.lifecycle import Status
from mjserver.table.refusal import Refusal
from webtable.club import messages as cm
from webtable.club import standings
from webtable.errors import RequestError
from webtable.messages import Json
from webtable.workers import WorkerPool

GAMES_A_PAGE = 20
RATINGS_A_PAGE = 50
CHART_POINTS = 100
ROUNDS_SHOWN = 10
POLL_SECONDS = 0.5

T = TypeVar("T")
Args = TypeVarTuple("Args")

log = structlog.get_logger()


def occasion(club: Club, label: str) -> Json:
    """What a game is played for."""
    kind, number = labels.parse(label)
    if kind == "event":
        return {"kind": kind, "id": number, "name": club.records.get(Event, number).name}
    if kind == "round" and (found := club.records.find(Round, number)):
        season = club.records.get(Season, found.season)
        return {"kind": "season", "id": season.id, "name": season.name}
    return {"kind": kind}


def real_game_json(club: Club, game: RealGame) -> Json:
    seats = [
        {"member": m, "name": club.members.name_of(m), "total": t, "confirmed": m in game.confirmed}
        for m, t in zip(game.members, game.totals, strict=True)
    ]
    season = club.records.get(Season, game.season).name
    facts = {"void": game.void, "counts": leagues.counts(game), "offered": game.offered}
    return {"id": game.id, "season": season, "seats": seats, **facts}


def event_json(event: Event, member: int) -> Json:
    """With no seed."""
    return {
        "id": event.id,
        "name": event.name,
        "rules": event.rule_set,
        "boards": len(event.boards),
        "alone": event.alone,
        "closes": event.closes,
        "open": duplicate.is_open(event, int(time.time())),
        "entered": member in event.entrants,
    }


class Results:
    def __init__(self, club: Club, store: Path, nursery: trio.Nursery) -> None:
        self.store = store
        self._club, self._workers = club, WorkerPool(nursery)
        self._ratings, self._recomputed, self._stale = Ratings(), 0, True
        self._kept: dict[tuple[object, ...], Any] = {}
        self._kept_for: object = None
        self._working = trio.Lock()

    @property
    def version(self) -> int:
        """It is different after anything here has changed."""
        return hash((self._club.records.changes, self._ratings.sequence, self._recomputed))

    async def run(self) -> NoReturn:
        """Keep the ratings abreast of the store."""
        while True:
            try:
                if self._stale:
                    await self._recompute()
                games = club_results.member_totals(self.store, self._ratings.sequence)
                self._ratings.add(await trio.to_thread.run_sync(list, games))
            except (RecordError, RequestError) as error:
                log.warning("ratings cannot be brought up to date", reason=str(error))
                await trio.sleep(20 * POLL_SECONDS)
            await trio.sleep(POLL_SECONDS)

    async def set_void(self, game: int, organiser: int, void: bool) -> None:
        if not await trio.to_thread.run_sync(club_results.is_finished, self.store, game):
            raise Refusal("There is no such finished game")
        self._club.set_void(int(time.time()), game, organiser, void)
        self._stale = True

    async def games(self, asked: cm.GameSearch) -> Json:
        hidden = self._club.events.secret_labels
        find = partial(club_results.find_games, self.store, hidden, GAMES_A_PAGE + 1)
        games = await trio.to_thread.run_sync(partial(find, **asdict(asked)))
        shown = games[:GAMES_A_PAGE]
        more = shown[-1].sequence if len(games) > len(shown) else None
        return {"games": [*map(self._game_json, shown)], "more": more}

    async def member(self, member_id: int) -> Json:
        member, hidden = self._club.records.get(Member, member_id), self._club.events.secret_labels
        counted = await trio.to_thread.run_sync(
            club_results.hand_counts, self.store, hidden, member_id
        )
        by_rules = []
        for counts in counted:
            rating = self._ratings.under(counts.rule_set).get(member_id)
            history = [FIRST_RATING, *rating.history[-CHART_POINTS:]] if rating else []
            rated = {
                "rating": rating and rating.value,
                "games": len(rating.history) if rating else 0,
            }
            by_rules.append({**asdict(counts), **rated, "history": history[-CHART_POINTS:]})
        return {"name": member.name, "removed": member.status == "removed", "rule_sets": by_rules}

    def ratings(self, asked: cm.RatingsWanted) -> Json:
        members, rated = self._club.members, self._ratings.under(asked.rules)
        values = sorted((-rating.value, m) for m, rating in rated.items() if members.active(m))
        ranked = [*zip(ranks([-value for value, _ in values]), values, strict=True)]
        lines = [
            {"rank": rank, "member": m, "name": members.name_of(m), "rating": -value}
            | {"games": len(rated[m].history)}
            for rank, (value, m) in ranked[asked.offset : asked.offset + RATINGS_A_PAGE]
        ]
        end = asked.offset + RATINGS_A_PAGE
        return {
            "lines": lines,
            "more": end if end < len(values) else None,
            "ready": bool(self._recomputed),
        }

    async def season(self, season_id: int) -> Json:
        club = self._club
        season = club.records.get(Season, season_id)
        rounds, real_games = (
            club.leagues.rounds_of(season_id),
            club.leagues.real_games_of(season_id),
        )
        lines, games = await self._worked_out(
            ("season", season_id), standings.of_season, self.store, season, rounds, real_games
        )
        playing = {
            t.spec.label for t in club.membership.tables.values() if t.status is not Status.OVER
        }
        return {
            "name": season.name,
            "rules": season.rule_set,
            "scoring": season.scoring,
            "closed": season.closed,
            "standings": [
                {**asdict(line), "name": club.members.name_of(line.member)}
                | {"place_points": float(line.place_points)}
                for line in lines
            ],
            "rounds": [
                self._round_json(number, each, games, labels.of_round(each.id) in playing)
                for number, each in [*enumerate(rounds, 1)][: -ROUNDS_SHOWN - 1 : -1]
            ],
            "real_games": [real_game_json(club, g) for g in real_games[: -GAMES_A_PAGE - 1 : -1]],
        }

    async def event(self, event_id: int, member: int) -> Json:
        event, name_of = self._club.records.get(Event, event_id), self._club.members.name_of
        shown = event_json(event, member)
        shown["entrants"] = [{"member": each, "name": name_of(each)} for each in event.entrants]
        if not duplicate.has_results(event):
            return {**shown, "standings": None}
        lines = await self._worked_out(("event", event_id), standings.of_event, self.store, event)
        named = ({**asdict(x), "name": name_of(x.member), "share": float(x.share)} for x in lines)
        return {**shown, "standings": [*named]}

    async def board(self, asked: cm.BoardWanted) -> Json:
        event = self._club.records.get(Event, asked.event)
        if not duplicate.has_results(event):
            raise Refusal(access.SECRET)
        if asked.board >= len(event.boards):
            raise Refusal("The event has no such board")
        results, games = await self._worked_out(
            ("board", event.id, asked.board), standings.of_board, self.store, event, asked.board
        )
        board, options = event.boards[asked.board], options_of(event.rule_set, event.options)
        deal = write.deal(board.seed, options=options, standing=Standing(wind=board.wind))
        return {
            "name": event.name,
            "boards": len(event.boards),
            "wind": board.wind,
            "robot": event.robot_changes[asked.board],
            "results": [
                {**asdict(x), "name": self._club.members.name_of(x.member), "share": float(x.share)}
                for x in results
            ],
            "games": [*map(self._game_json, games)],
            "file": deal.json(),
            "code": deal.code(),
        }

    async def _recompute(self) -> None:
        self._stale = False
        try:
            self._ratings = await self._workers.run(standings.all_ratings, self.store)
        except (RecordError, RequestError):
            self._stale = True
            raise
        self._recomputed += 1

    async def _worked_out(
        self, key: tuple[object, ...], function: Callable[[*Args], T], *args: *Args
    ) -> T:
        """When a game ends the whole club may ask at once, so an answer is kept until a change."""
        version = self.version
        async with self._working:
            if self._kept_for != version:
                self._kept, self._kept_for = {}, version
            if key not in self._kept:
                self._kept[key] = await self._workers.run(function, *args)
            answer: T = self._kept[key]
            return answer

    def _round_json(
        self, number: int, each: Round, games: list[FinishedGame], playing: bool
    ) -> Json:
        name_of, label = self._club.members.name_of, labels.of_round(each.id)
        return {
            "id": each.id,
            "number": number,
            "started": each.started,
            "ends": each.ends,
            "playing": playing,
            "tables": [[name_of(m) for m in table if m] for table in each.tables if playing],
            "byes": [*map(name_of, each.byes)],
            "games": [self._game_json(game) for game in games if game.label == label],
        }

    def _game_json(self, game: FinishedGame) -> Json:
        return {
            "number": game.number,
            "game": game.game_id,
            "match": game.match,
            "finished": f"{game.finished.replace(' ', 'T')}Z",
            "rules": game.rule_set,
            "hands": game.hands,
            "void": game.void,
            "occasion": occasion(self._club, game.label),
            "seats": [asdict(seat) for seat in game.seats],
        }
