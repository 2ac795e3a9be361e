"""What the page is told of finished games: history, ratings, leagues and duplicate events."""

import time
from collections import Counter
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any, TypeVar, TypeVarTuple

import trio
from attrs import asdict

from mjserver.club import duplicate, labels, leagues, ratings
from mjserver.club.club import Club, options_of
from mjserver.club.leagues import LeagueLine
from mjserver.club.ratings import FIRST_RATING, RatingLine
from mjserver.records.documents import write
from mjserver.rules.standing import Standing
from mjserver.store import club_results
from mjserver.store.club_results import FinishedGame
from mjserver.store.club_rows import Event, Member, RealGame, Round, Season
from mjserver.table import access
from mjserver.table.refusal import Refusal
from webtable.club import messages as cm
from webtable.club import standings
from webtable.club.live_tally import LiveTally
from webtable.messages import Json
from webtable.workers import WorkerPool

GAMES_A_PAGE = 20
LINES_A_PAGE = 50
CHART_POINTS = 100
ROUNDS_SHOWN = 20

T = TypeVar("T")
Args = TypeVarTuple("Args")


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
    def __init__(self, club: Club, store: Path, tally: LiveTally, workers: WorkerPool) -> None:
        self._club, self._store, self._tally, self._workers = club, store, tally, workers
        self._kept: dict[tuple[object, ...], Any] = {}
        self._kept_for: object = None
        self._working = trio.Lock()

    async def games(self, asked: cm.GameSearch) -> Json:
        find = partial(
            club_results.find_games,
            self._store,
            self._club.events.secret_labels,
            GAMES_A_PAGE + 1,
            member=asked.member,
            label=labels.of_round(asked.round) if asked.round else "",
            since=asked.since,
            until=asked.until,
            before=asked.before,
        )
        games = await trio.to_thread.run_sync(find)
        shown = games[:GAMES_A_PAGE]
        more = shown[-1].sequence if len(games) > len(shown) else None
        return {"games": [*map(self._game_json, shown)], "more": more}

    async def member(self, member_id: int) -> Json:
        member, hidden = self._club.records.get(Member, member_id), self._club.events.secret_labels
        counted = await trio.to_thread.run_sync(
            club_results.hand_counts, self._store, hidden, member_id
        )
        tally, by_rules = await self._tally.current(), []
        for counts in counted:
            rating = tally.ratings[counts.rule_set].get(member_id)
            history = [FIRST_RATING, *rating.history][-CHART_POINTS:] if rating else []
            games = len(rating.history) if rating else 0
            by_rules.append({**asdict(counts), "history": history, "games": games})
        return {"name": member.name, "removed": member.status == "removed", "rule_sets": by_rules}

    async def ratings(self, asked: cm.RatingsWanted) -> Json:
        rated = (await self._tally.current()).ratings.get(asked.rules, {})
        kept, key = self._kept_now(), ("ratings", asked.rules)
        if key not in kept:
            kept[key] = ratings.standings(rated, self._club.members.active)
        return self._page_of(kept[key], asked.offset)

    def competitions(self, member: Member) -> Json:
        """The latest first."""
        records = self._club.records
        seasons = [
            {"id": each.id, "name": each.name, "rules": each.rule_set, "closed": each.closed}
            | {"options": each.options}
            for each in records.all(Season)
        ]
        events = [event_json(event, member.id) for event in records.all(Event)]
        return {"seasons": seasons[::-1], "events": events[::-1]}

    async def season(self, asked: cm.StandingsWanted) -> Json:
        club = self._club
        season = club.records.get(Season, asked.id)
        numbered = [*enumerate(club.leagues.rounds_of(season.id), 1)]
        latest = numbered[: -ROUNDS_SHOWN - 1 : -1]
        wanted = [labels.of_round(each.id) for _, each in latest]
        unfinished = await trio.to_thread.run_sync(
            partial(club_results.unfinished_games, self._store, labels=wanted)
        )
        playing = Counter(label for _, _, label in unfinished)
        played = (await self._tally.current()).seasons[season.id]
        kept, key = self._kept_now(), ("season", season.id)
        if key not in kept:
            kept[key] = club.leagues.standings(season, played)
        real_games = club.leagues.real_games_of(season.id)[: -GAMES_A_PAGE - 1 : -1]
        return {
            "name": season.name,
            "rules": season.rule_set,
            "scoring": season.scoring,
            "closed": season.closed,
            **self._page_of(kept[key], asked.offset),
            "rounds": [
                self._round_json(number, each, playing[labels.of_round(each.id)])
                for number, each in latest
            ],
            "real_games": [real_game_json(club, game) for game in real_games],
        }

    async def event(self, event_id: int, member: int) -> Json:
        event, name_of = self._club.records.get(Event, event_id), self._club.members.name_of
        shown = event_json(event, member)
        shown["entrants"] = [{"member": each, "name": name_of(each)} for each in event.entrants]
        if not duplicate.has_results(event):
            return {**shown, "standings": None}
        lines = await self._worked_out(("event", event_id), standings.of_event, self._store, event)
        named = ({**asdict(x), "name": name_of(x.member), "share": float(x.share)} for x in lines)
        return {**shown, "standings": [*named]}

    async def board(self, asked: cm.BoardWanted) -> Json:
        event = self._club.records.get(Event, asked.event)
        if not duplicate.has_results(event):
            raise Refusal(access.SECRET)
        if asked.board >= len(event.boards):
            raise Refusal("The event has no such board")
        results, games = await self._worked_out(
            ("board", event.id, asked.board), standings.of_board, self._store, event, asked.board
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

    def _kept_now(self) -> dict[tuple[object, ...], Any]:
        """When a game ends the whole club may ask at once, so answers are kept until a change."""
        if self._kept_for != self._tally.version:
            self._kept, self._kept_for = {}, self._tally.version
        return self._kept

    async def _worked_out(
        self, key: tuple[object, ...], function: Callable[[*Args], T], *args: *Args
    ) -> T:
        async with self._working:
            if key not in (kept := self._kept_now()):
                kept[key] = await self._workers.run(function, *args)
            answer: T = kept[key]
            return answer

    def _page_of(self, lines: Sequence[LeagueLine | RatingLine], offset: int) -> Json:
        end, name_of = offset + LINES_A_PAGE, self._club.members.name_of
        shown = [{**asdict(line), "name": name_of(line.member)} for line in lines[offset:end]]
        return {"standings": shown, "more": end if end < len(lines) else None}

    def _round_json(self, number: int, each: Round, playing: int) -> Json:
        return {
            "id": each.id,
            "number": number,
            "started": each.started,
            "ends": each.ends,
            "tables": len(each.tables),
            "playing": playing,
            "byes": [*map(self._club.members.name_of, each.byes)],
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
            "occasion": asdict(self._club.occasion(game.label)),
            "seats": [asdict(seat) for seat in game.seats],
        }
