"""The wheel, installed in an empty environment and used from another folder."""

import re
import shutil
import subprocess
import sys
import urllib.parse
import urllib.request

from tests.support.needs import ROOT, module
from tests.support.servers import PATIENCE, started


def test_all_five_commands_work_from_the_wheel(tmp_path):
    def run(*argv):
        done = subprocess.run([*map(str, argv)], cwd=tmp_path, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    module("build")
    programs = tmp_path / "venv" / "bin"
    run(sys.executable, "-m", "build", "--outdir", "dist", ROOT)  # the wheel, by way of the sdist
    run(sys.executable, "-m", "venv", "--without-pip", "venv")
    (wheel,) = tmp_path.glob("dist/*.whl")
    pip = (sys.executable, "-m", "pip", "--python", programs / "python")
    run(*pip, "install", "--no-compile", "--constraint", ROOT / "constraints.txt", wheel)
    shutil.copy(ROOT / "saved-games" / "deal.png", tmp_path)

    assert "12648430" in run(programs / "mjpf", "show", "deal.png")
    assert "mjserver" in run(programs / "mj-player", "--version")
    assert "wizard" in run(programs / "mj-arena", "wizard", "basic", "--hands", 4, "--workers", 1)
    flags = ("--server", "127.0.0.1:0", "--robots", 4, "--load-game", "deal.png")
    assert "Game over" in run(programs / "mj-server", *flags, "--option-file", "quick")

    argv = [programs / "mj-table", "--listen", "127.0.0.1:0", "--no-browser", "--data-dir", "data"]
    with started(argv, cwd=tmp_path, stdout=subprocess.PIPE, text=True) as table:
        url = table.stdout.readline().removeprefix("OK: ").strip()
        direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        page = direct.open(url, timeout=PATIENCE).read().decode()
        assets = re.findall(r'(?:src|href)="([^"]+)"', page)
        assert any(asset.endswith(".js") for asset in assets)
        for asset in assets:
            assert direct.open(urllib.parse.urljoin(url, asset), timeout=PATIENCE).read()
        table.terminate()
        assert table.wait(PATIENCE) == 0
