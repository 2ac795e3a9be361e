"""Every command on the Windows build of Python, under Wine."""

import json
import signal
import subprocess
from contextlib import contextmanager

import pytest

from mjserver.records.files import load_file
from protocol import notices as nt
from protocol import requests as rq
from protocol.codec import VERSION
from tests.club.running import ClubSite, play_a_round
from tests.support import needs
from tests.support.in_memory import NAMES
from tests.support.servers import PATIENCE, play_discards, serving, started, wait_for
from tests.webtable.running import Site

QUICK = ("--option-file", "quick", "--tier", "basic")


def server_on(windows, *flags):
    return serving(windows.folder, *flags, program=windows.command("mj-server"))


@contextmanager
def table_on(windows):
    argv = [*windows.command("mj-table"), "--no-browser", "--data-dir", "data"]
    argv += ["--listen", "127.0.0.1:0"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with started(argv, cwd=windows.folder, text=True, **pipes) as process:
        first = process.stdout.readline()
        assert first.startswith("OK: "), process.stderr.read()
        yield Site(process, first.split()[1])


def press_ctrl_c(windows, name):
    """Wine turns SIGINT into a console's Ctrl-C. Only Python gets it, and not its launchers."""
    ours = [p for p in windows.processes() if name in " ".join(p.info["cmdline"])]
    max(ours, key=lambda process: process.memory_info().rss).send_signal(signal.SIGINT)


def answer_to(client, request):
    client.say(request)
    return client.expect(nt.StateSaved | nt.Error)


def test_four_robots_play_a_game_into_a_store(windows):
    flags = ("--server", "localhost:0", "--seed", 12648430, "--robots", 4, "--store", "club.db")
    assert "Game over" in windows.run("mj-server", *flags, *QUICK)
    windows.run("mjpf", "store", "backup", "club.db", "copy.db")
    assert len(json.loads(windows.run("mjpf", "store", "list", "copy.db", "--json"))) == 1
    windows.run("mjpf", "store", "export", "copy.db", 1, "-o", "game.mjpf")
    assert load_file(windows.folder / "game.mjpf").game.over


def test_a_killed_server_brings_its_game_back_from_the_store(windows):
    with server_on(windows, "--store", "club.db") as server:
        play_discards(clients := server.seat_four(), 5)
        told = [(d.id, d.tile) for d in clients[0].all(nt.PlayerDiscards)]
        second = windows.attempt("mj-server", "--server", "127.0.0.1:0", "--store", "CLUB.DB")
        assert second.returncode == 1 and b"another server" in second.stderr
        server.stop(signal.SIGKILL)
        windows.wait_until_all_have_ended()
    with server_on(windows, "--store", "club.db") as server:
        clients = server.seat_four()
        assert [(d.id, d.tile) for d in clients[0].all(nt.PlayerDiscards)][: len(told)] == told
        play_discards(clients, 5)


def test_a_game_with_no_store_is_kept_saved_and_resumed_after_a_kill(windows):
    with server_on(windows, "--seed", 1) as server:
        clients = server.seat_four()
        for _ in range(2):  # the second save replaces the first
            play_discards(clients, 2)
            save = wait_for(lambda: next(windows.folder.glob("*.mjpf"), None))
            wait_for(
                lambda save=save: (
                    load_file(save).game.hand.position.serial >= clients[0].view.view.serial
                )
            )
        told = len(clients[0].all(nt.PlayerDiscards))
        server.stop(signal.SIGKILL)
        windows.wait_until_all_have_ended()
    with server_on(windows, "--load-game", save.name) as server:
        clients = server.seat_four()
        assert len(clients[0].all(nt.PlayerDiscards)) >= told
        play_discards(clients, 2)
        press_ctrl_c(windows, "mj-server")
        assert server.wait() == 0
        wait_for(lambda: "The game is saved" in server.stdout)


def test_a_robot_with_a_token_plays_a_game_over_tls(windows):
    authority = needs.module("trustme").CA()
    authority.cert_pem.write_to_path(windows.folder / "ca.pem")
    issued = authority.issue_cert("127.0.0.1")
    issued.cert_chain_pems[0].write_to_path(windows.folder / "cert.pem")
    issued.private_key_pem.write_to_path(windows.folder / "key.pem")
    tls = ("--tls-cert", "cert.pem", "--tls-key", "key.pem")
    with server_on(windows, *tls, "--robots", 3, *QUICK) as server:
        flags = ("--server", server.address, "--tls-ca", "ca.pem", "--token-file", "token")
        windows.run("mj-player", *flags, "--name", "梅 $OS", "--tier", "basic")
        assert server.wait() == 0
        wait_for(lambda: "Game over" in server.stdout and "梅 $OS" in server.stdout)
    assert (windows.folder / "token").read_text().strip()


def test_a_hand_is_played_at_the_browser_table(windows):
    with table_on(windows) as site:
        assert site.fetch("/")[0] == 200
        status, headers, _ = site.fetch("/js/main.js")
        assert status == 200 and "javascript" in headers["Content-Type"]
        tab = site.sit(site.lay((needs.ROOT / "saved-games" / "deal.png").read_bytes()))
        while not tab.until(lambda state: [state["result"]])[0]:
            tab.until(lambda state: state["result"] or state["prompt"]["moves"])
            if not tab.state["result"]:
                tab.play(tab.offered()[0])
        assert sum(hand["total"] for hand in tab.state["result"]["hands"]) == 0
        press_ctrl_c(windows, "mj-table")
        assert site.process.communicate(timeout=PATIENCE)[1] == ""
        assert site.process.returncode == 0
        tab.close()


def test_a_club_plays_a_round_and_is_managed_while_it_runs(windows):
    argv = [*windows.command("mj-club"), "serve", "--data-dir", "club", "--listen", "127.0.0.1:0"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with started(argv, cwd=windows.folder, text=True, **pipes) as process:
        site = ClubSite(process, process.stdout.readline().split()[1])
        link = windows.run("mj-club", "members", "add", "梅", "--data-dir", "club")
        play_a_round(site, [site.organiser, site.visitor().sign_in(link), *map(site.member, "AB")])
        exported = windows.run("mj-club", "export", "standings", "--data-dir", "club")
        assert "梅" in exported and "\r\r" not in exported
        assert site.organiser.fetch("/api/club/export/standings.csv")[2] == f"\ufeff{exported}"
        windows.run("mj-club", "backup", "copy.db", "--data-dir", "club")
        press_ctrl_c(windows, "mj-club")
        assert (process.communicate(timeout=PATIENCE)[1], process.returncode) == ("", 0)
        site.stop()


@pytest.mark.parametrize(
    ("name", "flag", "address"),
    [
        ("mj-server", "--server", "mj.sock"),
        ("mj-player", "--server", r"C:\games\mj.sock"),
        ("mj-table", "--server", "/tmp/mj.sock"),
    ],
)
def test_a_unix_socket_is_refused(windows, name, flag, address):
    done = windows.attempt(name, flag, address)
    assert done.returncode == 1
    assert b"Unix socket" in done.stderr and b"host:port" in done.stderr


def test_a_clients_names_stay_inside_the_save_folder(windows):
    with server_on(windows, "--tables", 3, "--save-dir", "saves") as server:
        for table in ("con", "NUL", "com1", "D:x"):
            client = server.connect()
            client.say(rq.ChooseTable(table), rq.Connect(VERSION, 0, "Ann"))
            client.read_to_end()
            assert "name" in str(client.heard[-1]) and not client.all(nt.Player), table
        ann, *others = [server.join(name, 0, rq.ChooseTable("friday")) for name in NAMES]
        for client in (ann, *others):
            client.expect(nt.StartPlay)
        for name in ("D:x", "con", "NUL.mjpf", "com1.tar", "a:stream", "a?", "a|b"):
            assert isinstance(answer_to(ann, rq.SaveState(name)), nt.Error), name
        for name in (r"..\..\up", r"C:\up", "up"):
            assert answer_to(ann, rq.SaveState(name)).filename == "up.mjpf"
    saves = [path for path in windows.folder.rglob("*.mjpf") if "autosave" not in path.name]
    assert saves == [windows.folder / "saves" / "friday" / "up.mjpf"]


def test_mjpf_writes_and_reads_pictures_and_pipes(windows):
    windows.run("mjpf", "deal", "--seed", 12648430, "-o", "牌.png")
    assert "12648430" in windows.run("mjpf", "show", "牌.png")
    assert windows.run("mjpf", "qr", "牌.png").count("█") > 100
    save = (needs.ROOT / "saved-games" / "mid-hand.mjs").read_bytes()
    named = save.replace(b"Ann", "梅é".encode())
    assert "梅é" in windows.run("mjpf", "show", "-", stdin=named)


def test_the_arena_is_offered_more_cores_than_a_windows_pool_takes(windows):
    assert "wizard" in windows.run("mj-arena", "wizard", "basic", "--hands", 4, "--workers", 64)


def test_a_hand_of_real_tiles_is_scored(windows):
    hand = ("--seat", "S", "--drawn", "[RD RD RD] 999B 456B SW SW 78C +9C")
    on_linux = subprocess.check_output([*needs.command("mj-score"), *hand], text=True)
    assert windows.run("mj-score", *hand).splitlines() == on_linux.splitlines()
