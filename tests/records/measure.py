"""The figures in docs/mjpf.md: `python -m tests.records.measure`."""

import statistics
import time
import timeit

from mjserver import mjpf
from mjserver.records.documents import making
from mjserver.records.files import load_bytes
from tests.records.games import new_game, play


def measure(rounds):
    saved = play(new_game(NumRounds=rounds))
    data, hands = making.resume(saved).json().encode(), len(saved.game.history)
    seconds = min(
        timeit.repeat(lambda: load_bytes(data, "save"), timer=time.process_time, number=1)
    )
    print(f"{rounds} rounds, {hands} hands: {len(data):,} bytes", end=", ")
    print(f"{seconds / hands * 1000:.1f} ms of CPU a hand to load")
    return saved


if __name__ == "__main__":
    measure(4)
    long = measure(40)
    long.game.over = False
    for title, saved in (("seed", long), ("wall", making.without_secrets(long))):
        numbers = range(1, len(saved.game.history) + 1)
        sizes = [len(making.position(saved, hand).code()) for hand in numbers]
        fit = sum(size <= mjpf.MAX_QR_BYTES for size in sizes) / len(sizes)
        print(
            f"One hand with its {title}: median {statistics.median(sizes):,} bytes, {fit:.0%} fit"
        )
