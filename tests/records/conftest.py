import io
import json
import sys

import pytest
from attrs import frozen

from mjserver.cli.mjpf import main
from mjserver.records.files import save_game
from tests.records.games import finished_game


@frozen
class Ran:
    status: int
    out: str
    err: str

    @property
    def json(self):
        assert self.status == 0, self.err
        return json.loads(self.out)

    def refused(self, *words):
        """Failed with one line that has all these words."""
        assert (self.status, self.out, self.err.count("\n")) == (1, "", 1), self
        assert all(word in self.err for word in words), self.err


@pytest.fixture
def command(tmp_path, monkeypatch, capsys):
    """Runs `mjpf` in this process, in an empty folder."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments, stdin=b""):
        monkeypatch.setattr(sys, "argv", ["mjpf", *map(str, arguments)])
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(stdin)))
        with pytest.raises(SystemExit) as exited:
            main()
        return Ran(exited.value.code or 0, *capsys.readouterr())

    return run


@pytest.fixture
def save(tmp_path):
    """The file of a finished one-round game."""
    save_game(finished_game(), tmp_path / "game.mjpf")
    return tmp_path / "game.mjpf"
