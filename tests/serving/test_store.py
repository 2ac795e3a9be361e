"""`--store`: nothing that a client was told is lost."""

import shutil
import signal
import sqlite3
from contextlib import closing
from pathlib import Path

import psutil
import pytest

from mjserver.records import store
from mjserver.records.errors import RecordError
from mjserver.records.people import Person
from mjserver.records.session import GameSession
from mjserver.records.store import Sitting, Store, stored_game, stored_games
from protocol import notices as nt
from protocol import requests as rq
from tests.support import games
from tests.support.crashes import crash_and_return
from tests.support.servers import play, play_discards, play_hands, run_server, serving

PEOPLE = tuple(Person(n, f"P{n}") for n in range(1, 5))
SITTING = Sitting("main", "0123", (), False, "", (), {})


def test_kill_9_loses_no_move_that_a_client_was_told_of(tmp_path):
    assert crash_and_return(tmp_path, kills=5) > 500


def test_tokens_are_stored_hashed_and_still_guard_their_seats(tmp_path):
    with serving(tmp_path, "--store", "games.db") as server:
        ann, *_ = clients = server.seat_four(rq.UseToken(""))
        play_discards(clients, 3)
        assert server.stop() == 0
    token = ann.last(nt.Token).token
    assert not any(token.encode() in path.read_bytes() for path in tmp_path.iterdir())
    assert not list(tmp_path.glob("*.mjpf"))
    with serving(tmp_path, "--store", "games.db") as server:
        assert "token" in server.join("Ann", 1).last(nt.ConnectReply).text
        assert server.join("Ann", 0, rq.UseToken(token)).view.id == 1
        assert "another server" in run_server(tmp_path, "--store", "games.db").stdout


def test_a_game_of_robots_survives_a_kill_and_stays_in_the_store_when_over(tmp_path):
    flags = ("--seed", 5, "--robots", 4, "--tier", "basic", "--option-file", "quick")
    with serving(tmp_path, *flags, "--store", "games.db", "--pause", 1) as server:
        watcher = server.connect()
        watcher.say(rq.Watch(""))
        watcher.expect(nt.PlayerDiscards)
        server.stop(signal.SIGKILL)
    resumed = run_server(tmp_path, *flags, "--store", "games.db").stdout.splitlines()
    assert resumed[1:] == run_server(tmp_path, *flags).stdout.splitlines()[1:]
    (game,) = stored_games(tmp_path / "games.db")
    assert (game.over, game.open) == (True, False)
    assert list(game.standing.totals) == [int(line.split()[-1]) for line in resumed[-4:]]
    assert len(stored_game(tmp_path / "games.db", game.number).game.history) == len(resumed) - 6


@pytest.mark.parametrize("trouble", ["locked", "full"])
def test_play_is_suspended_while_the_store_cannot_be_written(tmp_path, trouble):
    path = tmp_path / "games.db"
    with (
        serving(tmp_path, "--store", path, "--tables", 2) as server,
        closing(sqlite3.connect(path)) as other,
    ):
        ann, *_ = clients = server.seat_four()
        play_discards(clients, 3)
        process = psutil.Process(server.process.pid)
        if trouble == "locked":
            other.execute("BEGIN IMMEDIATE")
        else:
            process.rlimit(psutil.RLIMIT_FSIZE, (1000, psutil.RLIM_INFINITY))
        play(clients, lambda: all(client.all(nt.StopPlay) for client in clients))
        assert "cannot record" in ann.last(nt.StopPlay).text
        assert "cannot record" in server.join("Ed").last(nt.ConnectReply).text
        stored = stored_game(path, 1).game.hand.record().events()
        assert len(stored) >= len(ann.view.events)
        other.rollback()
        process.rlimit(psutil.RLIMIT_FSIZE, (psutil.RLIM_INFINITY,) * 2)
        play_hands(clients)
        assert stored_game(path, 1).game.standing == ann.view.standing


def test_the_journal_is_trimmed_without_losing_a_waiting_games_moves(tmp_path, monkeypatch):
    monkeypatch.setattr(store, "_LONGEST_JOURNAL", 2000)
    path = tmp_path / "games.db"
    idle, busy = (GameSession(games.play(games.new_game(n), moves=1), PEOPLE) for n in (1, 2))
    with closing(Store(path)) as kept:
        pages = kept.new_page(), kept.new_page()
        kept.write([(pages[0], SITTING, idle, True), (pages[1], SITTING, busy, True)], [])
        games.play(idle.game, moves=20)
        kept.write([], [(pages[0].number, move) for move in idle.game.hand.moves])
        for _ in range(3000):
            kept.write([(pages[1], SITTING, busy, True)], [(pages[1].number, "")])
        assert stored_game(path, 1).game.records() == idle.game.records()
        assert kept.overdue() == {1}
        kept.write([(pages[0], SITTING, idle, True)], [])
        for _ in range(3000):
            kept.write([(pages[1], SITTING, busy, True)], [(pages[1].number, "")])
    assert stored_game(path, 1).game.records() == idle.game.records()
    with closing(sqlite3.connect(path)) as db:
        assert db.execute("SELECT count(*) FROM journal").fetchone()[0] < 1000


def test_a_store_of_format_1_opens_whole(tmp_path):
    path = shutil.copy(Path(__file__).with_name("store-format-1.db"), tmp_path / "games.db")
    finished, unfinished = stored_games(path)
    assert (finished.over, unfinished.open) == (True, True)
    whole = stored_game(path, finished.number).game
    assert whole.history[-1].final_position().standing_after() == whole.standing
    with serving(tmp_path, "--store", path, "--tables", 2) as server:
        assert not server.join("Ann@friday").view.id
        bo = server.join("Bo@friday")
        bo.expect(nt.PlayerDiscards)
        assert (bo.view.standing.hands, bo.view.options.score_limit) == (1, 500)
        assert bo.view.view.mine.tiles


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        ("PRAGMA user_version = 2", "later release"),
        ("PRAGMA application_id = 7", "not a store"),
        ("UPDATE games SET state = '{}'", "damaged"),
        ("UPDATE journal SET moves = 'nonsense'", "damaged"),
    ],
)
def test_a_store_that_is_not_ours_to_read_is_refused(tmp_path, change, reason):
    path = shutil.copy(Path(__file__).with_name("store-format-1.db"), tmp_path / "games.db")
    with closing(sqlite3.connect(path, isolation_level=None)) as db:
        db.execute(change)
    with pytest.raises(RecordError, match=reason):
        stored_game(path, 2)
    assert reason in run_server(tmp_path, "--store", path, "--tables", 2).stdout
