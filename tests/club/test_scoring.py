"""Seating, standings, duplicate scores and ratings, against figures worked out on paper."""

from collections import Counter
from fractions import Fraction
from itertools import combinations

import pytest
from attrs import evolve
from openskill.models import PlackettLuce

from mjserver.club import duplicate
from mjserver.club.club import Club, options_of
from mjserver.club.seating import SeatingPlan, seat_members
from mjserver.club.tally import Tally
from mjserver.records.session import Board
from mjserver.rules.sets.registry import RULE_SETS
from mjserver.store.club_results import FinalSeat, FinishedGame, GameTotals
from mjserver.store.club_rows import Round
from mjserver.table.refusal import Refusal
from webtable.club.tables import robots_changes

A, B, C, D, E = range(1001, 1006)
CLASSICAL = options_of("classical", {})


@pytest.fixture
def club():
    club = Club([], lambda put, delete: None)
    for name in "ABCDE":
        club.members.add(0, name)
    return club


def rounds_for(members, count, robots):
    rounds = []
    for n in range(count):
        plan = seat_members(members, rounds, n, robots)
        rounds.append(Round(n, 1, 0, None, plan.tables, plan.byes))
    return rounds


def meetings(rounds):
    tables = (sorted(filter(None, table)) for each in rounds for table in each.tables)
    return Counter(pair for table in tables for pair in combinations(table, 2))


def tally_of(*games, label="round 1", rule_set="classical"):
    tally = Tally()
    season = 1 if label == "round 1" else None
    tally.add(GameTotals(n, label, rule_set, season, seats) for n, seats in enumerate(games, 1))
    return tally


def test_sixteen_members_play_three_rounds_and_nobody_meets_twice():
    assert set(meetings(rounds_for(range(1, 17), 3, robots=False)).values()) == {1}


def test_eight_members_repeat_the_four_pairings_that_they_must():
    """Each new table has at best two from each earlier one, which is two pairs."""
    assert sum(n - 1 for n in meetings(rounds_for(range(1, 9), 2, robots=False)).values()) == 4


def test_those_left_over_get_robots_evenly_or_take_turns_at_a_bye():
    (with_robots,) = rounds_for(range(1, 15), 1, robots=True)
    assert sorted(table.count(0) for table in with_robots.tables) == [0, 0, 1, 1]
    assert sorted(m for table in with_robots.tables for m in table if m) == [*range(1, 15)]
    byes = [m for each in rounds_for(range(1, 7), 3, robots=False) for m in each.byes]
    assert sorted(byes) == [1, 2, 3, 4, 5, 6]
    with pytest.raises(Refusal, match="from 4"):
        seat_members([1, 2, 3], [], 0, robots=False)


@pytest.mark.parametrize(
    ("scoring", "ranks"),
    [("places", {A: 1, B: 2, E: 2, C: 4, D: 5}), ("points", {E: 1, A: 2, B: 3, C: 3, D: 5})],
)
def test_standings_share_ties_and_count_byes_and_robots_places(club, scoring, ranks):
    season = club.leagues.add_season("Spring", CLASSICAL, scoring)
    club.leagues.add_round(0, season.id, SeatingPlan(((A, B, C, D),), (E,)), 0)
    tally = tally_of(
        ((A, 60), (B, 10), (C, 10), (D, -80)),  # 3, 1.5, 1.5, 0, and 1.5 for E's bye
        ((0, 100), (E, 50), (A, -20), (D, -130)),  # 2, 1, 0
        ((B, 5), (0, -10), (0, 0), (0, 5)),  # 2.5
        ((C, 5), (0, 6), (0, 7), (0, -18)),  # 1
        ((E, -1), (0, -1), (0, 1), (0, 1)),  # 0.5
        ((A, 0), (0, 3), (0, -1), (0, -2)),  # 2
    )
    lines = club.leagues.standings(season, tally.seasons[1])
    assert {x.member: (x.games, x.byes, x.points, x.place_points) for x in lines} == {
        A: (3, 0, 40, 6),
        B: (2, 0, 15, 4),
        C: (2, 0, 15, 2.5),
        D: (2, 0, -210, 0),
        E: (2, 1, 49, 4),
    }
    assert [(line.member, line.rank) for line in lines] == [*ranks.items()]
    assert club.leagues.standings(season, tally.seasons[1]) == lines


def test_a_game_with_real_tiles_counts_once_all_four_have_confirmed_it(club):
    leagues, totals = club.leagues, {A: 30, B: 10, C: -10, D: -30}
    season = leagues.add_season("Spring", CLASSICAL, "places")
    for by, options, reason in (
        (E, CLASSICAL, "its players"),
        (A, options_of("mcr", {}), "another rule set"),
        (A, CLASSICAL.changed({"ScoreLimit": 500}), "ScoreLimit at 1000, .* with 500"),
    ):
        with pytest.raises(Refusal, match=reason):
            leagues.offer(0, by, season.id, options, totals)
    game = leagues.offer(0, A, season.id, CLASSICAL.changed({"NumRounds": 1}), totals)
    assert leagues.offer(0, B, season.id, CLASSICAL, totals).id == game.id
    with pytest.raises(Refusal):
        leagues.answer(E, game.id, agreed=True)
    for member in (C, C, D):
        assert leagues.standings(season, {}) == []
        leagues.answer(member, game.id, agreed=True)
    disputed = leagues.offer(0, A, season.id, CLASSICAL, {**totals, A: 31})
    leagues.answer(B, disputed.id, agreed=False)
    assert leagues.unconfirmed(C) == []
    assert [line.place_points for line in leagues.standings(season, {})] == [3, 2, 1, 0]


def test_a_round_is_due_at_its_time_or_when_its_season_closes(club):
    leagues, plan = club.leagues, SeatingPlan(((A, B, C, D),), ())
    season = leagues.add_season("Spring", CLASSICAL, "places")
    timed, untimed = (leagues.add_round(100, season.id, plan, minutes) for minutes in (2, 0))
    assert (leagues.due_to_stop(219), leagues.due_to_stop(220)) == ([], [timed])
    leagues.note_stopped(timed.id)
    leagues.close_season(300, season.id)
    assert [each.id for each in leagues.due_to_stop(300)] == [untimed.id]


def test_a_board_is_scored_against_the_same_seat_and_the_robot(club):
    event = club.events.add("Cup", CLASSICAL, "basic", 2, True, None)
    event = evolve(event, entrants=(A, B, C, D), robot_changes=((10, 0, -4, -6), (0, 8, -8, 0)))

    def played(board, *seats, void=False):
        final = tuple(FinalSeat(member, "", None, total, []) for member, total in seats)
        return FinishedGame(0, "", "event 1", "", 0, "classical", 1, void, board, final)

    games = [
        played(0, (A, 40), (C, -20), (0, -10), (0, -10)),
        played(0, (B, 10), (0, 0), (0, 0), (0, -10)),
        played(0, (D, 99), (0, 0), (0, 0), (0, -99), void=True),
        # The second place deals, so A and B are North and C is East.
        played(1, (A, -6), (C, 6), (0, 0), (0, 0)),
        played(1, (B, -6), (0, 6), (0, 0), (0, 0)),
    ]
    lines = duplicate.standings(event, duplicate.compare(event, games))
    assert [(x.rank, x.member, x.boards, x.share, x.over_robot) for x in lines] == [
        (1, A, 2, Fraction(5, 8), 24),  # 2 of 2, and a half of 2
        (2, C, 2, Fraction(1, 2), -14),  # 0 of 1, and 1 of 1
        (3, B, 2, Fraction(1, 4), -6),  # a half of 2, twice
        (4, D, 0, 0, 0),
    ]


def test_an_events_boards_have_their_own_seeds_and_nobody_enters_twice(club):
    event = club.events.add("Cup", CLASSICAL, "basic", 6, True, 50)
    assert [(b.dealer, b.wind) for b in event.boards] == [
        *((0, 0), (1, 0), (2, 0), (3, 0), (0, 1), (1, 1))
    ]
    assert len({board.seed for board in event.boards}) == 6
    club.events.enter(49, event.id, [A])
    for now, members, reason in ((49, [B, A], "twice"), (50, [B], "closed")):
        with pytest.raises(Refusal, match=reason):
            club.events.enter(now, event.id, members)


@pytest.mark.parametrize("rules", RULE_SETS.values(), ids=RULE_SETS)
def test_the_strongest_robot_plays_a_board_of_any_rule_set(rules):
    changes = robots_changes(Board(3, 2, 1), rules.options)
    assert len(changes) == 4 and any(changes)


def test_ratings_are_openskills_among_the_members_of_rated_games():
    game = ((A, -5), (0, 50), (B, 20), (C, -5))
    model = PlackettLuce()
    rated = model.rate([[model.rating()] for _ in range(3)], scores=[-5, 20, -5])
    ratings = tally_of(game, ((D, 9), (0, 1), (0, 0), (0, -10)), label="rated").ratings
    assert {m: rating.value for m, rating in ratings["classical"].items()} == {
        m: round(1000 + 40 * team[0].ordinal()) for m, team in zip((A, B, C), rated, strict=True)
    }
    assert [*tally_of(game, rule_set="mcr").ratings] == ["mcr"]
    for label in ("friendly", "event 1"):
        assert not tally_of(game, label=label).ratings
