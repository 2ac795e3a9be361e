"""A record's scores and payments outlive a change to scoring."""

import json

import pytest
from attrs import evolve

from mjserver.records.documents import write
from mjserver.records.documents.accept import accept
from mjserver.records.documents.load import check, game_of
from mjserver.records.errors import RecordError
from mjserver.records.mjs import read_mjs
from mjserver.rules import events as ev
from mjserver.rules.game import Game
from mjserver.rules.moves import IllegalMove
from mjserver.rules.options import Options
from mjserver.rules.result import Result
from mjserver.rules.sets.classical import items
from tests.rules.staging import CLOSED, EAST, SOUTH, dealt
from tests.support import needs
from tests.support.games import new_game, play

SAVES = needs.DATA / "saves-version-1"
"""Written by the first release, which also gave the figures below."""


def flowers_are_worth(points, monkeypatch):
    monkeypatch.setattr(items, "BONUS_TILE", evolve(items.BONUS_TILE, worth=points))


def old_save(name):
    return json.loads((SAVES / name).read_text())


def loaded(data):
    return game_of(accept(data))


def scores(position):
    return [holding.score for holding in position.holdings]


@pytest.fixture
def record():
    table = dealt(east="4D", south=CLOSED)
    table.play("all finish; East discards 4D; South claims mah-jong; all pass")
    table.declare()
    return table.game.history[0]


def test_a_finished_hand_keeps_its_result(record):
    # Earth's Blessing is a limit hand, and East pays double.
    assert record.result == Result(SOUTH, EAST, (0, 1000, 0, 0), (-2000, 4000, -1000, -1000))
    assert (record.options.rules, record.revision) == ("classical", 1)


@pytest.mark.parametrize("worth", [4, 2])
def test_an_old_save_keeps_its_totals(worth, monkeypatch):
    flowers_are_worth(worth, monkeypatch)
    session = loaded(old_save("between-hands.mjpf"))
    for game in (session.game, loaded(write.resume(session).data).game):
        assert game.standing.totals == (-540, 906, 292, -658)
        assert [r.final_position().changes for r in game.history][:-1] == [
            (132, 48, -96, -84),
            (-432, 1024, -248, -344),
            (44, 120, -74, -90),
            (360, -100, -118, -142),
        ]
        assert scores(game.history[-1].final_position()) == [26, 32, 40, 28]
    check(accept(old_save("result.mjpf")))


@pytest.mark.parametrize("name", ["declaring.mjpf", "declaring.mjs"])
def test_a_hand_saved_while_declaring_keeps_the_scores_given(name, monkeypatch):
    flowers_are_worth(2, monkeypatch)
    if name.endswith("mjs"):
        session = read_mjs((SAVES / name).read_bytes(), Options())
    else:
        session = loaded(old_save(name))
    assert not session.remarks
    game = session.snapshot()().game
    assert scores(game.hand.position) == [None, 32, 40, None]
    told = [e.explanation for e in game.hand.record().events() if isinstance(e, ev.Scored)]
    assert [text.startswith("As recorded") for text in told] == [True, True]
    play(game, until=lambda game: game.hand is None)
    again = Game()
    again.resume(game.history[-1])
    assert again.standing == game.standing


def test_a_hand_with_only_its_payments_is_given_a_result(monkeypatch):
    records = play(new_game(3), until=lambda game: len(game.history) == 3).history
    bare = [evolve(record, result=None) for record in records]
    assert [b.with_changes(r.result.changes) for b, r in zip(bare, records, strict=True)] == records
    flowers_are_worth(2, monkeypatch)
    for record in records:
        kept = evolve(record, result=None).with_changes(record.result.changes)
        assert kept.final_position().changes == record.result.changes


@pytest.mark.parametrize(
    ("revision", "change"),
    [
        (1, {"winner": EAST}),
        (1, {"supplier": None}),
        (1, {"scores": (0, 500, 0, 0)}),
        (1, {"changes": (-1, 1, 0, 0)}),
        (2, {"changes": (0, 1, 0, 0)}),
    ],
)
def test_an_inconsistent_result_is_refused(record, revision, change):
    with pytest.raises(IllegalMove, match="does not follow"):
        Game().resume(evolve(record, revision=revision, result=evolve(record.result, **change)))


def test_payments_under_another_revision_need_only_balance(record):
    other = evolve(record, revision=2, result=evolve(record.result, changes=(-1, 1, 0, 0)))
    game = Game()
    game.resume(other)
    assert (game.history, game.standing.totals) == ([other], (-1, 1, 0, 0))


def test_an_edited_save_is_refused():
    data = old_save("between-hands.mjpf")
    next(event for event in data["events"] if "score" in event)["score"]["points"] += 2
    with pytest.raises(RecordError, match="by the rules, the hand is settled"):
        loaded(data)
    data = write.resume(loaded(old_save("between-hands.mjpf"))).data
    won = next(hand for hand in data["classical"]["earlier"] if "winner" in hand["result"])
    won["result"]["scores"][0] += 2
    with pytest.raises(RecordError, match="result does not follow"):
        loaded(data)
