"""Whatever a reader is given, it ends in our own error or in a game that can be saved again."""

import copy
import json
import os
import random

import pytest

from mjserver import mjpf
from mjserver.cli import mjpf_show
from mjserver.records import qr, qr_reader
from mjserver.records.documents import write
from mjserver.records.documents.summary import summarise
from mjserver.records.errors import RecordError
from mjserver.records.mjs import write_hand_history, write_mjs
from mjserver.records.option_file import read_option_file
from mjserver.records.session import Tournament
from mjserver.records.sources import read_game
from mjserver.records.wall_file import read_wall_file
from mjserver.rules.options import Options
from protocol.tiles import format_tiles
from tests.records.games import new_game, play, state
from tests.support.needs import ROOT

ROUNDS = int(os.environ.get("FUZZ_ROUNDS", "150"))
ODD_VALUES = [
    None,
    True,
    False,
    -1,
    0,
    1,
    2,
    3,
    4,
    13,
    2**31,
    2**64,
    1.5,
    "",
    "0",
    "\ud800",
    [],
    {},
]
ODD_WORDS = b"0 1 2 -1 4 13 7 999 99999999999999999999 -- 1B 4S EW E AnyPos Lower \\ # \xff".split()


def scrambled_bytes(data, rng):
    data = bytearray(data)
    for _ in range(rng.choice([1, 1, 2, 8])):
        at = rng.randrange(len(data) + 1)
        data[at : at + rng.choice([0, 1, 1, 9])] = rng.randbytes(rng.choice([0, 1, 1, 3]))
    return bytes(data)


def scrambled_lines(data, rng):
    lines = [line.split(b" ") for line in data.split(b"\r\n" if b"\r" in data else b"\n")]
    # The first and last lines are the most varied.
    at = rng.choice([rng.randrange(len(lines)), rng.randrange(8), -rng.randrange(60)]) % len(lines)
    other = rng.choice(lines)
    match rng.randrange(5):
        case 0:
            del lines[at]
        case 1:
            lines.insert(at, other)
        case 2:
            lines[at][0] = other[0]
        case _:
            lines[at][rng.randrange(len(lines[at]))] = rng.choice([*ODD_WORDS, *other])
    return b"\r\n".join(map(b" ".join, lines))


def scrambled_json(data, rng):
    def places(nest):
        for key in range(len(nest)) if isinstance(nest, list) else nest:
            yield nest, key
            if isinstance(nest[key], dict | list) and (key != "events" or in_events):
                yield from places(nest[key])

    document, in_events = json.loads(data), rng.random() < 0.5
    found = [*places(document)]
    (nest, key), (other, other_key) = rng.choice(found), rng.choice(found)
    alike = [n[k] for n, k in found if type(n[k]) is type(nest[key])]
    match rng.randrange(5):
        case 0:
            del nest[key]
        case 1 if isinstance(nest, dict):
            nest[str(other_key)] = copy.deepcopy(other[other_key])
        case 2:
            nest[key] = copy.deepcopy(rng.choice(alike))
        case _:
            nest[key] = rng.choice(ODD_VALUES)
    return json.dumps(document).encode()


def use(data):
    document = mjpf.read(data)
    mjpf.check(document)
    assert [*mjpf_show.lines(summarise(document))]
    session = read_game(data, "fuzz")
    try:
        again, as_mjs = (
            read_game(d, "again")
            for d in (write.resume(session).json().encode(), write_mjs(session))
        )
    except RecordError as error:
        pytest.fail(f"a game that was loaded cannot be loaded again: {error}")
    assert state(again) == state(session)
    assert as_mjs.game.standing == session.game.standing


def samples():
    session = play(new_game(3), hands=1)
    session.tournament = Tournament(1, 2, ((0, 0, 0, 0),))
    later = play(play(new_game(3), hands=1), steps=25)
    documents = {
        "resume": write.resume(later),
        "seedless": write.position(write.without_secrets(session)),
        "match": write.resume(session),
        "result": write.result(session),
        "branch": write.branch(later, 12, 1),
        "challenge": write.challenge(session),
        "bundle": mjpf.tournament(1, matches=2),
    }
    for name, document in documents.items():
        yield pytest.param(document.json().encode(), scrambled_json, id=name)
    yield pytest.param(write_mjs(later), scrambled_lines, id="mjs")
    yield pytest.param(write_hand_history(session), scrambled_lines, id="history")
    yield pytest.param(write_mjs(later), scrambled_bytes, id="mjs bytes")
    yield pytest.param(mjpf.deal(1).json().encode(), scrambled_bytes, id="json bytes")
    yield pytest.param(mjpf.deal(1).code().encode(), scrambled_bytes, id="code")
    yield pytest.param(mjpf.qr(mjpf.deal(1)), scrambled_bytes, id="png")


def refusals(read, data, scramble, rounds):
    count = 0
    for seed in range(rounds):
        try:
            read(scramble(data, random.Random(seed)))
        except RecordError as error:
            assert "\n" not in str(error) and len(str(error)) < 600
            count += 1
        except BaseException as error:
            error.add_note(f"with the seed {seed}")
            raise
    return count


def scan_in_this_process(picture):
    try:
        return qr_reader.read_code(picture)
    except qr_reader.Unreadable as reason:
        raise RecordError(str(reason)) from None


@pytest.mark.parametrize(("data", "scramble"), [*samples()])
def test_games(data, scramble, monkeypatch):
    monkeypatch.setattr(qr, "scan", scan_in_this_process)
    use(data)
    assert refusals(use, data, scramble, ROUNDS // 3) > ROUNDS // 30


@pytest.mark.parametrize("scramble", [scrambled_bytes, scrambled_lines])
def test_option_and_wall_files(scramble, tmp_path):
    def options(data):
        (tmp_path / "file").write_bytes(data)
        Options().changed(read_option_file(tmp_path / "file"))

    def wall(data):
        (tmp_path / "file").write_bytes(data)
        assert len(set(read_wall_file(tmp_path / "file").ids)) == 136

    assert refusals(options, (ROOT / "option-files/millington.txt").read_bytes(), scramble, ROUNDS)
    assert refusals(wall, f"{format_tiles(range(34))}\n".encode() * 4, scramble, ROUNDS)
