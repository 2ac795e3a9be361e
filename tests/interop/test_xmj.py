"""The real xmj, on a virtual screen. Each test leaves screen.xwd in its folder to look at."""

import os
import subprocess
import time
from contextlib import contextmanager
from pathlib import Path

import psutil
import pytest

from mjserver.records.files import load_file
from mjserver.records.option_file import read_option_file
from mjserver.rules.position import Phase
from protocol import notices as nt
from tests.support import needs
from tests.support.in_memory import Inbox
from tests.support.servers import PATIENCE, serving, started, wait_for

PREFERENCES = """NagState 1
DebugReports never
OpenDialog Address mj.sock
OpenDialog Name Ann
OpenDialog RobotName 2 Bo Peep
Playing AutoSpecials 1
Playing AutoLosing 1
Playing AutoWinning 1
GameOption 0 ScoreLimit nat 0 1 500 the limit
"""


@pytest.fixture
def display():
    argv = [needs.program("Xvfb"), "-displayfd", 1, "-screen", 0, "1100x900x24", "-nolisten", "tcp"]
    with started(argv, stdout=subprocess.PIPE) as screen:
        yield f":{int(screen.stdout.readline())}"
        screen.terminate()
        screen.wait(PATIENCE)


class Xmj(Inbox):
    """Worked by its keys, and followed through the messages that it echoes."""

    def __init__(self, process, env, echo):
        super().__init__()
        self.process, self._env, self._echo = process, env, echo
        self.tool("search", "--sync", "--onlyvisible", "--pid", process.pid)
        self.tool("mousemove", 400, 500)

    def tool(self, *words):
        argv = [needs.program("xdotool"), *map(str, words)]
        subprocess.run(argv, env=self._env, check=True, timeout=PATIENCE, capture_output=True)

    def press(self, *keys):
        self.tool("key", "--delay", 30, *keys)

    def choose(self, letter):
        for key in ("alt+g", letter):
            self.at_rest()
            self.press(key)
        self.at_rest()

    def at_rest(self):
        process, calm = psutil.Process(self.process.pid), []
        wait_for(
            lambda: calm.append(process.status()) or (set(calm[-20:]) == {"sleeping"} and calm[20:])
        )

    def hears(self, kind):
        self.take(self._echo.read())
        return self.all(kind)

    def play(self, until):
        """Say Ready, pass, and discard a tile: all of them are the space bar."""
        self.process.stdin.write(b"SetPlayerOption DelayTime 0 0\n")  # else 0.5 s a movement
        self.process.stdin.flush()
        deadline, answered, again = time.monotonic() + PATIENCE, None, 0
        while self.hears(nt.Notice) and not until():
            assert time.monotonic() < deadline, self.heard[-5:]
            table, view = self.view, self.view.view
            playing = table.legal_moves() and view.phase in (Phase.TURN, Phase.CLAIMS)
            question = (table.pause, view and (view.serial, view.phase))
            if (table.must_ready or playing) and (question != answered or time.monotonic() > again):
                if question != answered:
                    deadline = time.monotonic() + PATIENCE
                self.at_rest()
                self.press(*["Left"] * bool(playing and view.phase is Phase.TURN), "space")
                answered, again = question, time.monotonic() + 2
            time.sleep(0.01)


@contextmanager
def running_xmj(folder, display, *flags):
    (folder / ".xmjrc").write_text(PREFERENCES)
    ours = Path(needs.command("mj-server")[0]).parent
    env = os.environ | {"HOME": str(folder), "DISPLAY": display, "PATH": f"{ours}:{os.defpath}"}
    argv = [needs.reference() / "xmj", "--echo-server", "--pass-stdin", *flags]
    with (
        (folder / "echo").open("wb") as out,
        (folder / "echo").open("rb") as echo,
        (folder / "warnings").open("wb") as err,
        started(
            argv, cwd=folder, env=env, stdin=subprocess.PIPE, stdout=out, stderr=err
        ) as process,
    ):
        xmj = Xmj(process, env, echo)
        try:
            yield xmj
        finally:
            xmj.at_rest()
            subprocess.run([needs.program("xwd"), "-root", "-out", folder / "screen.xwd"], env=env)
        assert process.poll() is None
    warnings = [line for line in (folder / "warnings").read_text().splitlines() if line]
    assert [line for line in warnings if not line.startswith("(xmj:")] == []  # those are GTK's


def programs_in(folder):
    """The commands of ours that xmj has started."""
    ours = {needs.command(name)[0] for name in ("mj-server", "mj-player")}
    here = (p.info for p in psutil.process_iter(["cwd", "cmdline"]) if p.info["cwd"] == str(folder))
    return sorted(Path(word).name for info in here for word in info["cmdline"] if word in ours)


def test_xmj_joins_our_server_and_plays_a_hand_through_scoring(tmp_path, display):
    with (
        serving(tmp_path, "--seed", 12648430, "--robots", 3, "--tier", "moderate") as server,
        running_xmj(tmp_path, display, "--server", server.address, "--connect") as xmj,
    ):
        wait_for(lambda: xmj.hears(nt.StartPlay))
        xmj.play(lambda: xmj.all(nt.Settlement))
        assert len(xmj.all(nt.HandScore)) == 4
        assert xmj.view.options.score_limit == 500
        assert [discard for discard in xmj.all(nt.PlayerDiscards) if discard.id == xmj.view.id]


def test_new_local_game_starts_our_programs(tmp_path, display):
    with running_xmj(tmp_path, display) as xmj:
        xmj.choose("n")
        xmj.press("Return")
        wait_for(lambda: xmj.hears(nt.StartPlay))
        assert programs_in(tmp_path) == ["mj-player"] * 3 + ["mj-server"]
        assert xmj.view.names[2] == "Bo Peep"
        xmj.play(lambda: len(xmj.all(nt.PlayerDiscards)) > 5 or xmj.all(nt.Settlement))
        xmj.choose("s")
        session = wait_for(lambda: xmj.hears(nt.StateSaved))[0]
    assert load_file(tmp_path / session.filename).people[0].name == "Ann"
    assert (tmp_path / ".xmjrc").read_text() != PREFERENCES, "xmj has written it anew"
    assert read_option_file(tmp_path / ".xmjrc") == {"ScoreLimit": 500}


@pytest.mark.parametrize("name", ["mid-hand.mjpf", "mid-hand.mjs"])
def test_resume_game_starts_our_programs(tmp_path, display, name):
    (tmp_path / name).write_bytes((needs.ROOT / "saved-games" / name).read_bytes())
    serial = load_file(tmp_path / name).game.hand.position.serial
    with running_xmj(tmp_path, display) as xmj:
        xmj.choose("r")
        xmj.press(*["shift+Tab"] * 16)  # from the button to the file's name
        xmj.tool("type", name)
        xmj.press(*["Tab"] * 16, "Return")
        wait_for(lambda: xmj.hears(nt.StartPlay))
        assert xmj.view.view.serial == serial
        assert programs_in(tmp_path) == ["mj-player"] * 3 + ["mj-server"]
        xmj.play(lambda: xmj.view.view.serial > serial + 4 or xmj.all(nt.Settlement))
