"""The wheel, installed in an empty environment and used from another folder."""

import json
import re
import shutil
import subprocess
import sys
import tomllib
import urllib.parse

import pytest
from packaging.requirements import Requirement
from packaging.version import Version

from tests.club.running import play_a_round, running_club
from tests.support.needs import ROOT, module
from tests.support.servers import PATIENCE, started
from tests.webtable.running import Site

PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
EXTRAS = {name: wants for name, wants in PROJECT["optional-dependencies"].items() if name != "test"}
IMPORT_EVERYTHING = """
import importlib, pkgutil
for name in ("protocol", "mjserver", "robots", "webtable"):
    for found in pkgutil.walk_packages(importlib.import_module(name).__path__, name + "."):
        if not found.name.endswith("__main__"):
            importlib.import_module(found.name)
"""
CHECK_ENVIRONMENTS = """
import gymnasium, gymnasium.utils.env_checker, pettingzoo.test, robots.env
pettingzoo.test.api_test(robots.env.env())
pettingzoo.test.seed_test(robots.env.env)
one_seat = gymnasium.make("mjserver/OneSeat-v0", against="basic")
gymnasium.utils.env_checker.check_env(one_seat.unwrapped)
"""


@pytest.fixture(autouse=True)
def compile_once(monkeypatch):
    monkeypatch.delenv("PYTHONDONTWRITEBYTECODE", raising=False)


def floors():
    """The lowest version that we declare of each dependency, those of users' extras included."""
    lowest = {}
    for wants in (PROJECT["dependencies"], *EXTRAS.values()):
        for want in map(Requirement, wants):
            (floor,) = [spec.version for spec in want.specifier if spec.operator == ">="]
            if not want.marker or want.marker.evaluate():
                lowest[want.name] = Version(floor)
    return lowest


def run(folder, *argv):
    done = subprocess.run([*map(str, argv)], cwd=folder, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def uv(folder, *words):
    return run(folder, module("uv").find_uv_bin(), *words)


def install(folder, *words):
    """Build the wheel, by way of the sdist, and install it in `folder`/venv."""
    uv(folder, "build", "--python", sys.executable, "--out-dir", "dist", ROOT)
    uv(folder, "venv", "--python", sys.executable, "venv")
    (wheel,) = folder.glob("dist/*.whl")
    uv(folder, "pip", "install", "--python", "venv", "--only-binary", ":all:", *words, wheel)
    return folder / "venv" / "bin"


def use_every_command(folder, programs):
    def output(name, *words):
        return run(folder, programs / name, *words)

    for name in PROJECT["scripts"]:
        assert "mjserver" in output(name, "--version")
        assert "Usage" in output(name, "--help")
    shutil.copy(ROOT / "saved-games" / "deal.png", folder)
    assert "12648430" in output("mjpf", "show", "deal.png")
    output("mjpf", "deal", "--seed", 271828, "-o", "new.png")
    assert "271828" in output("mjpf", "show", "new.png")
    assert "dragons" in output("mj-score", "--drawn", "[RD RD RD] 999B 456B SW SW 78C +9C").lower()
    assert "wizard" in output("mj-arena", "wizard", "basic", "--hands", 4, "--workers", 1)

    argv = [programs / "mj-server", "--server", "127.0.0.1:0", "--robots", 3]
    argv += ["--load-game", "deal.png", "--option-file", "quick"]
    with started(argv, cwd=folder, stdout=subprocess.PIPE, text=True) as server:
        output("mj-player", "--server", server.stdout.readline().split()[1], "--tier", "basic")
        assert "Game over" in server.communicate(timeout=PATIENCE)[0]
        assert server.returncode == 0

    argv = [programs / "mj-table", "--listen", "127.0.0.1:0", "--no-browser", "--data-dir", "data"]
    with started(argv, cwd=folder, stdout=subprocess.PIPE, text=True) as table:
        site = Site(table, table.stdout.readline().split()[1])
        assets = re.findall(r'(?:src|href)="([^"]+)"', site.fetch("/")[2])
        assert any(asset.endswith(".js") for asset in assets)
        for asset in (asset for asset in assets if not asset.endswith(".png")):
            assert site.fetch(urllib.parse.urljoin("/", asset))[0] == 200
        site.sit(site.lay(), hints=True).until(lambda state: state["advice"])
        site.stop()
        assert table.returncode == 0

    with running_club(folder / "club", program=[programs / "mj-club"]) as club:
        play_a_round(club, [club.organiser, *map(club.member, "ABC")])
        assert len(club.organiser.club("ratings", rules="classical")["standings"]) == 4
    assert "Olga" in output("mj-club", "export", "standings", "--data-dir", "club")


def test_every_command_works_from_the_wheel(tmp_path):
    programs = install(tmp_path, "--constraint", ROOT / "constraints.txt")
    use_every_command(tmp_path, programs)
    argv = [programs / "python", "-c", "import robots.env"]
    assert b"pip install '.[rl]'" in subprocess.run(argv, cwd=tmp_path, capture_output=True).stderr


def test_every_command_works_on_the_lowest_versions_that_we_declare(tmp_path):
    lowest = floors()
    wants = [f"{name}>={floor}" for name, floor in lowest.items()]
    programs = install(tmp_path, "--resolution", "lowest-direct", *wants)
    # A later Python has no wheels of some floors, and gets the lowest versions that have them.
    if PROJECT["requires-python"] == ">={}.{}".format(*sys.version_info):
        listed = json.loads(uv(tmp_path, "pip", "list", "--python", "venv", "--format", "json"))
        installed = {package["name"]: Version(package["version"]) for package in listed}
        assert {name: installed[name] for name in lowest} == lowest
    run(tmp_path, programs / "python", "-c", IMPORT_EVERYTHING)
    run(tmp_path, programs / "python", "-c", CHECK_ENVIRONMENTS)
    use_every_command(tmp_path, programs)


@pytest.mark.parametrize(
    ("version", "cause"), [("3, 10, 9", "too old"), ("2, 7, 18", "too old"), ("", "not installed")]
)
def test_run_says_when_python_will_not_do(tmp_path, monkeypatch, version, cause):
    for name in ("run", "pyproject.toml", "constraints.txt"):
        shutil.copy(ROOT / name, tmp_path)
    (tmp_path / "sitecustomize.py").write_text(f"import sys; sys.version_info = ({version})")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    monkeypatch.setenv("PYTHON", sys.executable if version else str(tmp_path / "python"))
    done = subprocess.run([tmp_path / "run", "mjpf"], capture_output=True, text=True)
    assert (done.returncode, done.stderr.count("\n")) == (1, 1)
    assert cause in done.stderr and "needs Python 3.11 or later" in done.stderr
    assert not (tmp_path / ".venv").exists()
