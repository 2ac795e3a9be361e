"""Our programs with the reference's, and against its recorded answers."""

import json
import random
import shlex
import subprocess
import time
from contextlib import ExitStack

import pytest

from tests.support import needs
from tests.support.servers import PATIENCE, serving, started


def tool(name, *words):
    argv = [needs.TOOLS / name, *map(str, words)]
    result = subprocess.run(argv, capture_output=True, text=True)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


def ours(name):
    return shlex.join(needs.command(name))


def test_a_spread_of_the_recorded_cases_gets_the_references_answers():
    cases = sorted(needs.CASES.glob("*.gz"))
    flags = ("--limit", 60, "--jobs", 2, "--patience", 30)
    assert "60 passed, 0 failed" in tool("conform", "--server", ours("mj-server"), *flags, *cases)


@pytest.mark.parametrize("side", ["--server", "--robot"])
def test_a_duel_with_the_reference_has_no_error_crash_or_hang(side):
    programs = {"--robot": shlex.quote(str(needs.reference() / "mj-player"))}
    programs[side] = ours("mj-server" if side == "--server" else "mj-player")
    words = [word for pair in programs.items() for word in pair]
    report = tool("duel", *words, "--hands", 40, "--jobs", 1, "--patience", 60, "--json")
    assert json.loads(report)["hands"] >= 40


@pytest.mark.parametrize("version", ["1.17", "1.11"])
def test_reference_robots_finish_a_game_while_being_killed_and_restarted(tmp_path, version):
    rng = random.Random(version)
    (tmp_path / "long").write_text("NumRounds 16\n")
    flags = (
        "--server",
        tmp_path / "s",
        "--seed",
        8,
        "--option-file",
        "long",
        "--log-format",
        "json",
    )
    with serving(tmp_path, *flags) as server, ExitStack() as running:

        def start(n):
            argv = [needs.reference(version) / "mj-player", "--server", server.address]
            who = ["--id", n] if n % 2 else ["--name", f"Robot{n}"]
            return running.enter_context(started([*argv, *who], stderr=subprocess.DEVNULL))

        robots = {}
        for n in range(1, 5):
            robots[n] = start(n)
            while server.stderr.count('"came"') < n:
                time.sleep(0.01)
        deadline, kills = time.monotonic() + 3 * PATIENCE, 0
        while "Game over" not in server.stdout:
            assert time.monotonic() < deadline, server.stdout[-500:]
            time.sleep(rng.uniform(0.005, 0.05))
            if kills < 100:
                kills += 1
                (victim := robots[rng.randint(1, 4)]).kill()
                victim.wait()
            robots = {n: r if r.poll() is None else start(n) for n, r in robots.items()}
        assert server.wait() == 0
        assert server.stderr.count('"came"') > 14


def test_reference_robots_play_on_when_house_rules_refuse_their_claims(tmp_path):
    (tmp_path / "club").write_text("MaxChows 1\nMinimumScore 100\nNoChows 2 doubles\nTimeout 0\n")
    flags = ("--server", tmp_path / "s", "--seed", 3, "--option-file", "club", "--logfile", "log")
    with serving(tmp_path, *flags) as server, ExitStack() as running:
        for _ in range(4):
            argv = [needs.reference() / "mj-player", "--server", server.address]
            running.enter_context(started(argv, stderr=subprocess.DEVNULL))
        deadline = time.monotonic() + 3 * PATIENCE

        def wait_until(holds):
            while not holds():
                assert time.monotonic() < deadline, server.stdout[-500:]
                time.sleep(0.05)

        for refusal in ("only 1 chow", "needs 100 points"):
            wait_until(lambda text=refusal: text in (tmp_path / "log").read_text())
        hands = server.stdout.count("Hand ")
        wait_until(lambda: server.stdout.count("Hand ") > hands + 1)
