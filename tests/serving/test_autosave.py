"""With no store, no game is lost, and no game's file is another's."""

import signal
import stat

import pytest

from mjserver.records.files import load_file
from protocol import notices as nt
from protocol import requests as rq
from tests.support.in_memory import NAMES
from tests.support.servers import play, play_discards, play_hands, run_server, serving, wait_for

QUICK = ("--tier", "basic", "--option-file", "quick")


def autosave_of(client, folder):
    """The file that has caught up with what a client has been told."""

    def caught_up():
        for path in folder.rglob("autosave-*.mjpf"):
            game = load_file(path).game
            if game.hand and game.hand.position.serial >= client.view.view.serial:
                return path
        return None

    return wait_for(caught_up)


@pytest.mark.parametrize("flags", [(), ("--tables", 2)])
def test_a_killed_servers_game_goes_on_from_its_autosave_which_goes_when_it_ends(tmp_path, flags):
    with serving(tmp_path, "--robots", 3, *QUICK, *flags) as server:
        ann = server.join("Ann")
        play_discards([ann], 6)
        path = autosave_of(ann, tmp_path)
        server.stop(signal.SIGKILL)
    assert stat.S_IMODE(path.stat().st_mode) == 0o600
    with serving(path.parent, "--load-game", path.name, "--robots", 3) as server:
        back = server.join("Ann")
        back.expect(nt.StartPlay)
        assert back.view.events[:53] == ann.view.events[:53]
        play([back], lambda: back.view.over)
        wait_for(lambda: not list(path.parent.iterdir()))


def test_a_stop_leaves_one_save_and_giving_up_leaves_none(tmp_path):
    for flags, left in (((), 1), (("--exit-on-disconnect",), 0)):
        folder = tmp_path / str(left)
        with serving(tmp_path, "--save-dir", folder, *flags) as server:
            ann, *_ = clients = server.seat_four()
            play_discards(clients, 2)
            autosave_of(ann, folder)
            if flags:
                ann.close()
            assert (server.wait() if flags else server.stop()) == 0
        assert [path.name[:5] for path in folder.iterdir()] == ["game-"] * left


def test_a_folder_that_cannot_be_written_gets_one_warning_and_loses_no_parked_game(tmp_path):
    (tmp_path / "friday").write_text("a file where the table's folder should be")
    with serving(tmp_path, "--tables", 2, "--abandon-after", 0.1) as server:
        ann, *_ = clients = server.seat_four(rq.ChooseTable("friday"))
        play_discards(clients, 2)
        wait_for(lambda: "cannot be kept saved" in server.stderr)
        for client in clients:
            client.close()
        wait_for(lambda: "abandoned" in server.stderr)
        back = server.join("Ann@friday")
        assert back.expect(nt.Joined) == ann.last(nt.Joined)
        assert server.stderr.count("cannot be kept saved") == 1


@pytest.mark.parametrize("store", [(), ("--store", "games.db")])
def test_a_freed_table_comes_back_when_its_players_do(tmp_path, store):
    flags = ("--tables", 2, "--abandon-after", 0.1, *store)

    def come_back(server):
        clients = [server.join(f"{name}@friday") for name in NAMES]
        clients[0].expect(nt.StartPlay)
        assert clients[0].view.events[: len(ann.view.events)] == ann.view.events
        return clients

    def leave(server, clients, times):
        for client in clients:
            client.close()
        wait_for(lambda: server.stderr.count("why=abandoned") == times)

    with serving(tmp_path, *flags) as server:
        ann, *_ = clients = server.seat_four(rq.ChooseTable("friday"))
        play_discards(clients, 3)
        leave(server, clients, 1)
        zed = server.join("Zed@friday", 2)
        for path in tmp_path.glob("friday/*"):
            zed.say(rq.LoadState(path.name))
            assert "Not loaded" in zed.expect(nt.Error).text
        leave(server, [zed], 2)
        leave(server, come_back(server), 3)
        assert server.stop() == 0
    if store:
        with serving(tmp_path, *flags) as server:
            play_hands(come_back(server))


def test_two_servers_in_one_folder_keep_both_their_games(tmp_path):
    with serving(tmp_path) as first, serving(tmp_path) as second:
        for server, mark in ((first, "1"), (second, "2")):
            play_discards([server.join(name + mark) for name in NAMES], 1)
        for server in (first, second):
            server.process.send_signal(signal.SIGTERM)
        assert (first.wait(), second.wait()) == (0, 0)
    assert sorted(load_file(path).people[0].name for path in tmp_path.iterdir()) == ["Ann1", "Ann2"]


def test_a_hand_history_replaces_no_other_games(tmp_path):
    earlier = [tmp_path / f"hand-{number:02}.mjs" for number in range(1, 60)]
    for path in earlier:
        path.write_text("another game")
    result = run_server(tmp_path, "--seed", 3, "--robots", 4, *QUICK, "--hand-history")
    assert {path.read_text() for path in earlier} == {"another game"}
    assert len(list(tmp_path.glob("hand-*.2.mjs"))) == result.stdout.count(" wins with ") > 0


def test_the_wire_log_is_private_and_is_never_added_to_a_game(tmp_path):
    log = tmp_path / "wire.log"
    log.touch()
    log.chmod(0o644)
    with serving(tmp_path, "--store", "games.db", "--logfile", log) as server:
        ann, *_ = server.seat_four()
        ann.say(rq.SaveState("game"))
        ann.expect(nt.StateSaved)
        code = ann.all(nt.Message)[0].text.rpartition("#")[2]
        server.join(f"Ann#{code}")
        assert server.stop() == 0
    assert stat.S_IMODE(log.stat().st_mode) == 0o600
    assert code not in log.read_text() + (tmp_path / "game.mjpf").read_text()
    for name, what in (("games.db", "a store"), ("game.mjpf", "a saved game")):
        before = (tmp_path / name).read_bytes()
        assert what in run_server(tmp_path, "--logfile", name).stderr
        assert (tmp_path / name).read_bytes() == before
    assert "a store" in run_server(tmp_path, "--store", "new.db", "--logfile", "new.db").stderr


def test_a_parked_games_autosave_cannot_be_loaded_as_a_second_game(tmp_path):
    with serving(tmp_path, "--tables", 2, "--abandon-after", 0.1) as server:
        ann, *_ = clients = server.seat_four(rq.ChooseTable("friday"))
        play_discards(clients, 2)
        path = autosave_of(ann, tmp_path)
        for client in clients:
            client.close()
        wait_for(lambda: "abandoned" in server.stderr)
        again = server.join("Ann@friday", 9)
        again.say(rq.LoadState(path.name))
        assert "still being played" in again.expect(nt.Error).text


@pytest.mark.parametrize("stopping", [False, True])
def test_a_parked_game_that_could_not_be_written_is_written_once_it_can_be(tmp_path, stopping):
    (folder := tmp_path / "friday").write_text("a file where the table's folder should be")
    with serving(tmp_path, "--tables", 2, "--abandon-after", 0.1) as server:
        ann, *_ = clients = server.seat_four(rq.ChooseTable("friday"))
        play_discards(clients, 2)
        wait_for(lambda: "cannot be kept saved" in server.stderr)
        for client in clients:
            client.close()
        wait_for(lambda: "abandoned" in server.stderr)
        # Files are written in turn, so the parked game has been tried when this is answered.
        zed = server.join("Zed")
        zed.say(rq.LoadState("none"))
        zed.expect(nt.Error)
        folder.unlink()
        if stopping:
            assert server.stop() == 0
        autosave_of(ann, tmp_path)
