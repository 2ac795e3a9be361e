"""Entrants that are other programs."""

import json
import os
import re
import shlex
import signal
import subprocess
import sys

import pytest
from click.testing import CliRunner

from mjserver import mjpf
from robots.cli.arena import arena
from tests.support import needs
from tests.support.servers import PATIENCE, started, wait_for

PAGE = (needs.ROOT / "docs/arena.md").read_text("utf-8")
FAULTY = """
import os, socket, sys, time
open("pids", "a").write(f"{os.getpid()}\\n")
fault, port = sys.argv[1:]
if fault == "absent":
    sys.exit(3)
server = socket.create_connection(("127.0.0.1", int(port)))
server.sendall(b"Connect 1111 0 Faulty\\n")
for line in server.makefile():
    if line.startswith("Pause"):
        server.sendall(b"Ready\\n")
    if line.startswith("NewHand"):
        open("dealt", "w").close()
        if fault == "crash":
            sys.exit(4)
        said = {"long": b"x" * 5000, "flood": b"Nonsense\\n" * 1001}
        server.sendall(said.get(fault, b"MahJong 0\\n"))
        time.sleep(90 * (fault == "stuck"))
"""


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "faulty.py").write_text(FAULTY)
    return tmp_path


def invoke(*words):
    return CliRunner().invoke(arena, [*words, "--workers", "1"])


def program(*words):
    return "cmd:" + " ".join(f'"{word}"' for word in words)


def faulty(fault):
    return program(sys.executable, "faulty.py", fault, "{port}")


def example(number):
    return shlex.split(re.findall(r"(?m)^mj-arena (.*)", PAGE)[number])


def logged(path):
    return [json.loads(line) for line in path.read_text().splitlines()]


@pytest.mark.parametrize("rules", ["classical", "simplified"])
def test_a_strategy_plays_the_same_hands_over_the_protocol(folder, rules):
    (folder / "told.py").write_text(
        "from robots import Basic\n"
        "class Told(Basic):\n"
        "    def hand_ended(self, view): print('gained', view.changes[view.seat])\n"
    )
    player = program(*needs.command("mj-player"), "--tier", "moderate")
    flags = ["--rules", rules, "--hands", "4", "--log", "log", "--save-dir", "hands"]
    result = invoke("moderate", player, "--against", "told.py:Told", *flags)
    assert result.exit_code == 0, result.stderr
    hands = logged(folder / "log")
    for inside, outside in zip(hands[::2], hands[1::2], strict=True):
        assert inside["points"] == outside["points"]
        one, other = (
            mjpf.read((folder / "hands" / each["file"]).read_bytes()).hands[0]
            for each in (inside, outside)
        )
        assert one.final_position().offers == other.final_position().offers
        assert (one.options, one.standing, one.wall) == (other.options, other.standing, other.wall)
    gains = [p for each in hands for s, p in enumerate(each["points"]) if s != each["first_seat"]]
    assert sorted(map(int, re.findall("gained (.*)", result.stderr))) == sorted(gains)


def test_the_comparison_in_the_docs_runs(folder):
    assert "moderate minus basic" in invoke(*example(0), "--hands", "4").stdout
    assert len(logged(folder / "hands.jsonl")) == len(list((folder / "hands").iterdir())) == 8


def test_the_node_robot_in_the_docs_plays(folder):
    needs.program("node")
    (folder / "dunce.js").write_text(re.search(r"(?s)```js\n(.*?)```", PAGE)[1])
    result = invoke(*example(1), "--hands", "8", "--move-time", str(PATIENCE), "--json")
    assert result.exit_code == 0, result.stderr
    dunce, basic = json.loads(result.stdout)["strategies"]
    assert dunce["wins"] == 0 < basic["wins"]


def test_the_references_robot_plays():
    words = [word.replace("$(tools/reference)", str(needs.reference())) for word in example(2)]
    result = invoke(*words, "--hands", "8", "--json")
    assert result.exit_code == 0, result.stderr
    assert json.loads(result.stdout)["strategies"][0]["deal_ins"] > 0
    refused = invoke(*words, "--rules", "simplified")
    assert "which your program does not know" in refused.stderr


@pytest.mark.parametrize(
    ("fault", "told"),
    [
        ("absent", "ended with status 3 before it connected"),
        ("crash", "ended with status 4"),
        ("long", "broke the protocol: a message is longer than 4096 bytes"),
        ("flood", "sent over 1000 messages without a move. Its 'Nonsense' was refused"),
        ("illegal", "made no move within 2 s. Its 'MahJong 0' was refused: Only bonus tiles"),
    ],
)
def test_a_faulty_program_stops_the_run(fault, told):
    seconds = 2 if fault == "illegal" else PATIENCE
    result = invoke(faulty(fault), "basic", "--move-time", str(seconds))
    assert result.exit_code == 1
    assert told in result.stderr
    assert result.stderr.endswith("--seed 1 --hand 1\n")


@pytest.mark.skipif(sys.platform == "win32", reason="signal 0 would end a process there")
def test_workers_leave_no_stuck_program_behind(folder):
    flags = ["--move-time", "0.5", "--workers", "2", "--hands", "32"]
    argv = [*needs.command("mj-arena"), faulty("stuck"), "basic", *flags]
    ended = subprocess.run(argv, capture_output=True, text=True, timeout=PATIENCE * 3, check=False)
    assert "made no move within 0.5 s" in ended.stderr
    for pid in (folder / "pids").read_text().split():
        with pytest.raises(ProcessLookupError):
            os.kill(int(pid), 0)


@pytest.mark.skipif(sys.platform == "win32", reason="these signals are POSIX's")
@pytest.mark.parametrize(
    ("name", "workers", "status"), [("SIGINT", 2, 130), ("SIGTERM", 1, 130), ("SIGKILL", 2, -9)]
)
def test_a_run_that_is_stopped_leaves_nothing_running(folder, name, workers, status):
    flags = ["--move-time", "600", "--workers", str(workers), "--hands", "4"]
    argv = [*needs.command("mj-arena"), faulty("stuck"), "basic", *flags]
    with started(argv, stderr=subprocess.PIPE, text=True) as run:
        wait_for((folder / "dealt").exists)
        run.send_signal(getattr(signal, name))
        # Workers and programs share its stderr, which ends only when they all have.
        assert "Traceback" not in run.communicate(timeout=PATIENCE)[1]
    assert run.returncode == status
