"""Saved games become the observations and actions of the environment."""

import numpy as np
import pytest

from mjserver.mjpf import RecordError
from mjserver.records.files import save_game
from mjserver.records.people import Person
from mjserver.records.session import GameSession
from mjserver.rules.game import Game
from mjserver.rules.sets.registry import RULE_SETS
from protocol.tiles import Place
from robots import Chow, Pass, Pung
from robots.env import MOVES, fields, read_games
from tests.robots.env.hands import seat_to_act, seeded_hand, table_for
from tests.robots.seats import discard
from tests.rules.staging import dealt
from tests.support.games import new_game, play
from tests.support.needs import ROOT

NAMES = ("Ann", "Bo", "Cy", "Di")
SAMPLES = ROOT / "saved-games"


def saved(game, path):
    people = tuple(Person(number, name) for number, name in enumerate(NAMES, 1))
    save_game(GameSession(game, people), path)
    return path


@pytest.mark.parametrize("rules", RULE_SETS)
def test_a_saved_hand_gives_what_the_environment_gave(rules, tmp_path):
    table, rows = table_for(hand := seeded_hand(rules, 2)), []
    while (seat := seat_to_act(table)) is not None:
        rows.append((seat, table.last()[0], table.ask("speed")))
        table.step(rows[-1][2])
    game = Game(hand.position.options)
    game.resume(hand.record())
    games = read_games(saved(game, tmp_path / "hand.mjpf"))
    np.testing.assert_equal(games.observations, [seen["observation"] for _, seen, _ in rows])
    np.testing.assert_equal(games.masks, [seen["action_mask"] for _, seen, _ in rows])
    assert games.actions.tolist() == [action for _, _, action in rows]
    assert games.rewards.tolist() == [table.rewards[f"player_{seat}"] for seat, _, _ in rows]
    assert games.players.tolist() == [NAMES[seat] for seat, _, _ in rows]


@pytest.mark.parametrize(
    ("south", "answers", "expected"),
    [
        ("46B", "South passes; North claims pung", [Pass(), Pung()]),
        ("46B", "South times out; North claims pung", [Pung()]),
        (
            "46B",
            "South passes; South claims chow Middle; North passes",
            [Chow(Place.MIDDLE), Pass()],
        ),
        ("3467B", "South claims chow AnyPos; North claims pung", [Pung()]),
        ("46B", "South claims chow AnyPos; North claims pung", [Chow(Place.MIDDLE), Pung()]),
        (
            "3467B",
            "South claims chow AnyPos; North passes; West passes; South takes chow Upper",
            [Chow(Place.UPPER), Pass()],
        ),
    ],
)
def test_each_answer_to_a_discard_is_what_the_player_meant(south, answers, expected, tmp_path):
    table = dealt("5B", south, "33B 77B", "55B")
    table.play(f"all finish; East discards 5B; {answers}")
    games = read_games(saved(table.game, tmp_path / "hand.mjpf"))
    assert [MOVES[action] for action in games.actions] == [discard("5B"), *expected]
    assert np.isnan(games.rewards).all()


def test_an_earlier_claim_is_not_in_an_observation(tmp_path):
    def north_sees(answer):
        table = dealt("5B", "46B", "", "55B")
        table.play(f"all finish; East discards 5B; South {answer}; North passes")
        games = read_games(saved(table.game, tmp_path / "hand.mjpf"))
        return games.observations[-1].tolist(), games.masks[-1].tolist()

    assert north_sees("passes") == north_sees("claims chow Middle")


def test_a_folder_is_read_hand_by_hand_and_names_follow_the_deal(tmp_path):
    game = play(new_game(4), until=lambda game: game.standing.dealer == 2)
    saved(game, tmp_path / "a.mjpf"), saved(game, tmp_path / "b.MJPF")
    (tmp_path / "notes.txt").write_text("not a game")
    games = read_games(tmp_path)
    assert np.unique(games.hands).tolist() == list(range(2 * len(game.history)))
    assert games.masks[np.arange(len(games.actions)), games.actions].all()
    is_east = fields(games.observations)["seat"][:, 0] == 1
    for number, record in enumerate(game.history):
        rows = is_east & (games.hands == number)
        assert set(games.players[rows]) == {NAMES[record.standing.dealer]}
        assert set(games.rewards[rows]) == {record.result.changes[0]}


def test_the_samples_are_read_in_either_format():
    whole, last = read_games(SAMPLES / "mid-hand.mjpf"), read_games(SAMPLES / "mid-hand.mjs")
    assert len(last.actions)
    np.testing.assert_equal(last.observations, whole.observations[whole.hands == 2])
    result = read_games(SAMPLES / "result.mjpf")
    np.testing.assert_equal(result.actions, whole.actions[whole.hands == 1])
    assert read_games(SAMPLES / "deal.mjpf").observations.shape == (0, 885)


def test_what_cannot_be_used_is_named(tmp_path):
    with pytest.raises(RecordError, match=r"has no \.mjpf or \.mjs file"):
        read_games(tmp_path)
    (tmp_path / "junk.mjpf").write_text("{")
    other = saved(play(new_game(1, "mcr"), moves=9), tmp_path / "mcr.mjpf")
    for path in (tmp_path / "junk.mjpf", tmp_path / "none", SAMPLES / "view-only.mjqr", other):
        with pytest.raises(RecordError, match=path.name):
            read_games([SAMPLES / "mid-hand.mjpf", path])
