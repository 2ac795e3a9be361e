"""mj-club at the size of a large club.

python -m tests.benchmarks.club fill FOLDER      make a large club, and one a tenth of its size
python -m tests.benchmarks.club pages FOLDER     what each page and export costs in the two
python -m tests.benchmarks.club tables           the delay at many tables of a new club
"""

import gc
import json
import mmap
import random
import sqlite3
import statistics
import struct
import sys
import tempfile
import time
from contextlib import ExitStack, closing
from http.client import HTTPConnection
from pathlib import Path

import click
import psutil
from attrs import evolve

from mjserver.club.club import Club
from mjserver.records.people import Person
from mjserver.store import club_rows as rows
from mjserver.store.rows import GameStatus, StoredPlayer
from mjserver.store.writer import Store
from mjserver.table.access import FIRST_MEMBER_ID
from mjserver.table.credentials import digest
from tests.benchmarks.browsers import Browsers
from tests.club.running import running_club
from tests.store.support import TABLE, put, session
from tests.webtable.running import FRIEND

SIZES = {"small": (100, 10_000), "large": (1_000, 100_000)}
"""Members and finished games."""
HANDS = 4
REQUESTS = 40
LONGEST_HOLD = struct.Struct("d")
WATCHING_THE_LOOP = """
import mmap, struct, sys, time, trio
from webtable.club.cli import main

async def watch(shared):
    while True:
        asleep = time.perf_counter()
        await trio.sleep(0.001)
        late = time.perf_counter() - asleep - 0.001
        struct.pack_into("d", shared, 0, max(late, *struct.unpack_from("d", shared)))

async def watched(serve, *arguments):
    trio.lowlevel.spawn_system_task(watch, mmap.mmap(file.fileno(), 8))
    await serve(*arguments)

file, run = open(sys.argv.pop(1), "r+b"), trio.run
trio.run = lambda *arguments: run(watched, *arguments)
main()
"""
FOLDER = click.argument("folder", type=click.Path(path_type=Path))


@click.group()
def main():
    pass


@main.command()
@FOLDER
def fill(folder):
    for name, size in SIZES.items():
        (folder / name).mkdir(parents=True)
        make_club(folder / name, *size)


def make_club(folder, members, games):
    """Half of the games are rated, and half are the rounds of one season that has everybody."""
    ids, chance = range(FIRST_MEMBER_ID, FIRST_MEMBER_ID + members), random.Random(1)
    seatings = [chance.sample(ids, 4) for _ in range(games)]
    a_round = members // 10
    with closing(Store(path := folder / "club.sqlite")) as store:
        Club([], store.change_club).set_url("")
        club = [rows.Season(1, "Season", "classical", {}, "places")]
        for m in ids:
            club += [rows.Member(m, f"Member {m}", 0, organiser=m == FIRST_MEMBER_ID)]
            club += [rows.Device(digest(f"cookie{m}"), m, "Phone", 0)]
        for n in range(games // 2 // a_round):
            tables = seatings[2 * n * a_round + 1 : 2 * (n + 1) * a_round : 2]
            club += [rows.Round(n + 1, 1, 0, None, tuple(map(tuple, tables)), ())]
        store.change_club(club, [])
        played = session(hands=HANDS, moves=0)
        played.game.over = True
        players = tuple(StoredPlayer(Person(n + 1, "P"), n, "page") for n in range(4))
        table = evolve(TABLE, players=players, label="rated", binding=True)
        put(store, played, table, GameStatus.CLOSED)
    with closing(sqlite3.connect(path)) as db, db:
        copy_the_first_game(db, seatings, a_round)


def copy_the_first_game(db, seatings, a_round):
    """Each copy has its own members, totals and time."""
    db.execute("PRAGMA synchronous = OFF")
    db.execute("CREATE TEMP TABLE copies (n INTEGER PRIMARY KEY)")
    db.executemany("INSERT INTO copies VALUES (?)", ([n] for n in range(2, len(seatings) + 1)))
    own = {"number": "n", "game": "n", "game_id": "'game' || n", "total": "random() % 1000"}
    for table in ("games", "game_players", "hands", "hand_players"):
        columns = [name for (name,) in db.execute("SELECT name FROM pragma_table_info(?)", [table])]
        first = f"(SELECT * FROM {table} WHERE {columns[0]} = 1)"
        chosen = ", ".join(own.get(name, name) for name in columns)
        db.execute(f"INSERT INTO {table} SELECT {chosen} FROM copies CROSS JOIN {first}")
    for n, members in enumerate(seatings):
        label = f"round {n // 2 // a_round + 1}" if n % 2 else "rated"
        finished = time.strftime("%Y-%m-%d %H:%M:%S", time.gmtime(1.6e9 + 600 * n))
        db.execute("REPLACE INTO club_games VALUES (?, ?, ?, ?)", (n + 1, label, finished, n + 1))
        seats = [(n + 1, place, member) for place, member in enumerate(members)]
        db.executemany("INSERT INTO game_members VALUES (?, ?, ?)", seats)


def signed_in(site, folder, member):
    with closing(sqlite3.connect(folder / "club.sqlite")) as db:
        (key,) = db.execute("SELECT key FROM club").fetchone()
    visitor = site.visitor()
    visitor.headers = {"Cookie": f"mj-club-{key}=cookie{member}"}
    return visitor


class WatchedClub:
    """A server with a task that wakes each millisecond, and notes how late it has been."""

    def __init__(self, folder, opened):
        (note := folder / "longest-hold").write_bytes(bytes(LONGEST_HOLD.size))
        self._shared = mmap.mmap(opened.enter_context(note.open("r+b")).fileno(), 0)
        program = [sys.executable, "-c", WATCHING_THE_LOOP, note]
        site = opened.enter_context(running_club(folder, program=program))
        self.organiser, self.holds = signed_in(site, folder, FIRST_MEMBER_ID), {}
        self.timed("the first tally", lambda: self.organiser.club("season", id=1), aloud=True)

    def timed(self, name, act, aloud=False):
        LONGEST_HOLD.pack_into(self._shared, 0, 0)
        started = time.perf_counter()
        act()
        seconds = time.perf_counter() - started
        time.sleep(0.003)
        (held,) = LONGEST_HOLD.unpack_from(self._shared)
        self.holds[name] = max(held, self.holds.get(name, 0))
        if aloud:
            print(f"{name}: {seconds:.1f} s, holding the loop for {held * 1e3:.1f} ms")
        return seconds

    def page(self, name, asked):
        """After a change, so that no answer that the server has kept will do."""
        self.organiser.club("mute", id=FIRST_MEMBER_ID, on=False)
        body = json.dumps(asked)

        def ask():
            assert self.organiser.fetch(f"/api/club/{name.split()[0]}", body)[0] == 200

        return self.timed(name, ask)

    def download(self, name):
        with closing(HTTPConnection(self.organiser.host)) as connection:
            connection.request("GET", f"/api/club/export/{name}", headers=self.organiser.headers)
            answer = connection.getresponse()
            assert answer.status == 200
            while answer.read(2**20):
                pass


@main.command()
@FOLDER
@click.option("--exports", default="members.csv games.csv hands.csv standings.json")
def pages(folder, exports):
    asked = {
        "lobby": {},
        "member": {"id": FIRST_MEMBER_ID + 7},
        "games of a member": {"member": FIRST_MEMBER_ID + 7},
        "games by date": {"until": "2020-10-01 00:00:00"},
        "season": {"id": 1},
        "ratings": {"rules": "classical"},
        "members": {},
    }
    with ExitStack() as opened:
        _, large = clubs = [WatchedClub(folder / name, opened) for name in SIZES]
        for name, body in asked.items():
            times = [[club.page(name, body) for club in clubs] for _ in range(REQUESTS)]
            less, more = map(statistics.median, zip(*times, strict=True))
            print(
                f"{name}: {less * 1e3:.1f} ms, then {more * 1e3:.1f} ms: {more / less:.2f};",
                f"holding the loop for {large.holds[name] * 1e3:.1f} ms",
            )
        for name in exports.split():
            large.timed(name, lambda name=name: large.download(name), aloud=True)


@main.command()
@click.option("--tables", "count", default=200)
@click.option("--period", default=2.0, help="Seconds from one discard at a table to the next.")
@click.option("--seconds", default=30.0)
def tables(count, period, seconds):
    with ExitStack() as opened:
        folder = Path(opened.enter_context(tempfile.TemporaryDirectory()))
        make_club(folder, max(10, 4 * count), 1)
        site = opened.enter_context(running_club(folder))
        browsers = opened.enter_context(closing(Browsers(period)))
        members = [signed_in(site, folder, FIRST_MEMBER_ID + n) for n in range(4 * count)]
        members[0].club("season", id=1)
        setup = {"opponents": [FRIEND] * 3, "rated": True}
        setup["options"] = {"Timeout": int(period)}  # a pass is held for less than that
        games = [host.lay(**setup)["game"] for host in members[::4]]
        for n, game in enumerate(games):
            browsers.seat(game, members[4 * n : 4 * n + 4])
        gc.freeze()
        browsers.begin()
        browsers.play(2 * period)
        server = psutil.Process(site.process.pid)
        before = sum(server.cpu_times()[:2])
        delays = sorted(browsers.play(seconds))
        cpu = (sum(server.cpu_times()[:2]) - before) / seconds
        memory = server.memory_info().rss
    p50, p99 = (delays[int(len(delays) * share)] * 1e3 for share in (0.5, 0.99))
    print(
        f"{count} tables, {len(delays) / 4 / seconds:.0f} discards a second: p50 {p50:.1f} ms,",
        f"p99 {p99:.1f} ms, longest {delays[-1] * 1e3:.0f} ms;",
        f"{cpu:.0%} of a core, {memory / 2**20:.0f} MiB",
    )


if __name__ == "__main__":
    main()
