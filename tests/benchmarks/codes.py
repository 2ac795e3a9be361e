"""How long the MJQR code of one whole hand is, and how often it fits one QR code."""

import statistics

from mjserver import mjpf
from mjserver.records.documents import write
from tests.records.games import new_game, play


def main():
    game = play(new_game(NumRounds=40))
    game.game.over = False
    for title, session in (("seed", game), ("wall", write.without_secrets(game))):
        numbers = range(1, len(session.game.history) + 1)
        sizes = [len(write.position(session, hand).code()) for hand in numbers]
        fit = sum(size <= mjpf.MAX_QR_BYTES for size in sizes) / len(sizes)
        print(
            f"{len(sizes)} hands with a {title}: median {statistics.median(sizes):,}, {fit:.0%} fit"
        )


if __name__ == "__main__":
    main()
