"""The examples in the pages on MJPF and other files run, and their tables are complete."""

import json
import re
import shlex
import shutil

import pytest

from mjserver import mjpf
from mjserver.records.option_file import read_option_file
from mjserver.records.presets import presets
from tests.records import schema
from tests.support.needs import ROOT

MJPF = "".join((ROOT / "docs" / name).read_text() for name in ("mjpf.md", "mjpf-format.md"))
FILES = (ROOT / "docs" / "files.md").read_text()


def examples(language):
    return re.findall(f"(?s)```{language}\n(.*?)```", MJPF + FILES)


@pytest.fixture
def checkout(command, tmp_path):
    shutil.copytree(ROOT / "saved-games", tmp_path / "saved-games")


def test_the_commands(command, checkout):
    for line in "".join(examples("sh")).splitlines():
        piped = ""
        for part in line.split("|"):
            program, *arguments = shlex.split(part, comments=True)
            ran = command(*arguments, stdin=piped.encode())
            assert (program, ran.status) == ("mjpf", 0), ran.err
            piped = ran.out


def test_the_other_examples(checkout, tmp_path):
    [python], [options], [event] = map(examples, ("python", "text", "json"))
    exec(python, {})
    (tmp_path / "options").write_text(options)
    wanted = {"ScoreLimit": 500, "SevenPairs": 1, "NumRounds": 2}
    assert read_option_file(tmp_path / "options") == wanted
    schema.VALIDATOR.evolve(schema=schema.PUBLISHED["$defs"]["event"]).validate(json.loads(event))


def test_the_tables_leave_nothing_out():
    defined = schema.PUBLISHED["$defs"]
    for name, event in defined["event"]["properties"].items():
        fields = [
            key if key in event.get("required", ()) else f"*{key}*" for key in event["properties"]
        ]
        assert f"| `{name}` | {', '.join(fields)} |" in MJPF
    assert all(f"`{name}" in MJPF for name in (*defined["classical"]["properties"], *mjpf.__all__))
    for name, (_, values) in presets().items():
        assert f"| `{name}` | {', '.join(f'{k} {v}' for k, v in values.items())} |" in FILES
