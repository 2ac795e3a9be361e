"""The page on the learning environment: its examples run, and its tables are true."""

import json
import re
import shlex
import subprocess
import sys

import attrs
import numpy as np
import pytest

from robots.env import MOVES, Decisions, env, fields
from tests.support.needs import ROOT, command

PAGE = (ROOT / "docs/learning-environment.md").read_text("utf-8")
PUPIL, *SHORT_EXAMPLES = re.findall(r"(?s)```python\n(.*?)```", PAGE)


def test_the_pupil_beats_basic_after_a_short_training(tmp_path):
    (tmp_path / "pupil.py").write_text(PUPIL)
    train, measure = re.search(r"(?m)^python (pupil.*)\nmj-arena (.*)", PAGE).groups()
    train, measure = train.replace("2000", "40"), measure.replace("2000", "160")
    subprocess.run([sys.executable, *shlex.split(train)], cwd=tmp_path, check=True)
    argv = [*command("mj-arena"), *shlex.split(measure), "--workers", "1", "--json"]
    pupil, _ = json.loads(subprocess.check_output(argv, cwd=tmp_path))["strategies"]
    assert pupil["points"] - pupil["margin"] > 0


@pytest.mark.parametrize("number", range(len(SHORT_EXAMPLES)))
def test_the_short_examples_run(number, monkeypatch, capsys):
    monkeypatch.chdir(ROOT)
    exec(SHORT_EXAMPLES[number], {})
    assert capsys.readouterr().out


def test_the_actions_are_listed():
    rows = re.findall(r"(?m)^\| (\d+)-?(\d*) \| `(\w+)`", PAGE)
    listed = [(n, kind) for low, high, kind in rows for n in range(int(low), int(high or low) + 1)]
    assert listed == [(action, type(move).__name__) for action, move in enumerate(MOVES)]


def test_the_fields_are_listed_in_order_with_their_shapes_and_bounds():
    highest = env().observation_space("player_0")["observation"].high
    rows = re.findall(r"(?m)^\| `(\w+)` \| ([\d, ]+) \| (\d+) \|", PAGE)
    assert rows == [
        (name, ", ".join(map(str, field.shape)), str(field.max()))
        for name, field in fields(highest).items()
    ]
    places = [field.ravel() for field in fields(np.arange(highest.size)).values()]
    assert np.concatenate(places).tolist() == list(range(highest.size))
    assert f"`observation` has {highest.size} numbers" in PAGE
    table = PAGE.split("| In `Decisions`")[1].split("\n\n")[0]
    assert re.findall(r"`(\w+)`", table) == list(attrs.fields_dict(Decisions))
