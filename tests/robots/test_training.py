"""The scripts that make robots/data still make what the robots read."""

import shutil
import subprocess
import sys
import zlib

import numpy as np

from robots.expert.network import DATA, fitted, read_network
from tests.robots.seats import reference_table
from tests.support import needs
from tests.support.servers import PATIENCE


def train(script, *arguments):
    argv = [sys.executable, "-m", f"scripts.training.{script}", *arguments]
    # Compiling the simulated tables takes most of the time.
    return subprocess.check_output(argv, cwd=needs.ROOT, timeout=350, encoding="utf-8")


def assert_fits_in_place(path):
    made, shipped = (
        [a for layer in n for a in layer] for n in (read_network(path), fitted(path.stem))
    )
    assert [array.shape for array in made] == [array.shape for array in shipped]
    assert all(np.isfinite(array).all() for array in made)


def test_the_distance_tables_are_the_scripts(tmp_path):
    train("distances", tmp_path / "distances.z")
    made, shipped = (zlib.decompress((f / "distances.z").read_bytes()) for f in (tmp_path, DATA))
    assert made == shipped


def test_both_networks_can_be_fitted_from_a_log(tmp_path):
    needs.module("numba")
    with reference_table(tmp_path, robots=4) as players:
        assert [player.wait(PATIENCE) for player in players] == [0] * 4
    train("rivals", tmp_path, tmp_path / "log", "--steps", "50")
    assert_fits_in_place(tmp_path / "rivals.npz")
    train("values", tmp_path, "2", "--hands", "10", "--workers", "1")
    assert_fits_in_place(tmp_path / "values.npz")

    # The shipped networks beat rivals with so little training, and win as often as they expect.
    for name in ("rivals.npz", "values.npz"):
        shutil.copy(DATA / name, tmp_path)
    points, _, overall, *_ = train("calibration", tmp_path, "300").splitlines()
    assert float(points.split()[0]) > 0
    assert overall.startswith("all")
    assert float(overall.split()[1]) > 0.8
