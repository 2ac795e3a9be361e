"""Saves and captures that the reference writes while its own robots play seeded games.

Every message passes through a relay that moves one at a time, so each run writes the same files.
"""

import functools
import socket
import subprocess
import tempfile
import time
from collections import deque
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from tests.support import needs

NAMES = ("Ann", "Bo", "Cy", "Di")
SAVES = ("turn", "claim-pending", "scoring", "hand-02", "between-hands", "no-flowers", "v1.11-turn")
CAPTURES = tuple(f"wire-{name.lower()}" for name in NAMES)
OPTION_FILE = """\
GameOption 0 Timeout nat 0 1 30 seconds
GameOption 0 ScoreLimit nat 0 1 500 points
GameOption 0 MahJongScore score 0 1 10 points
GameOption 0 SevenPairs bool 1020 1 1 on
GameOption 0 DeadWall16 bool 1020 1 1 on
GameOption 0 NumRounds nat 0 1 2 rounds
"""
PATIENCE = 60


def sample(name):
    """One of SAVES with ".mjs", or of CAPTURES with ".txt".

    A capture is a robot's first hand, with "C " before its messages and "S " before the server's.
    """
    writers = {
        "between-hands.mjs": _south_round,
        "no-flowers.mjs": _no_flowers,
        "v1.11-turn.mjs": _older_release,
    }
    return writers.get(name, _default_game)()[name]


@functools.cache
def _default_game():
    with _game("--hand-history") as game:
        game.play_to(b"Settlement")
        files = {f"{n}.txt": s.capture for n, s in zip(CAPTURES, game.seats, strict=True)}
        for _ in range(6):
            game.play_to(b"PlayerDiscards")
        game.play_to(b"PlayerDraws 3")
        files["turn.mjs"] = game.save()
        while not any(r.startswith(b"Chow") for r in game.seats[3].requests):
            game.play_to(b"PlayerDiscards 3")
        game.step(hold="Bo")
        game.step(hold="Bo")
        files["claim-pending.mjs"] = game.save()
        game.play_to(b"HandScore")
        files["scoring.mjs"] = game.save()
        game.play_to(b"Settlement")
        return files | {"hand-02.mjs": (game.folder / "hand-02.mjs").read_bytes()}


@functools.cache
def _south_round():
    with _game(options=OPTION_FILE) as game:
        game.play_to(b"NewRound")
        while True:
            game.play_to(b"Settlement")
            if b" S 1 " in (save := game.save()):  # East has won once
                return {"between-hands.mjs": save}


@functools.cache
def _no_flowers():
    with _game(options="GameOption 0 Flowers bool 1020 1 0 off\n", ids=(3, 12, 5, 7)) as game:
        for start in (b"NewRound", b"PlayerDiscards", b"PlayerDiscards", b"PlayerDraws"):
            game.play_to(start)
        return {"no-flowers.mjs": game.save()}


@functools.cache
def _older_release():
    with _game(version="1.11") as game:
        game.play_to(b"PlayerDiscards")
        game.play_to(b"PlayerDraws 2")
        return {"v1.11-turn.mjs": game.save()}


def _wait_until_idle(process):
    """A write to a Unix socket wakes its reader at once, so one that sleeps has answered."""
    stat, deadline = Path(f"/proc/{process.pid}/stat"), time.monotonic() + PATIENCE
    while (state := stat.read_bytes().rpartition(b") ")[2][:1]) != b"S":
        assert state != b"Z" and time.monotonic() < deadline, f"{process.args} has stopped"
        time.sleep(0.0001)


def _unread(link):
    data = b""
    with suppress(BlockingIOError):
        while more := link.recv(65536, socket.MSG_DONTWAIT):
            data += more
    return data


def _frames(data):
    """The reference ends a message with CRLF, and a line inside one with LF."""
    return [frame + b"\r\n" for frame in data.split(b"\r\n")[:-1]]


class _Seat:
    """One robot, and the relay's connections to it and to the server."""

    def __init__(self, name, robot, to_robot, to_server):
        self.name, self.robot, self.to_robot, self.to_server = name, robot, to_robot, to_server
        self.capture = b""
        self.requests = deque()

    def deliver(self, notices):
        self.to_robot.sendall(b"".join(notices))
        _wait_until_idle(self.robot)
        requests = _frames(_unread(self.to_robot))
        self.capture += b"".join([*(b"S " + n for n in notices), *(b"C " + r for r in requests)])
        self.requests += requests


class _Game:
    def __init__(self, folder, server, seats):
        self.folder, self.server, self.seats = folder, server, seats

    def step(self, hold=None):
        """Pass on one request, and its answers. Returns what the first robot was told."""
        sender = next(seat for seat in self.seats if seat.requests and seat.name != hold)
        sender.to_server.sendall(sender.requests.popleft())
        _wait_until_idle(self.server)
        told = [_frames(_unread(seat.to_server)) for seat in self.seats]
        for seat, notices in zip(self.seats, told, strict=True):
            if notices:
                seat.deliver(notices)
        return told[0]

    def play_to(self, start):
        while not any(notice.startswith(start) for notice in self.step()):
            pass

    def save(self):
        self.seats[0].requests.appendleft(b"SaveState now\r\n")
        self.step()
        return (self.folder / "now.mjs").read_bytes()


@contextmanager
def _game(*flags, version="1.17", options="# defaults\n", ids=(1, 2, 3, 4)):
    programs = needs.reference(version)
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        (folder / "options").write_text(options)

        def start(program, *words):
            argv = [programs / program, *map(str, words)]
            process = subprocess.Popen(
                argv, cwd=folder, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
            )
            stack.enter_context(process)
            stack.callback(process.kill)
            return process

        server = start(
            "mj-server", "--server", "s", "--seed", 1, "--option-file", "options", *flags
        )
        assert server.stdout.readline() == b"OK: s\n"
        relay = stack.enter_context(socket.socket(socket.AF_UNIX))
        relay.settimeout(PATIENCE)
        relay.bind(str(folder / "relay"))
        relay.listen()
        seats = []
        for name, player_id in zip(NAMES, ids, strict=True):
            robot = start("mj-player", "--server", "relay", "--id", player_id, "--name", name)
            to_robot = stack.enter_context(relay.accept()[0])
            to_server = stack.enter_context(socket.socket(socket.AF_UNIX))
            to_server.connect(str(folder / "s"))
            seats.append(_Seat(name, robot, to_robot, to_server))
            seats[-1].deliver([])
        yield _Game(folder, server, seats)
