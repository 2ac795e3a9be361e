"""Complete hands, declaring them after mah-jong, and finding the best declaration."""

import random

import pytest

from mjserver.rules.legality import legal_moves
from mjserver.rules.position import Phase
from mjserver.rules.sets.classical.complete import is_complete, waits
from mjserver.rules.sets.classical.declaring import best_declaration, best_win
from mjserver.rules.sets.classical.scoring import declared_hand
from mjserver.rules.shapes import count_tiles
from protocol.tiles import TILE_BY_CODE, format_tiles, parse_tiles
from tests.rules.staging import (
    EAST,
    MAJORS_ONCE,
    NORTH,
    READY,
    SIX_PAIRS,
    SOUTH,
    WEST,
    copier,
    read,
    stage,
    won,
)


@pytest.mark.parametrize(
    ("hand", "seven_pairs", "kinds"),
    [
        ("1112345678999B", False, "123456789B"),
        ("123B 456B 789C 23D 55C", False, "14D"),
        ("123B 456B 789C 89D 55C", False, "7D"),
        ("123B 456B 789C 9C 1D 55C", False, ""),
        ("123B 456B 789C EW SW 55C", False, ""),
        ("123B 456B 789C RD RD 55C", False, "5C RD"),
        ("123B 456B 789C 234D 1F", False, ""),
        ("123B 456B 789C 23D 5C", False, ""),
        (SIX_PAIRS, False, ""),
        (SIX_PAIRS, True, "8D"),
        ("111B 2244C 66D WW WW 88D", True, "1B"),
        (MAJORS_ONCE, False, "19C 19D 19B EW SW WW NW RD GD WD"),
        (MAJORS_ONCE.replace("WD", "RD"), False, "WD"),
        (MAJORS_ONCE.replace("WD", "5B"), False, ""),
    ],
)
def test_the_tiles_that_complete_a_hand(hand, seven_pairs, kinds):
    found = waits(count_tiles(parse_tiles(hand)), [], seven_pairs)
    assert format_tiles(found) == format_tiles(parse_tiles(kinds))


def _is_sets_and_a_pair(tiles):
    """The definition, followed without any cleverness. `tiles` are sorted."""
    if not tiles:
        return True
    low = tiles[0]
    groups = [[low] * 3]
    groups += [[low] * 2] * (len(tiles) % 3 == 2)
    groups += [[low, low + 1, low + 2]] * (low < 27 and low % 9 < 7)
    for group in groups:
        if all(tiles.count(tile) >= group.count(tile) for tile in group):
            rest = list(tiles)
            for tile in group:
                rest.remove(tile)
            if _is_sets_and_a_pair(rest):
                return True
    return False


def test_complete_hands_agree_with_the_definition():
    rng, complete = random.Random(1), 0
    for _ in range(4000):
        start = rng.randrange(28)
        tiles = sorted(rng.sample([*range(start, start + 7)] * 4, 14))
        expected = _is_sets_and_a_pair(tiles)
        assert is_complete(count_tiles(tiles), [], False) == expected, format_tiles(tiles)
        complete += expected
    assert complete > 200


def claimed(hand, tile, **setting):
    table = stage(f"West discards {tile}", south=hand, **setting)
    table.play("South claims mah-jong; the rest pass")
    return table


def test_a_winner_first_says_how_the_claimed_tile_is_used():
    table = claimed("[123B] 456B 789C 23D 44D", "4D")
    assert table.offers("South takes chow Upper; South takes pair")
    table.refuses("South forms chow 4B", "First say how")
    table.refuses("South claims kong", "First say how")
    table.refuses("South takes pung", "would not be complete")
    table.refuses("South takes chow Lower", "do not hold")
    table.refuses("South takes wonders", "not won with Thirteen")
    assert table.play("South takes pair") == ["South takes 4D for a pair"]
    table.refuses("South takes pair", "declare your concealed sets")


def test_a_winner_declares_every_tile_and_is_scored_with_the_last():
    table = claimed("[123B] 44456B 789C 23D", "4D")
    table.play("South takes chow Upper")
    assert table.offers("South forms chow 4B; South forms pair 4B; South forms chow 7C")
    table.refuses("South forms pung 4B", "would not be complete")
    table.refuses("South forms wonders", "not won with Thirteen")
    table.refuses("South shows", "declares every tile")
    assert table.play("South forms pair 4B") == ["South shows a concealed pair of 4B"]
    assert table.play("South forms chow 4B; South forms chow 7C")[-1] == "South scores 40"


def test_what_is_scored_is_what_was_declared():
    def score(declaration):
        table = claimed("111222333B 23D 55C", "4D")
        table.play(f"South takes chow Upper; South forms pair 5C; {declaration}")
        return table.position.holdings[SOUTH].score

    assert score("South forms chow 1B; South forms chow 1B; South forms chow 1B") == 40
    assert score("South forms pung 1B; South forms pung 2B; South forms pung 3B") == 72


def test_seven_pairs_are_declared_as_pairs():
    table = claimed("112233B 445566C 8D", "8D", SevenPairs=1)
    table.play("South takes pair; South forms pair 1B")
    table.refuses("South forms chow 4C", "would not be complete")
    table.declare()
    assert table.items(SOUTH) == ["Going out", "Seven pairs"]


def test_thirteen_unique_wonders_are_declared_in_one_move():
    table = claimed(MAJORS_ONCE, "RD")
    assert table.offers("South takes wonders")
    shown = ["South shows Thirteen Unique Wonders", "South scores 1000"]
    assert table.play("South takes wonders") == shown
    assert table.position.holdings[WEST].discards == []
    table = stage("South draws RD", south=MAJORS_ONCE)
    table.play("South goes out")
    assert table.offers("South forms wonders")
    assert table.play("South forms wonders") == shown
    (meld,) = table.position.holdings[SOUTH].melds
    assert meld.tiles == tuple(sorted(parse_tiles(f"{MAJORS_ONCE} RD")))


@pytest.mark.parametrize(
    ("move", "reason"),
    [
        ("North takes pair", "declare your concealed sets"),
        ("North kongs 9B", "declare your concealed sets"),
        ("North declares 1F", "declare your concealed sets"),
        ("North forms chow 8C", "do not hold that chow"),
        ("North forms chow EW", "do not hold that chow"),
        ("North forms pair 4D", "do not hold that pair"),
        ("North forms pair --", "do not hold that pair"),
        ("North forms wonders", "not won with Thirteen"),
    ],
)
def test_what_a_loser_cannot_do(move, reason):
    claimed(READY, "4D", north="9999B 89C 14D EW SW WW 1F").refuses(move, reason)


def test_a_loser_may_finish_before_the_winner_and_scores_only_what_is_declared():
    table = claimed(READY, "4D", north="RD RD RD RD 999B")
    table.play("North forms pair RD; North forms pair RD")
    assert table.play("North shows")[-1] == "North scores 4"
    assert table.position.awaited() == [EAST, SOUTH, WEST]
    assert legal_moves(table.position, NORTH) == best_declaration(table.position, NORTH) == []
    table.refuses("North shows", "already shown")


def test_a_loser_who_forms_a_set_after_showing_is_scored_again():
    table = claimed(READY, "4D", north="999B")
    table.play("North shows")
    assert table.play("North forms pung 9B")[-1] == "North scores 8"
    assert table.position.seen[TILE_BY_CODE["9B"]] == 3
    assert table.declare()[NORTH] == -40 + 16 + 8


def test_showing_no_tiles_is_ignored_even_after_the_settlement():
    table = claimed(READY, "4D", north="[777B] [888B] [999B] 1188D")
    assert table.play("North forms pair 1D; North forms pair 8D")[-1] == "North scores 8"
    assert table.play("North shows") == []
    table.declare()
    # The deal has passed: the winner is now East, that loser West, and the old East North.
    assert table.play("East shows") == table.play("West shows") == []
    table.refuses("North shows", "No hand")
    table.refuses("West forms pair 1D", "No hand")


def test_a_claim_that_completes_a_hand_may_be_followed_by_mah_jong():
    table = stage("West discards 4D", south="[123B] 456B 789C 44D 55C")
    table.play("South claims pung; the rest pass")
    # The reference names the tile here, as it does for a drawn one.
    assert table.play("South goes out") == ["South goes out on 4D"]
    table.play("East sets DiscDoubles 1; East sets EastDoubles 0")
    assert table.declare() == (-22, 88, -44, -22)


@pytest.mark.parametrize(
    ("hand", "tile", "moves"),
    [
        ("[123B] [456B] [789C] 23D 44D", "4D", "takes pair; forms chow 2D"),
        ("[123B] [456B] [789C] 44D 55C", "4D", "takes pung; forms pair 5C"),
        (MAJORS_ONCE, "RD", "takes wonders"),
    ],
)
def test_the_best_use_of_the_winning_tile(hand, tile, moves):
    expected = [read(f"South {move}")[1] for move in moves.split("; ")]
    assert best_declaration(claimed(hand, tile).position, SOUTH) == expected


def test_the_best_declaration_weighs_seven_pairs_against_chows():
    hand = "112233B 445566C 8D"
    assert won(hand, "claims 8D", SevenPairs=1).score(SOUTH).total == 48
    assert won(hand, "claims 8D", SevenPairs=1, SevenPairsVal=30).score(SOUTH).total == 50


def test_an_incomplete_hand_has_no_winning_declaration():
    hand = declared_hand(stage("West discards 5D", south=READY).position, SOUTH)
    assert best_win(hand, TILE_BY_CODE["5D"]) is None


def _most(hand, seat):
    """The highest score that any series of legal moves reaches."""
    best, todo, met = 0, [hand], set()
    while todo:
        copy = copier(todo.pop())
        for move in legal_moves(copy().position, seat):
            after = copy()
            after.play(seat, move)
            holding = after.position.holdings[seat]
            best = max(best, holding.score or 0)
            if (key := repr(sorted(map(repr, holding.melds)))) not in met and not holding.shown:
                met.add(key)
                todo.append(after)
    return best


@pytest.mark.parametrize("seed", range(25))
def test_no_series_of_moves_beats_the_best_declaration(seed):
    rng, tiles = random.Random(seed), []
    while not is_complete(count_tiles(tiles), [], True):
        tiles = rng.sample(parse_tiles("1234B 12D RD") * 4, 14)
    winning, *hand = (format_tiles([tile]) for tile in tiles)
    loser = format_tiles(rng.sample(parse_tiles("EW SW WW NW GD WD 9C") * 4, 13))
    table = claimed(" ".join(hand), winning, north=loser, SevenPairs=1, NoLimit=1, LosersPurity=1)
    most = [_most(table.game.hand, seat) for seat in (SOUTH, NORTH)]
    table.declare()
    assert table.position.phase is Phase.OVER
    assert [table.position.holdings[seat].score for seat in (SOUTH, NORTH)] == most
