"""Start-up against importing the libraries, and loading a long save against a short one."""

import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from mjserver.records.files import load_file, save_game
from mjserver.records.people import Person
from mjserver.records.session import GameSession
from tests.support import games, needs
from tests.support.servers import started

RUNS = 15
LIBRARIES = [sys.executable, "-c", "import trio, attrs, cattrs, structlog"]


def timed(action):
    start = time.perf_counter()
    action()
    return time.perf_counter() - start


def start_up():
    argv = [*needs.command("mj-server"), "--server", "127.0.0.1:0"]
    start = time.perf_counter()
    with started(argv, stdout=subprocess.PIPE) as server:
        assert server.stdout.readline().startswith(b"OK")
        return time.perf_counter() - start


def load_per_hand(path, rounds):
    game = games.play(games.new_game(NumRounds=44), until=lambda g: g.standing.rounds == rounds)
    save_game(GameSession(game, tuple(Person(n, "P") for n in range(1, 5))), path)
    return min(timed(lambda: load_file(path)) for _ in range(5)) / len(game.history)


def main():
    runs = [(start_up(), timed(lambda: subprocess.run(LIBRARIES, check=True))) for _ in range(RUNS)]
    ours, theirs = map(statistics.median, zip(*runs, strict=True))
    print(f"start to OK {ours * 1e3:.0f} ms, imports {theirs * 1e3:.0f} ms: {ours / theirs:.2f}")
    with tempfile.TemporaryDirectory() as folder:
        short, long = (load_per_hand(Path(folder, "save.mjpf"), rounds) for rounds in (4, 40))
    print(f"a hand of 40 rounds {long * 1e3:.2f} ms, of 4 {short * 1e3:.2f} ms: {long / short:.2f}")


if __name__ == "__main__":
    main()
