"""Games in SQLite, written move by move.

A game's row holds its state as of its `mark`. Later moves go to the end of one journal that all
games share, so that a commit writes one page however many tables have moved.
"""

import fcntl
import sqlite3
from collections import defaultdict
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from datetime import UTC, datetime
from pathlib import Path

from attrs import define, evolve, frozen
from cattrs import BaseValidationError
from cattrs.gen import make_dict_structure_fn, make_dict_unstructure_fn
from cattrs.preconf.json import make_converter

from mjserver.records.errors import RecordError
from mjserver.records.people import Person, Tier
from mjserver.records.session import GameSession, Tournament
from mjserver.rules.game import Game
from mjserver.rules.hand import HandRecord
from mjserver.rules.moves import IllegalMove
from mjserver.rules.options import Options
from mjserver.rules.standing import Standing
from mjserver.rules.wall import Schedule
from mjserver.wire.versions import at_protocol, protocol_of
from protocol.codec import VERSION

FORMAT = 1
_APPLICATION = 0x4D4A5356  # "MJSV"
_SCHEMA = f"""
BEGIN;
CREATE TABLE games (
    number INTEGER PRIMARY KEY, open INTEGER, updated TEXT, mark INTEGER, state TEXT);
CREATE INDEX open_games ON games (number) WHERE open;
CREATE TABLE hands (game INTEGER, place INTEGER, record TEXT, PRIMARY KEY (game, place));
CREATE TABLE journal (entry INTEGER PRIMARY KEY, game INTEGER, moves TEXT);
PRAGMA application_id = {_APPLICATION};
PRAGMA user_version = {FORMAT};
COMMIT;
"""
_TRIM_EVERY = 256
_LONGEST_JOURNAL = 1_000_000

_json = make_converter(omit_if_default=True)
_write_options = make_dict_unstructure_fn(Options, _json, True)
_read_options = make_dict_structure_fn(Options, _json)
_json.register_unstructure_hook(Options, lambda o: _write_options(o) | {"protocol": protocol_of(o)})
_json.register_structure_hook(
    Options,
    lambda data, _: at_protocol(_read_options(data, Options), data.get("protocol", VERSION)),
)


@frozen
class Seat:
    person: Person
    place: int
    token_hash: str = ""


@frozen
class Sitting:
    """What a table needs besides its game, to be laid again after a crash."""

    name: str
    game_id: str
    seats: tuple[Seat, ...]
    random_seats: bool
    salt: str
    files: tuple[str, ...]
    note: dict[str, str]


@frozen
class _State:
    sitting: Sitting
    options: Options
    schedule: Schedule
    standing: Standing
    hand: HandRecord | None
    over: bool
    people: tuple[Person, ...]
    manager: int
    tier: Tier | None
    training: bool
    human: int | None
    to_beat: int | None
    tournament: Tournament | None
    from_mjs: bool


_SAVED_AS_IS = (
    "people",
    "manager",
    "tier",
    "training",
    "human",
    "to_beat",
    "tournament",
    "from_mjs",
)


@frozen
class StoredGame:
    """One line of a store's list."""

    number: int
    table: str
    updated: str
    """In UTC, as of the last deal, result or change of players."""
    open: bool
    """Whether a server on this store has it on a table."""
    over: bool
    people: tuple[Person, ...]
    standing: Standing
    note: dict[str, str]


@define(eq=False)
class Page:
    """How much of one game a store has."""

    number: int
    hands: int = 0


@contextmanager
def _explained(path: Path) -> Iterator[None]:
    try:
        yield
    except (sqlite3.Error, OSError) as error:
        raise RecordError(f"{path}: {getattr(error, 'strerror', None) or error}") from error
    except (BaseValidationError, IllegalMove, ValueError, LookupError, TypeError) as error:
        raise RecordError(f"{path}: a stored game is damaged: {error}") from error


def _check_format(path: Path, db: sqlite3.Connection) -> None:
    (application,) = db.execute("PRAGMA application_id").fetchone()
    (version,) = db.execute("PRAGMA user_version").fetchone()
    if application != _APPLICATION:
        raise RecordError(f"{path}: this is not a store of mah-jong games")
    if version != FORMAT:
        raise RecordError(f"{path}: this store has format {version}, from a later release")


def _read_games(
    db: sqlite3.Connection, rows: list[tuple[int, int, str]]
) -> Iterator[tuple[Page, Sitting, GameSession]]:
    marks = {number: mark for number, mark, _ in rows}
    later: defaultdict[int, list[str]] = defaultdict(list)
    query = "SELECT entry, game, moves FROM journal WHERE entry > ? ORDER BY entry"
    for entry, number, moves in db.execute(query, [min(marks.values(), default=None)]):
        if entry > marks.get(number, entry):
            later[number].append(moves)
    for number, _, text in rows:
        state = _json.loads(text, _State)
        hands = db.execute("SELECT record FROM hands WHERE game = ? ORDER BY place", [number])
        history = [_json.loads(record, HandRecord) for (record,) in hands]
        game = Game(state.options, state.schedule, state.standing, history, over=state.over)
        page = Page(number, len(history))
        if state.hand:
            game.resume(evolve(state.hand, moves=" ".join([state.hand.moves, *later[number]])))
        session = GameSession(game, **{name: getattr(state, name) for name in _SAVED_AS_IS})
        yield page, state.sitting, session


@contextmanager
def _reading(path: Path) -> Iterator[sqlite3.Connection]:
    with _explained(path):
        if path.is_dir():  # which SQLite calls a disk error
            raise RecordError(f"{path}: Is a directory")
        uri = f"{path.resolve(strict=True).as_uri()}?mode=ro"
        with closing(sqlite3.connect(uri, uri=True, isolation_level=None)) as db:
            db.execute("BEGIN")
            _check_format(path, db)
            yield db


def stored_games(path: Path) -> list[StoredGame]:
    """Every game at which four players sat down, oldest first. A server may be running."""
    games = []
    with _reading(path) as db:
        query = "SELECT number, open, updated, state FROM games ORDER BY number"
        for number, is_open, updated, text in db.execute(query):
            state = _json.loads(text, _State)
            if state.people:
                name, note = state.sitting.name, state.sitting.note
                games.append(
                    StoredGame(
                        number,
                        name,
                        updated,
                        bool(is_open),
                        state.over,
                        state.people,
                        state.standing,
                        note,
                    )
                )
    return games


def stored_game(path: Path, number: int) -> GameSession:
    with _reading(path) as db:
        query = "SELECT number, mark, state FROM games WHERE number = ?"
        rows = db.execute(query, [number if 0 < number < 2**63 else 0]).fetchall()
        for _, _, session in _read_games(db, rows):
            return session
    raise RecordError(f"{path}: there is no game {number}")


class Store:
    """The one writer of a store. It never waits for a lock, and raises `RecordError`."""

    def __init__(self, path: Path) -> None:
        self.path = path
        with _explained(path), ExitStack() as opened:
            lock = opened.enter_context(Path(f"{path}.lock").open("w"))
            try:
                fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                raise RecordError(f"{path}: another server is using this store") from None
            if not path.exists():
                path.touch(mode=0o600)  # it holds the walls of hands in play
            self._db = db = opened.enter_context(closing(self._connect()))
            if not db.execute("SELECT 1 FROM sqlite_master").fetchone():
                db.execute("PRAGMA page_size = 1024")  # each commit writes a whole page
                db.executescript(_SCHEMA)
            _check_format(path, db)
            db.execute("PRAGMA journal_mode = WAL")
            db.execute("PRAGMA wal_autocheckpoint = 0")
            self._checkpointer = opened.enter_context(closing(self._connect()))
            self._appender = db.cursor()
            self._count()
            self._opened = opened.pop_all()
        self._unfolded: dict[int, int] = {}  # by game, its first entry past its mark; oldest first

    def _connect(self) -> sqlite3.Connection:
        db = sqlite3.connect(self.path, timeout=0, isolation_level=None, check_same_thread=False)
        db.execute("PRAGMA synchronous = NORMAL")
        return db

    def _count(self) -> None:
        query = """SELECT (SELECT max(entry) FROM journal), (SELECT min(entry) FROM journal),
            (SELECT max(mark) FROM games WHERE open), (SELECT max(number) FROM games)"""
        last, first, mark, number = (n or 0 for n in self._db.execute(query).fetchone())
        self._entry: int = max(last, mark)
        self._trimmed: int = first - 1 if first else self._entry
        self._last_number: int = number

    def close(self) -> None:
        self._opened.close()

    def open_games(self) -> list[tuple[Page, Sitting, GameSession]]:
        """The games that were on tables. Each is to be written in full before any moves are."""
        with _explained(self.path):
            rows = self._db.execute("SELECT number, mark, state FROM games WHERE open").fetchall()
            return list(_read_games(self._db, rows))

    def new_page(self) -> Page:
        self._last_number += 1
        return Page(self._last_number)

    def overdue(self) -> set[int]:
        """The games that should be written in full, so that the journal can be trimmed."""
        oldest = self._entry - _LONGEST_JOURNAL
        return {number for number, entry in self._unfolded.items() if entry < oldest}

    def write(
        self, games: list[tuple[Page, Sitting, GameSession, bool]], moves: list[tuple[int, str]]
    ) -> None:
        """Commit whole games, open or not, and other games' latest moves; or none of them."""
        db = self._db
        before = entry = self._entry
        try:
            # One statement is a transaction by itself, and most commits are of one.
            if together := bool(games) or len(moves) > 1:
                db.execute("BEGIN IMMEDIATE")
            for number, words in moves:
                entry += 1
                self._appender.execute(
                    "INSERT INTO journal VALUES (?, ?, ?)", (entry, number, words)
                )
                self._unfolded.setdefault(number, before + 1)  # no later, should this be retried
            if together:
                for game in games:
                    self._write_game(*game)
                db.commit()
        except sqlite3.Error as error:
            db.rollback()
            raise RecordError(f"{self.path}: {error}") from error
        self._entry = entry
        for page, _, session, _ in games:
            page.hands = len(session.game.history)
            self._unfolded.pop(page.number, None)
        if entry // _TRIM_EVERY != before // _TRIM_EVERY:
            self._trim(entry - before)

    def _write_game(
        self, page: Page, sitting: Sitting, session: GameSession, is_open: bool
    ) -> None:
        game = session.game
        hand = game.hand.record() if game.hand else None
        rest = {name: getattr(session, name) for name in _SAVED_AS_IS}
        state = _State(sitting, game.options, game.schedule, game.standing, hand, game.over, **rest)
        now = datetime.now(UTC).strftime("%Y-%m-%d %H:%M:%S")
        self._db.execute(
            "INSERT OR REPLACE INTO games VALUES (?, ?, ?, ?, ?)",
            (page.number, is_open, now, self._entry, _json.dumps(state)),
        )
        finished = enumerate(game.history[page.hands :], page.hands)
        self._db.executemany(
            "INSERT INTO hands VALUES (?, ?, ?)",
            [(page.number, place, _json.dumps(record)) for place, record in finished],
        )

    def _trim(self, written: int) -> None:
        """Drop a few entries that no game needs, a little faster than new ones come."""
        needed = next(iter(self._unfolded.values()), self._entry + 1)
        upto = min(needed - 1, self._trimmed + 2 * (_TRIM_EVERY + written))
        try:
            self._db.execute("DELETE FROM journal WHERE entry <= ?", [upto])
        except sqlite3.Error:
            return  # nothing is lost by it, and the next write will meet the same trouble
        self._trimmed = upto

    def checkpoint(self) -> int:
        """In a thread: get all commits onto the disk, and return the log's size in pages."""
        with _explained(self.path):
            _, pages, _ = self._checkpointer.execute("PRAGMA wal_checkpoint(PASSIVE)").fetchone()
        return int(pages)
