"""The commands behind the tiers' figures in docs/robots.md run, here on a few hands."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support import needs

PAGE = (needs.ROOT / "docs/robots.md").read_text("utf-8")


@pytest.mark.parametrize("start", ["mj-arena wizard", "python -m scripts.training.replays"])
def test_the_first_such_command_runs(start):
    command = re.search(f"^{start} .*", PAGE, re.M)[0]
    command = re.sub(r"--replays \d+", "--replays 1", re.sub(r"--hands \d+", "--hands 4", command))
    if "tools/reference" in command:
        needs.reference()
        command += " --workers 1"
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    output = subprocess.check_output(
        ["sh", "-c", command], cwd=needs.ROOT, env=os.environ | {"PATH": path}, timeout=120
    )
    assert b"points a hand" in output.lower()
