"""Reading a store, from a thread or another process, while a server may be writing it.

Every function raises `RecordError`, and none changes the store, whatever its version.
"""

import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from types import UnionType

from mjserver.records.errors import RecordError
from mjserver.records.people import Person
from mjserver.records.session import GameSession
from mjserver.records.standings import Challenge
from mjserver.store import database, mapping, schema, version1
from mjserver.store.mapping import Damaged, GameRow, HandRow, from_json
from mjserver.store.rows import (
    GameCursor,
    GameStatus,
    GameSummary,
    StoredTable,
)

_LARGEST = 2**63 - 1  # of SQLite's numbers
_STATUSES = {status.value: status for status in GameStatus}


@contextmanager
def _current(path: Path, number: int | None = None) -> Iterator[sqlite3.Connection]:
    """The store in today's format. Only game `number` is sure to have its hands."""
    with database.reading(path) as db:
        if number is not None and not (
            0 < number <= _LARGEST
            and db.execute("SELECT 1 FROM games WHERE number = ?", [number]).fetchone()
        ):
            raise RecordError(f"there is no game {number}")
        if database.version_of(db) > 1:  # version 3 only added tables
            yield db
            return
        with closing(sqlite3.connect(":memory:")) as converted:
            version1.copy_for_reading(db, converted, number)
            yield converted


def damage_report(number: int, table_name: str, reason: object) -> str:
    at_table = f" at table {table_name}" if table_name else ""
    return f"game {number}{at_table} is damaged: {reason}"


def load_game(
    db: sqlite3.Connection, number: int, later: list[str]
) -> tuple[GameCursor, StoredTable, GameSession]:
    """A game with the journal's `later` moves made. Raises `Damaged`."""
    query = "SELECT table_state, game_state, moves FROM games WHERE number = ?"
    table_state, game_state, moves = db.execute(query, [number]).fetchone()
    table, game = from_json(table_state, StoredTable), from_json(game_state, GameRow)
    history = []
    query = "SELECT hand, checksum, state, moves FROM hands WHERE game = ? ORDER BY hand"
    for hand, checksum, state, played in db.execute(query, [number]).fetchall():
        if checksum != schema.checksum(state, played):
            raise Damaged(f"hand {hand + 1} is not as it was written")
        history.append(mapping.hand_record(from_json(state, HandRow), played))
    session = mapping.game_session(game, history, " ".join([str(moves), *later]))
    return GameCursor(number, game.standing.hands), table, session


def read_game(path: Path, number: int) -> tuple[GameCursor, StoredTable, GameSession]:
    """To go on with the game, write it in full with this cursor before any of its moves."""
    with _current(path, number) as db:
        query = "SELECT status, table_name, mark, damage FROM games WHERE number = ?"
        status, table_name, mark, damage = db.execute(query, [number]).fetchone()
        if status != GameStatus.DAMAGED.value:
            marks = {} if status == GameStatus.CLOSED.value else {number: mark}
            try:
                return load_game(db, number, schema.later_moves(db, marks)[number])
            except Damaged as error:
                damage = error
        raise RecordError(damage_report(number, table_name, damage))


def list_games(
    path: Path, limit: int | None = None, before: int | None = None
) -> list[GameSummary]:
    """Games at which four sat down, oldest first: the latest `limit` numbered below `before`."""
    query = """SELECT number FROM games WHERE number < ?
        AND (EXISTS (SELECT 1 FROM game_players WHERE game = number) OR damage IS NOT NULL)
        ORDER BY number DESC LIMIT ?"""
    bounds = [_LARGEST if n is None else min(max(n, 0), _LARGEST) for n in (before, limit)]
    with _current(path) as db:
        return [_summary(db, number) for (number,) in db.execute(query, bounds).fetchall()[::-1]]


def latest_games(path: Path, game_ids: Iterable[str]) -> dict[str, GameSummary]:
    """By id: the game, or the latest match of the tournament."""
    query = "SELECT number FROM games WHERE game_id = ? ORDER BY number DESC LIMIT 1"
    with _current(path) as db:
        return {
            game_id: _summary(db, number)
            for game_id in set(game_ids)
            if game_id and game_id.isprintable()
            for (number,) in db.execute(query, [game_id]).fetchall()
        }


def match_numbers(path: Path, latest: GameSummary) -> list[int]:
    """Of its tournament's matches, up to this one. Any that were played elsewhere are missing."""
    query = """SELECT number FROM games WHERE game_id = ? AND number <= ?
        ORDER BY number DESC LIMIT ?"""
    with _current(path) as db:
        found = db.execute(query, [latest.table.game_id, latest.number, latest.match + 1])
        return [number for (number,) in found][::-1]


def _is_sound(row: tuple[object, ...] | None, kinds: tuple[type | UnionType, ...]) -> bool:
    """SQLite does not check that a column holds what was put in it, or that an index is true."""
    return row is not None and all(map(isinstance, row, kinds))


def _summary(db: sqlite3.Connection, number: int) -> GameSummary:
    query = """SELECT game_id, table_name, status, table_state, game_state, updated, rule_set,
        started, revision, over, hands, wind FROM games WHERE number = ?"""
    row = db.execute(query, [number]).fetchone()
    if not _is_sound(row, (*[str] * 7, str | None, *[int] * 4)):
        row = "", "", "damaged", "", "", "", "", None, 0, 0, 0, 0
    game_id, name, word, table_state, game_state, updated, rule_set = row[:7]
    started, revision, over, hands, wind = row[7:]
    status = _STATUSES.get(word, GameStatus.DAMAGED)
    game: GameRow | None
    try:
        table = from_json(table_state, StoredTable)
        game = from_json(game_state, GameRow)
    except Damaged:
        table, game, status = StoredTable(name, game_id, ()), None, GameStatus.DAMAGED
    query = "SELECT id, name, robot, total, penalty FROM game_players WHERE game = ? ORDER BY place"
    players = db.execute(query, [number]).fetchall()
    if not all(_is_sound(player, (int, str, str | None, int, int)) for player in players):
        players, status = [], GameStatus.DAMAGED
    return GameSummary(
        *(number, table, status, started, updated, bool(over)),
        *(hands, wind, rule_set, revision),
        people=tuple(Person(*player[:3]) for player in players),
        totals=tuple(total for *_, total, _ in players),
        penalties=tuple(penalty for *_, penalty in players),
        tournament=mapping.tournament_of(game.tournament) if game else None,
        manager=game.manager if game else 0,
        training=bool(game and game.training),
        challenge=_challenge(db, number, game) if game else None,
    )


def _challenge(db: sqlite3.Connection, number: int, game: GameRow) -> Challenge | None:
    if game.to_beat is None:
        return None
    place = game.human or 0
    if not game.standing.hands:
        return Challenge(place, game.to_beat)
    query = "SELECT change FROM hand_players WHERE game = ? AND hand = 0 AND place = ?"
    row = db.execute(query, [number, place]).fetchone()
    return Challenge(place, game.to_beat, row[0]) if _is_sound(row, (int,)) else None
