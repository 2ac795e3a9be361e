"""Our wheel, installed by pip in a virtual environment of the Windows build of Python."""

import subprocess
from contextlib import suppress

import psutil
import pytest

from tests.support import needs
from tests.support.servers import PATIENCE, started, wait_for


class Windows:
    """Runs our commands in one folder."""

    def __init__(self, scripts, folder):
        self._scripts, self.folder = scripts, folder

    def command(self, name):
        return [needs.windows(), "run", self._scripts / f"{name}.exe"]

    def attempt(self, name, *words, stdin=b""):
        argv = [*map(str, [*self.command(name), *words])]
        done = subprocess.run(
            argv, cwd=self.folder, input=stdin, capture_output=True, timeout=PATIENCE * 4
        )
        assert b"Traceback" not in done.stderr, done.stderr.decode("cp1252", "replace")
        return done

    def run(self, name, *words, stdin=b""):
        done = self.attempt(name, *words, stdin=stdin)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout.decode()

    def processes(self):
        """Wine's are not children of whoever starts them, so they are known by their folder."""
        everything = psutil.process_iter(["cwd", "cmdline"])
        return [process for process in everything if process.info["cwd"] == str(self.folder)]

    def wait_until_all_have_ended(self):
        wait_for(lambda: not self.processes())


@pytest.fixture(scope="session")
def scripts(tmp_path_factory):
    tool, folder = needs.windows(), tmp_path_factory.mktemp("windows")

    def run(*argv):
        subprocess.run(argv, cwd=folder, stdin=subprocess.DEVNULL, check=True)

    # Wine's services keep the pipes of the first program, and stop soon after the last.
    argv = [tool, "python", "-c", "print(flush=True); input()"]
    with (
        pytest.MonkeyPatch.context() as patch,
        started(argv, cwd=folder, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as first,
    ):
        patch.delenv("PYTHONDONTWRITEBYTECODE", raising=False)
        first.stdout.readline()
        pins, project = needs.ROOT / "constraints.txt", needs.ROOT / "pyproject.toml"
        run(tool, "install", "-c", pins, "-r", project, "pip")
        run(needs.module("uv").find_uv_bin(), "build", "-q", "--wheel", "-o", ".", needs.ROOT)
        run(tool, "python", "-m", "venv", "--without-pip", "--system-site-packages", "venv")
        pip = (tool, "run", "venv/Scripts/python.exe", "-m", "pip")
        run(*pip, "install", "-q", "--no-index", "--no-compile", next(folder.glob("*.whl")).name)
        yield folder / "venv" / "Scripts"
        first.communicate(b"\n", PATIENCE)


@pytest.fixture
def windows(scripts, tmp_path):
    windows = Windows(scripts, tmp_path)
    try:
        yield windows
        windows.wait_until_all_have_ended()
    finally:
        for process in windows.processes():
            with suppress(psutil.NoSuchProcess):
                process.kill()
