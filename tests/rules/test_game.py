"""From hand to hand: the deal, the rounds and the end of the game."""

import pytest

from mjserver.rules import events as ev
from mjserver.rules import moves as mv
from mjserver.rules.options import Options
from mjserver.rules.position import Position
from mjserver.rules.standing import Standing
from tests.rules.staging import EAST, READY, SOUTH, WEST, snapshot, stage, won
from tests.support.games import new_game, play


@pytest.mark.parametrize(
    ("before", "winner", "after"),
    [
        ({"east_wins": 2}, EAST, {"east_wins": 3}),
        ({"east_wins": 12}, None, {"east_wins": 12}),
        ({"east_wins": 11}, EAST, {"east_wins": 12}),
        ({"east_wins": 12}, EAST, {"dealer": 1}),
        ({"east_wins": 2}, WEST, {"dealer": 1}),
        ({"dealer": 3}, None, {"dealer": 3}),
        ({"dealer": 3}, SOUTH, {"wind": 1, "rounds": 1}),
        ({"dealer": 3, "east_wins": 12}, EAST, {"wind": 1, "rounds": 1}),
        ({"dealer": 3, "wind": 3, "rounds": 3}, SOUTH, {"wind": 0, "rounds": 4}),
    ],
)
def test_who_deals_next(before, winner, after):
    position = Position(Options(), Standing(**before))
    position.apply(ev.WashedOut() if winner is None else ev.WentOut(winner, 0))
    assert position.standing_after() == Standing(hands=1, **after)


def test_totals_follow_the_players_as_the_seats_turn():
    standing = Standing(dealer=1, totals=(1, 2, 3, -6))
    assert standing.by_seat("abcd") == ("b", "c", "d", "a")
    assert [standing.player_at(seat) for seat in range(4)] == [1, 2, 3, 0]
    assert won(READY, "claims 4D", standing=standing).game.standing.totals == (-39, -78, 163, -46)


@pytest.mark.parametrize("rounds", [1, 2, 4, 8])
def test_the_game_ends_with_the_settlement_that_completes_its_last_round(rounds):
    def is_over(**standing):
        return won(READY, "claims 4D", standing=Standing(**standing), NumRounds=rounds).game.over

    assert is_over(dealer=3, rounds=rounds - 1)
    assert not is_over(dealer=2, rounds=rounds - 1)
    assert rounds == 1 or not is_over(dealer=3, rounds=rounds - 2)


@pytest.fixture(scope="module")
def finished():
    return play(new_game(7))


def test_a_whole_game_passes_the_deal_round_the_table_four_times(finished):
    turns = [(record.standing.wind, record.standing.dealer) for record in finished.history]
    assert sorted(turns) == turns
    assert set(turns) == {(wind, dealer) for wind in range(4) for dealer in range(4)}
    assert (finished.standing.rounds, finished.standing.hands) == (4, len(turns))
    with pytest.raises(mv.IllegalMove, match="game is over"):
        finished.deal()


def test_a_game_is_rebuilt_from_its_records(finished):
    again = new_game(7)
    for record in finished.records():
        again.resume(record)
    assert snapshot(again) == snapshot(finished)


def test_a_hand_in_play_is_resumed_where_it_stopped():
    game = play(new_game(3), moves=20)
    game.play(SOUTH, mv.SetOption("NoLimit", 1))
    again = new_game(3)
    again.resume(*game.records())
    assert snapshot(again) == snapshot(game)
    assert play(again, 1, moves=400).records() == play(game, 1, moves=400).records()


def test_between_hands_only_options_can_be_set():
    game = new_game()
    assert game.play(SOUTH, mv.Pass()) == []
    assert game.play(SOUTH, mv.SetOption("flowers", 0)) == [ev.OptionSet("Flowers", 0)]
    for move in (mv.Discard(0), mv.ShowTiles(), mv.Abandon(), mv.SetOption("Flowers", 2)):
        with pytest.raises(mv.IllegalMove):
            game.play(SOUTH, move)
    game.deal()
    assert len(game.hand.wall.ids) == 136


def test_a_hand_that_is_over_takes_no_move_or_ruling():
    table = stage("South draws 5B")
    hand = table.game.hand
    table.play("East leaves")
    for move in (mv.Discard(22), mv.SetOption("NoLimit", 1)):
        with pytest.raises(mv.IllegalMove, match="No hand"):
            hand.play(SOUTH, move)


def test_there_is_no_deal_in_the_middle_of_a_hand():
    with pytest.raises(mv.IllegalMove, match="being played"):
        play(new_game(), moves=5).deal()
