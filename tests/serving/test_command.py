"""`mj-server` as its users run it."""

import json
import re
import shlex
import signal
import socket
import subprocess
import urllib.request

import psutil
import pytest

from mjserver import __version__
from mjserver.cli.server_flags import FLAGS
from mjserver.records.files import load_file
from mjserver.rules.options import Options
from mjserver.rules.seeds import hand_seed
from mjserver.rules.wall import Wall
from protocol import notices as nt
from protocol import requests as rq
from protocol.tiles import CODES, HIDDEN
from tests.support import needs
from tests.support.servers import (
    PATIENCE,
    play,
    play_discards,
    play_hands,
    run_server,
    serving,
    started,
    wait_for,
)

QUICK = ("--tier", "basic", "--option-file", "quick")


def final_scores(stdout):
    return stdout[stdout.index("Game over. Final scores:") :]


def dealt(client):
    play([client], lambda: len(client.all(nt.PlayerDraws)) >= 53)
    return [draw.tile for draw in client.all(nt.PlayerDraws)[:53] if draw.tile != HIDDEN]


def deal_to(clients):
    play(clients, lambda: all(client.all(nt.NewHand) for client in clients))
    return [dealt(client) for client in clients]


def test_the_main_job_gives_the_same_game_every_time(tmp_path):
    first, second = (run_server(tmp_path, "--seed", 12648430, "--robots", 4) for _ in range(2))
    assert (first.returncode, first.stderr) == (0, "")
    ok, *report = first.stdout.splitlines()
    assert re.fullmatch(r"OK: 127\.0\.0\.1:[1-9]\d+", ok)
    assert report == second.stdout.splitlines()[1:]
    assert report[-6].split(":")[0].endswith("North round")
    assert sum(int(line.split()[-1]) for line in report[-4:]) == 0
    assert not list(tmp_path.iterdir())


def test_it_says_when_the_rules_have_no_such_tier(tmp_path):
    with serving(tmp_path, "--rules", "mcr", "--tier", "wizard") as server:
        assert "the tier wizard plays as veryGood" in server.stderr


def test_help_explains_every_flag_and_version_works(tmp_path):
    text = run_server(tmp_path, "--help").stdout
    assert all(flag.help and name in text for flag in FLAGS for name in flag.opts)
    assert __version__ in run_server(tmp_path, "--version").stdout


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("--no-such-flag", "--no-such-flag"),
        ("--seed 18446744073709551616", "--seed"),
        ("--seed 1 --match-seed 2", "not both"),
        ("--server host:port", "port"),
        ("--disconnect-penalties 1,2", "three"),
        ("--stand-in nan", "seconds"),
        ("--nohist --store x.db", "--nohist"),
        ("--auth-basic s3cret", "ID:PASSWORD"),
        ("--option-file junk", "junk: line 1"),
        ("--wallfile junk", "junk"),
        ("--load-game junk", "junk"),
        ("--load-game missing.mjpf", "missing.mjpf"),
        ("--password-file junk", "junk: line 1"),
        ("--store junk", "not a store"),
        ("--tls-cert junk", "PEM"),
        ("--logfile nowhere/log", "nowhere/log"),
    ],
)
def test_a_bad_start_is_explained_and_never_says_ok(tmp_path, flags, cause):
    (tmp_path / "junk").write_text("s3cret and more words\n" * 100)
    result = run_server(tmp_path, *flags.split())
    assert result.returncode == 1
    assert cause in result.stderr
    assert "Traceback" not in result.stderr
    assert not result.stdout.startswith("OK")
    assert "s3cret" not in result.stderr or "password" not in flags + cause.lower()
    assert (tmp_path / "junk").read_text() == "s3cret and more words\n" * 100


def test_clients_are_dealt_the_hands_of_the_mjpf_vectors(tmp_path):
    vectors = needs.vectors()
    deals = [v for v in vectors["walls"] if v["hand_size"] == 13 and v["tiles"] in (136, 144)]
    assert {vector["tiles"] for vector in deals} == {136, 144}
    for vector in deals:
        with serving(tmp_path, "--seed", vector["seed"]) as server:
            clients = server.seat_four()
            clients[0].say(rq.SetGameOption("Flowers", str(int(vector["tiles"] == 144))))
            clients[0].expect(nt.GameOption)
            hands = [[CODES[tile] for tile in hand[:13]] for hand in deal_to(clients)]
        assert hands == vector["dealt"]


def test_a_match_seed_derives_even_the_first_wall(tmp_path):
    with serving(tmp_path, "--match-seed", 2**64 - 1) as server:
        east, *_ = deal_to(server.seat_four())
    assert bytes(east) == Wall.from_seed(hand_seed(2**64 - 1, 0), Options()).tiles[:53:4]


def test_a_wall_file_is_dealt_four_tiles_at_a_time(tmp_path):
    tiles = Wall.from_seed(5, Options()).tiles
    (tmp_path / "wall").write_text(" ".join(CODES[tile] for tile in tiles))
    with serving(tmp_path, "--wallfile", "wall") as server:
        _, south, *_ = deal_to(server.seat_four())
    assert bytes(south) == tiles[4:8] + tiles[20:24] + tiles[36:40] + tiles[49:50]


def test_a_wall_that_does_not_suit_flowers_ends_a_game_of_robots(tmp_path):
    tiles = Wall.from_seed(5, Options(flowers=False)).tiles
    (tmp_path / "wall").write_text(" ".join(CODES[tile] for tile in tiles))
    result = run_server(tmp_path, "--wallfile", "wall", "--robots", 4, *QUICK)
    assert result.returncode == 1
    assert "136 tiles" in result.stderr


@pytest.mark.parametrize("flags", [("--timeout", "1"), ("--option-file", "options")])
def test_a_timeout_from_the_flag_or_a_file_is_kept(tmp_path, flags):
    (tmp_path / "options").write_text("Timeout 1\n")
    with serving(tmp_path, *flags) as server:
        ann, bo, *rest = clients = server.seat_four()
        play(clients, lambda: bo.all(nt.PlayerDiscards))
        play([ann, *rest], lambda: len(ann.all(nt.PlayerDoesntClaim)) >= 1)
        assert bo.view.options.timeout == 1
        wait_for(lambda: bo.read() or any(n.timeout for n in bo.all(nt.PlayerDoesntClaim)))


def test_flags_reach_the_table(tmp_path):
    flags = "--random-seats --id-order-seats --no-manager --pause 1 --debug --no-special-scores"
    with serving(tmp_path, *flags.split(), "--nohist", "--address", tmp_path / "s") as server:
        clients = [server.join("P", n) for n in (9, 3, 12, 5)]
        game = clients[0].expect(nt.Game)
        assert (game.east, game.south, game.west, game.north, game.manager) == (3, 5, 9, 12, -1)
        play_discards(clients, 1)
        clients[0].say(rq.SaveState("x"))
        assert "no history" in clients[0].expect(nt.Error).text
        assert server.stop() == 0
    (save,) = tmp_path.iterdir()
    assert not load_file(save).game.options.bonus_scores


def test_end_on_disconnect_prints_the_penalty_and_exits_when_the_next_player_leaves(tmp_path):
    with serving(tmp_path, "--end-on-disconnect", "--disconnect-penalties", "300,20,1") as server:
        ann, bo, *_ = clients = server.seat_four()
        play_discards(clients, 1)
        bo.close()
        ann.expect(nt.GameOver)
        ann.close()
        assert server.wait() == 0
        assert "    2 (Bo                  )   -300\n" in final_scores(server.stdout)


@pytest.mark.parametrize("saving", [(), ("--save-on-exit",)])
def test_exit_on_disconnect_saves_only_if_asked(tmp_path, saving):
    with serving(tmp_path, "--exit-on-disconnect", *saving) as server:
        ann, bo, *_ = clients = server.seat_four()
        play_discards(clients, 2)
        ann.close()
        bo.expect(nt.StopPlay)
        assert server.wait() == 0
    assert len(list(tmp_path.glob("game-*.mjpf"))) == len(saving)


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_saves_the_game_and_the_printed_command_finishes_it(tmp_path, how):
    flags = ("--seed", 7, "--robots", 4, *QUICK)
    with serving(tmp_path, *flags, "--pause", 1, "--save-dir", "my saves") as server:
        watcher = server.connect()
        watcher.say(rq.Watch(""))
        watcher.expect(nt.PlayerDiscards)
        robots = psutil.Process(server.process.pid).children()
        assert server.stop(how) == 0
        _, *resuming = shlex.split(server.stdout.splitlines()[-1])
    assert len(robots) == 4
    assert not any(robot.is_running() for robot in robots)
    resumed = run_server(tmp_path, *resuming, "--pause", 0)
    assert final_scores(resumed.stdout) == final_scores(run_server(tmp_path, *flags).stdout)


def test_hands_are_written_as_they_end(tmp_path):
    result = run_server(
        tmp_path, "--seed", 3, "--robots", 4, *QUICK, "--hand-history", "--export-dir", "out"
    )
    hands = re.findall(r"Hand (\d+), .*: (.*)", result.stdout)
    won = [f"hand-{int(number):02}.mjs" for number, outcome in hands if outcome != "wash-out"]
    assert sorted(path.name for path in tmp_path.glob("*.mjs")) == won
    assert len(list((tmp_path / "out").iterdir())) == len(hands)


def test_many_tables_of_robots_play_the_same_walls_and_then_exit(tmp_path):
    result = run_server(tmp_path, "--seed", 3, "--robots", 4, "--tables", 3, *QUICK)
    assert result.returncode == 0
    reports = [re.findall(rf"^\[{n}\] (.*)", result.stdout, re.MULTILINE) for n in (1, 2, 3)]
    assert reports[0] == reports[1] == reports[2]
    assert "Game over. Final scores:" in reports[0]


def test_logs_and_saves_hold_no_secret_and_no_raw_control_character(tmp_path):
    (tmp_path / "passwords").write_bytes(
        b"\xef\xbb\xbf# club\r\n\r\n 1 : hunter two \r\n2:\r\n3:\r\n"
    )
    flags = ("--password-file", "passwords", "--auth-basic", "4:", "--logfile", "wire.log")
    name = "東風🀄 \x1b[2J\nx"
    env = {"LANG": "C", "LC_ALL": "C", "PYTHONCOERCECLOCALE": "0", "PYTHONUTF8": "0"}
    with serving(tmp_path, *flags, "--log-format", "json", env=env) as server:
        ann = server.connect()
        ann.say(b"authinfo basic hunter two\n", rq.UseToken(""), rq.Connect(1111, 1, name))
        ann.expect(nt.AuthReqd)
        ann.say(rq.AuthInfo("basic", "hunter two"))
        token = ann.expect(nt.Token).token
        clients = [ann, *(server.join("P", n) for n in (2, 3, 4))]
        play_hands(clients)
        assert server.stop() == 0
        logged = [json.loads(line) for line in server.stderr.splitlines()]
        wire = (tmp_path / "wire.log").read_text("utf-8")
        (save,) = tmp_path.glob("*.mjpf")
        written = server.stdout + server.stderr + wire + save.read_text("utf-8")
    assert not any(secret in written for secret in ("hunter", token, "\x1b"))
    assert load_file(save).people[0].name == name
    assert "<cnx1 Connect 1111 1 東風🀄" in wire
    assert ">cnx2 ConnectReply 1111 2" in wire
    assert all({"table", "player", "event", "timestamp"} <= line.keys() for line in logged)
    assert any(
        (line["table"], line["player"], line.get("name")) == ("main", 1, name) for line in logged
    )


def test_metrics_count_tables_and_hands(tmp_path):
    with serving(tmp_path, "--tables", 5, "--metrics", "127.0.0.1:0") as server:
        play_hands(server.seat_four())
        address = wait_for(lambda: re.search(r"metrics=(\S+)", server.stderr))[1]
        direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        text = direct.open(f"http://{address}/metrics", timeout=PATIENCE).read().decode()
    for line in ('mj_tables{state="playing"} 1.0', "mj_connections 4.0", "mj_hands_total 1.0"):
        assert f"\n{line}\n" in text


def test_tls_serves_our_clients_and_its_own_robots(tmp_path):
    authority = needs.module("trustme").CA()
    authority.cert_pem.write_to_path(tmp_path / "ca.pem")
    issued = authority.issue_cert("127.0.0.1")
    issued.cert_chain_pems[0].write_to_path(tmp_path / "cert.pem")
    issued.private_key_pem.write_to_path(tmp_path / "key.pem")
    flags = ("--tls-cert", "cert.pem", "--tls-key", "key.pem", "--robots", 3, *QUICK)
    with serving(tmp_path, *flags) as server:
        server.connect()
        plain = server.connect()
        plain.say(rq.Connect(1111, 0, "Plain"))
        plain.read_to_end()
        assert not plain.heard
        player = [*needs.command("mj-player"), "--server", server.address, "--tier", "basic"]
        subprocess.run([*player, "--tls-ca", tmp_path / "ca.pem"], timeout=PATIENCE * 2, check=True)
        assert server.wait() == 0
        assert "Game over" in server.stdout


def test_localhost_means_loopback_unless_the_environment_names_another_host(tmp_path):
    with serving(tmp_path, "--server", ":0") as server:
        port = int(server.address.removeprefix("localhost:"))
        with socket.socket() as other:
            other.bind(("127.0.0.2", port))  # this fails if the server has every interface
    with serving(tmp_path, "--server", ":0", env={"MJ_LISTEN_HOST": "127.0.0.2"}) as server:
        assert server.address.startswith("127.0.0.2:")
        assert server.join("Ann").view.id == 1


def test_an_address_that_is_taken_is_left_alone(tmp_path):
    (tmp_path / "notes").write_text("mine")
    with serving(tmp_path) as tcp, serving(tmp_path, "--server", tmp_path / "live") as unix:
        causes = {tcp.address: "in use", unix.address: "listening", "notes": "not a socket"}
        for address, cause in causes.items():
            result = run_server(tmp_path, "--server", address)
            assert result.returncode == 1
            assert result.stdout.startswith("FAILED: ")
            assert cause in result.stdout
        assert unix.join("Ann").view.id == 1
    assert (tmp_path / "notes").read_text() == "mine"
    with serving(tmp_path, "--server", tmp_path / "live") as again:  # the dead server's socket
        assert again.stop() == 0
    assert not (tmp_path / "live").exists()


@pytest.mark.parametrize("closed", [False, True])
def test_a_stdout_that_is_unread_or_closed_stops_nothing(tmp_path, closed):
    flags = ("--server", "127.0.0.1:0", "--robots", 4, "--logfile", "-", *QUICK)
    with started(
        [*needs.command("mj-server"), *flags], cwd=tmp_path, stdout=subprocess.PIPE
    ) as server:
        assert server.stdout.readline().startswith(b"OK: ")
        if closed:
            server.stdout.close()
        assert server.wait(PATIENCE * 2) == 0
