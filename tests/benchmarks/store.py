"""What using a store costs in CPU time, with 20,000 finished games against 2,000."""

import tempfile
import time
from contextlib import ExitStack, closing
from functools import partial
from pathlib import Path

from attrs import evolve

from mjserver.store.readers import latest_games, list_games
from mjserver.store.rows import GameStatus
from mjserver.store.writer import Store
from tests.store.support import FULL_TABLE, put, session
from tests.support import games

SIZES = (2_000, 20_000)
RUNS = 25
TABLES = 10


def fill(path, size):
    finished, playing = session(NumRounds=1), session(hands=2)
    games.play(finished.game)
    with closing(Store(path)) as store:
        for number in range(size):
            put(store, finished, evolve(FULL_TABLE, game_id=f"{number}"), GameStatus.CLOSED)
            if number % 500 == 0:
                store.checkpoint()
        for _ in range(TABLES):
            put(store, playing)
    hands = size * len(finished.game.history)
    print(f"{size:,} games, {hands:,} hands: {path.stat().st_size / hands:,.0f} bytes a hand")


def start(path):
    with closing(Store(path)) as store:
        assert len(store.open_games()) == TABLES
        store.parked_games(100)


def cpu_time(action):
    before = time.process_time()
    action()
    return time.process_time() - before


def compare(what, actions):
    runs = [[cpu_time(action) for action in actions] for _ in range(RUNS)]
    small, large = map(min, zip(*runs, strict=True))
    print(f"{what}: {small * 1e3:.3f} ms, then {large * 1e3:.3f} ms: {large / small:.2f}")


def main():
    with tempfile.TemporaryDirectory() as folder, ExitStack() as opened:
        paths = [Path(folder, f"{size}.db") for size in SIZES]
        for path, size in zip(paths, SIZES, strict=True):
            fill(path, size)
        ids = [f"{number}" for number in range(0, 2000, 100)]
        compare(f"start with {TABLES} tables", [partial(start, path) for path in paths])
        compare("list the latest 100", [partial(list_games, path, 100) for path in paths])
        compare(f"find {len(ids)} by id", [partial(latest_games, path, ids) for path in paths])
        wholes, moves = [], []
        for path, hands in zip(paths, (3, 30), strict=True):
            store = opened.enter_context(closing(Store(path)))
            cursor = put(store, playing := session(hands=hands, NumRounds=40))
            wholes.append(
                partial(store.write, [(cursor, FULL_TABLE, playing, GameStatus.OPEN)], [])
            )
            moves.append(partial(store.write, [], [(cursor, "Ed5B")]))
        compare("write a game of 3 hands, then of 30", wholes)
        compare("write a move", moves)


if __name__ == "__main__":
    main()
