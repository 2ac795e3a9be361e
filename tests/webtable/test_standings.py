"""Standings and earlier matches, as the page asks for them."""

import json

import pytest
from attrs import evolve

from mjserver.records.people import Person
from mjserver.records.session import GameSession, Tournament
from mjserver.rules.game import Game
from mjserver.rules.seeds import match_seed
from mjserver.rules.standing import Standing
from mjserver.rules.wall import Schedule
from mjserver.store.rows import GameStatus, StoredPlayer, StoredTable
from mjserver.store.writer import Store
from mjserver.table.credentials import digest
from tests.support import games
from tests.webtable.running import Refused, running

KEY = {"game": "g", "token": "ann's"}
ROBOTS = [Person(n, f"Robot {n}", "basic") for n in (1, 2, 4)]


def keep(folder, people, *matches, penalty=0):
    """A store with these games under one id. Ann is at place 2, as random seats may have it."""
    players = [StoredPlayer(person, place) for place, person in enumerate(people)]
    players[2] = evolve(players[2], token_hash=digest(KEY["token"]), penalty=penalty)
    table = StoredTable("t", KEY["game"], tuple(players), invitation_hash=digest("invite"))
    store = Store(folder / "games.sqlite")
    for session in matches:
        status = GameStatus.CLOSED if session.game.over else GameStatus.PARKED
        store.write([(store.new_cursor(), table, evolve(session, people=people), status)], [])
    store.close()


@pytest.fixture(scope="module")
def first_match():
    options = games.new_game(NumRounds=1).options
    return games.play(Game(options, Schedule(match_seed(987654321, 0), is_match=True)))


def test_a_finished_game_has_its_penalty_and_its_players_own_seat(tmp_path, first_match):
    people = (*ROBOTS[:2], Person(3, "Ann"), ROBOTS[2])
    keep(tmp_path, people, GameSession(first_match), penalty=50_000)
    last = first_match.history[-1]
    with running(tmp_path) as site:
        ann = site.ask("standings", **KEY)["standings"][-1]
        replayed = site.ask("replay", key=KEY)
        shared = site.ask("share", source={"key": KEY}, kind="challenge")
    assert (ann["rank"], ann["name"], ann["you"], ann["penalty"]) == (4, "Ann", True, 50_000)
    assert ann["total"] == first_match.standing.totals[2] - 50_000
    assert replayed["seat"] == (seat := last.standing.seat_of(2))
    assert json.loads(shared["file"])["result"]["gain"] == last.result.changes[seat]


def test_an_earlier_match_gives_away_no_seed_while_a_friend_plays_the_next(tmp_path, first_match):
    second = Game(first_match.options, Schedule(match_seed(987654321, 1), is_match=True))
    keep(
        tmp_path,
        (*ROBOTS[:2], Person(3, "Ann"), Person(4, "Bob")),
        GameSession(first_match, tournament=Tournament(987654321, 2)),
        GameSession(second, tournament=Tournament(987654321, 2, (first_match.standing.totals,))),
    )
    seeds = [987654321, first_match.schedule.seed, second.schedule.seed]
    seeds += [record.wall.seed for record in first_match.history]
    source = {"key": KEY, "match": 0}
    with running(tmp_path) as site:
        told = [site.ask("standings", **KEY), site.ask("look", keys=[KEY])]
        told += [site.ask("replay", **source)]
        told += [site.ask("share", source=source, kind=k) for k in ("result", "position", "save")]
        for kind in ("deal", "challenge"):
            with pytest.raises(Refused, match="no seed"):
                site.ask("share", source=source, kind=kind)
        with pytest.raises(Refused, match="Match 3 has not been played"):
            site.ask("replay", key=KEY, match=2)
        with pytest.raises(Refused, match="closed"):
            site.ask("standings", game=KEY["game"], token="another")
    assert [match["replayable"] for match in told[0]["matches"]] == [True]
    assert not any(str(seed) in json.dumps(told) for seed in seeds)


def test_standings_name_their_rules_and_count_from_the_points_that_all_start_with(tmp_path):
    game = games.new_game(1, "riichi-lite")
    game.standing, game.over = Standing(totals=(-1000, -1000, 3000, -1000), hands=4), True
    keep(tmp_path, (*ROBOTS[:2], Person(3, "Ann"), ROBOTS[2]), GameSession(game))
    with running(tmp_path) as site:
        told = site.ask("standings", **KEY)
    assert told["rules"] == "Riichi (lite)"
    ranks = [(placing["rank"], placing["total"]) for placing in told["standings"]]
    assert ranks == [(1, 28_000), *[(2, 24_000)] * 3]
