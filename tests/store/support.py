"""Sample stores, and what the tests do to them.

d7b1f73's mj-table wrote version-1-browser.db and was killed. It has a finished game (1), a
tournament's first match (2) and its second (3), a waiting room (4) and a game in its first hand
(5). browser.json has the pages' keys, and what that release read from the store.

`python -m tests.store.support` writes the sample of today's version: those games, a sixth
with every field set, and a club with a seventh. Once a version is released, its sample must never
be written again.
"""

import json
import shutil
import sqlite3
import tempfile
from contextlib import closing
from pathlib import Path
from types import SimpleNamespace

from attrs import evolve

from mjserver.records.people import Person
from mjserver.records.session import Board, GameSession, Tournament
from mjserver.store import club_rows, schema
from mjserver.store.readers import _current, read_game
from mjserver.store.rows import ChatLine, GameStatus, StoredPlayer, StoredTable
from mjserver.store.writer import Store
from tests.support import games

SAMPLES = Path(__file__).with_name("samples")
FACTS = json.loads((SAMPLES / "browser.json").read_text("utf-8"))
VERSION_1 = "version-1-browser.db"

PEOPLE = (Person(7, "Ann"), Person(2, "Bø"), Person(3, "Cy"), Person(4, "Ju", "basic"))
TABLE = StoredTable("main", "0123", ())
FULL_TABLE = StoredTable(
    "friday",
    "4567",
    (
        StoredPlayer(PEOPLE[0], 0, "page", "ab", "cd", "192.0.2.1", True, 500, True),
        StoredPlayer(PEOPLE[1], 1, "person"),
        StoredPlayer(PEOPLE[2], 2, "robot"),
        StoredPlayer(PEOPLE[3], 3),
    ),
    random_seats=True,
    salt="ef",
    files=("game-1.mjpf",),
    invitation_hash="01",
    opened_from="192.0.2.2",
    from_document=True,
    turn_clock=90.5,
    chat=(ChatLine(7, 2, "好 '); --", "Ann"),),
    stood_in=((0, 1),),
)
BOARDS = (Board(2**64 - 1, 0, 0), Board(5, 1, 2))
CLUB_TABLE = StoredTable(
    "2",
    "89ab",
    (StoredPlayer(PEOPLE[0], 0, "page", member=1001),),
    label="event 1",
    binding=True,
    hand_limit=1,
)
CLUB_ROWS = [
    club_rows.ClubSettings(1, "0a1b", "Föhn", "https://club.example/", "classical", {"Flowers": 0}),
    club_rows.Member(1001, "Ann", 10, "suspended", True, True, "scrypt$16384$ab$cd"),
    club_rows.Device("12", 1001, "Phone", 11),
    club_rows.Link("34", 1001, 12),
    club_rows.Season(1, "Spring", "hongkong", {"NumRounds": 1}, "points", True),
    club_rows.Round(1, 1, 13, 14, ((1001, 0, 1002, 0),), (1003,), True),
    club_rows.RealGame(1, 1, 15, (1001, 1002, 1003, 1004), (5, -5, 0, 0), (1001,), True),
    club_rows.Event(
        1, "Cup", "classical", {}, "basic", BOARDS, True, 16, True, (1001,), ((1, -1, 0, 0),)
    ),
    club_rows.Void(1, 1001, 17),
]


def sample(name, folder):
    return Path(shutil.copy(SAMPLES / name, folder / "games.db"))


def sql(path, statement, *values):
    with closing(sqlite3.connect(path, isolation_level=None)) as db:
        return db.execute(statement, values).fetchall()


def hand_results(path, number):
    """A game's finished hands, as a query finds them once the store is in today's format."""
    hands = """SELECT hand, winner, supplier FROM hands
        WHERE game = ? AND checksum IS NOT NULL ORDER BY hand"""
    players = """SELECT id, name, robot, kind, score, change FROM hand_players
        WHERE game = ? AND hand = ? ORDER BY place"""
    with _current(path, number) as db:
        return [
            SimpleNamespace(
                winner=winner,
                supplier=supplier,
                seats=[
                    SimpleNamespace(person=Person(*person), kind=kind, score=score, change=change)
                    for *person, kind, score, change in db.execute(players, [number, hand])
                ],
            )
            for hand, winner, supplier in db.execute(hands, [number])
        ]


def session(seed=1, *, hands=0, moves=20, **options):
    """A game with so many hands finished, and so many steps into the next."""
    game = games.new_game(seed, **options)
    if hands:
        games.play(game, until=lambda game: game.standing.hands == hands)
    return GameSession(games.play(game, moves=moves) if moves else game, PEOPLE)


def put(store, session, table=TABLE, status=GameStatus.OPEN):
    cursor = store.new_cursor()
    store.write([(cursor, table, session, status)], [])
    return cursor


def main():
    with tempfile.TemporaryDirectory() as folder:
        path = sample(VERSION_1, Path(folder))
        with closing(Store(path)) as store:
            game = evolve(read_game(path, 3)[2], people=PEOPLE)
            put(store, game, FULL_TABLE, GameStatus.PARKED)
            store.change_club(CLUB_ROWS, [])
            boards = evolve(session(), tournament=Tournament(0, 2, boards=BOARDS))
            put(store, boards, CLUB_TABLE, GameStatus.PARKED)
        sql(path, "VACUUM")
        shutil.copyfile(path, SAMPLES / f"version-{schema.VERSION}.db")


if __name__ == "__main__":
    main()
