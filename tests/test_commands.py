"""The seven commands are alike, and none of them runs the Python files in a user's folder."""

import importlib
import re
import subprocess
import tomllib
from collections import defaultdict

import click
import pytest

from mjserver import __version__
from tests.support import commands
from tests.support.needs import ROOT, command
from tests.support.servers import PATIENCE, run_server
from tests.webtable.running import running

SCRIPTS = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]["scripts"]
MODULES = {name: importlib.import_module(to.partition(":")[0]) for name, to in SCRIPTS.items()}


def flags():
    """Every flag that some --help shows, with the name of its command."""
    for name, module in MODULES.items():
        found = [value for value in vars(module).values() if isinstance(value, click.Command)]
        found += [sub for group in found for sub in getattr(group, "commands", {}).values()]
        for parameter in (parameter for each in found for parameter in each.params):
            if isinstance(parameter, click.Option) and not parameter.hidden:
                yield name, parameter


@pytest.fixture
def attempt(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("mjserver.cli.serving.log_to", lambda *_, **__: None)
    return lambda line: commands.attempt(MODULES[line.split()[0]].main, *line.split()[1:])


@pytest.mark.parametrize("name", SCRIPTS)
def test_help_and_version_are_asked_for_alike(attempt, name):
    status, usage, _ = attempt(f"{name} -h")
    assert status == 0 and attempt(f"{name} --HELP") == (0, usage, "")
    assert attempt(f"{name} --version")[1].endswith(f" (mjserver) {__version__}\n")
    status, out, err = attempt(f"{name} --no-such-flag")
    assert (status, out) == (1, "") and "\nError: No such option" in err


def test_a_flag_takes_the_same_kind_of_value_in_every_command():
    values = defaultdict(set)
    for name, flag in flags():
        assert flag.help[0].isupper() or flag.help[0] == "-", (name, flag.opts)
        assert flag.help.endswith("."), (name, flag.opts)
        if flag.name not in ("rules", "tier"):  # some list their choices in the help instead
            metavar = flag.is_flag or flag.make_metavar(click.Context(click.Command(name)))
            values[max(flag.opts, key=len)].add(metavar)
    assert {flag: kinds for flag, kinds in values.items() if len(kinds) > 1} == {}


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        (
            ["mj-server", "mj-score 1C", "mj-arena basic", "mjpf deal"],
            "--option-file gone => gone: there is no such file, and the presets are ",
        ),
        (
            ["mj-server", "mj-score 1C", "mj-arena basic", "mjpf deal"],
            "--rules go => Invalid value for '--rules': 'go' is not one of classical, ",
        ),
        (
            ["mj-server", "mj-player", "mj-arena basic", "mjpf deal"],
            "--seed 0x10 => Invalid value for '--seed': a seed is a whole number ",
        ),
        (
            ["mj-server", "mj-player", "mj-table --server 127.0.0.1:0"],
            "--password-file gone => gone: No such file or directory",
        ),
        (["mj-server", "mj-club serve"], "--tls-key key => --tls-key needs --tls-cert"),
        (
            ["mj-table", "mj-club serve"],
            "--listen localhost => Invalid value for '--listen': it takes HOST:PORT",
        ),
        (
            ["mj-table", "mj-club serve"],
            "--clients 5000 => Invalid value for '--clients': a port needs its host, as in ",
        ),
    ],
)
def test_one_mistake_gets_one_answer_from_every_command(attempt, lines, message):
    mistake, answer = message.split(" => ")
    for line in lines:
        status, _, err = attempt(f"{line} {mistake}")
        assert (status, err.count("\n")) == (1, 1) and err.startswith(f"Error: {answer}"), line


@pytest.fixture
def crowded(tmp_path, monkeypatch):
    """A working folder whose files have the names of our packages, and of some that they use."""
    for name in ("protocol", "mjserver", "robots", "webtable", "signal", "random", "trio", "PIL"):
        (tmp_path / f"{name}.py").write_text(f"raise SystemExit('{name}.py was run')")
    monkeypatch.chdir(tmp_path)
    return tmp_path


def output(name, *words):
    done = subprocess.run(
        [*command(name), *words], capture_output=True, text=True, timeout=PATIENCE
    )
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout


def test_the_arenas_workers_run_only_the_files_that_a_strategy_imports(crowded):
    (crowded / "helper.py").write_text("from robots import Basic as Base")
    (crowded / "mine.py").write_text(
        "import os, helper\n"
        "class Mine(helper.Base):\n"
        "    def hand_ended(self, view):\n"
        "        assert 'PYTHONSAFEPATH' not in os.environ\n"
    )
    assert "Mine" in output("mj-arena", "mine.py:Mine", "basic", "--hands", "8", "--workers", "2")


def test_the_servers_children_run_none_of_a_users_files(crowded):
    flags = ("--robots", 4, "--tier", "basic", "--tables", 1, "--hand-history")
    deal = ROOT / "saved-games" / "deal.png"
    done = run_server(crowded, "--load-game", deal, "--option-file", "quick", *flags)
    assert done.returncode == 0 and not re.search("was run|warning|error", done.stderr)
    assert list(crowded.glob("*/hand-*.mjs"))


def test_the_browser_tables_workers_run_none_of_a_users_files(crowded):
    with running(crowded / "data") as site:
        site.lay((ROOT / "saved-games" / "deal.mjpf").read_bytes())
