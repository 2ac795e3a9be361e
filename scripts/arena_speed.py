"""Compare mj-arena with the reference's server and four robots, all on one core. Linux only.

Usage: python scripts/arena_speed.py FOLDER_OF_THE_REFERENCE [GAMES]
"""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path


def play_reference(programs, games, folder, *flags):
    for seed in range(1, games + 1):
        address = ["--server", folder / "socket"]
        server = [programs / "mj-server", *address, "--seed", str(seed), "--id-order-seats", *flags]
        with subprocess.Popen(server, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as table:
            table.stdout.readline()
            robot = [programs / "mj-player", *address, "--id"]
            for player in [subprocess.Popen([*robot, who]) for who in "1234"]:
                player.wait()
            table.communicate()


def report(label, hands, play):
    began, before = time.monotonic(), os.times()
    play()
    seconds, after = time.monotonic() - began, os.times()
    cpu = sum(after[2:4]) - sum(before[2:4])
    print(f"{label:10} {hands / seconds:6.1f} hands a second, {hands / cpu:6.1f} a second of CPU")


def main(programs, games=40):
    os.sched_setaffinity(0, [max(os.sched_getaffinity(0))])
    programs, games = Path(programs), int(games)
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        # A log would slow the reference down, so its hands are counted in a run of their own.
        play_reference(programs, games, folder, "--logfile", folder / "log")
        hands = (folder / "log").read_bytes().count(b">cnx* NewHand")
        print(f"{hands} hands each, start-up included")
        report("reference", hands, lambda: play_reference(programs, games, folder))
    arena = [Path(sys.executable).with_name("mj-arena"), "basic", "--hands", str(hands)]
    report("mj-arena", hands, lambda: subprocess.run(arena, capture_output=True, check=True))


if __name__ == "__main__":
    main(*sys.argv[1:])
