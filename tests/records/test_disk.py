"""Who can read what we write, and what a write may replace."""

import errno
import os
import sqlite3
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from threading import Barrier

import pytest
from attrs import evolve

from mjserver import mjpf
from mjserver.records import files
from mjserver.records.disk import write_atomically
from mjserver.records.documents import write
from mjserver.records.errors import NameTaken, RecordError
from mjserver.records.session import MAX_OWNERS
from mjserver.rules.wall import Schedule
from tests.records import schema
from tests.records.games import new_game, play

WRITERS = [files.save_game, files.save_hand_history, files.export_hand]
OWNERS = ("digest-of-ann", "digest-of-cy")

posix = pytest.mark.skipif(sys.platform == "win32", reason="needs modes and symbolic links")


@pytest.fixture(scope="module")
def session():
    return evolve(play(play(new_game(), hands=1), steps=20), owners=OWNERS)


@pytest.fixture(autouse=True)
def usual_umask():
    before = os.umask(0o022)
    yield
    os.umask(before)


@pytest.fixture(params=["hard links", "no hard links"])
def folder(request, tmp_path, monkeypatch):
    def refuse(*_):
        raise OSError(errno.EPERM, "Operation not permitted")

    if request.param == "no hard links":
        monkeypatch.setattr(os, "link", refuse)
    return tmp_path


@posix
@pytest.mark.parametrize("writer", WRITERS)
def test_a_live_wall_is_private_before_it_is_whole(writer, session, tmp_path, monkeypatch):
    path, drafts = tmp_path / "file", []
    path.write_text("open to all")
    monkeypatch.setattr(os, "fsync", lambda fd: drafts.append(os.fstat(fd).st_mode & 0o777))
    writer(session, path)
    assert (drafts, path.stat().st_mode & 0o777) == ([0o600], 0o600)


@posix
def test_an_exported_hand_of_secret_walls_is_open_to_others(session, tmp_path):
    secret = evolve(session, game=evolve(session.game, schedule=Schedule()))
    files.export_hand(secret, tmp_path / "hand.mjpf")
    assert (tmp_path / "hand.mjpf").stat().st_mode & 0o777 == 0o644


@pytest.mark.parametrize("writer", WRITERS)
def test_a_new_name_is_never_taken_twice(writer, session, folder):
    writer(session, folder / "a", new=True)
    (folder / "b").write_text("another's")
    for name in "ab":
        with pytest.raises(NameTaken):
            writer(session, folder / name, new=True)
    assert (folder / "b").read_text() == "another's"
    assert files.load_file(folder / "a").game.standing.hands == 1
    assert sorted(path.name for path in folder.iterdir()) == ["a", "b"]


def test_one_of_many_who_race_for_a_name_gets_it(folder, monkeypatch):
    all_written = Barrier(8)
    monkeypatch.setattr(os, "fsync", lambda _: all_written.wait(30))

    def race(number):
        try:
            write_atomically(folder / "game", b"%d" % number, new=True)
        except NameTaken:
            return None
        return b"%d" % number

    with ThreadPoolExecutor(8) as pool:
        winners = [*filter(None, pool.map(race, range(8)))]
    assert winners == [path.read_bytes() for path in folder.iterdir()] != []


@pytest.mark.parametrize("ending", ["", "-wal", "-shm", "-journal", ".lock"])
@pytest.mark.parametrize("linked", [False, pytest.param(True, marks=posix)])
def test_no_file_of_a_store_is_written(ending, linked, tmp_path):
    with closing(sqlite3.connect(tmp_path / "club")) as db:
        db.execute("CREATE TABLE games (number)")
    before, path = (tmp_path / "club").read_bytes(), tmp_path / f"club{ending}"
    if linked:
        (path := tmp_path / "link").symlink_to(f"club{ending}")
    with pytest.raises(RecordError, match="belongs to a store"):
        write_atomically(path, b"x")
    assert [file.read_bytes() for file in tmp_path.glob("club*")] == [before]


@pytest.mark.parametrize(
    ("writer", "name"),
    [(files.save_game, "a.mjpf"), (files.save_game, "a.mjs"), (files.save_hand_history, "h.mjs")],
)
def test_a_save_keeps_its_owners(writer, name, session, tmp_path):
    writer(session, tmp_path / name)
    assert files.load_file(tmp_path / name).owners == OWNERS


def test_nothing_made_for_sharing_has_owners(session):
    save = write.resume(session)
    schema.validate(save.data)
    assert OWNERS[0] in save.json()
    for shared in (
        *(mjpf.deal_of(save), mjpf.one_hand(save), mjpf.view_only(save), mjpf.result(save)),
        *(mjpf.challenge(save), mjpf.branch(save, at=5, seat=1), mjpf.read(save.code())),
        write.resume(write.without_secrets(session)),
    ):
        assert "digest" not in shared.json()


def test_owners_are_bounded(session):
    many = tuple(map(str, range(MAX_OWNERS + 5)))
    data = write.resume(evolve(session, owners=many)).data
    assert data["classical"]["owners"] == [*many[5:]]
    for owners in ([*many], ["x" * 129]):
        save = write.resume(session)
        save.data["classical"]["owners"] = owners
        with pytest.raises(RecordError, match="owners has up to 64"):
            mjpf.check(mjpf.read(save.json()))
