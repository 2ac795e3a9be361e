"""Keeping the store abreast of the tables, and putting the tables back from it."""

from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path
from typing import NoReturn

import structlog
import trio
from attrs import define

from mjserver.records.errors import RecordError
from mjserver.records.session import GameSession
from mjserver.serving.file_queue import FileQueue
from mjserver.store.readers import read_game
from mjserver.store.rows import GameCursor, GameStatus, StoredTable
from mjserver.store.writer import Store
from mjserver.table.directory import MAX_PARKED
from mjserver.table.policy import ONLY_TABLE
from mjserver.table.refusal import Refusal
from mjserver.table.registry import TableRegistry
from mjserver.table.services import Loaded
from mjserver.table.snapshot import TableSnapshot
from mjserver.table.table import Table

CHECKPOINT_SECONDS = 2.0
_LONGEST_LOG = 64_000  # pages of 1 KiB

_Game = tuple[GameCursor, StoredTable, GameSession, GameStatus]

log = structlog.get_logger()


@define(eq=False)
class _Written:
    """How much of a table's game the store has."""

    table: Table
    state: object
    """All but the moves, as of the last time that it was written in full."""
    moves: list[str] | None
    count: int


def _state(snapshot: TableSnapshot) -> object:
    session, game = snapshot.session, snapshot.session.game
    return snapshot.table, session.people, session.manager, game.options, game.standing, game.over


class StoreWriter:
    """The `Recorder` of a server with a store."""

    def __init__(self, store: Path | Store, queue: FileQueue, *, many: bool) -> None:
        """Raises `RecordError`."""
        self._store = store if isinstance(store, Store) else Store(store)
        self._is_ours, self._queue, self._many = self._store is not store, queue, many
        self._cursors: dict[str, GameCursor] = {}  # by game id, for parked games too
        self._written: dict[str, _Written] = {}
        self._changed: dict[Table, bool] = {}
        self._retired: list[_Game] = []
        self._checkpointing = False
        self.survives_restart = True

    def close(self) -> None:
        if self._is_ours:
            self._store.close()

    def restore(self, registry: TableRegistry, now: float) -> None:
        games = self._store.open_games()
        parked = self._store.parked_games(MAX_PARKED)[::-1] if self._many else []
        for damage in self._store.damaged:
            log.warning("a stored game is set aside", reason=damage)
        names = [table.name for _, table, session in games if not session.game.over]
        if not self._many and names not in ([], [ONLY_TABLE]):
            raise RecordError(f"{self._store.path}: its unfinished games need --tables")
        self._cursors = {table.game_id: GameCursor(number) for number, table in parked}
        registry.park(table for _, table in parked)
        for cursor, table, session in games:
            if session.game.over:
                self._retired.append((cursor, table, session, GameStatus.CLOSED))
            else:
                self._cursors[table.game_id] = cursor
                registry.restore(now, TableSnapshot(table, session))

    def commit(self, changed: Mapping[Table, bool]) -> bool:
        pending = self._changed
        for table, more_than_moves in changed.items():
            if more_than_moves or table not in pending:
                pending[table] = more_than_moves
        if not (pending or self._retired):
            return True
        self.survives_restart = False
        if self._checkpointing:
            return False
        self._write()
        self.survives_restart = True
        return True

    def replace(self, snapshot: TableSnapshot) -> None:
        self.retire(snapshot, GameStatus.CLOSED)

    def retire(self, snapshot: TableSnapshot, status: GameStatus) -> None:
        game_id = snapshot.table.game_id
        self._written.pop(game_id, None)
        self._changed = {t: more for t, more in self._changed.items() if t.game_id != game_id}
        cursor = self._cursors.pop(game_id, None)
        if status is GameStatus.PARKED:
            cursor = self._cursors[game_id] = cursor or self._store.new_cursor()
        if status is not GameStatus.OPEN and (cursor or snapshot.session.dealt):
            cursor = cursor or self._store.new_cursor()
            self._retired.append((cursor, snapshot.table, snapshot.session, status))

    def uses_file(self, table: str, file: str) -> bool:
        return False

    def fetch(self, game_id: str, answer: Loaded) -> None:
        cursor = self._cursors[game_id]
        for retired, _, session, _ in self._retired:
            if retired is cursor:  # it has yet to reach the store
                self._queue.submit(session.snapshot, answer)
                return

        def read(
            now: float, outcome: tuple[GameCursor, StoredTable, GameSession] | Refusal
        ) -> None:
            if isinstance(outcome, Refusal):
                log.warning("a parked game cannot be read", reason=str(outcome))
                answer(now, Refusal("the server's record of it is damaged"))
            else:
                self._cursors[game_id], _, session = outcome
                answer(now, session)

        self._queue.submit(lambda: partial(read_game, self._store.path, cursor.number), read)

    async def run(self, commit: Callable[[], None]) -> NoReturn:
        """Get commits onto the disk, in a thread, and keep the store's logs short."""
        while True:
            await trio.sleep(CHECKPOINT_SECONDS)
            try:
                if await trio.to_thread.run_sync(self._store.checkpoint) > _LONGEST_LOG:
                    # SQLite starts its log afresh only if nothing is written during a checkpoint.
                    self._checkpointing = True
                    await trio.to_thread.run_sync(self._store.checkpoint)
            except RecordError as error:
                log.warning("cannot checkpoint the store", reason=str(error))
            finally:
                self._checkpointing = False
            if overdue := self._store.overdue():
                for game_id, written in self._written.items():
                    if self._cursors[game_id].number in overdue:
                        written.state, self._changed[written.table] = None, True
            commit()

    def _write(self) -> None:
        games, moves = self._retired.copy(), []
        whole: list[_Written] = []
        moved: list[_Written] = []
        for table, more_than_moves in self._changed.items():
            written, made = self._written.get(table.game_id), table.moves
            in_part = written is not None and written.moves is made
            if more_than_moves or not in_part:
                snapshot = table.snapshot()
                state = _state(snapshot)
                in_part = in_part and written is not None and written.state == state
            if in_part:
                if written and made and len(made) > written.count:
                    moves.append((self._cursors[table.game_id], " ".join(made[written.count :])))
                    moved.append(written)
            # Until four have come, only a private table has anything to keep.
            elif snapshot.session.people or snapshot.table.invitation_hash:
                if table.game_id not in self._cursors:
                    self._cursors[table.game_id] = self._store.new_cursor()
                cursor = self._cursors[table.game_id]
                games.append((cursor, snapshot.table, snapshot.session, GameStatus.OPEN))
                whole.append(_Written(table, state, made, len(made or ())))
        if games or moves:
            self._store.write(games, moves)
        for written in moved:
            written.count = len(written.moves or ())
        for written in whole:
            self._written[written.table.game_id] = written
        self._changed.clear()
        self._retired.clear()
