"""Keeping the store abreast of the tables, and laying the tables again from it."""

from collections.abc import Callable, Iterable

import structlog
import trio
from attrs import define

from mjserver.records.errors import RecordError
from mjserver.records.session import GameSession
from mjserver.store.rows import GameCursor, GameStatus, StoredPlayer, StoredTable
from mjserver.store.writer import Store
from mjserver.table.hall import ONLY_TABLE, Hall
from mjserver.table.house import Seating
from mjserver.table.player import Player
from mjserver.table.table import Table

CHECKPOINT_SECONDS = 2.0
_LONGEST_LOG = 64_000  # pages of 1 KiB

log = structlog.get_logger()


@define(eq=False)
class _Kept:
    page: GameCursor
    session: GameSession
    sitting: StoredTable
    revision: int = -1
    moves: int = 0


def _sitting_at(table: Table) -> StoredTable:
    players = tuple(
        StoredPlayer(p.person(), p.place, token_hash=p.token_hash, penalty=p.penalty)
        for p in table.players
    )
    return StoredTable(
        *(table.name, table.game_id, players),
        random_seats=table.seating is Seating.RANDOM,
        salt=table.salt,
        files=tuple(table.files),
        invitation_hash=table.note.get("invite", ""),
        opened_from=table.note.get("visitor", ""),
        from_document="shared" in table.note,
    )


def _note(table: StoredTable) -> dict[str, str]:
    shared = "yes" if table.from_document else ""
    note = {"invite": table.invitation_hash, "visitor": table.opened_from, "shared": shared}
    return {key: value for key, value in note.items() if value}


def _status(closed: bool) -> GameStatus:
    return GameStatus.CLOSED if closed else GameStatus.OPEN


class Keeper:
    def __init__(self, store: Store) -> None:
        self.store = store
        self.resting = False
        """While set, nothing is to be written."""
        self._kept: dict[Table, _Kept] = {}

    def restore(self, now: float, hall: Hall) -> None:
        """Put every unfinished game back on its table. Raises `RecordError`."""
        games = self.store.open_games()
        for damage in self.store.damaged:
            log.warning("a stored game is set aside", reason=damage)
        names = [sitting.name for _, sitting, session in games if not session.game.over]
        if not hall.rules.tables and names not in ([], [ONLY_TABLE]):
            raise RecordError(f"{self.store.path}: its unfinished games need --tables")
        self.store.write([(*game, _status(game[2].game.over)) for game in games], [])
        for page, sitting, session in games:
            if session.game.over:
                continue
            table = hall.empty_table(now, sitting.name, session)
            table.game_id, table.salt, table.note = sitting.game_id, sitting.salt, _note(sitting)
            table.started, table.files = bool(session.people), list(sitting.files)
            if sitting.random_seats:
                table.seating = Seating.RANDOM
            for seat in sitting.players:
                # Before play, a seat is kept only for those who can prove that it is theirs.
                if table.started or seat.person.robot or seat.token_hash:
                    person = seat.person
                    player = Player(person.id, person.name, person.robot, seat.place)
                    player.token_hash = seat.token_hash
                    table.players.append(player)
            if not table.started and session.manager > 0 and session.manager not in table.ids:
                session.manager = 0
            table.begin()
            self._kept[table] = _Kept(page, session, sitting)
            hall.add(table)

    def keep(self, tables: Iterable[Table]) -> None:
        """Commit what is new at these tables. After a `RecordError`, give them again."""
        games: list[tuple[GameCursor, StoredTable, GameSession, GameStatus]] = []
        moves: list[tuple[GameCursor, str]] = []
        moved: list[tuple[_Kept, int]] = []
        written: list[tuple[Table, _Kept]] = []
        for table in tables:
            kept, hand = self._kept.get(table), table.session.game.hand
            if kept and kept.revision == table.revision and not table.closed:
                if hand and (count := len(hand.moves)) > kept.moves:
                    moves.append((kept.page, " ".join(hand.moves[kept.moves :])))
                    moved.append((kept, count))
            elif kept or ((table.started or table.note) and not table.closed):
                if kept and kept.session is not table.session:
                    games.append((kept.page, kept.sitting, kept.session, GameStatus.CLOSED))
                page = (
                    kept.page if kept and kept.session is table.session else self.store.new_cursor()
                )
                kept = _Kept(page, table.session, _sitting_at(table))
                games.append((page, kept.sitting, kept.session, _status(table.closed)))
                written.append((table, kept))
        if moves or games:
            self.store.write(games, moves)
        for kept, count in moved:
            kept.moves = count
        for table, kept in written:
            hand = table.session.game.hand
            kept.revision, kept.moves = table.revision, len(hand.moves) if hand else 0
            self._kept[table] = kept
            if table.closed:
                del self._kept[table]

    async def tend(self, hall: Hall, settle: Callable[[], None]) -> None:
        """Get commits onto the disk, in a thread, and keep the store's logs short."""
        while True:
            await trio.sleep(CHECKPOINT_SECONDS)
            try:
                if await trio.to_thread.run_sync(self.store.checkpoint) > _LONGEST_LOG:
                    # SQLite starts its log afresh only if nothing is written during a checkpoint.
                    self.resting = True
                    await trio.to_thread.run_sync(self.store.checkpoint)
            except RecordError as error:
                log.warning("cannot checkpoint the store", reason=str(error))
            finally:
                self.resting = False
            if overdue := self.store.overdue():
                for table, kept in self._kept.items():
                    if kept.page.number in overdue:
                        kept.revision, hall.touched[table] = -1, None
            settle()
