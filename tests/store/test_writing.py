"""What is written is what is read, by the writer after a restart and by readers at once."""

import random
import sqlite3
from contextlib import closing

import attrs
import pytest
from attrs import evolve

from mjserver.records.errors import RecordError
from mjserver.records.people import Person
from mjserver.records.session import GameSession, Tournament
from mjserver.rules.game import Game
from mjserver.rules.position import Phase
from mjserver.rules.wall import Schedule, Wall
from mjserver.store import writer
from mjserver.store.readers import latest_games, list_games, read_game
from mjserver.store.rows import GameStatus
from mjserver.store.writer import Store
from mjserver.wire.versions import at_protocol
from tests.rules.test_results import flowers_are_worth
from tests.store.support import FULL_TABLE, PEOPLE, TABLE, hand_results, put, session, sql
from tests.support import games

OPEN, PARKED, CLOSED = GameStatus.OPEN, GameStatus.PARKED, GameStatus.CLOSED


@pytest.fixture
def store(tmp_path):
    with closing(Store(tmp_path / "games.db")) as store:
        yield store


def play_on(store, cursor, session, moves):
    hand = session.game.hand
    before = len(hand.moves)
    games.play(session.game, moves=moves)
    store.write([], [(cursor, word) for word in hand.moves[before:]])


def test_every_field_of_a_game_and_its_table_comes_back(store):
    options = games.new_game(**games.random_options(random.Random(1))).options
    options = at_protocol(evolve(options, bonus_scores=False), 1050)
    wall = Wall.from_tiles(Wall.from_seed(3, options).tiles)
    fields = {
        "people": (Person(9, "lone \ud800"), *PEOPLE[1:]),
        "manager": 9,
        "tier": "wizard",
        "training": True,
        "human": 2,
        "to_beat": -40,
        "tournament": Tournament(2**64 - 1, 3, ((1, 2, 3, -6),)),
        "mjpf_ruleset": "mcr",
        "owners": ("ab",),
        "from_mjs": True,
    }
    not_stored = {"opponents", "game", "file", "remarks"}
    assert {field.name for field in attrs.fields(GameSession)} == fields.keys() | not_stored
    game = Game(options, Schedule(2**64 - 1, True, wall))
    games.play(game, until=lambda game: game.standing.hands == 2 and game.hand)
    put(store, GameSession(game, **fields), FULL_TABLE)
    for _, table, back in (read_game(store.path, 1), *store.open_games()):
        assert table == FULL_TABLE
        assert {name: getattr(back, name) for name in fields} == fields
        assert (back.game.options, back.game.schedule) == (options, game.schedule)
        assert (back.game.standing, back.game.records()) == (game.standing, game.records())


def test_results_say_who_played_and_totals_are_after_penalties(store):
    played = session(hands=3, moves=0)
    put(store, played, FULL_TABLE, CLOSED)
    (summary,) = list_games(store.path)
    first, *rest = played.game.standing.totals
    assert (summary.totals, summary.penalties) == ((first - 500, *rest), (500, 0, 0, 0))
    results = hand_results(store.path, 1)
    assert [sum(result.seats[place].change for result in results) for place in range(4)] == [
        *(first, *rest)
    ]
    assert [(seat.person, seat.kind) for seat in results[0].seats] == [
        *zip(PEOPLE, ("page", "person", "robot", "robot"), strict=True)
    ]
    assert sql(store.path, "SELECT hand, place FROM hand_players WHERE stand_in") == [(0, 1)]


def test_a_hand_keeps_those_who_played_it_and_needs_no_earlier_history(store):
    cursor = put(store, played := session(hands=1, moves=0))
    games.play(played.game, until=lambda game: game.standing.hands == 2)
    del played.game.history[:-1]
    played.people = (Person(7, "Zhu", "basic"), *PEOPLE[1:])
    store.write([(cursor, TABLE, played, OPEN)], [])
    assert [result.seats[0].person.name for result in hand_results(store.path, 1)] == ["Ann", "Zhu"]


def test_a_score_that_was_announced_outlasts_a_change_to_scoring(store, monkeypatch):
    def scored_with_a_flower(game):
        position = game.hand and game.hand.position
        declaring = position and position.phase is Phase.DECLARING
        return declaring and any(h.bonus and h.score for h in position.holdings)

    game = games.play(games.new_game(), until=scored_with_a_flower)
    put(store, GameSession(game, PEOPLE))
    flowers_are_worth(2, monkeypatch)
    back = read_game(store.path, 1)[2].game.hand.position
    assert [h.score for h in back.holdings] == [h.score for h in game.hand.position.holdings]


def test_a_write_that_fails_changes_nothing_and_can_be_tried_again(store):
    moving = put(store, first := session(moves=1))
    games.play(first.game, moves=5)
    second = session(2, hands=1)
    commit = (
        [(store.new_cursor(), TABLE, second, OPEN)],
        [(moving, " ".join(first.game.hand.moves))],
    )
    refuse = "CREATE TRIGGER full BEFORE INSERT ON hand_players BEGIN SELECT raise(FAIL, 'no'); END"
    sql(store.path, refuse)
    with pytest.raises(RecordError, match=r"games\.db: no"):
        store.write(*commit)
    assert (len(list_games(store.path)), sql(store.path, "SELECT * FROM journal")) == (1, [])
    sql(store.path, "DROP TRIGGER full")
    store.write(*commit)
    records = [back.game.records() for _, _, back in store.open_games()]
    assert records == [first.game.records(), second.game.records()]


def test_a_store_that_another_program_has_locked_is_not_waited_for(store):
    with closing(sqlite3.connect(store.path)) as other:
        other.execute("BEGIN IMMEDIATE")
        with pytest.raises(RecordError, match="locked"):
            put(store, session())


def test_a_game_that_never_reached_a_deal_leaves_nothing(store):
    waiting = GameSession(people=PEOPLE)
    store.write([(put(store, waiting), TABLE, waiting, CLOSED)], [])
    for table in ("games", "game_players", "hands", "hand_players"):
        assert sql(store.path, f"SELECT * FROM {table}") == []


def test_a_parked_game_goes_on_after_a_restart(tmp_path):
    path, played = tmp_path / "games.db", session(hands=1)
    with closing(Store(path)) as store:
        for name in ("a", "b", "c"):
            put(store, played, evolve(TABLE, name=name), PARKED)
    with closing(Store(path)) as store:
        assert store.open_games() == []
        assert [(n, table.name) for n, table in store.parked_games(2)] == [(3, "c"), (2, "b")]
        cursor, table, back = read_game(path, 2)
        store.write([(cursor, table, back, OPEN)], [])
        play_on(store, cursor, back, 5)
    with closing(Store(path)) as store:
        ((cursor, _, again),) = store.open_games()
        assert again.game.records() == back.game.records()
        play_on(store, cursor, again, 5)
        assert read_game(path, 2)[2].game.records() == again.game.records()


def test_the_journal_is_trimmed_without_losing_a_waiting_games_moves(tmp_path, monkeypatch):
    monkeypatch.setattr(writer, "_LONGEST_JOURNAL", 500)
    path, idle, busy = tmp_path / "games.db", session(1), session(2)

    def keep_busy(store):
        for _ in range(10):
            store.write([], [(other, "")] * 100)
            store.write([(other, TABLE, busy, OPEN)], [])

    with closing(Store(path)) as store:
        cursor, other = put(store, idle), put(store, busy)
        play_on(store, cursor, idle, 20)
        keep_busy(store)
    with closing(Store(path)) as store:
        keep_busy(store)
        assert read_game(path, 1)[2].game.records() == idle.game.records()
        assert store.overdue() == {1}
        store.write([(cursor, TABLE, idle, OPEN)], [])
        for _ in range(3):
            keep_busy(store)
    assert read_game(path, 1)[2].game.records() == idle.game.records()
    assert 0 < len(sql(path, "SELECT entry FROM journal")) < 500


def test_games_are_listed_a_page_at_a_time_and_found_by_id(store):
    played = session()
    for game_id in "abcab":
        put(store, played, evolve(TABLE, game_id=game_id))
    put(store, GameSession(), evolve(TABLE, game_id="waiting"))
    assert [game.number for game in list_games(store.path, 2)] == [4, 5]
    assert [game.number for game in list_games(store.path, 2, before=4)] == [2, 3]
    found = latest_games(store.path, ["b", "waiting", "b", "none", "\ud800"])
    assert {name: game.number for name, game in found.items()} == {"b": 5, "waiting": 6}
    for number in (0, 7, 2**70):
        with pytest.raises(RecordError, match=f"no game {number}"):
            read_game(store.path, number)


@pytest.mark.parametrize(
    "change",
    [
        "games SET table_state = replace(table_state, 'salt', 'malt')",
        "games SET table_state = '[]'",
        "games SET game_state = CAST(x'7bff' AS TEXT)",
        "games SET game_state = replace(game_state, '\"dealer\": ', '\"dealer\": 9')",
        "games SET game_state = replace(game_state, 'ScoreLimit', 'ScoreLimiT_')",
        'games SET game_state = replace(game_state, \'"ids": "\', \'"ids": "00000\')',
        "games SET moves = 'nonsense'",
        "games SET moves = 'Nm'",
        "hands SET moves = replace(moves, 'Ed', 'Nd')",
    ],
)
def test_a_damaged_game_is_named_and_set_aside(change, store):
    played = session(hands=1)
    _, cursor, _ = (put(store, played, evolve(TABLE, name=name)) for name in "abc")
    store.write([], [(cursor, "Ed1B")])
    sql(store.path, f"UPDATE {change} WHERE {'game' if 'hands' in change else 'number'} = 2")
    with pytest.raises(RecordError, match="game 2 at table b is damaged"):
        read_game(store.path, 2)
    assert [table.name for _, table, _ in store.open_games()] == ["a", "c"]
    (line,) = store.damaged
    assert line.startswith("game 2 at table b is damaged: ")
    listed = list_games(store.path)[1]
    assert (listed.status, listed.totals) == (GameStatus.DAMAGED, played.game.standing.totals)
    assert sql(store.path, "SELECT moves FROM games WHERE number = 2")[0][0].endswith(" Ed1B")


def test_a_fault_of_ours_is_not_taken_for_damage(store, monkeypatch):
    put(store, session())
    monkeypatch.setattr(Game, "resume", lambda *_: [][0])
    with pytest.raises(IndexError):
        store.open_games()
    assert list_games(store.path)[0].status is OPEN
