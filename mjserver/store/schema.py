"""The tables of a store, which docs/store.md explains, and the statements that fill them.

A game's row holds its state as of its `mark`. Later moves go to the end of one journal that all
games share, so that a commit writes one page however many tables have moved.
"""

import sqlite3
import zlib
from collections import defaultdict
from collections.abc import Mapping

from mjserver.records.people import Person
from mjserver.rules.result import UNKNOWN_REVISION
from mjserver.store import club_schema
from mjserver.store.mapping import GameRow, HandRow, to_json
from mjserver.store.rows import GameStatus, StoredTable

APPLICATION_ID = 0x4D4A5356  # "MJSV"
VERSION = 3

_TABLES = """
CREATE TABLE games (
    number INTEGER PRIMARY KEY, game_id TEXT NOT NULL, table_name TEXT NOT NULL,
    status TEXT NOT NULL, started TEXT, updated TEXT NOT NULL,
    over INTEGER NOT NULL, hands INTEGER NOT NULL, wind INTEGER NOT NULL,
    rule_set TEXT NOT NULL, revision INTEGER NOT NULL, mark INTEGER NOT NULL, damage TEXT,
    table_state TEXT NOT NULL, game_state TEXT NOT NULL, moves TEXT NOT NULL);
CREATE INDEX games_by_status ON games (status, updated);
CREATE INDEX games_by_id ON games (game_id);
CREATE TABLE game_players (
    game INTEGER, place INTEGER, id INTEGER NOT NULL, name TEXT NOT NULL, robot TEXT,
    kind TEXT NOT NULL, total INTEGER NOT NULL, penalty INTEGER NOT NULL,
    PRIMARY KEY (game, place)) WITHOUT ROWID;
CREATE TABLE hands (
    game INTEGER, hand INTEGER, dealer INTEGER, wind INTEGER, winner INTEGER, supplier INTEGER,
    revision INTEGER, checksum INTEGER, state TEXT NOT NULL, moves TEXT NOT NULL,
    PRIMARY KEY (game, hand));
CREATE TABLE hand_players (
    game INTEGER, hand INTEGER, place INTEGER, id INTEGER NOT NULL, name TEXT NOT NULL, robot TEXT,
    kind TEXT NOT NULL, stand_in INTEGER NOT NULL, score INTEGER, change INTEGER NOT NULL,
    PRIMARY KEY (game, hand, place)) WITHOUT ROWID;
CREATE TABLE journal (entry INTEGER PRIMARY KEY, game INTEGER, moves TEXT)
"""

_PUT_GAME = """
INSERT OR REPLACE INTO games VALUES (
    :number, :game_id, :table_name, :status,
    (SELECT CASE count(*) WHEN 0 THEN :started ELSE started END FROM games WHERE number = :number),
    :updated, :over, :hands, :wind, :rule_set, :revision, :mark, NULL,
    :table_state, :game_state, :moves)
"""


def create_tables(db: sqlite3.Connection) -> None:
    """Those of version 2. `club_schema` has the rest."""
    for statement in _TABLES.split(";"):  # executescript would commit a migration half done
        db.execute(statement)


def checksum(state: object, moves: object) -> int:
    """A finished hand is not replayed when it is read, so this is what shows damage to it."""
    return zlib.crc32(f"{state} {moves}".encode())


def _text(text: str) -> str:
    """SQLite takes no lone surrogate, which a name from JSON can have."""
    return text.encode(errors="replace").decode()


def _who(table: StoredTable, game: GameRow, place: int) -> tuple[int, str, str | None, str]:
    person = game.people[place] if game.people else Person(0, "")
    kind = next((player.kind for player in table.players if player.place == place), "")
    return person.id, _text(person.name), person.robot, "robot" if person.robot else kind


def put_game(
    db: sqlite3.Connection,
    number: int,
    table: StoredTable,
    game: GameRow,
    moves: str,
    *,
    status: GameStatus,
    started: str | None,
    updated: str,
    mark: int,
) -> None:
    """`moves` are those of the hand in play. `started` counts only for a game that is new."""
    values = {
        "number": number,
        "game_id": _text(table.game_id),
        "table_name": _text(table.name),
        "status": status.value,
        "started": started,
        "updated": updated,
        "over": game.over,
        "hands": game.standing.hands,
        "wind": game.standing.wind,
        "rule_set": game.rules.rule_set,
        "revision": game.revision,
        "mark": mark,
        "table_state": to_json(table),
        "game_state": to_json(game),
        "moves": moves,
    }
    db.execute(_PUT_GAME, values)
    if table.label:
        club_schema.put_game(db, number, table, updated if game.over else None)
    db.execute("DELETE FROM game_players WHERE game = ?", [number])
    penalties = {player.place: player.penalty for player in table.players}
    for place, total in enumerate(game.standing.totals if game.people else ()):
        penalty = penalties.get(place, 0)
        db.execute(
            "INSERT INTO game_players VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
            (number, place, *_who(table, game, place), total - penalty, penalty),
        )


def put_hand(
    db: sqlite3.Connection,
    number: int,
    table: StoredTable,
    game: GameRow,
    hand: HandRow,
    moves: str,
) -> None:
    """A finished hand of this game, played by those who sit at it now."""
    standing, result, state = hand.standing, hand.result, to_json(hand)
    assert result is not None
    scored = result.winner is not None and hand.revision != UNKNOWN_REVISION
    places = [(standing.dealer + seat) % 4 for seat in range(4)]
    winner, supplier = (None if s is None else places[s] for s in (result.winner, result.supplier))
    key = number, standing.hands
    ending = standing.dealer, standing.wind, winner, supplier, hand.revision
    db.execute(
        "INSERT OR REPLACE INTO hands VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
        (*key, *ending, checksum(state, moves), state, moves),
    )
    for place, score, change in zip(places, result.scores, result.changes, strict=True):
        stand_in = (standing.hands, place) in table.stood_in
        db.execute(
            "INSERT OR REPLACE INTO hand_players VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
            (*key, place, *_who(table, game, place), stand_in, score if scored else None, change),
        )


def delete_game(db: sqlite3.Connection, number: int) -> None:
    db.execute("DELETE FROM games WHERE number = ?", [number])
    for table in ("game_players", "hands", "hand_players", "club_games", "game_members"):
        db.execute(f"DELETE FROM {table} WHERE game = ?", [number])


def later_moves(
    db: sqlite3.Connection, marks: Mapping[int, int], journal: str = "journal"
) -> defaultdict[int, list[str]]:
    """By game, the journal's entries past the game's mark."""
    later: defaultdict[int, list[str]] = defaultdict(list)
    query = f"SELECT entry, game, moves FROM {journal} WHERE entry > ? ORDER BY entry"
    for entry, number, moves in db.execute(query, [min(marks.values(), default=None)]):
        if entry > marks.get(number, entry):
            later[number].append(str(moves))
    return later
