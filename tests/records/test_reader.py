"""The specification's reader, and what it says of bad documents."""

import copy
import json
import re

import pytest

from mjserver import mjpf
from mjserver.records.documents import write
from mjserver.records.errors import RecordError
from mjserver.records.files import load_game
from mjserver.records.sources import read_game
from mjserver.rules.options import Options
from mjserver.rules.seeds import match_seed
from mjserver.rules.wall import Schedule
from protocol.tiles import CODES
from tests.records.games import finished_game, new_game, play, state
from tests.support import needs

GONE = object()
FOREIGN = {
    "format": "mjpf",
    "spec": "1.3.0",
    "kind": "deal",
    "requires": [],
    "uses": [],
    "game": {
        "seed": "42",
        "ruleset": "hongkong",
        "tier": "moderate",
        "mode": "training",
        "seats": 4,
        "humanSeat": 2,
        "recordSeat": 2,
        "branchPointIndex": 0,
    },
}
BUNDLE = {"kind": "tournament-bundle", "requires": ["tournament-bundle"]}


def edited(document, changes):
    """A copy with values set at paths such as "game.seed" or "events.3"."""
    document = copy.deepcopy(document)
    for path, value in changes.items():
        *parents, last = (int(key) if key.isdigit() else key for key in path.split("."))
        nest = document
        for key in parents:
            nest = nest[key]
        if value is GONE:
            del nest[last]
        else:
            nest[last] = value
    return json.dumps(document).encode()


def refusal(data):
    with pytest.raises(RecordError) as raised:
        read_game(data, "doc")
    assert re.fullmatch("doc: .{5,400}", str(raised.value))
    return str(raised.value)


@pytest.fixture(scope="module")
def resume():
    return write.resume(play(play(new_game(), hands=2), steps=60)).data


def test_the_checks_come_in_the_specifications_order():
    faults = {"format": "pgn", "spec": "2.0.0", "requires": ["jokers", "result", "x"], "game": GONE}
    for reason in ("not an MJPF document", "major version 1", '["jokers","x"]', "game is missing"):
        assert reason in refusal(edited(FOREIGN, faults))
        del faults[next(iter(faults))]


@pytest.mark.parametrize(
    "changes",
    [
        {"spec": "1.0.0"},
        {"spec": "1.0.7"},
        {"spec": "1.9.0", "weather": {"rain": [1.5, None]}, "game.dice": 7},
        {"uses": ["jokers"]},
        {"requires": ["event-vocab-2", "bonus-tiles"]},
        {"ext": {"acme.seed": "1", "mjserver.Flowers": "0"}, "meta": {"seed": "1"}},
        {"classical": {"version": 1, "options": {"Flowers": 0}}},  # not announced
    ],
)
def test_what_a_reader_may_overlook_changes_nothing(changes):
    plain, odd = (read_game(edited(FOREIGN, c), "doc") for c in ({}, changes))
    assert state(play(odd, steps=30)) == state(play(plain, steps=30))


def test_ext_and_meta_change_nothing_in_a_resume(resume):
    decoys = {"seed": "1", "view-only": "true", "humanSeat": "3", "mjserver.options": "NoLimit 1"}
    plain = read_game(edited(resume, {}), "doc")
    odd = read_game(edited(resume, {"ext": decoys, "meta": {**decoys, **FOREIGN}}), "doc")
    assert (odd.human, odd.tier, odd.remarks) == (plain.human, plain.tier, plain.remarks)
    assert state(play(odd, hands=4)) == state(play(plain, hands=4))


@pytest.mark.parametrize(
    ("changes", "reason"),
    [
        ({"format": GONE}, "not an MJPF document"),
        ({"spec": "0.9.0"}, "major version 1"),
        ({"spec": "1.3"}, "spec must be MAJOR.MINOR.PATCH"),
        ({"spec": 1}, "spec must be a string"),
        ({"requires": "result"}, "requires must be a list"),
        ({"uses": GONE}, "uses is missing"),
        ({"uses": ["a", 3]}, "uses[1] must be a string"),
        ({"kind": "puzzle"}, "kind must be one of deal, resume"),
        ({"game": []}, "game must be an object"),
        ({"game.seed": 42}, "game.seed must be a decimal number in quotes"),
        ({"game.seed": "-1"}, "game.seed must be from 0 to 18446744073709551615"),
        ({"game.seed": str(2**64)}, "game.seed must be from 0 to"),
        ({"game.seed": "0x10"}, "game.seed must be from 0 to"),
        ({"game.seed": "a @ b"}, "game.seed must be from 0 to"),
        ({"game.tier": GONE}, "game.tier is missing"),
        ({"game.ruleset": "american"}, "game.ruleset must be one of"),
        ({"game.seats": True}, "game.seats must be a whole number"),
        ({"game.humanSeat": "0"}, "game.humanSeat must be a whole number"),
        ({"game.humanSeat": 4}, "game.humanSeat must be from 0 to 3"),
        ({"ext": []}, "ext must be an object"),
        ({"tournament": {"seed": "1"}}, "tournament belongs only on a tournament-bundle"),
        ({"events": [{"draw": {}}]}, "events do not belong on a deal"),
        ({"kind": "resume", "events": []}, 'must have "event-log" in requires'),
        ({"kind": "resume", "requires": ["event-log"]}, "events is missing"),
        ({"kind": "result", "result": {}}, 'must have "result" in requires'),
        ({"kind": "tournament-bundle", "tournament": {}}, 'must have "tournament-bundle"'),
        ({"kind": "resume", "requires": ["event-log"], "events": [{"x": 1}]}, "mjpf deal --from"),
        ({**BUNDLE, "tournament": {"rounds": 3, "key": "1"}}, '["rounds","key"]'),
        ({**BUNDLE, "tournament": {"seed": 1}}, "tournament.seed must be a decimal number"),
        ({**BUNDLE, "tournament": {"seed": "1"}}, "--matches N"),
        ({"game.seats": 3}, "mj-server --seed 42"),
        ({"game.seats": 3}, "has 3 seats"),
        ({"uses": ["view-only"]}, "view-only"),
        ({"uses": ["mjserver.classical"]}, "classical is missing"),
    ],
)
def test_a_bad_document_is_refused_with_its_cause(changes, reason):
    assert reason in refusal(edited(FOREIGN, changes))


@pytest.mark.parametrize(
    ("changes", "reason"),
    [
        ({"classical.version": 2, "classical.options": 0}, "needs a newer mjserver"),
        ({"classical.options": {"Jokers": 1}}, "classical.options: there is no option"),
        ({"classical.options": {"NumRounds": 3}}, "NumRounds must be 1, 2 or"),
        ({"classical.players.1.id": 7}, "four players with different ids"),
        ({"classical.players.1.robot": "smart"}, "classical.players[1].robot must be one of"),
        ({"classical.standing": GONE}, "classical.standing is missing"),
        ({"classical.standing.scores.0": 9999}, "does not follow from the hand before"),
        ({"classical.standing.scores": [0]}, "scores must have four numbers"),
        ({"classical.earlier.1.seed": "5"}, "classical.earlier[1].moves: move "),
        ({"classical.earlier.0.moves": "Ef"}, "stop before the end"),
        ({"classical.hand": GONE}, "classical.hand is missing"),
        ({"classical.hand.wall": {"tiles": "1B", "deal": "E"}}, "a wall has 136 or 144 tiles"),
        ({"game.seed": "5"}, "events["),
        ({"game.humanSeat": 3, "game.recordSeat": 2}, 'must have "branch" in requires'),
        ({"events.20": {"riichi": {}}}, 'events[20]: there is no event called "riichi"'),
        ({"events.20": {"pass": {}, "draw": {}}}, "events[20] must be an object with one key"),
        (
            {"events.20": {"pass": {"seat": 4}}},
            "events[20].pass.seat must be a whole number from 0 to 3",
        ),
        ({"events.20": {"discard": {"seat": 0}}}, "events[20].discard.tile is missing"),
        ({"events.20": {"settle": {"changes": [3, -1, -1, -1]}}}, "events[20]: "),
    ],
)
def test_a_damaged_resume_is_refused_with_its_cause(resume, changes, reason):
    assert reason in refusal(edited(resume, changes))


def test_the_first_bad_event_is_named(resume):
    first, second = [i for i, event in enumerate(resume["events"]) if "discard" in event][2:4]
    discard = resume["events"][first]["discard"]
    out_of_turn = {f"events.{i}.discard.seat": (discard["seat"] + 2) % 4 for i in (first, second)}
    assert re.search(rf"events\[{first}\]: .* not your turn", refusal(edited(resume, out_of_turn)))
    other_copy = {f"events.{first}.discard.tile.id": discard["tile"]["id"] ^ 1}
    later = {f"events.{second}": 0}
    assert f"events[{first}].discard.tile: " in refusal(edited(resume, other_copy | later))


def test_a_result_must_be_what_its_events_lead_to():
    result = write.result(finished_game()).data
    assert "not what the events lead to" in refusal(edited(result, {"result.gain": 99999}))
    assert "not what the events lead to" in refusal(edited(result, {"result.totals.0": 99999}))
    assert "finished" in refusal(edited(result, {"events": result["events"][:20]}))


@pytest.mark.parametrize(
    ("data", "reason"),
    [
        (b"", "empty"),
        (b"[]", "not an MJPF document"),
        (b"Dear Ann, here is the deal.", "not an MJPF document or an .mjs save"),
        (json.dumps(FOREIGN).encode("utf-16"), "UTF-8"),
        (b'{"format": "\xe9"}', "not UTF-8"),
        (b'{"format": "mjpf", "x": NaN}', "NaN"),
        (b'{"format": "mjpf", "x": 1e999}', "Infinity"),
        (b'{"format": "mjpf", "format": "mjpf"}', "twice"),
        (b'{"format": "mjpf" // a comment\n}', "line 1 column 19"),
        (b'{"x": ' + b"9" * 5000 + b"}", "too many digits"),
        (b"[" * 40 + b"]" * 40, "nested deeper"),
        (b'{"a":' * 100_000, "nested deeper"),
        (b"[" * 10**6, "nested deeper"),
        (b"[" + b"0," * 10**6 + b"0]", "over 500,000 values"),
        (b" " * (2**24 + 1), "over the limit"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_is_not_a_document_is_refused(data, reason):
    assert reason in refusal(data)


def test_a_document_cut_anywhere_is_said_to_be_cut():
    text = write.result(finished_game(), 1).json().encode()
    for length in range(1, 1200):
        assert "cut short" in refusal(text[:length])


def test_a_foreign_deal_is_played_with_its_seat_robots_and_tiles():
    session = read_game(edited(FOREIGN, {"result": {"han": 3}}), "doc")
    assert (session.human, session.tier, session.training, session.to_beat) == (
        2,
        "moderate",
        True,
        None,
    )
    assert (session.game.schedule, session.game.options) == (
        Schedule(42),
        Options(flowers_loose=True),
    )
    assert "144 tiles" in session.remarks[0] and '{"han":3}' in session.remarks[1]
    plain = {"game.ruleset": "riichi-lite"}
    assert not read_game(edited(FOREIGN, plain), "doc").game.options.flowers
    assert read_game(edited(FOREIGN, plain | {"uses": ["bonus-tiles"]}), "doc").game.options.flowers


def test_a_foreign_bundle_is_played_for_the_matches_given(tmp_path):
    settings = {"seed": "7", "ruleset": "riichi-lite", "tier": "wizard"}
    (tmp_path / "b").write_bytes(edited(FOREIGN, {**BUNDLE, "tournament": settings}))
    session = load_game(str(tmp_path / "b"), matches=3)
    assert (session.tournament.seed, session.tournament.matches, session.tier) == (7, 3, "wizard")
    assert session.game.schedule == Schedule(match_seed(7, 0), is_match=True)
    assert not session.game.options.flowers


def test_a_documents_own_options_override_those_given():
    base = Options(timeout=3, score_limit=200, seven_pairs=True, flowers=False)
    deal = mjpf.deal(1, options={"ScoreLimit": 500})
    played = load_game(deal.code(), options=base).game.options
    assert played == Options(timeout=3, score_limit=500, seven_pairs=True, flowers_loose=True)
    challenge = write.challenge(finished_game())
    assert load_game(challenge.code(), options=base).game.options == Options(
        timeout=3, num_rounds=1
    )


def test_every_wall_vector_is_shown_and_is_dealt(command):
    walls = needs.vectors()["walls"]
    rulesets = {
        (144, 13): ["hongkong", "mcr"],
        (136, 13): ["riichi-lite"],
        (108, 13): ["simplified"],
        (144, 16): ["taiwanese16"],
    }
    for wall in walls:
        for ruleset in rulesets[wall["tiles"], wall["hand_size"]]:
            data = edited(FOREIGN, {"game.seed": wall["seed"], "game.ruleset": ruleset})
            shown = command("show", "--json", "-", stdin=data).json
            assert (shown["ids"], shown["dealt"]) == (wall["ids"], wall["dealt"])
            assert [*map(sorted, shown["replaced"])] == wall["replaced"]
            assert shown["firstDraw"] == wall["first_draw"]
            assert " ".join(shown["wall"][:24]) in command("show", "-", stdin=data).out
            if not shown["notPlayed"]:
                dealt = read_game(data, "doc").game.deal()
                assert [CODES[e.tile] for e in dealt if e.seat == 3] == wall["dealt"][3]
