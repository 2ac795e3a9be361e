"""What some tests need from outside the project. Without it they skip, or in CI fail."""

import functools
import importlib
import json
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
TOOLS = ROOT / "tools"
DATA = ROOT / "tests" / "data"
CASES = DATA / "cases"


def _missing(reason):
    if os.environ.get("CI") == "true":
        pytest.fail(reason)
    pytest.skip(reason)


def vectors():
    """MJPF's expected seeds, walls and deals."""
    return json.loads((DATA / "mjpf" / "vectors.json").read_text())


@functools.cache
def _unpack_reference(tool, version):
    return subprocess.run([tool, version], capture_output=True, text=True, timeout=300)


def reference(version="1.17"):
    """The folder of the original xmj, mj-server and mj-player."""
    if sys.platform != "linux":
        _missing("the tests have only Debian's build of xmj")
    found = _unpack_reference(TOOLS / "reference", version)
    if found.returncode:
        _missing(f"xmj {version} cannot be fetched: {found.stderr.strip()[-200:]}")
    return Path(found.stdout.strip())


@functools.cache
def _set_up_windows():
    # Not through a pipe, which Wine's services would keep open.
    with tempfile.TemporaryFile("w+") as errors:
        argv = [TOOLS / "windows", "install", "--help"]
        failed = subprocess.call(argv, stdout=subprocess.DEVNULL, stderr=errors)
        errors.seek(0)
        return failed and (errors.read().strip()[-200:] or "its set-up failed")


def windows():
    """The tool that runs the Windows build of Python."""
    program("wine")
    if failure := _set_up_windows():
        _missing(f"the Windows build of Python is missing: {failure}")
    return TOOLS / "windows"


def program(name):
    return shutil.which(name) or _missing(f"{name} is not installed")


def module(name):
    try:
        return importlib.import_module(name)
    except ImportError:
        return _missing(f"the package {name} is not installed")


def command(name):
    """One of our own commands, as installed beside the Python that runs the tests."""
    return [str(Path(sys.executable).with_name(name))]
