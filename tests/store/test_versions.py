"""Whatever a release stored opens whole, and keeps its results."""

import hashlib
import json
import re
import subprocess
import sys
from contextlib import closing

import pytest

from mjserver import mjpf
from mjserver.records.documents.load import game_of
from mjserver.store import schema
from mjserver.store.readers import latest_games, list_games, match_numbers, read_game
from mjserver.store.rows import GameStatus
from mjserver.store.writer import Store
from tests.rules.test_results import flowers_are_worth
from tests.store.support import (
    BOARDS,
    CLUB_ROWS,
    CLUB_TABLE,
    FACTS,
    FULL_TABLE,
    VERSION_1,
    hand_results,
    sample,
    session,
    sql,
)
from tests.support.needs import ROOT
from tests.webtable.running import running

GAMES = {int(number): facts for number, facts in FACTS["games"].items()}
CURRENT = f"version-{schema.VERSION}.db"


def sha256(text):
    return hashlib.sha256(text.encode()).hexdigest()


def check_games(path, *, scores_known=True):
    listed = {game.number: game for game in list_games(path, before=6)}
    assert listed.keys() == GAMES.keys()
    for number, facts in GAMES.items():
        summary, (_, _, stored) = listed[number], read_game(path, number)
        game = stored.game
        assert [person.name for person in summary.people] == facts["names"]
        assert [*summary.totals] == [*game.standing.totals] == facts["totals"]
        assert (summary.over, summary.status is GameStatus.OPEN) == (facts["over"], facts["open"])
        assert (summary.rule_set, summary.revision) == ("classical", 1)
        assert game.options.differences() == facts["options"]
        assert (game.hand and len(game.hand.moves)) == facts["moves"]
        assert (game.hand and [[*h.tiles] for h in game.hand.position.holdings]) == facts["tiles"]
        matches = stored.tournament and [[*totals] for totals in stored.tournament.results]
        assert matches == facts["earlier_matches"]
        hands = zip(facts["hands"], hand_results(path, number), game.history, strict=True)
        for hand, result, record in hands:
            places = [(hand["dealer"] + seat) % 4 for seat in range(4)]
            seats = [result.seats[place] for place in places]
            assert [seat.change for seat in seats] == hand["changes"]
            assert [*record.final_position().changes] == hand["changes"]
            scores = [seat.score for seat in seats]
            assert scores == hand["scores"] or (not scores_known and scores == [None] * 4)
            for role in ("winner", "supplier"):
                assert getattr(result, role) == (None if hand[role] is None else places[hand[role]])


@pytest.mark.parametrize("flower", [4, 2])
@pytest.mark.parametrize("name", [VERSION_1, "version-2.db", "version-3.db"])
def test_a_store_opens_whole_whatever_a_flower_is_now_worth(name, flower, tmp_path, monkeypatch):
    flowers_are_worth(flower, monkeypatch)
    path = sample(name, tmp_path)
    with closing(Store(path)) as store:
        assert [cursor.number for cursor, _, _ in store.open_games()] == [1, 3, 4, 5]
        assert not store.damaged
    assert sql(path, "PRAGMA user_version") == [(schema.VERSION,)]
    # Version 1 has no scores, so those that no longer lead to its payments cannot be known.
    lost = name == VERSION_1 and flower != 4
    check_games(path, scores_known=not lost)
    assert bool(sql(path, "SELECT 1 FROM hand_players WHERE change AND score IS NULL")) == lost


@pytest.mark.parametrize("name", [VERSION_1, "version-2.db", "version-3.db"])
def test_tables_keep_their_tokens_and_invitations(name, tmp_path):
    Store(path := sample(name, tmp_path)).close()
    for what, key in FACTS["keys"].items():
        found = match_numbers(path, latest_games(path, [key["game"]])[key["game"]])
        assert len(found) == (2 if what == "tournament" else 1)
        for table in (read_game(path, number)[1] for number in found):
            assert (table.invitation_hash, table.opened_from) == (
                sha256(key["invite"]),
                "127.0.0.1",
            )
            assert sha256(key["token"]) in [player.token_hash for player in table.players]
            assert (table.from_document, table.random_seats) == (
                what == "tournament",
                what == "waiting",
            )


def test_version_1_keeps_a_tables_salt_its_files_and_a_chosen_wall(tmp_path):
    path = sample("version-1.db", tmp_path)
    sql(path, "DELETE FROM games WHERE number = 1")
    ((state,),) = sql(path, "SELECT state FROM games")
    state = json.loads(state)
    state["sitting"]["files"] = ["friday.mjpf"]
    state["schedule"]["wall"] = state["hand"]["wall"]
    sql(path, "UPDATE games SET state = ?", json.dumps(state))
    Store(path).close()
    _, table, stored = read_game(path, 2)
    assert (table.salt, table.files) == (state["sitting"]["salt"], ("friday.mjpf",))
    assert stored.game.schedule.wall == stored.game.hand.wall


def test_version_2_keeps_every_field_of_a_table(tmp_path):
    with closing(Store(sample("version-2.db", tmp_path))) as store:
        assert store.parked_games(10) == [(6, FULL_TABLE)]


def test_version_3_keeps_every_field_of_a_club(tmp_path):
    with closing(Store(path := sample("version-3.db", tmp_path))) as store:
        assert store.club_rows() == CLUB_ROWS
        assert store.parked_games(10) == [(7, CLUB_TABLE), (6, FULL_TABLE)]
    assert read_game(path, 7)[2].tournament.boards == BOARDS


def test_a_store_of_version_2_can_hold_a_club(tmp_path):
    with closing(Store(path := sample("version-2.db", tmp_path))) as store:
        store.change_club(CLUB_ROWS, [])
        store.change_club([], CLUB_ROWS[2:4])
        assert store.club_rows() == CLUB_ROWS[:2] + CLUB_ROWS[4:]
        played, cursor = session(), store.new_cursor()
        for over, sequence in ((False, None), (True, 1), (True, 1)):
            played.game.over = over
            store.write([(cursor, CLUB_TABLE, played, GameStatus.OPEN)], [])
            assert sql(path, "SELECT label, sequence FROM club_games") == [("event 1", sequence)]
            assert sql(path, "SELECT place, member FROM game_members") == [(0, 1001)]


def test_a_browser_returns_to_its_hand_in_a_store_of_version_1(tmp_path):
    sample(VERSION_1, tmp_path).rename(tmp_path / "games.sqlite")
    with running(tmp_path) as site:
        di = site.sit(FACTS["keys"]["mid-hand"], "Di")
        assert "d4B" in di.offered()
        (finished,) = site.ask("look", keys=[FACTS["keys"]["finished"]])
        totals = {placing["place"]: placing["total"] for placing in finished["standings"]}
        assert totals == dict(enumerate(GAMES[1]["totals"]))


@pytest.mark.parametrize("flower", [4, 2])
def test_version_1_is_listed_and_exported_unchanged(flower, tmp_path, command, monkeypatch):
    flowers_are_worth(flower, monkeypatch)
    path = sample(VERSION_1, tmp_path)
    before = path.read_bytes()
    check_games(path, scores_known=flower == 4)
    exported = game_of(mjpf.read(command("store", "export", path, 1).out.encode()))
    assert [*exported.game.standing.totals] == GAMES[1]["totals"]
    assert (path.read_bytes(), [*tmp_path.iterdir()]) == (before, [path])


KILLED = """
import os, sys
from pathlib import Path
from mjserver.store import database, writer
connect = database.connect
def connect_and_die(*arguments):
    db = connect(*arguments)
    db.execute("PRAGMA cache_size = 1")  # so that what is half done reaches the disk
    db.set_trace_callback(lambda statement: sys.argv[2] in statement and os._exit(9))
    return db
database.connect = connect_and_die
writer.Store(Path(sys.argv[1]))
"""


def test_a_migration_that_is_killed_leaves_version_1_whole(tmp_path):
    path = sample(VERSION_1, tmp_path)
    for moment in ("INTO hands VALUES (2, 1,", "DROP TABLE old_journal", "COMMIT"):
        assert subprocess.run([sys.executable, "-c", KILLED, path, moment]).returncode == 9
        assert path.with_name("games.db-wal").stat().st_size
        assert [game.number for game in list_games(path)] == [*GAMES]
        assert sql(path, "PRAGMA user_version") == [(1,)]
    Store(path).close()
    assert sql(path, "PRAGMA integrity_check") == [("ok",)]
    check_games(path)


def test_a_migrated_store_has_the_tables_of_a_new_one(tmp_path):
    query = "SELECT name, sql FROM sqlite_master ORDER BY name"
    Store(new := tmp_path / "new.db").close()
    for name in (VERSION_1, "version-1.db", "version-2.db", CURRENT):
        Store(path := sample(name, tmp_path)).close()
        assert sql(path, query) == sql(new, query)


@pytest.mark.parametrize(
    "change",
    [
        "UPDATE games SET state = '{\"sitting\":' WHERE number = 3",
        "UPDATE games SET state = NULL WHERE number = 3",
        "UPDATE hands SET record = replace(record, 'Ed', 'Nd') WHERE game = 3",
        "UPDATE hands SET record = json_set(record, '$.moves', 'Ef') WHERE game = 3",
        "UPDATE games SET state = json_set(state, '$.standing.totals', json('[9, 0, 0, 0]'))"
        " WHERE number = 3",
    ],
)
def test_a_damaged_game_does_not_stop_a_migration(change, tmp_path):
    sql(path := sample(VERSION_1, tmp_path), change)
    records = sql(path, "SELECT record FROM hands WHERE game = 3")
    with closing(Store(path)) as store:
        assert [cursor.number for cursor, _, _ in store.open_games()] == [1, 4, 5]
        assert [line[:17] for line in store.damaged] == ["game 3 is damaged"]
    assert [game.number for game in list_games(path) if game.status is GameStatus.DAMAGED] == [3]
    assert sql(path, "SELECT state FROM hands WHERE game = 3") == records


def test_the_manuals_query_gives_each_players_record(tmp_path):
    (query,) = re.findall(r"(?s)```sql\n(.*?)```", (ROOT / "docs/store.md").read_text("utf-8"))
    hands = GAMES[1]["hands"]
    wins = sum(h["winner"] is not None and (h["dealer"] + h["winner"]) % 4 == 0 for h in hands)
    Store(path := sample(VERSION_1, tmp_path)).close()
    assert ("Ann", len(hands), wins, GAMES[1]["totals"][0]) in sql(path, query)
