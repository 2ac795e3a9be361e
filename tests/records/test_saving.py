"""A game saved at any moment and loaded again is the same game, in both formats."""

import gzip
import json
import re
from contextlib import suppress
from itertools import chain, islice

import pytest
from attrs import evolve

from mjserver import mjpf
from mjserver.records.disk import write_atomically
from mjserver.records.documents import load, write
from mjserver.records.errors import RecordError
from mjserver.records.files import export_hand, load_file, save_game, save_hand_history
from mjserver.records.mjs import write_mjs
from mjserver.records.people import Person
from mjserver.records.session import GameSession, Tournament
from mjserver.records.sources import read_game
from mjserver.rules import hand as hand_module
from mjserver.rules import moves as mv
from mjserver.rules.game import Game
from mjserver.rules.options import Options
from mjserver.rules.position import Phase
from mjserver.rules.seeds import match_seed
from mjserver.rules.standing import Standing
from mjserver.rules.wall import Schedule, Wall
from mjserver.wire.requests import move_for
from mjserver.wire.versions import at_protocol
from protocol import requests as rq
from protocol.tiles import parse_tiles
from tests.records import schema
from tests.records.games import PEOPLE, copy_of, finished_game, new_game, play, state, step
from tests.support import needs

FORMATS = ["mjpf", "mjs"]


def written(session, form):
    return write_mjs(session) if form == "mjs" else write.resume(session).json().encode()


def reloaded(session, form):
    loaded = read_game(written(session, form), "save")
    assert state(loaded, history=form == "mjpf") == state(session, history=form == "mjpf")
    return loaded


@pytest.mark.parametrize("form", FORMATS)
def test_a_hand_saved_and_loaded_after_every_move_ends_as_the_unbroken_one(form):
    session, phases = new_game(3), set()
    while not session.game.standing.hands:
        step(session.game)
        session = reloaded(session, form)
        phases.add(session.game.hand and session.game.hand.position.phase)
    assert session.game.standing == play(new_game(3), hands=1).game.standing
    assert phases == {None, *Phase} - {Phase.DEALING, Phase.OVER}


@pytest.mark.parametrize("form", FORMATS)
def test_a_game_saved_around_each_deal_ends_as_the_unbroken_one(form):
    def start():
        return new_game(8, Standing(dealer=2), NumRounds=2)

    def whim(game):
        return float(game.standing.hands == 1)  # aimless play, for a wash-out

    unbroken = start()
    while not unbroken.game.over:
        step(unbroken.game, whim(unbroken.game))
    assert unbroken.game.history[1].final_position().win is None
    session = reloaded(start(), form)
    while not session.game.over:
        step(session.game, whim(session.game))
        if session.game.hand is None or len(session.game.hand.moves) % 97 == 0:
            session = reloaded(session, form)
    assert session.game.standing == unbroken.game.standing
    assert session.game.standing.rounds == 2


@pytest.mark.parametrize("form", FORMATS)
def test_east_on_twelve_wins_gets_the_limit_and_passes_the_deal(form):
    seed = next(s for s in range(50) if play(new_game(s), hands=1).game.standing.east_wins)
    session = reloaded(new_game(seed, Standing(east_wins=12)), form)
    session = play(reloaded(play(session, steps=40), form), hands=1)
    assert session.game.history[-1].final_position().holdings[0].score == 1000
    assert reloaded(session, form).game.standing.dealer == 1


@pytest.mark.parametrize("form", FORMATS)
def test_rulings_are_kept(form):
    session = play(new_game(2), steps=20)
    game = session.game
    game.play(0, mv.SetOption("Flowers", 0))
    game.play(0, mv.SetOption("ShowOnWashout", 1))
    game.play(1, mv.SwapTile(game.hand.position.holdings[1].tiles[0], game.hand.wall.tiles[100]))
    while game.hand.position.phase is not Phase.CLAIMS:
        step(game)
    game.play(game.hand.position.awaited()[0], mv.Pass(timed_out=True))
    reloaded(play(session, steps=80), form)
    game.play(0, mv.Abandon())
    game.play(0, mv.SetOption("ScoreLimit", 300))
    schema.validate(write.resume(session).data)
    game.over = True
    reloaded(session, form)


@pytest.mark.parametrize("form", FORMATS)
@pytest.mark.parametrize("steps", [0, 30])
def test_the_table_and_the_schedule_are_kept(form, steps):
    wall = Wall.from_tiles(Wall.from_seed(9, Options()).tiles)
    names = ['O\'Neil "x"', "東風🀄", " back\\slash\nbreak", "\x1b[31m{"]
    people = tuple(Person(2**31 - 1 - n, name) for n, name in enumerate(names))
    for schedule in (Schedule(match_seed(5, 1), is_match=True), Schedule(wall=wall), Schedule()):
        options = at_protocol(evolve(Options(timeout=0), bonus_scores=False), 1010)
        session = GameSession(Game(options, schedule), people, -1, "wizard", True, 2, -40)
        session.tournament = Tournament(5, 3, ((1, 2, 3, -6),))
        if steps:
            session.game.deal(Wall.from_seed(77, options) if schedule.is_secret else None)
        loaded = reloaded(play(session, steps=steps), form)
        assert (loaded.tier, loaded.human, loaded.from_mjs) == ("wizard", 2, form == "mjs")
        schema.validate(write.resume(session).data)


def recorded_games():
    """A spread of the recorded cases, and the first few with each rare event."""
    paths = sorted(needs.CASES.glob("*.jsonl.gz"))
    lines = [line for path in paths for line in gzip.decompress(path.read_bytes()).splitlines()]
    rare = rb"PlayerSpecialSet ClosedSpecialSet RobsKong Dangerous WashOut Discards\s.\s..\s\d+\s1"
    found = [islice(filter(re.compile(word).search, lines), 4) for word in rare.split()]
    for case in map(json.loads, chain(lines[::60], *found)):
        options = evolve(Options(), bonus_scores="--no-special-scores" not in case["flags"])
        wall = Wall.from_tiles(parse_tiles(case["wall"]))
        game = Game(options.changed(case["options"]), Schedule(wall=wall))
        for client, line, answers in case["steps"]:
            with suppress(KeyError, mv.IllegalMove):
                name, *words = line.split()
                if answers == [f"{client} Error"]:
                    continue
                if name == "SetGameOption":
                    game.play(0, mv.SetOption(words[0], int(words[1])))
                elif answers:
                    move, _ = move_for(rq.decode(line.encode()))
                    game.play(game.standing.seat_of(client - 1), move)
            if not game.hand and not game.over and any(" NewHand " in a for a in answers):
                game.deal()
        yield GameSession(game, PEOPLE)


def test_the_recorded_cases_with_their_rare_events_are_kept(tmp_path):
    seen = set()
    for session in recorded_games():
        document = write.resume(session)
        assert state(load.game_to_play(mjpf.read(document.code()))) == state(session)
        shapes = {(name, *e[name]) for e in document.data["events"] for name in e}
        if shapes - seen:
            schema.validate(document.data)
            seen |= shapes
        if session.game.history:
            save_hand_history(session, tmp_path / "h")
            assert load_file(tmp_path / "h").game.history == session.game.history[-1:]
    vocabulary = schema.PUBLISHED["$defs"]["event"]["properties"]
    not_classical = {"indicator", "offerBonus", "pay", "showKong"}  # see test_rule_sets.py
    assert {name for name, *_ in seen} >= vocabulary.keys() - {"option", "swap"} - not_classical
    assert {"robbed", "annexed", "calling"} <= {key for shape in seen for key in shape}


def test_loading_plays_each_hand_once(monkeypatch):
    session, played = finished_game(), []
    data, play_move = written(session, "mjpf"), hand_module.Hand.play
    monkeypatch.setattr(hand_module.Hand, "play", lambda *a: played.append(0) or play_move(*a))
    read_game(data, "save")
    assert len(played) == sum(len(record.steps()) for record in session.game.history)


def test_the_name_picks_the_format_and_the_content_tells_it(tmp_path):
    session = play(new_game(), steps=30)
    for name, start in (("a.MJS", b"Player 7 Ann"), ("a.mjpf", b"{"), ("a", b"{")):
        save_game(session, tmp_path / name)
        assert (tmp_path / name).read_bytes().startswith(start)
        misnamed = (tmp_path / name).rename(tmp_path / "b.png")
        assert state(load_file(misnamed)) == state(session)


def test_a_failed_write_keeps_the_earlier_file(tmp_path, monkeypatch):
    def full(_):
        raise OSError(28, "No space left on device")

    path = tmp_path / "save"
    path.write_bytes(b"earlier")
    path.chmod(0o600)
    with monkeypatch.context() as patch, pytest.raises(RecordError, match="save: No space left"):
        patch.setattr("os.fsync", full)
        write_atomically(path, b"later")
    assert [(p, p.read_bytes()) for p in tmp_path.iterdir()] == [(path, b"earlier")]
    write_atomically(path, b"later")
    assert (path.read_bytes(), path.stat().st_mode & 0o777) == (b"later", 0o600)
    with pytest.raises(RecordError, match="not an ordinary file"):
        write_atomically(tmp_path, b"")


def exported(session, tmp_path):
    export_hand(session, tmp_path / "hand.mjpf")
    text = (tmp_path / "hand.mjpf").read_text()
    schema.validate(json.loads(text))
    assert not any(f'"{person.name}"' in text for person in PEOPLE)
    [record] = mjpf.read(text).hands
    assert record.events() == session.game.history[-1].events()
    return text


def test_an_exported_hand_has_no_seed_that_tells_of_hands_to_come(tmp_path):
    session = play(play(new_game(987654321, NumRounds=1), hands=2), steps=5)
    seeds = ["987654321", *(str(record.wall.seed) for record in session.game.records())]
    before = state(copy_of(session))
    assert not any(seed in exported(session, tmp_path) for seed in seeds)
    assert state(session) == before
    last_seed = str(play(session).game.history[-1].wall.seed)
    assert last_seed in exported(session, tmp_path)
    session.tournament = Tournament(123456789, 2)
    text = exported(session, tmp_path)
    assert not any(seed in text for seed in (last_seed, "987654321", "123456789"))


def test_an_exported_hand_of_a_secret_game_has_its_own_seed_only(tmp_path):
    session = new_game(None)
    session.game.deal(Wall.from_seed(1111111111, Options()))
    play(session, hands=1).game.deal(Wall.from_seed(2222222222, Options()))
    text = exported(session, tmp_path)
    assert "1111111111" in text and "2222222222" not in text


def test_a_snapshot_gives_separate_copies_of_the_game_as_it_was():
    session = play(play(new_game(3), hands=1), steps=30)
    before, snapshot = state(session), session.snapshot()
    for moving_on in (session, snapshot()):
        play(moving_on, hands=2)
        assert state(snapshot()) == before
