"""Documents under each rule set, and with house rules."""

import json
import random

import pytest
from attrs import evolve
from click.testing import CliRunner

from mjserver import mjpf
from mjserver.cli.common import Failure
from mjserver.cli.mjpf import commands
from mjserver.cli.new_game import GameFlags, game_from
from mjserver.records.documents import write
from mjserver.records.documents.accept import accept
from mjserver.records.documents.load import game_of, game_to_play
from mjserver.records.errors import RecordError
from mjserver.records.mjs import read_mjs, write_mjs
from mjserver.records.option_file import read_option_file
from mjserver.records.people import Person
from mjserver.records.session import GameSession
from mjserver.rules.game import Game
from mjserver.rules.notation import read_move
from mjserver.rules.option import DOUBLE, LIMIT_PERCENT
from mjserver.rules.options import Options
from mjserver.rules.sets.hongkong import scoring as hongkong
from mjserver.rules.sets.registry import RULE_SETS, rule_set
from mjserver.rules.standing import Standing
from mjserver.rules.wall import Schedule, Wall, kind_of, tile_ids
from mjserver.store import mapping
from protocol.tiles import BONUS
from tests.records import schema
from tests.support import needs
from tests.support.games import new_game, play, steps

OTHERS = [rules.id for rules in RULE_SETS.values() if rules.automatic]
PEOPLE = tuple(Person(n + 1, f"P{n}") for n in range(4))


def through_a_save(session):
    return game_of(mjpf.read(write.resume(session).json()))


def through_the_store(session):
    game = session.game
    row = mapping.from_json(mapping.to_json(mapping.game_row(session)), mapping.GameRow)
    history = [mapping.hand_record(mapping.hand_row(r), r.moves) for r in game.history]
    return mapping.game_session(row, history, game.hand.record().moves if game.hand else "")


def state(game):
    return game.options, game.standing, game.records(), game.over


def foreign(ruleset, *uses, **game):
    data = json.loads((needs.DATA / "mjpf" / "example-deal.mjpf").read_text())
    return data | {"uses": [*uses], "game": data["game"] | {"ruleset": ruleset, **game}}


def served(tmp_path, data=None, **given):
    flags = dict.fromkeys(field.name for field in GameFlags.__attrs_attrs__) | given
    if data:
        (tmp_path / "deal.mjpf").write_text(json.dumps(data))
        flags["load_game"] = str(tmp_path / "deal.mjpf")
    return game_from(GameFlags(**flags))


def run(*arguments, stdin=None):
    result = CliRunner().invoke(commands, arguments, input=stdin, catch_exceptions=False)
    assert result.exit_code == 0
    return result.stdout


@pytest.mark.parametrize("name", OTHERS)
def test_a_hand_is_saved_at_any_move_and_loaded_at_any_event(name):
    session = GameSession(new_game(8, name), PEOPLE)
    for count, _ in enumerate(steps(session.game, random.Random(1))):
        assert state(through_the_store(session).game) == state(session.game)
        if count % 9 == 0 or session.game.history:
            assert state(through_a_save(session).game) == state(session.game)
        if session.game.history:
            break
    document, whole = write.resume(session), session.game.history[0].moves
    schema.validate(document.data)
    length = len(document.data["events"])
    for at in {*range(12), *range(0, length, 13), *range(length - 12, length)}:
        assert whole.startswith(document.recorded(at).game.records()[0].moves)


@pytest.mark.parametrize("name", OTHERS)
def test_every_kind_of_document_keeps_its_rules(name):
    game = play(new_game(2, name, DeadWall=14), until=lambda game: len(game.history) == 3)
    session = GameSession(game, PEOPLE)
    assert state(through_a_save(session).game) == state(game)
    assert state(through_the_store(session).game) == state(game)
    save = write.resume(session)
    made = [
        mjpf.deal_of(save),
        mjpf.challenge(save),
        mjpf.result(save),
        mjpf.one_hand(save, 2),
        mjpf.branch(save, at=20, seat=2),
        write.resume(write.without_secrets(session)),
        mjpf.tournament(1, matches=2, rules=name, options={"DeadWall": 14}),
    ]
    for document in made:
        schema.validate(document.data)
        mjpf.check(document)
        assert document.data["game"]["ruleset"] == name
        assert "classical" not in document.json()
        assert game_to_play(document).game.options == game.options
        assert rule_set(name).title in run("show", "-", stdin=document.json())
    with pytest.raises(RecordError, match="holds only Chinese Classical"):
        write_mjs(session)


def saved_whole(game):
    """The names of the events in the game's save, once that has loaded as the same game."""
    session = GameSession(game, PEOPLE)
    document = write.resume(session)
    schema.validate(document.data)
    assert state(through_a_save(session).game) == state(game)
    return {name for event in document.data["events"] for name in event}


def test_a_robbed_flower_and_a_face_down_kong_are_kept():
    tiles = [kind_of(tile_id) for tile_id in tile_ids(honours=True, bonus=False)]
    for place in (1, 2, 3):  # East is dealt all four 1C
        tiles[place], tiles[4 * place] = tiles[4 * place], tiles[place]
    # South replaces seven flowers at the deal, and East's kong brings the eighth.
    first, *six, last = BONUS
    tiles.insert(61, first)
    wall = Wall.from_tiles([*tiles[:-1], last, tiles[-1], *six])
    game = Game(rule_set("taiwanese16").options, Schedule(wall=wall))
    game.deal()
    for word in ["EK1C", "Eb4S", "Sm", "Wn", "Nn"]:
        game.play(*read_move(word))
        names = saved_whole(game)
    assert {"offerBonus", "showKong"} <= names
    assert game.standing.totals == (-14, 14, 0, 0)


def test_ready_payments_are_kept():
    game = play(
        new_game(1, "riichi-lite", NumRounds=8),
        until=lambda game: (
            game.history
            and game.history[-1].result.winner is None
            and any(game.history[-1].result.changes)
        ),
    )
    assert {"indicator", "pay"} <= saved_whole(game)


def test_a_challenge_has_the_counters_and_deposits_of_its_hand():
    game = new_game(1, "riichi-lite")
    game.standing = Standing(totals=(-1000, 0, 0, 0), counters=2, deposits=1000)
    play(game, until=lambda game: game.history)
    standing = game_to_play(write.challenge(GameSession(game, PEOPLE))).game.standing
    assert (standing.counters, standing.deposits) == (2, 1000)


def test_a_recorded_win_outlives_a_change_that_puts_it_under_the_minimum(monkeypatch):
    game = play(new_game(1, "hongkong"), until=lambda g: g.history and g.history[-1].result.winner)
    data = write.resume(GameSession(game, PEOPLE)).data
    score = hongkong.score
    monkeypatch.setattr(
        hongkong, "score", lambda *a, **k: evolve(score(*a, **k), total=1, qualifying=1)
    )
    assert state(game_of(accept(data)).game) == state(game)
    next(event for event in data["events"] if "score" in event)["score"]["points"] = 1
    with pytest.raises(RecordError, match="needs 3 faan"):
        game_of(accept(data))


@pytest.mark.parametrize(
    ("ruleset", "default"),
    [
        *((name, "classical") for name in ("hongkong", "mcr", "riichi-lite")),
        *((name, name) for name in ("simplified", "taiwanese16")),
    ],
)
def test_the_rules_under_which_another_apps_deal_is_played(ruleset, default, tmp_path):
    data = foreign(ruleset)
    session = served(tmp_path, data)
    assert session.game.options.rules == default
    said = f"under {rule_set(default).title} rules"
    assert said in session.remarks[0]
    assert said in run("check", "-", stdin=json.dumps(data))
    assert said in run("show", "-", stdin=json.dumps(data))
    own = served(tmp_path, data, rules=ruleset)
    assert own.game.options == rule_set(ruleset).options
    assert {write.deal_of(s).data["game"]["ruleset"] for s in (session, own)} == {ruleset}


def test_bonus_tiles_are_added_to_any_set(tmp_path):
    game = served(tmp_path, foreign("simplified", "bonus-tiles")).game
    game.deal()
    assert len(game.hand.wall.ids) == 116


def test_rules_that_do_not_suit_a_document_are_refused(tmp_path):
    with pytest.raises(RecordError, match="under the rules taiwanese16, but not classical"):
        served(tmp_path, foreign("taiwanese16"), rules="classical")
    save = write.resume(GameSession(play(new_game(1), moves=20), PEOPLE)).data
    assert save["game"]["ruleset"] == "hongkong"
    assert served(tmp_path, save).game.options.rules == "classical"
    with pytest.raises(RecordError, match="under the rules classical, but not hongkong"):
        served(tmp_path, save, rules="hongkong")
    with pytest.raises(Failure, match="is for Chinese Classical"):
        served(tmp_path, rules="mcr", no_special_scores=True)


def test_an_option_file_is_read_for_the_rule_set(tmp_path):
    (tmp_path / "club").write_text("minimumfaan 1\nLadder Full-Spicy\nFlowers off\n")
    wanted = {"Flowers": 0, "MinimumFaan": 1, "Ladder": 1}
    game = served(tmp_path, rules="hongkong", seed=3, option_file=tmp_path / "club").game
    assert game.options.differences() == wanted
    deal = run("deal", "--rules", "HongKong", "--option-file", str(tmp_path / "club"))
    assert json.loads(deal)["rules"]["options"] == wanted
    assert json.loads(run("show", "--json", "-", stdin=deal))["tiles"] == 136
    with pytest.raises(RecordError, match="line 1: there is no option called 'minimumfaan' in the"):
        served(tmp_path, option_file=tmp_path / "club")


@pytest.mark.parametrize(
    ("words", "worth"),
    [
        ("off", 0),
        ("4 Points", 4),
        ("2 doubles", 2 * DOUBLE),
        ("LIMIT", 100 * LIMIT_PERCENT),
        ("the limit", 100 * LIMIT_PERCENT),
        ("4 points and 2 doubles", 4 + 2 * DOUBLE),
        ("half limit", 50 * LIMIT_PERCENT),
        ("25% of the limit", 25 * LIMIT_PERCENT),
    ],
)
def test_a_worth_may_be_written_in_words(words, worth, tmp_path):
    (tmp_path / "club").write_text(f"ConcealedFully = {words}\n")
    assert read_option_file(tmp_path / "club") == {"ConcealedFully": worth}


def test_house_rules_travel_in_saves_and_deals():
    session = GameSession(play(new_game(1, MinimumScore=50, MaxChows=1), moves=60), PEOPLE)
    options = session.game.options
    assert (
        through_a_save(session).game.options == through_the_store(session).game.options == options
    )
    assert read_mjs(write_mjs(session), Options()).game.options == options
    assert game_to_play(write.deal_of(session)).game.options == options
