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
from robots.tiers import strategy_for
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

class Quitter(Strategy):
    def choose(self, view, moves):
        raise SystemExit(0)

class Meddler(Strategy):
    def choose(self, view, moves):
        if isinstance(moves[-1], Discard):
            view.mine.counts[moves[-1].tile] -= 1
        return moves[0]

class Inexact(Strategy):
    def choose(self, view, moves):
        return Discard(float(moves[0].tile)) if isinstance(moves[0], Discard) else moves[0]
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
        seated = [strategy_for(contest.entrants[who]) for who in contest.seating(number)]
        play_out(hand := contest.hand(number), seated)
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
    assert "West's view, South round" in failed.stderr
    again = failed.stderr.split("add:")[1]
    assert again.split() == ["--seed", "77", "--hand", "7"]
    assert invoke(f"mine.py:Cheat basic {again} --save it.mjpf").stderr == failed.stderr
    (record,) = mjpf.read((folder / "it.mjpf").read_bytes()).hands
    assert 2 in record.final_position().awaited()


def test_a_move_that_equals_a_legal_one_is_played():
    assert invoke("mine.py:Inexact basic --hand 1").exit_code == 0


def test_a_log_is_replaced_only_once_there_is_a_hand_for_it(folder):
    invoke("mine.py:Cheat basic --seed 77 --workers 1 --log log")
    assert invoke("mine.py:Cheat basic --seed 77 --hand 7 --log log").exit_code == 1
    assert len((folder / "log").read_text().splitlines()) == 6
    invoke("basic --hand 9 --log log")
    assert json.loads((folder / "log").read_text())["hand"] == 9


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
        ("basic moderate --against basic --hand 1 --save x.mjpf", "use --save-dir"),
        ("basic --log mine.py", "not an arena log"),
        ("basic --save-dir mine.py", "is a file"),
        ("basic --move-time nan", "must be a number"),
        ("mine.py:Dice,depth", "CLASS,NAME=VALUE"),
        ("mine.py:Dice,depth=2 --workers 1", "cannot be made from a seed and depth"),
        ("mine.py:Quitter --workers 1", "Quitter raised SystemExit(0)"),
        ("mine.py:Meddler basic --hands 8 --workers 1", "has changed its view"),
        ("cmd:", "a command must follow"),
        ("cmd:no-such-robot", "no program called no-such-robot"),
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


def test_a_comparison_is_paired_and_its_log_and_saves_are_its_hands(folder):
    line = "moderate basic speed --against basic --hands 8 --workers 1 --json"
    report = json.loads(invoke(f"{line} --log hands.jsonl --save-dir all/hands").stdout)
    logged = [json.loads(text) for text in (folder / "hands.jsonl").read_text().splitlines()]
    assert [(each["hand"], each["table"]) for each in logged] == [
        (hand, table) for hand in range(1, 9) for table in (1, 2, 3)
    ]
    gains, walls = {1: [], 2: [], 3: []}, {}
    for each in logged:
        (record,) = mjpf.read((folder / "all/hands" / each["file"]).read_bytes()).hands
        end, seat = record.final_position(), each["first_seat"]
        assert each["points"] == list(end.changes)
        assert each["winners"] == [win.seat for win in end.wins]
        assert each["dealt_in"] == (end.win and end.win.supplier)
        assert seat == (each["hand"] - 1) % 4
        assert each["strategies"].pop(seat) == line.split()[each["table"] - 1]
        assert each["strategies"] == ["basic"] * 3
        assert walls.setdefault(each["hand"], record.wall) == record.wall
        gains[each["table"]].append(end.changes[seat])
    gaps = [one - other for one, other in zip(gains[1], gains[2], strict=True)]
    by_wall = [statistics.fmean(gaps[:4]), statistics.fmean(gaps[4:])]
    first, alike, _ = report["differences"]
    assert first == {
        "first": "moderate",
        "second": "basic",
        "points": pytest.approx(statistics.fmean(gaps)),
        "margin": pytest.approx(1.96 * statistics.stdev(by_wall) / 2**0.5),
    }
    # These two make the same moves, which only a paired comparison can show with no margin.
    assert alike == {"first": "moderate", "second": "speed", "points": 0, "margin": 0}
    assert report["strategies"][0]["margin"] > 0


LATE_IMPORT = """
from robots import Strategy
from robot_brain import Brain as First

class Brain(Strategy):
    def choose(self, view, moves):
        from robot_brain import Brain
        from robot_parts.late import Brain as Late

        assert Brain is First is Late
        return Late().choose(view, moves)
"""


def test_two_versions_of_a_robot_import_their_own_files(folder):
    for version, tier in (("old", "Basic"), ("new", "Moderate")):
        (folder / version / "robot_parts").mkdir(parents=True)
        for name in ("robot_brain.py", "robot_parts/late.py"):
            (folder / version / name).write_text(f"from robots import {tier} as Brain")
        (folder / version / "robot.py").write_text(LATE_IMPORT)
    rest = "--against basic --hands 4 --json --workers"
    ours = figures(run(f"mj-arena old/robot.py:Brain new/robot.py:Brain {rest} 2"))
    tiers = figures(invoke(f"basic moderate {rest} 1").stdout)
    assert [row["points"] for row in ours] == [row["points"] for row in tiers]
    assert ours[0]["points"] != ours[1]["points"]


COUNTER = """
from robots import Basic

class Forgetful(Basic):
    def __init__(self, seed, **arguments):
        super().__init__(seed)
        print("made with", arguments)

    def hand_ended(self, view):
        print("result", self.seed, view.changes[view.seat])

class Kept(Forgetful):
    persistent = True
"""


def test_a_strategy_has_its_arguments_and_results_and_is_kept_if_it_asks(folder):
    (folder / "counter.py").write_text(COUNTER)
    rest = "moderate --hands 20 --workers 1 --log log"
    kept = invoke(f"counter.py:Kept,path=C:/a,b.pt,depth=2,rate=1e-3,quick=False {rest}").stderr
    fresh = invoke(f"counter.py:Forgetful {rest}").stderr
    given = {"path": "C:/a,b.pt", "depth": 2, "rate": 0.001, "quick": False}
    assert re.findall("made with (.*)", kept) == [str(given)]
    assert fresh.count("made with") == 20
    results = re.findall(r"result (\d+) (.*)", kept)
    assert results == re.findall(r"result (\d+) (.*)", fresh)
    logged = map(json.loads, (folder / "log").read_text().splitlines())
    assert [int(gain) for _, gain in results] == [e["points"][e["first_seat"]] for e in logged]


def test_the_robot_in_the_docs_with_a_checkpoint_is_compared(folder):
    page = (needs.ROOT / "docs/writing-robots.md").read_text("utf-8")
    (folder / "careful.py").write_text(re.findall(r"(?s)```python\n(.*?)```", page)[1])
    (folder / "risks.json").write_text(re.search(r"(?s)```json\n(.*?)```", page)[1])
    (line,) = re.findall(r"(?m)^mj-arena (careful\.py.*)", page)
    result = invoke(f"{line} --hands 8 --workers 1")
    assert re.search(r"minus moderate: [-+][\d.]+ ±[\d.]+ points a hand", result.stdout)
    assert "8 hands" in result.stderr
