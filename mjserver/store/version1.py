"""Stores of version 1, which kept a game as one JSON value and a finished hand as its moves.

That version left out every value that was at its default, so its defaults are fixed here.
"""

import sqlite3
from typing import Literal

from attrs import evolve, field, frozen

from mjserver.records.people import Person, Tier
from mjserver.store import schema
from mjserver.store.mapping import (
    Damaged,
    GameRow,
    HandRow,
    RulesRow,
    StandingRow,
    TournamentRow,
    WallRow,
    from_json,
    hand_record,
    hand_row,
    none_or_four,
    replaying,
)
from mjserver.store.rows import GameStatus, StoredPlayer, StoredTable

_REVISION = 1  # of the Classical rules, which were the only ones
_DEFAULTS = {
    "timeout": 15,
    "timeout_grace": 5,
    "score_limit": 1000,
    "no_limit": 0,
    "mah_jong_score": 20,
    "seven_pairs": 0,
    "seven_pairs_val": 20,
    "flowers": 1,
    "flowers_loose": 0,
    "flowers_own_each": 0,
    "flowers_own_both": 10_000,
    "flowers_bouquet": 10_000,
    "dead_wall": 1,
    "dead_wall16": 0,
    "concealed_fully": 10_000,
    "concealed_almost": 0,
    "losers_purity": 0,
    "kong_has3_types": 0,
    "east_doubles": 1,
    "losers_settle": 1,
    "disc_doubles": 0,
    "show_on_washout": 0,
    "num_rounds": 4,
    "bonus_scores": 1,
    "protocol": 1111,
}


def _rules(options: dict[str, int]) -> RulesRow:
    values = (_DEFAULTS | options).items()
    return RulesRow("classical", {"".join(map(str.capitalize, k.split("_"))): n for k, n in values})


@frozen
class _Standing:
    dealer: Literal[0, 1, 2, 3] = 0
    wind: Literal[0, 1, 2, 3] = 0
    east_wins: int = 0
    totals: tuple[int, int, int, int] = (0, 0, 0, 0)
    hands: int = 0
    rounds: int = 0

    def row(self) -> StandingRow:
        return StandingRow(
            self.dealer, self.wind, self.east_wins, self.totals, self.hands, self.rounds
        )


@frozen
class _Wall:
    ids: bytes
    deal: bytes = bytes([seat for seat in range(4) for _ in range(4)] * 3 + [0, 1, 2, 3, 0])
    seed: int | None = None

    def row(self) -> WallRow:
        return WallRow(self.ids, self.deal, self.seed)


@frozen
class _Schedule:
    seed: int | None = None
    is_match: bool = False
    wall: _Wall | None = None


@frozen
class _Hand:
    options: dict[str, int]
    standing: _Standing
    wall: _Wall
    moves: str = ""

    def row(self) -> HandRow:
        return HandRow(_rules(self.options), _REVISION, self.standing.row(), self.wall.row())


@frozen
class _Seat:
    person: Person
    place: Literal[0, 1, 2, 3]
    token_hash: str = ""


@frozen
class _Table:
    name: str
    game_id: str
    seats: tuple[_Seat, ...]
    random_seats: bool
    salt: str
    files: tuple[str, ...]
    note: dict[str, str]

    def row(self) -> StoredTable:
        return StoredTable(
            self.name,
            self.game_id,
            tuple(StoredPlayer(s.person, s.place, token_hash=s.token_hash) for s in self.seats),
            random_seats=self.random_seats,
            salt=self.salt,
            files=self.files,
            invitation_hash=self.note.get("invite", ""),
            opened_from=self.note.get("visitor", ""),
            from_document="shared" in self.note,
        )


@frozen
class _State:
    sitting: _Table
    options: dict[str, int]
    schedule: _Schedule
    standing: _Standing
    hand: _Hand | None
    over: bool
    people: tuple[Person, ...] = field(validator=none_or_four)
    manager: int
    tier: Tier | None
    training: bool
    human: Literal[0, 1, 2, 3] | None
    to_beat: int | None
    tournament: TournamentRow | None
    from_mjs: bool

    def row(self) -> GameRow:
        return GameRow(
            rules=_rules(self.options),
            revision=_REVISION,
            standing=self.standing.row(),
            seed=self.schedule.seed,
            is_match=self.schedule.is_match,
            wall=self.schedule.wall.row() if self.schedule.wall else None,
            hand=self.hand.row() if self.hand else None,
            over=self.over,
            people=self.people,
            manager=self.manager,
            tier=self.tier,
            training=self.training,
            human=self.human,
            to_beat=self.to_beat,
            tournament=self.tournament,
            from_mjs=self.from_mjs,
        )


def migrate(db: sqlite3.Connection) -> None:
    """Make this a store of version 2, within the caller's transaction."""
    tables = ("games", "hands", "journal")
    for table in tables:
        db.execute(f"ALTER TABLE {table} RENAME TO old_{table}")
    schema.create_tables(db)
    _copy_games(db, db, "old_", None, with_hands=True)
    for table in tables:
        db.execute(f"DROP TABLE old_{table}")


def copy_for_reading(old: sqlite3.Connection, new: sqlite3.Connection, number: int | None) -> None:
    """Give an empty database one whole game; or, for None, every game without its hands."""
    schema.create_tables(new)
    _copy_games(old, new, "", number, with_hands=number is not None)


def _copy_games(
    old: sqlite3.Connection,
    new: sqlite3.Connection,
    prefix: str,
    only: int | None,
    *,
    with_hands: bool,
) -> None:
    marks = dict(old.execute(f"SELECT number, mark FROM {prefix}games WHERE open"))
    later = schema.later_moves(old, marks, f"{prefix}journal")
    games = (
        f"SELECT number, open, updated, state FROM {prefix}games WHERE :n IS NULL OR number = :n"
    )
    hands = f"SELECT record FROM {prefix}hands WHERE game = ? ORDER BY place"
    for number, is_open, updated, state in old.execute(games, {"n": only}):
        records = [record for (record,) in old.execute(hands, [number])] if with_hands else []
        status = GameStatus.OPEN if is_open else GameStatus.CLOSED
        try:
            _put_game(new, number, status, str(updated), state, records, later[number])
        except Damaged as error:
            _put_as_it_was(new, number, str(updated), str(error), state, records, later[number])


def _put_game(
    db: sqlite3.Connection,
    number: int,
    status: GameStatus,
    updated: str,
    text: str,
    records: list[str],
    later: list[str],
) -> None:
    state = from_json(text, _State)
    hands = [from_json(record, _Hand) for record in records]
    standings = {s.hands: s for s in (*(hand.standing for hand in hands), state.standing)}
    rows = [_finished(hand, standings.get(hand.standing.hands + 1)) for hand in hands]
    table, game = state.sitting.row(), state.row()
    moves = " ".join([state.hand.moves, *later]).strip() if state.hand else ""
    schema.put_game(
        db, number, table, game, moves, status=status, started=None, updated=updated, mark=0
    )
    for hand, row in zip(hands, rows, strict=True):
        schema.put_hand(db, number, table, game, row, hand.moves)


def _finished(hand: _Hand, after: _Standing | None) -> HandRow:
    """The hand with its result. The totals after it say what was paid, whatever is scored today."""
    record, before = hand_record(hand.row(), hand.moves), hand.standing
    paid = None
    with replaying(record):
        if after:
            paid = record.standing.changes_to(evolve(record.standing, totals=after.totals))
        record = record.with_changes(paid or record.final_position().changes)
    if record.result is None or paid not in (None, record.result.changes):
        raise Damaged(f"hand {before.hands + 1} does not lead to the totals after it")
    return hand_row(record)


def _put_as_it_was(
    db: sqlite3.Connection,
    number: int,
    updated: str,
    damage: str,
    state: object,
    records: list[str],
    later: list[str],
) -> None:
    """Keep all that is left of a damaged game."""
    db.execute(
        "INSERT INTO games VALUES (?, '', '', ?, NULL, ?, 0, 0, 0, 'classical', 1, 0, ?, '', ?, ?)",
        (number, GameStatus.DAMAGED.value, updated, damage, str(state), " ".join(later)),
    )
    db.executemany(
        "INSERT INTO hands (game, hand, state, moves) VALUES (?, ?, ?, '')",
        [(number, place, str(record)) for place, record in enumerate(records)],
    )
