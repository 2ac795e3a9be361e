"""The store as a file: who may open it, what is refused, and its backups."""

import os
import shutil
import subprocess
import sys
import threading
from contextlib import closing

import pytest

from mjserver.records.errors import RecordError
from mjserver.store import schema
from mjserver.store.readers import list_games, read_game
from mjserver.store.writer import Store
from tests.store.support import FACTS, VERSION_1, put, sample, session, sql

unix_only = pytest.mark.skipif(sys.platform == "win32", reason="Windows has no such thing")
SERVE = "import sys, pathlib, mjserver.store.writer as w; w.Store(pathlib.Path(sys.argv[1]))"


def modes(folder):
    return {path.name: path.stat().st_mode & 0o777 for path in folder.iterdir()}


def as_if_killed(folder):
    """A store of version 1's games, and a sixth that is only in its log."""
    (folder / "live").mkdir()
    with closing(Store(sample(VERSION_1, folder / "live"))) as store:
        put(store, session())
        for name in ("games.db", "games.db-wal"):
            shutil.copy(folder / "live" / name, folder)
    return folder / "games.db"


@pytest.mark.parametrize("link", [None, pytest.param(os.symlink, marks=unix_only)])
def test_one_server_to_a_store_by_whatever_name(link, tmp_path):
    path = other = tmp_path / "games.db"
    with closing(Store(path)) as store:
        if link:
            link(path, other := tmp_path / "other.db")
        second = subprocess.run([sys.executable, "-c", SERVE, other], capture_output=True)
        assert b"another server is using this store" in second.stderr
        put(store, session())
    with closing(Store(other)) as store:
        put(store, session())
        assert len(list_games(other)) == len(store.open_games()) == 2


def test_a_killed_servers_store_is_not_opened_through_a_hard_link(tmp_path):
    path = as_if_killed(tmp_path)
    os.link(path, other := tmp_path / "other.db")
    with pytest.raises(RecordError, match="hard link"):
        Store(other)
    other.unlink()
    Store(path).close()
    assert list_games(path)[-1].number == 6


@pytest.mark.parametrize(
    ("size", "reason"), [(0, "empty"), (10, "cut"), (1024, "cut"), (-1024, "cut"), (-1, "cut")]
)
@pytest.mark.parametrize("name", [VERSION_1, "version-2.db"])
def test_a_store_that_is_cut_is_reported_and_left_alone(name, size, reason, tmp_path):
    path = sample(name, tmp_path)
    path.write_bytes(cut := path.read_bytes()[:size])
    for use in (Store, list_games):
        with pytest.raises(RecordError, match=f"games.db: .*{reason}"):
            use(path)
    assert path.read_bytes() == cut


@pytest.mark.parametrize("size", [0, 20 * 1024, 60 * 1024])
def test_a_cut_is_noticed_under_a_killed_servers_log_and_the_log_is_kept(size, tmp_path):
    path = as_if_killed(tmp_path)
    log = (tmp_path / "games.db-wal").read_bytes()
    os.truncate(path, size)
    with pytest.raises(RecordError, match=r"empty|cut"):
        Store(path)
    assert (path.stat().st_size, (tmp_path / "games.db-wal").read_bytes()) == (size, log)


def test_a_kill_during_a_checkpoint_is_not_taken_for_a_cut(tmp_path):
    with closing(Store(tmp_path / "live.db")) as store:
        size = store.path.stat().st_size
        put(store, session(hands=2))
        store.checkpoint()
        shutil.copy(tmp_path / "live.db-wal", tmp_path / "games.db-wal")
        (tmp_path / "games.db").write_bytes(store.path.read_bytes()[:size])
    with closing(Store(tmp_path / "games.db")) as store:
        assert len(store.open_games()) == 1


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        ("user_version = 99", "format 99, from a later release"),
        ("user_version = 0", "damaged"),
        ("application_id = 7", "not a store"),
    ],
)
def test_a_database_that_is_not_ours_to_read_is_refused(change, reason, tmp_path):
    sql(path := sample(VERSION_1, tmp_path), f"PRAGMA {change}")
    before = path.read_bytes()
    for use in (Store, list_games):
        with pytest.raises(RecordError, match=reason):
            use(path)
    assert path.read_bytes() == before


def test_a_store_is_made_whole_or_not_at_all(tmp_path, monkeypatch):
    with pytest.raises(RecordError, match="nowhere"):
        Store(tmp_path / "nowhere" / "games.db")
    monkeypatch.setattr(schema, "create_tables", lambda db: db.execute("the disk is full"))
    with pytest.raises(RecordError):
        Store(tmp_path / "games.db")
    assert modes(tmp_path).keys() <= {"games.db.lock"}


def test_the_log_of_a_store_that_was_removed_is_not_applied_to_a_new_one(tmp_path):
    (path := as_if_killed(tmp_path)).unlink()
    Store(path).close()
    assert list_games(path) == []


@unix_only
@pytest.mark.parametrize("existing", [False, True])
def test_only_its_owner_can_read_a_store_and_its_side_files(existing, tmp_path):
    if existing:
        sample(VERSION_1, tmp_path).chmod(0o664)
    with closing(Store(tmp_path / "games.db")) as store:
        put(store, session())
        assert modes(tmp_path) == {f"games.db{end}": 0o600 for end in ("", "-wal", "-shm", ".lock")}


@pytest.mark.parametrize("killed", [False, True])
def test_a_store_is_read_where_nothing_can_be_written(killed, tmp_path, monkeypatch):
    path = as_if_killed(tmp_path) if killed else sample(VERSION_1, tmp_path)
    before = modes(tmp_path)
    monkeypatch.setattr(os, "access", lambda *_: False)  # no mode binds root
    assert len(list_games(path)) == len(FACTS["games"]) + killed
    assert modes(tmp_path) == before


def test_a_backup_finishes_while_moves_are_written(tmp_path, command):
    path, done, moved = sample(VERSION_1, tmp_path), threading.Event(), threading.Event()
    with closing(Store(path)) as store:
        cursor = put(store, played := session())

        def keep_moving():
            while not done.is_set():
                store.write([], [(cursor, "")])
                moved.set()

        (mover := threading.Thread(target=keep_moving)).start()
        try:
            assert moved.wait(60)
            assert command("store", "backup", path, "copy.db").status == 0
            assert mover.is_alive()
        finally:
            done.set()
            mover.join()
    copy = tmp_path / "copy.db"
    assert read_game(copy, 6)[2].game.records() == played.game.records()
    assert [name for name in modes(tmp_path) if not name.startswith("games")] == ["copy.db"]
    assert sys.platform == "win32" or modes(tmp_path)["copy.db"] == 0o600
    with closing(Store(copy)) as restored:
        assert len(restored.open_games()) == 5


def test_a_backup_replaces_nothing(tmp_path, command):
    path = sample(VERSION_1, tmp_path)
    (tmp_path / "game.mjpf").write_text("a game")
    (tmp_path / "old.db-wal").write_text("a log")
    before = {file: file.read_bytes() for file in tmp_path.iterdir()}
    for name in ("games.db", "games.db-journal", "games.db.lock", "game.mjpf", "old.db"):
        command("store", "backup", path, name).refused("cannot copy")
    command("store", "backup", path, ".").refused("is a directory")
    command("store", "backup", path, "nowhere/copy.db").refused("nowhere")
    command("store", "backup", "game.mjpf", "copy.db").refused("not a store")
    assert {file: file.read_bytes() for file in tmp_path.iterdir()} == before


def test_the_list_has_totals_after_penalties_and_no_secret(tmp_path, command):
    path = sample("version-2.db", tmp_path)
    _, line = command("store", "list", path, "--latest", 1).out.splitlines()
    assert " ".join(line.split()[3:]) == "friday parked 1 Ann -500, Bø +0, Cy +0, Ju +0"
    ran = command("store", "list", path, "--json")
    first, *_, last = ran.json
    assert [game["state"] for game in ran.json] == [
        *("finished", "finished", "in play", "in play", "parked")
    ]
    assert [player["total"] for player in first["players"]] == FACTS["games"]["1"]["totals"]
    assert (last["rule_set"], last["revision"], last["hands"]) == ("classical", 1, 1)
    ann = {"id": 7, "name": "Ann", "kind": "page", "tier": None, "total": -500, "penalty": 500}
    assert last["players"][0] == ann
    assert not any(secret in ran.out for secret in ("seed", "hash", "192.0.2", "4567"))
    earlier = command("store", "list", path, "--json", "--latest", 2, "--before", 5).json
    assert [game["number"] for game in earlier] == [2, 3]


@pytest.mark.parametrize("change", ["games SET hands = x'ff'", "game_players SET total = 'x'"])
def test_a_column_that_holds_rubbish_is_listed_as_damage(change, tmp_path, command):
    path = sample("version-2.db", tmp_path)
    sql(path, f"UPDATE {change} WHERE {'game' if 'players' in change else 'number'} = 2")
    states = [game["state"] for game in command("store", "list", path, "--json").json]
    assert states[:3] == ["finished", "damaged", "in play"]
    assert "damaged" in command("store", "list", path).out


def test_a_damaged_schema_is_reported(tmp_path, command):
    path = sample("version-2.db", tmp_path)
    path.write_bytes(path.read_bytes().replace(b"NOT NULL", b"NOT N\xbcLL"))
    command("store", "list", path).refused("damaged")
