"""The one writer of a store."""

import os
import sqlite3
from collections.abc import Sequence
from contextlib import ExitStack, closing
from datetime import UTC, datetime
from itertools import takewhile
from pathlib import Path

from mjserver.records.errors import RecordError
from mjserver.records.session import GameSession
from mjserver.store import club_schema, database, mapping, schema
from mjserver.store.club_rows import ClubRow
from mjserver.store.database import explained
from mjserver.store.mapping import Damaged
from mjserver.store.readers import damage_report, load_game
from mjserver.store.rows import GameCursor, GameStatus, StoredTable

_TRIM_EVERY = 256
_LONGEST_JOURNAL = 1_000_000


class Store:
    """Opens, makes or migrates a store, and then never waits for a lock. Raises `RecordError`."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._unfolded: dict[int, int] = {}  # by game, its first entry past its mark; oldest first
        with explained(path), ExitStack() as opened:
            file = Path(os.path.realpath(path))
            self._db = opened.enter_context(database.writing(file))
            self._checkpointer = opened.enter_context(closing(database.connect(file)))
            for db in (self._db, self._checkpointer):
                db.execute("PRAGMA synchronous = NORMAL")
                db.execute("PRAGMA wal_autocheckpoint = 0")
                db.execute("PRAGMA busy_timeout = 0")
            self._appender = self._db.cursor()
            self._find_ends()
            self._opened = opened.pop_all()

    def _find_ends(self) -> None:
        query = """SELECT (SELECT max(entry) FROM journal), (SELECT min(entry) FROM journal),
            (SELECT max(number) FROM games)"""
        last, first, number = (n or 0 for n in self._db.execute(query).fetchone())
        self._entry: int = last
        self._trimmed: int = max(first - 1, 0)
        self._last_number: int = number
        query = "SELECT number, mark + 1 FROM games WHERE status = 'open' ORDER BY mark"
        self._unfolded.update(self._db.execute(query))

    @property
    def damaged(self) -> list[str]:
        """A line about each game that has been set aside, now or at an earlier start."""
        query = "SELECT number, table_name, damage FROM games WHERE status = 'damaged'"
        with explained(self.path):
            return [damage_report(*row) for row in sorted(self._db.execute(query))]

    def close(self) -> None:
        self._opened.close()

    def new_cursor(self) -> GameCursor:
        self._last_number += 1
        return GameCursor(self._last_number)

    def open_games(self) -> list[tuple[GameCursor, StoredTable, GameSession]]:
        """The games that are on tables, oldest first. Damaged ones are set aside."""
        games = []
        with explained(self.path):
            marks = dict(self._db.execute("SELECT number, mark FROM games WHERE status = 'open'"))
            later = schema.later_moves(self._db, marks)
            for number in sorted(marks):
                try:
                    games.append(load_game(self._db, number, later[number]))
                except Damaged as error:
                    self._set_aside(number, error, later[number])
        return games

    def parked_games(self, limit: int) -> list[tuple[int, StoredTable]]:
        """The numbers and tables of parked games, the last to be parked first."""
        query = """SELECT number, table_state FROM games WHERE status = 'parked'
            ORDER BY updated DESC, number DESC LIMIT ?"""
        games = []
        with explained(self.path):
            for number, text in self._db.execute(query, [limit]).fetchall():
                try:
                    games.append((number, mapping.from_json(text, StoredTable)))
                except Damaged as error:
                    self._set_aside(number, error, [])
        return games

    def _set_aside(self, number: int, damage: Damaged, later: list[str]) -> None:
        """Its row takes its moves from the journal, so that nothing more of it is lost."""
        self._db.execute(
            """UPDATE games SET status = 'damaged', damage = ?, mark = ?, moves = moves || ?
            WHERE number = ?""",
            (str(damage), self._entry, " ".join(["", *later]), number),
        )
        self._unfolded.pop(number, None)

    def overdue(self) -> set[int]:
        """The games that should be written in full, so that the journal can be trimmed."""
        oldest = self._entry - _LONGEST_JOURNAL
        return {number for number, entry in self._unfolded.items() if entry < oldest}

    def write(
        self,
        games: list[tuple[GameCursor, StoredTable, GameSession, GameStatus]],
        moves: list[tuple[GameCursor, str]],
    ) -> None:
        """Commit whole games, and other open games' latest moves; or none of them.

        A game is to be written in full as each hand ends, with that hand still in its history.
        One that is closed before its first deal is deleted.
        """
        db = self._db
        before = entry = self._entry
        try:
            # One statement is a transaction by itself, and most commits are of one.
            if together := bool(games) or len(moves) > 1:
                db.execute("BEGIN IMMEDIATE")
            for cursor, words in moves:
                entry += 1
                self._appender.execute(
                    "INSERT INTO journal VALUES (?, ?, ?)", (entry, cursor.number, words)
                )
                # No later than that, should this be tried again.
                self._unfolded.setdefault(cursor.number, before + 1)
            if together:
                for game in games:
                    self._write_game(*game, mark=entry)
                db.commit()
        except sqlite3.Error as error:
            raise RecordError(f"{self.path}: {error}") from error
        finally:
            if db.in_transaction:
                db.rollback()
        self._entry = entry
        for cursor, _, session, _ in games:
            cursor.hands = session.game.standing.hands
            self._unfolded.pop(cursor.number, None)
        if entry // _TRIM_EVERY != before // _TRIM_EVERY:
            self._trim(entry - before)

    def _write_game(
        self,
        cursor: GameCursor,
        table: StoredTable,
        session: GameSession,
        status: GameStatus,
        mark: int,
    ) -> None:
        db, number, game = self._db, cursor.number, session.game
        if status is GameStatus.CLOSED and not session.dealt:
            schema.delete_game(db, number)
            return
        row, now = mapping.game_row(session), datetime.now(UTC).strftime("%Y-%m-%d %H:%M:%S")
        moves = game.hand.record().moves if game.hand else ""
        schema.put_game(
            db, number, table, row, moves, status=status, started=now, updated=now, mark=mark
        )
        for record in takewhile(lambda r: r.standing.hands >= cursor.hands, reversed(game.history)):
            schema.put_hand(db, number, table, row, mapping.hand_row(record), record.moves)

    def club_rows(self) -> list[ClubRow]:
        with explained(self.path):
            return club_schema.read_all(self._db)

    def change_club(self, put: Sequence[ClubRow], delete: Sequence[ClubRow]) -> None:
        """Commit all of these changes, or none."""
        with explained("The club's records cannot be written"), self._db:
            self._db.execute("BEGIN IMMEDIATE")
            club_schema.change(self._db, put, delete)

    def _trim(self, written: int) -> None:
        """Drop a few entries that no game needs, a little faster than new ones come.

        The last one stays, so that after a restart no entry is numbered below a game's mark.
        """
        needed = min(next(iter(self._unfolded.values()), self._entry), self._entry)
        upto = min(needed - 1, self._trimmed + 2 * (_TRIM_EVERY + written))
        try:
            self._db.execute("DELETE FROM journal WHERE entry <= ?", [upto])
        except sqlite3.OperationalError:
            return  # nothing is lost by it, and the next write will meet the same trouble
        self._trimmed = upto

    def checkpoint(self) -> int:
        """In a thread: get all commits onto the disk, and return the log's size in pages."""
        with explained(self.path):
            _, pages, _ = self._checkpointer.execute("PRAGMA wal_checkpoint(PASSIVE)").fetchone()
        return int(pages)
