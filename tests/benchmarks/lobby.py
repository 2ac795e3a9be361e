"""The CPU time of a visit to mj-table's start page, with 20,000 finished games against 2,000."""

import statistics
import tempfile
from contextlib import ExitStack, closing
from pathlib import Path

import psutil
from attrs import evolve

from mjserver.store.rows import GameStatus
from mjserver.store.writer import Store
from mjserver.table.credentials import digest
from tests.store.support import FULL_TABLE, put, session
from tests.support import games
from tests.webtable.running import running
from webtable.messages import MAX_LISTED

SIZES = (2_000, 20_000)
ROUNDS = 7
VISITS = 20


def fill(folder, size):
    """Returns the keys of as many of the games as a page lists."""
    finished = session(NumRounds=1)
    games.play(finished.game)
    folder.mkdir()
    with closing(Store(folder / "games.sqlite")) as store:
        for n in range(size):
            table = evolve(FULL_TABLE, game_id=f"{n}", invitation_hash=digest(f"invite{n}"))
            put(store, finished, table, GameStatus.CLOSED)
            if n % 500 == 0:
                store.checkpoint()
    return [{"game": f"{n}", "invite": f"invite{n}"} for n in range(0, size, size // MAX_LISTED)]


def cpu_a_visit(site, keys):
    """Of the whole process, its threads included."""
    process = psutil.Process(site.process.pid)
    before = sum(process.cpu_times()[:2])
    for _ in range(VISITS):
        assert all(site.ask("look", keys=keys))
    return (sum(process.cpu_times()[:2]) - before) / VISITS


def main():
    with tempfile.TemporaryDirectory() as root, ExitStack() as opened:
        sites = []
        for size in SIZES:
            keys = fill(folder := Path(root, f"{size}"), size)
            sites.append((opened.enter_context(running(folder)), keys))
        rounds = [[cpu_a_visit(*site) for site in sites] for _ in range(ROUNDS)]
    small, large = map(statistics.median, zip(*rounds, strict=True))
    ratio = large / small
    print(
        f"{MAX_LISTED} games listed: {small * 1e3:.1f} ms, then {large * 1e3:.1f} ms: {ratio:.2f}"
    )


if __name__ == "__main__":
    main()
