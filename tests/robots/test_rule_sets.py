"""The general robot, its distances and its hints, under each rule set and house rules."""

import random

import pytest

from mjserver.records.people import TIERS
from mjserver.records.tiers import tiers_played
from mjserver.rules.options import Options
from mjserver.rules.sets.registry import RULE_SETS, rule_set
from mjserver.rules.shapes import count_tiles
from protocol.tiles import PLAYING, parse_tiles
from robots import Chow, Discard, MahJong, Pass, Pung, Strategy
from robots.advice import advise, summarise
from robots.arena.contest import Contest
from robots.arena.table import play_out
from robots.families import nearest_form
from robots.strategy import EVERY_RULE_SET
from robots.style import NAMED
from robots.tiers import robot_for
from tests.robots.seats import discard, view_of
from tests.rules.staging import stage

GAMES = {name: rules.options for name, rules in RULE_SETS.items() if name != "classical"} | {
    "a minimum": Options().changed({"MinimumScore": 60}),
    "no chows": Options().changed({"MaxChows": 0}),
}


def seen(latest, hand, rules, **setting):
    return view_of(stage(latest, south=hand, rules=rules, **setting))


def choice(view, tier="veryGood"):
    return robot_for(tier).choose(view, view.legal_moves())


@pytest.mark.parametrize(
    ("rules", "hand"),
    [
        ("taiwanese16", "123345C 678D 222567B EW EW"),
        ("taiwanese16", "11123445566778999C"),
        ("mcr", "147C 258D 369B 123B NW NW"),
        ("mcr", "147C 258D 36B EW SW WW NW RD GD"),
        ("mcr", "2222C 3399D 1155B NW NW"),
        ("riichi-lite", "2277C 3399D 1155B NW NW"),
        ("hongkong", "119C 19D 19B EW SW WW NW RD GD WD"),
    ],
)
def test_distances_agree_with_the_referees_waits(rules, hand):
    rules, rng = rule_set(rules), random.Random(1)
    forms, sets = rules.forms(rules.options), rules.hand_size // 3
    for changes in [0, 1, 2] * 10:
        tiles = rng.sample(parse_tiles(hand), rules.hand_size - changes)
        tiles += rng.sample([tile for tile in PLAYING if tiles.count(tile) < 3], changes)
        counts = count_tiles(tiles)
        missing, helpers = nearest_form(forms, counts, sets)
        assert 1 <= missing <= changes + 1
        waits = [tile for tile in forms.waits(counts, []) if counts[tile] < 4]
        assert (helpers if missing == 1 else []) == waits


class Advised(Strategy):
    """Asks for hints at each choice, and follows them."""

    rule_sets = EVERY_RULE_SET

    def choose(self, view, moves):
        advice = advise(view)
        assert sorted(map(repr, moves)) == sorted(repr(each.move) for each in advice)
        assert advice[0].move == choice(view)
        assert all(each.reason.endswith(".") for each in advice)
        assert summarise(view).aim.endswith(".")
        return advice[0].move


@pytest.mark.parametrize("game", GAMES)
def test_hints_tiers_and_personalities_play_whole_hands(game):
    for wall in range(2):
        hand = Contest((), GAMES[game], 5).hand(4 * wall + 1)
        styled = zip(TIERS[wall:], [*NAMED.values()][3 * wall :][:3], strict=False)
        play_out(hand, [Advised(), *(robot_for(tier, 1, style) for tier, style in styled)])
        assert not hand.position.awaited()


@pytest.mark.parametrize(
    ("options", "offered"),
    [
        (Options(), TIERS),
        (Options().changed({"NoChows": 0}), TIERS),
        (GAMES["simplified"], ("basic", "moderate", "veryGood")),
        (GAMES["mcr"].changed({"MinimumPoints": 0}), ("basic", "moderate", "veryGood")),
        (GAMES["mcr"], ("basic", "veryGood")),
        (GAMES["no chows"], ("basic", "veryGood")),
    ],
)
def test_every_name_falls_back_to_a_tier_that_is_offered(options, offered):
    played = tiers_played(options)
    assert tuple(name for name in TIERS if played[name] == name) == offered
    assert set(played.values()) == set(offered)


def test_it_gives_up_a_wait_that_cannot_reach_the_minimum():
    hand = "[123C] [567C] 99C EW EW 45D RD"
    assert choice(seen("South draws 8C", hand, "hongkong")) in (discard("4D"), discard("5D"))
    assert choice(seen("South draws 8C", hand, "hongkong", MinimumFaan=0)) != discard("4D")


def test_it_takes_the_wait_that_makes_eight_points():
    # 34B would wait on more tiles, but only 3B, between 2B and 4B, makes Mixed Triple Chow.
    view = seen("South draws 5B", "[234C] [234D] [789D] 99C 24B", "mcr")
    assert choice(view) == discard("5B")


def test_overlapping_plans_do_not_outweigh_a_wider_and_better_wait():
    assert choice(seen("South draws 9C", "123345567789C 1B", "mcr")) == discard("1B")


def test_it_claims_for_a_yaku_and_not_to_be_left_without_one():
    assert choice(seen("West discards RD", "123C 78D 45B 99B RD RD NW 1D", "riichi-lite")) == Pung()
    assert choice(seen("East discards 9D", "123C 78D 45B 99B 789C NW", "riichi-lite")) == Pass()


def test_it_declares_riichi_on_a_live_wait_only():
    hand = "123C 456D 789B 23B 99C"
    assert choice(seen("South draws NW", hand, "riichi-lite")) == discard("NW", calling=True)
    assert not choice(seen("South draws NW", hand, "riichi-lite", discarded="11114444B")).calling


def test_it_knows_that_it_is_furiten():
    view = seen("South draws NW", "123C 456D 789B 23B 99C", "riichi-lite")
    view.mine.discards += parse_tiles("1B")
    assert not choice(view).calling
    (quiet,) = (each for each in advise(view) if each.move == discard("NW"))
    assert "only by drawing" in quiet.reason


def test_a_far_hand_throws_what_is_safe_against_riichi():
    view = seen("South draws 5D", "159C 2469D 158B EW SW RD", "riichi-lite")
    view.holdings[0].calling, view.holdings[0].discards = True, [*parse_tiles("5D")]
    assert choice(view) == discard("5D")


@pytest.mark.parametrize("tier", TIERS)
def test_no_tier_waits_with_more_chows_than_the_house_allows(tier):
    view = seen("South draws 7B", "[123C] [EW EW EW] 999D 55C 78B", "classical", MaxChows=1)
    assert choice(view, tier) == discard("8B")


def test_a_chow_is_claimed_for_the_pattern_that_it_makes():
    view = seen("East discards 6B", "[123C] 456D 12B 78B 55C NW", "mcr")
    assert choice(view) == Pass()
    view = seen("East discards 9B", "[123C] 456D 12B 78B 55C NW", "mcr")
    assert isinstance(choice(view), Chow)


def test_hints_say_what_a_wait_lacks_and_score_in_the_games_unit():
    summary = summarise(seen("West discards NW", "[123C] [456D] 999B 23B 55C", "hongkong"))
    assert [(wait.score, "needs 3 faan" in wait.why_not) for wait in summary.waits] == [
        (0, True)
    ] * 2
    assert summary.losing_score is None
    # Full Flush is 7 faan, and having no bonus tiles is 1.
    best, *_ = advise(seen("West discards 4C", "[123C] [567C] 999C 23C 55C", "hongkong"))
    assert (best.move, best.reason) == (MahJong(), "Wins the hand, scoring 8 faan.")


def test_a_flower_that_can_no_longer_be_declared_is_thrown():
    view = seen("South draws 1F", "123C 456D 789B 23B 99C", "mcr", live=0)
    assert choice(view) == Discard(*parse_tiles("1F"))
