"""A club's games, read from the store's result tables by a thread or another process.

Every function raises `RecordError`. `hidden` are the labels of the games to be left out.
"""

import json
import sqlite3
from collections.abc import Collection, Iterator
from itertools import groupby
from operator import itemgetter
from pathlib import Path
from typing import Any

from attrs import frozen

from mjserver.records.errors import RecordError
from mjserver.store import club_schema, database
from mjserver.store.club_rows import ClubRow

_SHOWN = "label NOT IN (SELECT value FROM json_each(:hidden))"
_GAMES = """SELECT c.game, game_id, label, finished, sequence, rule_set, hands,
    EXISTS (SELECT 1 FROM voids WHERE voids.game = c.game),
    (SELECT count(*) FROM games AS g WHERE g.game_id = games.game_id AND g.number < c.game)
    FROM club_games AS c CROSS JOIN games ON number = c.game"""
_SEATS = """SELECT coalesce(member, 0), name, robot, total,
    (SELECT json_group_array(hand) FROM hand_players AS h
        WHERE h.game = p.game AND h.place = p.place AND stand_in)
    FROM game_players AS p LEFT JOIN game_members USING (game, place)
    WHERE game = ? ORDER BY place"""


@frozen
class FinalSeat:
    member: int
    """0 for a robot or a guest."""
    name: str
    robot: str | None
    total: int
    stood_in: list[int]
    """The hands in which a stand-in played, from 0."""


@frozen
class FinishedGame:
    number: int
    game_id: str
    label: str
    finished: str
    """In UTC, as ``2026-01-31 18:00:00``."""
    sequence: int
    """From 1, in the order in which the club's games finished."""
    rule_set: str
    hands: int
    void: bool
    match: int
    """Which of its table's games it was, from 0."""
    seats: tuple[FinalSeat, ...]


@frozen
class GameTotals:
    """The least of a finished game that ratings and leagues need."""

    sequence: int
    label: str
    rule_set: str
    season: int | None
    seats: tuple[tuple[int, int], ...]
    """Each a member, or 0 for anybody else, and their total."""


@frozen
class HandCounts:
    """Of one member under one rule set. Only `stood_in` counts a stand-in's hands."""

    rule_set: str
    hands: int
    wins: int
    deal_ins: int
    stood_in: int


def club_rows(path: Path) -> list[ClubRow]:
    with database.reading(path) as db:
        if database.version_of(db) < 3:
            raise RecordError("this store has no club in it")
        return club_schema.read_all(db)


def _games(db: sqlite3.Connection, clauses: str, **values: object) -> Iterator[FinishedGame]:
    for row in db.execute(f"{_GAMES} {clauses}", values):
        seats = tuple(
            FinalSeat(m, name, robot, total, json.loads(stood_in))
            for m, name, robot, total, stood_in in db.execute(_SEATS, row[:1])
        )
        number, game_id, label, finished, sequence, rule_set, hands, void, match = row
        yield FinishedGame(
            number, game_id, label, finished, sequence, rule_set, hands, bool(void), match, seats
        )


def find_games(
    path: Path,
    hidden: Collection[str],
    limit: int,
    *,
    member: int = 0,
    label: str = "",
    since: str = "",
    until: str = "",
    before: int = 0,
) -> list[FinishedGame]:
    """The latest first: those finished from `since` up to `until`, with a sequence `before`."""
    clauses = f"WHERE {_SHOWN} AND finished >= :since AND finished < :until"
    if member or label:  # their indexes are better, and a + keeps SQLite from the dates'
        clauses = clauses.replace("finished", "+finished")
    if member:
        clauses += " AND c.game IN (SELECT game FROM game_members WHERE member = :member)"
    if label:
        clauses += " AND label = :label"
    if before:
        clauses += " AND +sequence < :before"
    clauses += " ORDER BY finished DESC, sequence DESC LIMIT :limit"
    bounds = {"since": since, "until": until or "A", "before": before, "limit": limit}
    with database.reading(path) as db:
        return [
            *_games(db, clauses, hidden=json.dumps([*hidden]), member=member, label=label, **bounds)
        ]


def games_labelled(path: Path, label: str) -> list[FinishedGame]:
    """In the order in which they finished."""
    with database.reading(path) as db:
        games = _games(db, "WHERE label = :label AND +sequence > 0", label=label)
        return sorted(games, key=lambda game: game.sequence)


def members_seated(path: Path, label: str) -> set[int]:
    """Those who have or had a seat in any game with this label."""
    query = "SELECT member FROM club_games CROSS JOIN game_members USING (game) WHERE label = ?"
    with database.reading(path) as db:
        return {member for (member,) in db.execute(query, [label])}


def every_game(path: Path, hidden: Collection[str]) -> Iterator[FinishedGame]:
    clauses = f"WHERE {_SHOWN} AND sequence > 0 ORDER BY sequence"
    with database.reading(path) as db:
        yield from _games(db, clauses, hidden=json.dumps([*hidden]))


def is_finished(path: Path, number: int) -> bool:
    with database.reading(path) as db:
        query = "SELECT 1 FROM club_games WHERE game = ? AND finished IS NOT NULL"
        return db.execute(query, [number]).fetchone() is not None


def game_totals(path: Path, after: int = 0) -> Iterator[GameTotals]:
    """Of the games that are not void, in order, from the one whose sequence follows `after`."""
    query = """SELECT sequence, label, rule_set,
        (SELECT season FROM rounds
            WHERE label GLOB 'round *' AND id = CAST(substr(label, 7) AS INTEGER)),
        coalesce(member, 0), total FROM club_games AS c
        CROSS JOIN games ON number = c.game CROSS JOIN game_players USING (game)
        LEFT JOIN game_members USING (game, place)
        WHERE sequence > ? AND c.game NOT IN (SELECT game FROM voids) ORDER BY sequence"""
    with database.reading(path) as db:
        for game, seats in groupby(db.execute(query, [after]), itemgetter(0, 1, 2, 3)):
            sequence, label, rule_set, season = game
            yield GameTotals(sequence, label, rule_set, season, tuple(s[4:] for s in seats))


def hand_counts(path: Path, hidden: Collection[str], member: int) -> list[HandCounts]:
    # By name too, since a seat in an unrated game can pass from one person to another.
    query = f"""SELECT rule_set, sum(NOT stand_in), sum(NOT stand_in AND m.place IS winner),
        sum(NOT stand_in AND m.place IS supplier), sum(stand_in)
        FROM game_members AS m CROSS JOIN club_games USING (game)
        CROSS JOIN games ON number = m.game CROSS JOIN game_players AS p USING (game, place)
        CROSS JOIN hands USING (game) CROSS JOIN hand_players AS h USING (game, hand, place)
        WHERE member = :member AND h.name = p.name AND finished IS NOT NULL AND {_SHOWN}
        AND m.game NOT IN (SELECT game FROM voids) GROUP BY rule_set"""
    with database.reading(path) as db:
        rows = db.execute(query, {"member": member, "hidden": json.dumps([*hidden])})
        return [HandCounts(*row) for row in rows]


def every_hand(path: Path, hidden: Collection[str]) -> Iterator[tuple[Any, ...]]:
    """For each place in each hand of the finished games, the values that `HAND_COLUMNS` names."""
    query = f"""SELECT c.game, hand + 1, wind, place, (place - dealer + 4) % 4,
        CASE WHEN h.name = p.name THEN member END, h.name, h.robot, stand_in,
        place IS winner, place IS supplier, score, change
        FROM club_games AS c CROSS JOIN hands USING (game)
        CROSS JOIN hand_players AS h USING (game, hand)
        CROSS JOIN game_players AS p USING (game, place) LEFT JOIN game_members USING (game, place)
        WHERE sequence > 0 AND {_SHOWN} ORDER BY sequence, hand, place"""
    with database.reading(path) as db:
        yield from db.execute(query, {"hidden": json.dumps([*hidden])})


HAND_COLUMNS = (
    *("game", "hand", "wind", "place", "seat", "member", "name", "robot", "stand_in"),
    *("won", "dealt_in", "score", "change"),
)


def unfinished_games(
    path: Path, *, member: int = 0, labels: Collection[str] = ()
) -> list[tuple[str, str, str]]:
    """The id, table and label of each game that can go on: a member's, or those with `labels`."""
    # The games that are still open or parked are few, however many have finished.
    own = "EXISTS (SELECT 1 FROM game_members AS m WHERE m.game = number AND member = ?)"
    query = f"""SELECT game_id, table_name, label FROM games CROSS JOIN club_games ON game = number
        WHERE status IN ('open', 'parked') AND NOT over
        AND {own if member else "label IN (SELECT value FROM json_each(?))"}"""
    with database.reading(path) as db:
        return db.execute(query, [member or json.dumps([*labels])]).fetchall()[::-1]
