"""Measure mj-arena's hands a second on one core, beside the reference or another release.

Linux only. Each run is a whole process, so its start-up is included.
"""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import click

_EXISTING = click.Path(exists=True, path_type=Path)
_HANDS_A_GAME = 20
"""Roughly, in the reference's four rounds."""


def play_arena(command: Path, tier: str, hands: int) -> None:
    flags = ["--hands", str(hands), "--workers", "1"]
    subprocess.run([command, tier, *flags], stdout=subprocess.DEVNULL, check=True)


def play_reference(programs: Path, games: int, folder: Path, *flags: str) -> None:
    address = ["--server", str(folder / "socket")]
    for seed in range(1, games + 1):
        server = [
            f"{programs}/mj-server",
            *address,
            "--seed",
            str(seed),
            "--id-order-seats",
            *flags,
        ]
        with subprocess.Popen(server, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as table:
            assert table.stdout
            table.stdout.readline()
            robot = [f"{programs}/mj-player", *address, "--id"]
            for player in [subprocess.Popen([*robot, who]) for who in "1234"]:
                player.wait()
            table.communicate()


def count_reference_hands(programs: Path, games: int, folder: Path) -> int:
    """A log would slow the reference down, so this is a run of its own."""
    play_reference(programs, games, folder, "--logfile", str(folder / "log"))
    return (folder / "log").read_bytes().count(b">cnx* NewHand")


def seconds_for(play: Callable[[], None]) -> tuple[float, float]:
    """By the clock, and of the children's CPU."""
    began, before = time.monotonic(), os.times()
    play()
    return time.monotonic() - began, sum(os.times()[2:4]) - sum(before[2:4])


@click.command(help=__doc__)
@click.option("--tier", default="moderate", show_default=True, help="Plays all four seats.")
@click.option("--hands", type=click.IntRange(min=_HANDS_A_GAME), default=1000, show_default=True)
@click.option("--runs", type=click.IntRange(min=1), default=3, show_default=True)
@click.option("--release", type=_EXISTING, help="Another installation's mj-arena.")
@click.option("--reference", type=_EXISTING, help="The folder of xmj's programs.")
def main(tier: str, hands: int, runs: int, release: Path | None, reference: Path | None) -> None:
    os.sched_setaffinity(0, [max(os.sched_getaffinity(0))])
    hands -= hands % 4
    ours = Path(sys.executable).with_name("mj-arena")
    players = {"mj-arena": (hands, partial(play_arena, ours, tier, hands))}
    if release:
        players["release"] = hands, partial(play_arena, release, tier, hands)
    with tempfile.TemporaryDirectory() as folder:
        if reference:
            games = reference, hands // _HANDS_A_GAME, Path(folder)
            players["reference"] = count_reference_hands(*games), partial(play_reference, *games)
        # In turns, so that a change in the machine's load falls on all alike.
        times = [[seconds_for(play) for _, play in players.values()] for _ in range(runs)]
    for (name, (played, _)), own in zip(players.items(), zip(*times, strict=True), strict=True):
        clock, cpu = (played / statistics.median(each) for each in zip(*own, strict=True))
        click.echo(f"{name:10} {clock:6.1f} hands a second, {cpu:6.1f} a second of CPU")


if __name__ == "__main__":
    main()
