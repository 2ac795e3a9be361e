"""`--store`: nothing that a client was told is lost."""

import shutil
import signal
import sqlite3
from contextlib import closing
from pathlib import Path

import psutil
import pytest

from mjserver.store.readers import list_games, read_game
from protocol import notices as nt
from protocol import requests as rq
from tests.support.crashes import crash_and_return
from tests.support.servers import play, play_discards, play_hands, run_server, serving

VERSION_1 = Path(__file__).parents[1] / "store/samples/version-1.db"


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
    (game,) = list_games(tmp_path / "games.db")
    assert (game.over, game.status.value) == (True, "closed")
    assert list(game.totals) == [int(line.split()[-1]) for line in resumed[-4:]]
    assert len(read_game(tmp_path / "games.db", game.number)[2].game.history) == len(resumed) - 6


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
        stored = read_game(path, 1)[2].game.hand.record().events()
        assert len(stored) >= len(ann.view.events)
        other.rollback()
        process.rlimit(psutil.RLIMIT_FSIZE, (psutil.RLIM_INFINITY,) * 2)
        play_hands(clients)
        assert read_game(path, 1)[2].game.standing == ann.view.standing


def test_a_store_of_format_1_opens_whole(tmp_path):
    path = shutil.copy(VERSION_1, tmp_path / "games.db")
    finished, unfinished = list_games(path)
    assert (finished.over, unfinished.status.value) == (True, "open")
    whole = read_game(path, finished.number)[2].game
    assert whole.history[-1].final_position().standing_after() == whole.standing
    with serving(tmp_path, "--store", path, "--tables", 2) as server:
        assert not server.join("Ann@friday").view.id
        bo = server.join("Bo@friday")
        bo.expect(nt.PlayerDiscards)
        assert (bo.view.standing.hands, bo.view.options.score_limit) == (1, 500)
        assert bo.view.view.mine.tiles


def test_a_damaged_game_is_named_and_the_server_starts(tmp_path):
    path = shutil.copy(VERSION_1, tmp_path / "games.db")
    with closing(sqlite3.connect(path, isolation_level=None)) as db:
        db.execute("UPDATE journal SET moves = 'nonsense'")
    with serving(tmp_path, "--store", path, "--tables", 2) as server:
        assert server.join("Ed@friday").view.id
    assert [game.status.value for game in list_games(path)] == ["closed", "damaged"]


def test_penalties_are_stored_and_a_visit_with_no_deal_is_not(tmp_path):
    flags = ("--tables", 2, "--end-on-disconnect", "--disconnect-penalties", "500,200,100")
    with serving(tmp_path, "--store", "games.db", *flags) as server:
        for client in server.seat_four(rq.ChooseTable("visit")):
            client.close()
        ann, bo, *_ = clients = server.seat_four(rq.ChooseTable("game"))
        play_discards(clients, 1)
        ann.close()
        bo.expect(nt.GameOver)
        server.stop(signal.SIGKILL)
    (game,) = list_games(tmp_path / "games.db")
    assert (game.table.name, game.over, game.totals) == ("game", True, (-500, 0, 0, 0))
