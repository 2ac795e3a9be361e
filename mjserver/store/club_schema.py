"""The tables that version 3 adds for a club, and the statements that fill and read them."""

import json
import sqlite3
from collections.abc import Iterable

import attrs
from cattrs import BaseValidationError
from cattrs.preconf.json import make_converter

from mjserver.records.errors import RecordError
from mjserver.store import club_rows as rows
from mjserver.store.club_rows import ClubRow
from mjserver.store.rows import StoredTable

_TABLES = """
CREATE TABLE club (
    id INTEGER PRIMARY KEY, key TEXT NOT NULL, name TEXT NOT NULL, url TEXT NOT NULL,
    rule_set TEXT NOT NULL, options JSON NOT NULL);
CREATE TABLE members (
    id INTEGER PRIMARY KEY, name TEXT NOT NULL, added INTEGER NOT NULL, status TEXT NOT NULL,
    organiser INTEGER NOT NULL, muted INTEGER NOT NULL, password_hash TEXT NOT NULL);
CREATE TABLE devices (
    secret_hash TEXT PRIMARY KEY, member INTEGER NOT NULL, name TEXT NOT NULL,
    added INTEGER NOT NULL);
CREATE TABLE links (
    secret_hash TEXT PRIMARY KEY, member INTEGER NOT NULL, expires INTEGER NOT NULL);
CREATE TABLE seasons (
    id INTEGER PRIMARY KEY, name TEXT NOT NULL, rule_set TEXT NOT NULL, options JSON NOT NULL,
    scoring TEXT NOT NULL, closed INTEGER NOT NULL);
CREATE TABLE rounds (
    id INTEGER PRIMARY KEY, season INTEGER NOT NULL, started INTEGER NOT NULL, ends INTEGER,
    tables JSON NOT NULL, byes JSON NOT NULL, stopped INTEGER NOT NULL);
CREATE TABLE real_games (
    id INTEGER PRIMARY KEY, season INTEGER NOT NULL, offered INTEGER NOT NULL,
    members JSON NOT NULL, totals JSON NOT NULL, confirmed JSON NOT NULL, void INTEGER NOT NULL);
CREATE TABLE events (
    id INTEGER PRIMARY KEY, name TEXT NOT NULL, rule_set TEXT NOT NULL, options JSON NOT NULL,
    tier TEXT NOT NULL, boards JSON NOT NULL, alone INTEGER NOT NULL, closes INTEGER,
    closed INTEGER NOT NULL, entrants JSON NOT NULL, robot_changes JSON NOT NULL);
CREATE TABLE voids (game INTEGER PRIMARY KEY, organiser INTEGER NOT NULL, at INTEGER NOT NULL);
CREATE TABLE club_games (
    game INTEGER PRIMARY KEY, label TEXT NOT NULL, finished TEXT, sequence INTEGER UNIQUE);
CREATE INDEX club_games_by_label ON club_games (label);
CREATE INDEX club_games_by_date ON club_games (finished, sequence);
CREATE TABLE game_members (
    game INTEGER, place INTEGER, member INTEGER NOT NULL, PRIMARY KEY (game, place)) WITHOUT ROWID;
CREATE INDEX game_members_by_member ON game_members (member)
"""

_TABLE_OF: dict[type[ClubRow], str] = {
    rows.ClubSettings: "club",
    rows.Member: "members",
    rows.Device: "devices",
    rows.Link: "links",
    rows.Season: "seasons",
    rows.Round: "rounds",
    rows.RealGame: "real_games",
    rows.Event: "events",
    rows.Void: "voids",
}

_converter = make_converter()


def create_tables(db: sqlite3.Connection) -> None:
    for statement in _TABLES.split(";"):
        db.execute(statement)


def key_of(row: ClubRow) -> int | str:
    key: int | str = getattr(row, attrs.fields(type(row))[0].name)
    return key


def change(db: sqlite3.Connection, put: Iterable[ClubRow], delete: Iterable[ClubRow]) -> None:
    for row in delete:
        key = attrs.fields(type(row))[0].name
        db.execute(f"DELETE FROM {_TABLE_OF[type(row)]} WHERE {key} = ?", [key_of(row)])
    for row in put:
        values = _converter.unstructure(row)
        db.execute(
            f"REPLACE INTO {_TABLE_OF[type(row)]} ({', '.join(values)})"
            f" VALUES ({', '.join('?' * len(values))})",
            [json.dumps(v) if isinstance(v, dict | list | tuple) else v for v in values.values()],
        )


def read_all(db: sqlite3.Connection) -> list[ClubRow]:
    """Each table's rows in the order of their keys. Raises `RecordError`."""
    found: list[ClubRow] = []
    for kind, table in _TABLE_OF.items():
        columns = db.execute("SELECT name, type FROM pragma_table_info(?)", [table]).fetchall()
        for row in db.execute(f"SELECT * FROM {table} ORDER BY 1"):
            try:
                values = {
                    name: json.loads(value) if declared == "JSON" else value
                    for (name, declared), value in zip(columns, row, strict=True)
                }
                found.append(_converter.structure(values, kind))
            except (ValueError, TypeError, BaseValidationError):
                raise RecordError(f"a row of its table {table} is damaged") from None
    return found


def put_game(db: sqlite3.Connection, number: int, table: StoredTable, finished: str | None) -> None:
    """Who played a game with a label. The first time that it is `finished` is the one kept."""
    db.execute("INSERT OR IGNORE INTO club_games VALUES (?, ?, NULL, NULL)", [number, table.label])
    if finished:
        db.execute(
            """UPDATE club_games SET finished = ?,
            sequence = (SELECT coalesce(max(sequence), 0) + 1 FROM club_games)
            WHERE game = ? AND finished IS NULL""",
            [finished, number],
        )
    db.execute("DELETE FROM game_members WHERE game = ?", [number])
    db.executemany(
        "INSERT INTO game_members VALUES (?, ?, ?)",
        [(number, player.place, player.member) for player in table.players if player.member],
    )
