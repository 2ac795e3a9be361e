"""What `mjpf` may replace, and who can read what it writes."""

import os
import sqlite3
import sys
from contextlib import closing
from pathlib import Path

import pytest
from attrs import evolve

from mjserver import mjpf
from mjserver.records.files import save_game
from mjserver.records.overwrite import irreplaceable
from mjserver.rules.wall import Schedule
from tests.records.games import new_game, play


@pytest.fixture
def game(command):
    save_game(play(new_game(2), steps=30), Path("early.mjpf"))
    save_game(play(new_game(2), steps=40), Path("later.mjpf"))
    save_game(play(new_game(3), steps=40), Path("other.mjpf"))


@pytest.mark.parametrize("name", ["out.mjpf", "out.mjs", "out.mjqr", "out.png"])
def test_a_save_is_replaced_only_by_more_of_its_game_or_by_force(name, command, game):
    for source in ("early.mjpf", "early.mjpf", "later.mjpf"):
        assert command("convert", source, name).status == 0
    before = Path(name).read_bytes()
    command("convert", "early.mjpf", name).refused(name, "--force")
    command("convert", "other.mjpf", name).refused(name, "--force")
    assert Path(name).read_bytes() == before
    assert command("convert", "other.mjpf", name, "--force").status == 0
    assert mjpf.read(Path(name).read_bytes()).data["game"]["seed"] == "3"


@pytest.mark.parametrize(
    "line",
    ["deal", "tournament --matches 2", "result game.mjpf", "branch game.mjpf --at 5 --seat E"],
)
def test_every_command_spares_saves_and_stores(line, command, save, game):
    with closing(sqlite3.connect("club.db")) as db:
        db.execute("CREATE TABLE games (number)")
    command(*line.split(), "-o", "other.mjpf").refused("--force")
    command(*line.split(), "-o", "club.db", "--force").refused("store")
    assert irreplaceable(Path("club.db")) == "a store"
    assert command(*line.split(), "-o", "other.mjpf", "--force").status == 0


def test_a_part_of_a_game_makes_way_for_another_while_the_whole_is_kept(command, save):
    for hand in (1, 2):
        assert command("result", save, "--hand", hand, "-o", "part").status == 0
    command("result", "-", "--hand", 1, "-o", "part", stdin=save.read_bytes()).refused("--force")


def test_a_damaged_save_is_spared_and_a_deal_or_a_log_is_not(command, game):
    command("convert", "early.mjpf", "early.mjs")
    for path in map(Path, ("early.mjpf", "early.mjs")):
        path.write_bytes(path.read_bytes()[:-30])
        assert irreplaceable(path) == "a saved game"
    Path("log").write_text("1 > Connect 1111 0 Ann\nPlayer 1 Ann\n")
    for name in ("log", "deal.mjpf", "deal.mjpf"):
        assert irreplaceable(Path(name)) is None
        assert command("deal", "-o", name).status == 0
    assert irreplaceable(Path(os.devnull)) is None


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no modes")
@pytest.mark.parametrize(
    ("line", "private"),
    [
        ("deal", True),
        ("result secret.mjpf", False),
        ("result secret.mjpf --challenge", True),
        ("branch secret.mjpf --at 5 --seat E", True),
        ("result seeded.mjpf", True),
    ],
)
def test_only_a_wall_that_is_done_with_is_open_to_others(line, private, command):
    session = play(new_game(), hands=1)
    save_game(session, Path("seeded.mjpf"))
    save_game(evolve(session, game=evolve(session.game, schedule=Schedule())), Path("secret.mjpf"))
    Path("out").touch()
    Path("out").chmod(0o644)
    assert command(*line.split(), "-o", "out").status == 0
    assert Path("out").stat().st_mode & 0o777 == (0o600 if private else 0o644)
