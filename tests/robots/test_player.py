"""mj-player and the pool as processes, on real servers."""

import json
import signal
import socket
import stat
import subprocess
import sys
from contextlib import ExitStack

import pytest

from protocol import notices as nt
from robots.cli.player import main
from tests.robots.seats import reference_table
from tests.support import needs
from tests.support.commands import attempt
from tests.support.servers import PATIENCE, play, play_discards, serving, started, wait_for

PIPES = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}


def robot(address, *flags):
    argv = [*needs.command("mj-player"), "--server", address, "--tier", "basic", *flags]
    return started(argv, **PIPES)


def ending(process):
    out, err = process.communicate(timeout=PATIENCE * 2)
    return process.returncode, out, err


@pytest.fixture
def one_round(tmp_path):
    (tmp_path / "short").write_text("NumRounds 1\n")
    return "--option-file", tmp_path / "short", "--tier", "basic", "--timeout", "0"


def test_xmjs_command_line_plays_a_fairly_dealt_game_with_a_spectator(tmp_path, one_round):
    with serving(tmp_path, *one_round, "--tables", "2") as server:
        people = [server.join(name) for name in ("Ann", "Bo", "Cy")]
        with robot(server.address, "--list-tables") as listing:
            assert ending(listing)[1].splitlines()[1].split()[2] == "3"
        flags = ["--id", "4", "--name", "Mr", "Wu", "--randomness", "0.3", "--debug", "1"]
        with ExitStack() as running:
            spectator = running.enter_context(robot(server.address, "--watch"))
            assert spectator.stdout.readline().startswith("Watching the first table")
            wu = running.enter_context(robot(server.address, *flags))
            play(people, lambda: people[0].view.over)
            assert ending(wu) == (0, "", "")
            status, commentary, _ = ending(spectator)
    assert people[0].view.names[4] == "Mr Wu"
    assert people[0].all(nt.SeedRevealed)
    assert status == 0
    assert "North is Mr Wu" in commentary
    assert "East discards" in commentary
    assert commentary.splitlines()[-1].startswith("Game over: Ann ")


def test_the_default_tier_plays_on_the_reference_server(tmp_path):
    argv = [*needs.command("mj-player"), "--address", tmp_path / "s"]
    with reference_table(tmp_path, robots=3), started(argv, **PIPES) as ours:
        assert ending(ours) == (0, "", "")


def test_tls_a_password_file_and_a_named_table(tmp_path, one_round):
    authority = needs.module("trustme").CA()
    authority.cert_pem.write_to_path(tmp_path / "ca")
    authority.issue_cert("127.0.0.1").private_key_and_cert_chain_pem.write_to_path(tmp_path / "key")
    (tmp_path / "password").write_bytes(b"\xef\xbb\xbfopen sesame\r\n\r\n")
    flags = ["--robots", "3", "--tables", "2", "--tls-cert", "key", "--auth-basic", "7:open sesame"]
    with serving(tmp_path, *one_round, *flags) as server:
        with robot(server.address, "--tls") as wary:
            assert "certificate verify failed" in ending(wary)[2]
        flags = ["--tls-ca", tmp_path / "ca", "--password-file", tmp_path / "password"]
        with robot(server.address, *flags, "--id", "7", "--table", "den") as seated:
            assert ending(seated) == (0, "", "")


def test_a_token_file_leads_back_to_the_seat(tmp_path):
    token = tmp_path / "token"
    with serving(tmp_path, "--seed", "1") as server:
        people = [server.join(name) for name in ("Ann", "Bo", "Cy")]
        with robot(server.address, "--token-file", token, "--id", "4"):
            play_discards(people, 8)
        assert stat.S_IMODE(token.stat().st_mode) == 0o600
        play(people, lambda: people[0].all(nt.StopPlay))
        with robot(server.address, "--id", "4") as stranger:
            assert "kept for its token" in ending(stranger)[2]
        with robot(server.address, "--token-file", token):
            play_discards(people, 12)


@pytest.mark.parametrize("same_game", [True, False])
def test_it_returns_to_the_same_game_only(tmp_path, one_round, same_game):
    flags = [*one_round, "--server", "./s", "--seed", "1", "--robots", "3"]
    with ExitStack() as running:
        first = running.enter_context(serving(tmp_path, *flags, "--store", "a", "--pause", "1"))
        seated = running.enter_context(robot(tmp_path / "s", "--reconnect", "100"))
        with robot(tmp_path / "s", "--watch") as spectator:
            wait_for(lambda: "discards" in spectator.stdout.readline())
        first.stop(signal.SIGKILL)
        running.enter_context(serving(tmp_path, *flags, "--store", "a" if same_game else "b"))
        status, _, errors = ending(seated)
    assert "trying to return" in errors
    assert (status, "the server refuses" in errors) == ((0, False) if same_game else (1, True))


def test_it_gives_up_on_a_server_that_stays_away(tmp_path):
    with serving(tmp_path, "--server", "./s") as server:
        server.address = str(tmp_path / "s")
        people = [server.join(name) for name in ("Ann", "Bo", "Cy")]
        with robot(server.address, "--reconnect", "1") as seated:
            play_discards(people, 1)
            server.stop(signal.SIGKILL)
            status, _, errors = ending(seated)
    assert (status, errors.splitlines()[-1]) == (
        1,
        "Error: the server did not come back within 1 s",
    )


@pytest.mark.parametrize(
    ("flags", "complaint"),
    [
        ("", "cannot connect to ./nothing"),
        ("--chowness 2", "from -1 to 1"),
        ("--suitness 0.5,nan", "from 0 to 1"),
        ("--majorness 0,,1", "not a valid float"),
        ("--hysteresis nan", "must be a number"),
        ("--tier best", "not one of"),
        ("stray", "unexpected argument"),
        ("--strategy absent.py:Mine", "no file called absent.py"),
        ("--strategy notes", "neither a tier"),
        ("--strategy empty:Mine", "no subclass"),
        ("--strategy basic --suitness 1", "cannot go with"),
        ("--password-file absent", "absent: No such file"),
        ("--token-file notes", "other than a seat token"),
        ("--token-file absent/token", "cannot write absent/token"),
        ("--tls-ca notes", "notes: no PEM certificates"),
    ],
)
def test_bad_input_is_explained_and_nothing_is_lost(tmp_path, monkeypatch, flags, complaint):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "notes").write_text("my notes\n")
    (tmp_path / "empty").touch()
    status, _, err = attempt(main, "--server", "./nothing", *flags.split())
    assert status == 1 and complaint in err
    assert (tmp_path / "notes").read_text() == "my notes\n"


def test_the_pool_outlives_bad_orders_and_ctrl_c_but_not_its_stdin(tmp_path):
    def order(path):
        person = {"id": 2, "name": "Robot 2", "robot": "basic", "personality": None}
        fields = {"tls": False, "game": "g", "ticket": "t", "person": person}
        print(json.dumps({"address": str(tmp_path / path), **fields}), file=pool.stdin, flush=True)

    argv = [sys.executable, "-P", "-m", "robots.pool"]
    with (
        socket.socket(socket.AF_UNIX) as door,
        started(argv, stdin=subprocess.PIPE, **PIPES) as pool,
    ):
        door.bind(str(tmp_path / "s"))
        door.listen()
        door.settimeout(PATIENCE)
        order("nobody")
        print("{}", file=pool.stdin, flush=True)
        order("s")
        door.accept()[0].close()
        pool.send_signal(signal.SIGINT)
        order("s")
        with door.accept()[0] as link:
            link.sendall(b"# mjserver hello 1\r\n")
            sent = link.recv(999).splitlines()
            assert b"# mjserver ticket t" in sent
            assert sent[-1] == b"Connect 1111 2 Robot 2"
            status, out, errors = ending(pool)
    assert (status, out.strip("."), errors.count("Traceback")) == (0, "", 1)  # dots are heartbeats


def test_a_classical_strategy_is_refused_at_another_table_where_a_tier_plays(tmp_path):
    (tmp_path / "old.py").write_text(
        "from robots import Strategy\n"
        "class Old(Strategy):\n    def choose(self, view, moves): return moves[0]\n"
    )
    flags = ["--rules", "simplified", "--robots", "3", "--tier", "moderate", "--timeout", "0"]
    with serving(tmp_path, *flags) as server:
        argv = [*needs.command("mj-player"), "--server", server.address]
        with started([*argv, "--strategy", f"{tmp_path}/old.py:Old"], **PIPES) as old:
            status, _, complaint = ending(old)
        assert status == 1
        assert "(simplified)" in complaint
        assert "rule_sets" in complaint
        with started([*argv, "--tier", "wizard"], **PIPES) as ours:
            assert ending(ours) == (0, "", "")
