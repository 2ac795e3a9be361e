"""A club's members, games, hands and standings, as CSV or JSON. None has a secret in it."""

import csv
import json
from collections.abc import Callable, Iterable, Iterator
from datetime import UTC, datetime
from pathlib import Path
from typing import TextIO

from mjserver.club import duplicate, labels, leagues, ratings
from mjserver.club.club import Club
from mjserver.club.ranks import ranks
from mjserver.store import club_results
from mjserver.store.club_rows import Event, Member, RealGame, Round, Season
from webtable.club import standings
from webtable.spreadsheet import as_text

Row = tuple[object, ...]

_NAMES = ("name", "competition")


def _time(seconds: int) -> str:
    return datetime.fromtimestamp(seconds, UTC).strftime("%Y-%m-%d %H:%M:%S")


def _members(club: Club, store: Path) -> Iterator[Row]:
    for m in club.records.all(Member):
        yield m.id, m.name, m.status, int(m.organiser), int(m.muted), _time(m.added)


def _games(club: Club, store: Path) -> Iterator[Row]:
    records = club.records
    for game in club_results.every_game(store, _hidden(club)):
        occasion = club.occasion(game.label)
        head = (
            game.number,
            occasion.kind,
            occasion.name,
            game.finished,
            game.rule_set,
            game.hands,
            int(game.void),
        )
        totals = [seat.total for seat in game.seats]
        for place, (s, rank) in enumerate(zip(game.seats, ranks(totals), strict=True)):
            yield *head, place, s.member or None, s.name, s.robot, s.total, rank, len(s.stood_in)
    for real in filter(leagues.counts, records.all(RealGame)):
        season = records.get(Season, real.season)
        start = real.id, "real tiles", season.name, _time(real.offered), season.rule_set, None, 0
        seats = zip(real.members, real.totals, ranks(real.totals), strict=True)
        for place, (member, total, rank) in enumerate(seats):
            yield *start, place, member, club.members.name_of(member), None, total, rank, 0


def _hands(club: Club, store: Path) -> Iterator[Row]:
    return club_results.every_hand(store, _hidden(club))


def _standings(club: Club, store: Path) -> Iterator[Row]:
    tally = standings.whole_tally(store)

    def placed(kind: str, name: str, rank: int, member: int) -> Row:
        return kind, name, rank, member, club.members.name_of(member)

    for season in club.records.all(Season):
        for x in club.leagues.standings(season, tally.seasons[season.id]):
            score = x.points if season.scoring == "points" else x.place_points
            yield *placed("season", season.name, x.rank, x.member), x.games, score, x.points
    for event in filter(duplicate.has_results, club.records.all(Event)):
        for y in standings.of_event(store, event):
            percent = round(float(y.share) * 100, 2)
            yield *placed("event", event.name, y.rank, y.member), y.boards, percent, y.over_robot
    for rule_set, by_member in tally.ratings.items():
        for z in ratings.standings(by_member, club.members.active):
            yield *placed("rating", rule_set, z.rank, z.member), z.games, z.rating, None


def _hidden(club: Club) -> list[str]:
    """With the next event's and round's, in case one is played before the games are read."""
    event, later_round = club.records.next_id(Event), club.records.next_id(Round)
    return [*club.events.secret_labels, labels.of_event(event), labels.of_round(later_round)]


EXPORTS: dict[str, tuple[tuple[str, ...], Callable[[Club, Path], Iterable[Row]]]] = {
    "members": (("member", "name", "status", "organiser", "muted", "added"), _members),
    "games": (
        (
            *("game", "kind", "competition", "finished", "rule_set", "hands", "void", "place"),
            *("member", "name", "robot", "total", "rank", "stand_in_hands"),
        ),
        _games,
    ),
    "hands": (club_results.HAND_COLUMNS, _hands),
    "standings": (
        ("kind", "competition", "rank", "member", "name", "games", "score", "points"),
        _standings,
    ),
}


def write_export(store: Path, what: str, as_json: bool, out: TextIO) -> None:
    """Raises `RecordError`."""
    columns, read = EXPORTS[what]
    rows = read(Club(club_results.club_rows(store)), store)
    if as_json:
        out.write("[")
        for number, row in enumerate(rows):
            text = json.dumps(dict(zip(columns, row, strict=True)), ensure_ascii=False)
            out.write(f"{',' if number else ''}\n{text}")
        out.write("\n]\n")
        return
    names = [index for index, column in enumerate(columns) if column in _NAMES]
    table = csv.writer(out)
    table.writerow(columns)
    for cells in map(list, rows):
        for index in names:
            cells[index] = cells[index] and as_text(str(cells[index]))
        table.writerow(cells)


def export_to_file(store: Path, what: str, as_json: bool, file: Path) -> None:
    """For a download. Excel reads CSV as UTF-8 only after a byte order mark."""
    with file.open("w", encoding="utf-8" if as_json else "utf-8-sig", newline="") as out:
        write_export(store, what, as_json, out)
