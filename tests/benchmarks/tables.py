"""Many tables on one server with a store, over loopback TCP: delay, CPU and memory.

Each table's players discard the tile that they drew, once a period, and pass at once.
"""

import gc
import heapq
import random
import resource
import selectors
import socket
import ssl
import statistics
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path

import click
import psutil
import trustme

from protocol.address import parse_address
from tests.support.servers import serving

HAND_DISCARDS = 70


class Table:
    def __init__(self, load, number, hurried):
        self.load, self.number = load, number
        self.hurried = hurried
        self.due = 0.0


class Player:
    """Reads no more than it must: the load's own time counts as the server's delay."""

    def __init__(self, table, seat, address):
        self.table, self.load, self.id = table, table.load, b"%d" % seat
        # One address has too few ports for 10,000 tables.
        source = (f"127.0.0.{2 + table.number // 2500}", 0)
        self.socket = socket.socket()
        self.socket.setsockopt(socket.IPPROTO_IP, 24, True)  # IP_BIND_ADDRESS_NO_PORT
        self.socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
        self.socket.bind(source)
        self.socket.connect((address.host, address.port))
        if self.load.tls:
            self.socket = self.load.tls.wrap_socket(self.socket, server_hostname=address.host)
            self.socket.setblocking(False)
        self.socket.send(b"Connect 1111 %d P@t%d\n" % (seat, table.number))
        self.unread, self.tiles, self.sent_at, self.unready = b"", [], None, 0
        self.opening = True

    def read(self):
        try:
            data = self.socket.recv(65536)
        except ssl.SSLWantReadError:  # only a session ticket has come
            return
        assert data, "the server closed a connection"
        now = time.perf_counter()
        *lines, self.unread = (self.unread + data).split(b"\r\n")
        for line in lines:
            kind, who, *rest = line.split(b" ")
            if who == self.id and kind in (b"PlayerDiscards", b"PlayerDoesntClaim"):
                self.load.answered(kind, now - self.sent_at)
            elif kind == b"PlayerDiscards":
                self.move(b"NoClaim %s\n" % rest[1])
            elif kind == b"PlayerDraws":
                if who == self.id:
                    self.tiles.append(rest[0])
                    if not self.opening:
                        self.wait_turn(now)
            elif kind != b"PlayerDoesntClaim":
                self.hear_rare(kind, who, now)

    def hear_rare(self, kind, who, now):
        assert kind != b"Error", who
        if kind == b"NewHand":
            self.tiles, self.opening = [], True
            if who == self.id:
                self.socket.send(b"DeclareSpecial --\n")
            self.east = who
        elif kind == b"PlayerDeclaresSpecial":
            if int(who) % 4 + 1 == int(self.id) and self.id != self.east:
                self.socket.send(b"DeclareSpecial --\n")
        elif kind == b"Pause":
            self.opening = who == b"0"
            if who == self.id:
                self.unready = 3
            else:
                self.socket.send(b"Ready\n")
        elif kind == b"PlayerReady" and self.unready:
            self.unready -= 1
            if not self.unready:
                self.wait_turn(now)

    def wait_turn(self, now):
        table, load = self.table, self.load
        if table.hurried:
            table.hurried -= 1
            self.discard()
        elif not table.due:
            load.waiting.append(self)
        else:
            table.due = max(now, table.due + load.period)
            heapq.heappush(load.turns, (table.due, table.number, self))

    def discard(self):
        self.move(b"Discard %s 0\n" % self.tiles.pop())

    def move(self, line):
        self.sent_at = time.perf_counter()
        self.socket.send(line)


class Load:
    def __init__(self, period, tls):
        self.period, self.tls = period, tls
        self.selector = selectors.DefaultSelector()
        self.turns, self.waiting = [], []
        self.delays, self.discards = [], 0

    def answered(self, kind, delay):
        self.delays.append(delay)
        self.discards += kind == b"PlayerDiscards"

    def run(self, until):
        while not until():
            now = time.perf_counter()
            while self.turns and self.turns[0][0] <= now:
                heapq.heappop(self.turns)[2].discard()
            for key, _ in self.selector.select(self.turns[0][0] - now if self.turns else 0.1):
                key.data.read()

    def seat(self, address, tables, hands, rng):
        """Bring every table to a random point of a hand, after so many whole hands."""
        for number in range(tables):
            table = Table(self, number, hands * HAND_DISCARDS + rng.randrange(HAND_DISCARDS))
            for seat in range(1, 5):
                player = Player(table, seat, address)
                self.selector.register(player.socket, selectors.EVENT_READ, player)
            self.run(lambda: len(self.waiting) > number - 50)  # noqa: B023
        self.run(lambda: len(self.waiting) == tables)

    def measure(self, seconds, rng):
        gc.disable()
        start = time.perf_counter()
        for player in self.waiting:
            player.table.due = start + rng.uniform(0, self.period)
            heapq.heappush(self.turns, (player.table.due, player.table.number, player))
        self.delays, self.discards = [], 0
        self.run(lambda: time.perf_counter() > start + seconds)


@click.command(help=__doc__)
@click.option("--tables", default=2000, show_default=True)
@click.option("--seconds", default=30.0, show_default=True)
@click.option(
    "--period", default=2.0, show_default=True, help="Seconds between a table's discards."
)
@click.option(
    "--hands", default=0, show_default=True, help="Whole hands to play at each table first."
)
@click.option("--tls", is_flag=True, help="Have every player connect with TLS.")
def main(tables, seconds, period, hands, tls):
    _, most = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (most, most))
    flags = ("--tables", tables, "--store", "games.db", "--id-order-seats")
    rng, load = random.Random(1), Load(period, ssl.create_default_context() if tls else None)
    with ExitStack() as opened:
        folder = Path(opened.enter_context(tempfile.TemporaryDirectory()))
        if tls:
            authority = trustme.CA()
            authority.configure_trust(load.tls)
            issued = authority.issue_cert("127.0.0.1")
            issued.private_key_and_cert_chain_pem.write_to_path(folder / "both.pem")
            flags += ("--tls-cert", "both.pem")
        server = opened.enter_context(serving(folder, *flags))
        process = psutil.Process(server.process.pid)
        empty = process.memory_info().rss
        load.seat(parse_address(server.address), tables, hands, rng)
        cpu = sum(process.cpu_times()[:2])
        load.measure(seconds, rng)
        cpu = sum(process.cpu_times()[:2]) - cpu
        memory = (process.memory_info().rss - empty) / tables / 1024
    cuts = statistics.quantiles(load.delays, n=100)
    print(f"{tables} tables, {load.discards / seconds:.0f} discards a second")
    print(f"move to answer: median {cuts[49] * 1e3:.2f} ms, p99 {cuts[98] * 1e3:.2f} ms")
    print(f"CPU per discard: {cpu / load.discards * 1e6:.0f} us")
    print(f"memory per table: {memory:.1f} KiB")


if __name__ == "__main__":
    main()
