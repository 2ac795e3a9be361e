"""The scripts that make robots/data still make what the robots read."""

import subprocess
import sys
import zlib

import numpy as np

from robots.expert.network import DATA, fitted, read_network
from tests.robots.seats import reference_table
from tests.support.needs import ROOT
from tests.support.servers import PATIENCE


def train(script, *arguments):
    argv = [sys.executable, ROOT / "scripts/training" / script, *arguments]
    subprocess.run(argv, check=True, timeout=PATIENCE * 3)


def assert_fits_in_place(path):
    network = read_network(path)
    assert [layer.shape for layer in network] == [layer.shape for layer in fitted(path.stem)]
    assert all(np.isfinite(layer).all() for layer in network)


def test_the_distance_tables_are_the_scripts(tmp_path):
    train("distances.py", tmp_path / "distances.z")
    made, shipped = (zlib.decompress((f / "distances.z").read_bytes()) for f in (tmp_path, DATA))
    assert made == shipped


def test_values_can_be_trained(tmp_path):
    train("values.py", tmp_path / "stern.npz", "1", "--hands", "32", "--stern")
    assert_fits_in_place(tmp_path / "stern.npz")


def test_rivals_can_be_fitted_to_a_log(tmp_path):
    with reference_table(tmp_path, robots=4) as players:
        assert [player.wait(PATIENCE) for player in players] == [0] * 4
    train("rivals.py", tmp_path, tmp_path / "log")
    assert_fits_in_place(tmp_path / "pace.npz")
    assert_fits_in_place(tmp_path / "rivals.npz")
