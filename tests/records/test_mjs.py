"""The reference's own saves, whole and damaged."""

import pytest

from mjserver import mjpf
from mjserver.records.documents import load
from mjserver.records.errors import RecordError
from mjserver.records.sources import read_game
from mjserver.rules.position import Phase
from tests.records import schema
from tests.records.games import state
from tests.support import samples


def sample(name):
    return samples.sample(f"{name}.mjs")


@pytest.mark.parametrize(
    ("name", "wind", "east", "phase", "awaited"),
    [
        ("turn", 0, "Bo", Phase.TURN, ["Cy"]),
        ("claim-pending", 1, "Cy", Phase.CLAIMS, ["Bo"]),
        ("scoring", 1, "Cy", Phase.DECLARING, 3),
        ("no-flowers", 1, "Ann", Phase.TURN, ["Cy"]),
        ("v1.11-turn", 0, "Ann", Phase.TURN, ["Bo"]),
        ("between-hands", 1, "Di", None, 0),
        ("hand-02", 0, "Cy", None, 0),
    ],
)
def test_every_sample_loads_and_converts(name, wind, east, phase, awaited):
    session = read_game(sample(name), name)
    game = session.game
    seated = [person.name for person in game.standing.by_seat(session.people)]
    waiting = [seated[seat] for seat in game.hand.position.awaited()] if game.hand else []
    assert (game.standing.wind, seated[0]) == (wind, east)
    assert (game.hand and game.hand.position.phase) is phase
    assert awaited in (waiting, len(waiting))
    assert session.from_mjs and not session.remarks and game.schedule.is_secret
    document = mjpf.read(sample(name))
    schema.validate(document.data)
    assert document.data["game"]["seed"] == "0"
    assert state(load.game_to_play(document)) == state(session)


def test_the_options_and_totals_of_a_save_are_read():
    game = read_game(sample("between-hands"), "save").game
    assert (game.standing.totals, game.standing.east_wins) == ((-464, -210, -696, 1370), 1)
    assert (game.options.timeout, game.options.seven_pairs, game.options.num_rounds) == (30, 1, 2)


@pytest.mark.parametrize("name", ["hand-02", "v1.11-turn"])
def test_an_editor_can_save_it_again(name):
    data = sample(name)
    for changed in (
        b"\xef\xbb\xbf" + data,
        data.replace(b"\r\n", b"\n"),
        b"#note\r\n\r\n" + data.replace(b"\nPlayerDraws ", b"\n\n  PlayerDraws\t") + b"\r\n ",
    ):
        assert state(read_game(changed, name)) == state(read_game(data, name))


@pytest.mark.parametrize("name", ["turn", "between-hands"])
def test_a_last_line_that_is_plainly_whole_needs_no_end(name):
    assert state(read_game(sample(name).rstrip(), name)) == state(read_game(sample(name), name))


def test_a_name_that_is_not_utf8_does_not_lose_the_game():
    session = read_game(sample("turn").replace(b"Ann", b"Ann\xe9"), "save")
    assert session.people[0].name == "Ann\ufffd"


@pytest.mark.parametrize(
    ("old", "new", "reason"),
    [
        (b"Player 1 Ann\r\n", b"", "line 4: no Player line"),
        (b"Game 2 3 4 1", b"Game 2 3 4 4", "line 5: a game needs four different"),
        (b"Timeout nat 0 1 15", b"Timeout nat 0 1 -1", "line 7: Timeout must be from 0"),
        (b"0 NoLimit", b"0 Jokers", "line 10: there is no option called 'Jokers'"),
        (b"Wall 9D 6D", b"Wall 9D 9D", "line 31: a set has 4 of 9D"),
        (b"Wall 9D", b"# 9D", "line 32: no Wall line"),
        (b"Flowers bool 1020 1 1", b"Flowers bool 1020 1 0", "line 32: the wall has 144 tiles"),
        (b"NewHand 2", b"NewHand 9", "line 32: there is no player 9"),
        (b"PlayerDraws 2 6D", b"PlayerDraws 2 4B", "line 34: by the rules, East draws 6D"),
        (b"PlayerDraws 2 6D", b"PlayerDraws 2 XX", "line 34: PlayerDraws needs a tile"),
        (b"PlayerDraws 2 6D", b"PlayerDraws 9 6D", "line 34: this PlayerDraws is not of"),
        (b"Discards 2 9D 1", b"Discards 2 9B 1", "line 104: East discards 9B, which is illegal"),
    ],
)
def test_a_damaged_save_is_refused_by_its_line(old, new, reason):
    with pytest.raises(RecordError, match=f"^save: {reason}"):
        read_game(sample("turn").replace(old, new, 1), "save")


def test_a_save_cut_in_a_line_or_before_its_deal_is_refused():
    data = sample("turn")
    for length in range(10, len(data), 37):
        cut = data[:length]
        if not set(data[length - 1 : length + 1]) & set(b"\r\n"):
            with pytest.raises(RecordError, match=f"line {len(cut.splitlines())}: .* cut short"):
                read_game(cut, "save")
    for start in (b"GameOption 0 NumRounds", b"NewHand"):
        with pytest.raises(RecordError, match="cut short"):
            read_game(data[: data.index(start)], "save")


def test_a_score_that_our_rules_correct_is_remarked_on():
    data = sample("hand-02")
    start = data.index(b"HandScore ") + len(b"HandScore 1 ")
    session = read_game(data[:start] + b"9" + data[start:], "save")
    assert "by our rules" in session.remarks[0]
    assert state(session) == state(read_game(data, "save"))


def test_a_hand_washed_out_before_its_deal_only_sets_the_standing():
    data = sample("between-hands")
    started = read_game(data + b"NewHand 4 0 0\r\nWashOut x\r\n", "save")
    assert state(started) == state(read_game(data, "save"))
