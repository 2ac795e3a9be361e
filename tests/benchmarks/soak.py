"""Clients come, play, go, stall and send rubbish, while the server's size is noted each minute."""

import random
import select
import tempfile
import time
from contextlib import suppress
from itertools import count
from pathlib import Path

import click
import psutil

from protocol import requests as rq
from tests.support.servers import Client, serving

CLIENTS = 120
TABLES = 40


def newcomer(address, number, rng):
    """A client, when it will leave, and whether it plays until then."""
    client, kind = Client(address), rng.random()
    if kind < 0.8:
        client.say(rq.UseToken("") if kind < 0.1 else b"", rq.Connect(1111, 0, f"P{number % 200}"))
    elif kind < 0.85:
        client.say(rq.Watch(""))
    elif kind < 0.95:
        client.say(rng.randbytes(rng.randrange(8000)))
    else:
        client.say(b"Connect 11")
    return client, time.monotonic() + rng.expovariate(1 / 8), kind < 0.85 and rng.random() < 0.9


def stir(clients, rng):
    playing = [client for client, _, plays in clients if plays and not client.gone]
    for client in select.select(playing, [], [], 0.01)[0]:
        client.read()
        with suppress(OSError):
            client.act()
            if rng.random() < 0.005:
                client.say(
                    rng.choice([b"SendMessage 0 hi\n", b"Pung 3\n", b"\xff\n", b"SaveState\n"])
                )
        client.heard.clear()


@click.command(help=__doc__)
@click.option("--minutes", default=10, show_default=True)
def main(minutes):
    rng, numbers, clients = random.Random(1), count(), []
    flags = ("--tables", TABLES, "--store", "games.db", "--stand-in", 2, "--abandon-after", 3)
    with (
        tempfile.TemporaryDirectory() as folder,
        serving(
            Path(folder), *flags, "--tier", "basic", "--timeout", 1, "--option-file", "quick"
        ) as server,
    ):
        process = psutil.Process(server.process.pid)
        for minute in range(1, minutes + 1):
            end = time.monotonic() + 60
            while (now := time.monotonic()) < end:
                for client, leaves, _ in clients:
                    if now > leaves:
                        client.close()
                clients = [entry for entry in clients if now <= entry[1]]
                if len(clients) < CLIENTS:
                    clients.append(newcomer(server.address, next(numbers), rng))
                stir(clients, rng)
            robots = sum(child.memory_info().rss for child in process.children())
            print(
                f"minute {minute}: {process.memory_info().rss / 2**20:.1f} MiB, "
                f"{process.num_fds()} descriptors, robots {robots / 2**20:.0f} MiB, "
                f"{server.stdout.count('] Hand ')} hands, {next(numbers)} clients"
            )
        assert server.stop() == 0
        assert "Traceback" not in server.stderr, server.stderr[server.stderr.find("Traceback") :][
            :3000
        ]


if __name__ == "__main__":
    main()
