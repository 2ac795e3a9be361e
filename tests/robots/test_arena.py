import json
import re
import statistics
import subprocess

import pytest
from click.testing import CliRunner

from mjserver import mjpf
from mjserver.records.documents.load import game_to_play
from mjserver.rules.options import Options
from mjserver.rules.position import Phase
from protocol.tiles import HIDDEN
from robots import Strategy
from robots.arena.contest import Contest
from robots.arena.table import play_out
from robots.cli.arena import arena
from tests.support import needs
from tests.support.servers import PATIENCE, serving

MINE = """
import random
from robots import Discard, MahJong, Strategy

class Dice(Strategy):
    def choose(self, view, moves):
        print("thinking aloud")
        return random.choice(moves)

class OwnDice(Strategy):
    def choose(self, view, moves):
        return random.Random(self.seed + view.serial).choice(moves)

class Travelled(OwnDice):
    rule_sets = ("classical", "mcr")

class Cheat(Strategy):
    def choose(self, view, moves):
        return MahJong() if view.seat == 2 and view.standing.wind else moves[0]

class Clumsy(Strategy):
    def choose(self, view, moves):
        return moves[99]
"""


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "mine.py").write_text(MINE)
    return tmp_path


def invoke(line):
    return CliRunner().invoke(arena, line.split())


def figures(text):
    rows = json.loads(text)["strategies"]
    return [{key: value for key, value in row.items() if "_ms" not in key} for row in rows]


def run(line):
    argv = line.split()
    return subprocess.run(
        [*needs.command(argv[0]), *argv[1:]],
        capture_output=True,
        text=True,
        timeout=PATIENCE * 3,
        check=True,
    ).stdout


def test_each_wall_is_played_from_all_four_seats():
    contest = Contest((), Options(), 9)
    assert len({contest.hand(number).wall for number in (5, 6, 7, 8)}) == 1
    assert contest.hand(4).wall != contest.hand(5).wall
    assert {contest.seating(number).index(0) for number in (5, 6, 7, 8)} == {0, 1, 2, 3}


def test_strategies_see_no_other_hand():
    class Nosy(Strategy):
        def choose(self, view, moves):
            others = [holding for holding in view.holdings if holding is not view.mine]
            assert {tile for h in others for tile in (*h.tiles, h.last_drawn)} == {HIDDEN}
            return moves[-1]

    hand = Contest((), Options(), 1).hand(1)
    play_out(hand, [Nosy()] * 4)
    assert hand.position.phase is Phase.OVER


def test_the_figures_are_those_of_the_hands():
    contest = Contest(("moderate", "basic", "basic", "basic"), Options(), 4)
    gains, wins, deal_ins = [], 0, 0
    for number in range(1, 13):
        contest.play(number, hand := contest.hand(number))
        seat, win = (number - 1) % 4, hand.position.win
        gains.append(hand.position.changes[seat])
        wins += bool(win) and win.seat == seat
        deal_ins += bool(win) and win.supplier == seat
    walls = [statistics.fmean(gains[first : first + 4]) for first in (0, 4, 8)]
    ours, theirs = figures(invoke("moderate basic --hands 11 --seed 4 --workers 1 --json").stdout)
    assert ours["points"] == pytest.approx(statistics.fmean(gains)) == -3 * theirs["points"]
    assert ours["margin"] == pytest.approx(1.96 * statistics.stdev(walls) / 3**0.5)
    assert (ours["wins"], ours["deal_ins"]) == (wins / 12, deal_ins / 12)
    assert gains[ours["best_hand"] - 1] == max(gains)


def test_any_number_of_workers_gives_one_result():
    line = "mine.py:Dice basic --hands 20 --json"
    alone = figures(invoke(f"{line} --workers 1").stdout)
    assert figures(run(f"mj-arena {line} --workers 2")) == alone


def test_a_dask_cluster_gives_the_same_result():
    distributed = needs.module("distributed")
    line = "mine.py:OwnDice basic --hands 20 --json"
    alone = figures(invoke(f"{line} --workers 1").stdout)
    place = {"host": "127.0.0.1", "protocol": "tcp", "dashboard_address": "127.0.0.1:0"}
    with distributed.LocalCluster(n_workers=1, processes=False, **place) as cluster:
        assert figures(run(f"mj-arena {line} --scheduler {cluster.scheduler_address}")) == alone


def test_a_saved_hand_is_the_one_that_was_played(folder):
    (folder / "rules").write_text("Flowers 0\n")
    result = invoke("moderate basic --hand 2 --save six.mjpf --option-file rules --json")
    (record,) = mjpf.read((folder / "six.mjpf").read_bytes()).hands
    assert not record.options.flowers
    assert record.final_position().changes[1] == figures(result.stdout)[0]["points"] != 0


def test_an_illegal_move_is_reported_with_the_seed_that_shows_it(folder):
    failed = invoke("mine.py:Cheat basic --seed 77 --workers 1")
    assert failed.exit_code == 1
    assert "Cheat chose MahJong(), which is not a legal move" in failed.stderr
    again = failed.stderr.split("add:")[1]
    assert again.split() == ["--seed", "77", "--hand", "7"]
    assert invoke(f"mine.py:Cheat basic {again} --save it.mjpf").stderr == failed.stderr
    (record,) = mjpf.read((folder / "it.mjpf").read_bytes()).hands
    assert 2 in record.final_position().awaited()


def test_an_exception_is_reported_with_its_place():
    failed = invoke("mine.py:Clumsy --workers 1")
    assert "return moves[99]" in failed.stderr
    assert "Clumsy raised IndexError" in failed.stderr.splitlines()[-1]


@pytest.mark.parametrize(
    ("line", "complaint"),
    [
        ("basic basic basic basic basic", "room for four"),
        ("expert", "neither a tier"),
        ("mine.py:Other", "no subclass"),
        ("basic --save x.mjpf", "needs --hand"),
        ("basic --hand 1 --save mine.py", "writes NAME.mjpf"),
        ("basic --scheduler tcp://127.0.0.1:port", "the cluster at"),
    ],
)
def test_bad_input_is_explained(line, complaint):
    assert complaint in invoke(line).stderr


def test_the_robot_in_the_docs_plays_in_the_arena_and_on_a_server(folder):
    page = (needs.ROOT / "docs/writing-robots.md").read_text("utf-8")
    source = re.search(r"```python\n(.*?)```", page, re.DOTALL)[1]
    assert len(source.splitlines()) < 30
    (folder / "my_robot.py").write_text(source)
    (folder / "short").write_text("NumRounds 1\n")
    contest, sitting = re.findall(r"^mj-.*my_robot\.py.*$", page, re.MULTILINE)[:2]
    table = invoke(contest.removeprefix("mj-arena") + " --hands 16 --workers 1").stdout
    wins = re.search(r"my_robot.py:MyRobot .*? ([\d.]+)%", table)
    assert float(wins[1]) > 0
    with serving(folder, "--robots", "3", "--tier", "basic", "--option-file", "short") as server:
        run(f"{sitting} --server {server.address}")
        assert server.wait() == 0


def test_another_rule_set_with_its_own_options_is_played_and_saved(folder):
    (folder / "easy").write_text("MinimumFaan 0\n")
    line = "wizard speed --rules HongKong --option-file easy --hand 2 --save one.mjpf --json"
    result = invoke(line)
    assert "wizard plays as veryGood" in result.stderr
    assert [row["strategy"] for row in figures(result.stdout)] == ["veryGood", "speed"]
    assert json.loads(result.stdout)["rules"] == "hongkong"
    options = game_to_play(mjpf.read((folder / "one.mjpf").read_bytes())).game.options
    assert (options.rules, options.value_of("MinimumFaan")) == ("hongkong", 0)


def test_a_strategy_plays_only_the_rule_sets_that_it_declares():
    refused = invoke("mine.py:Dice basic --rules mcr --hands 4 --workers 1")
    assert refused.exit_code == 1
    assert "Dice does not play Competition (MCR)" in refused.stderr
    assert invoke("mine.py:Travelled speed --rules mcr --hands 4 --workers 1").exit_code == 0
