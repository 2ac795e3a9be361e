"""Games recorded on the reference, played through the rules with no table and no sockets."""

import gzip
import json

import pytest
from attrs import evolve

from mjserver.rules.events import visible_to
from mjserver.rules.game import Game
from mjserver.rules.moves import IllegalMove, Pass, SetOption
from mjserver.rules.options import Options
from mjserver.rules.position import Phase
from mjserver.rules.wall import Schedule, Wall
from mjserver.wire.events import notice_for
from mjserver.wire.requests import MOVE_REQUESTS, move_for
from protocol import requests as rq
from protocol.codec import encode
from protocol.tiles import parse_tiles
from tests.support import needs

EVERY = 4
IDS = (1, 2, 3, 4)
FILES = ["doubles", "games", "limits", "options", "ordinary", "play", "points", "settlement"]
_FIELDS_COMPARED = {"WashOut": 0, "HandScore": 2, "Settlement": 4}
_TILES_FROM = {"PlayerShowsTiles": 1, "PlayerFormsClosedSpecialSet": 1, "PlayerSpecialSet": 2}
_FROM_THE_TABLE = ("Pause", "GameOver")


def _facts(lines):
    """Without free text, and with whatever comes in no set order sorted."""
    facts = []
    for line in lines:
        name, *fields = line.split()
        fields = fields[: 1 if name == "ClaimDenied" else _FIELDS_COMPARED.get(name)]
        start = _TILES_FROM.get(name, len(fields))
        facts.append([name, *fields[:start], *sorted(fields[start:])])
    loose = ("ClaimDenied", "PlayerShowsTiles")
    return [f for f in facts if f[0] not in loose] + sorted(f for f in facts if f[0] in loose)


def _told(client, events, standing):
    seen = filter(None, (visible_to(standing.seat_of(client - 1), event) for event in events))
    return [encode(notice_for(event, standing.by_seat(IDS))).decode() for event in seen]


def _check_move(game, client, request, answers):
    move, serial = move_for(request)
    standing, position = game.standing, game.hand and game.hand.position
    if position and position.phase is Phase.CLAIMS and serial not in (None, position.serial):
        assert isinstance(move, Pass) or answers == [f"{client} Error"]
        return  # the table checks serials
    try:
        events = game.play(standing.seat_of(client - 1), move)
    except IllegalMove:
        assert answers == [f"{client} Error"]
        return
    for listener in IDS:
        heard = [a.partition(" ")[2] for a in answers if str(listener) in a.partition(" ")[0]]
        told = _told(listener, events, standing)
        if heard and heard[0].endswith("*"):
            told = [line.rsplit(" ", 1)[0] + " *" for line in told]
        assert _facts(told) == _facts(a for a in heard if not a.startswith(_FROM_THE_TABLE))
    assert game.over == ("1234 GameOver" in answers)


def play_case(case):
    options = evolve(Options(), bonus_scores="--no-special-scores" not in case["flags"])
    wall = Wall.from_tiles(parse_tiles(case["wall"]))
    game, unready = Game(options.changed(case["options"]), Schedule(wall=wall)), set()
    for number, (client, line, answers) in enumerate(case["steps"]):
        name = line.split()[0]
        refused = answers == [f"{client} Error"]
        try:
            if name == "Ready":
                unready.discard(client)
            elif name == "SetGameOption" and not refused:
                game.play(0, SetOption(line.split()[1], int(line.split()[2])))
            elif name == "Discard" and unready:
                assert refused
            elif rq.decode.kinds.get(name) in MOVE_REQUESTS:
                _check_move(game, client, rq.decode(line.encode()), answers)
        except AssertionError as error:
            error.add_note(f"at step {number} of {case['id']}: {client}> {line}")
            raise
        for words in map(str.split, answers):
            if words[1] == "NewHand":
                game.deal()
                assert IDS[game.standing.dealer] == int(words[2])
            elif words[1] == "Pause":
                unready = set(IDS) - {int(words[2])}
    assert len(game.history) == len(case["outcome"])
    return game


@pytest.mark.parametrize("name", FILES)
def test_the_rules_answer_as_the_reference_did(name):
    with gzip.open(needs.CASES / f"{name}.jsonl.gz", "rt") as file:
        lines = file.readlines()
    assert lines
    for line in lines[::EVERY]:
        play_case(json.loads(line))
