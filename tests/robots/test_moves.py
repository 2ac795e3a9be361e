import pytest

from mjserver.records.people import TIERS
from mjserver.rules import moves as mv
from mjserver.rules.position import Phase
from protocol.tiles import TILE_BY_CODE, parse_tiles
from robots.expert.encoding import seats_of, setting_of
from robots.expert.network import fitted
from robots.expert.rivals import read_rivals
from robots.strategy import Strategy, StrategyError, next_moves
from robots.style import Personality, Style
from robots.tiers import robot_for
from scripts.robots_soak import soak
from tests.robots.seats import discard, hands_played_by, view_of
from tests.rules.staging import CLOSED, EAST, MAJORS_ONCE, READY, WEST, dealt, stage


def move_of(tier, table, *seat):
    (move,) = next_moves(robot_for(tier), view_of(table, *seat))
    return move


@pytest.mark.parametrize("tier", TIERS)
def test_every_tier_goes_out_robs_and_declares_flowers(tier):
    assert move_of(tier, stage("South draws 4D", south=READY)) == mv.MahJong()
    assert move_of(tier, stage("West discards RD", south=MAJORS_ONCE)) == mv.MahJong()
    assert move_of(tier, stage("South draws 1F")) == mv.DeclareBonus(TILE_BY_CODE["1F"])
    robbing = stage("West draws 4D", south=READY, west="[444D]")
    robbing.play("West adds 4D")
    assert move_of(tier, robbing) == mv.MahJong()


@pytest.mark.parametrize("tier", TIERS)
def test_a_seat_taken_over_with_a_flower_in_hand_is_played_on(tier):
    table = stage("West discards RD", south="RD RD 2F")
    assert move_of(tier, table) in (mv.Pung(), mv.Pass())
    table.play("South claims pung; the rest pass")
    assert move_of(tier, table).tile != TILE_BY_CODE["2F"]


@pytest.mark.parametrize("tier", TIERS[1:])
def test_sound_play(tier):
    assert move_of(tier, stage("South draws NW", south=READY)) == discard("NW")
    assert move_of(tier, stage("West discards RD", south="RD RD 123B 456C 78D 99B 1C")) == mv.Pung()
    kong = stage("West discards RD", south="RD RD RD [123B] 456C 78D 99B")
    assert move_of(tier, kong) == mv.Kong()
    assert move_of(tier, stage("East discards 4B", south=CLOSED)) == mv.Pass()
    wonders = stage("South draws 5C", south="19B 19C 19D EW SW WW NW RD GD GD")
    assert move_of(tier, wonders) == discard("5C")


@pytest.mark.parametrize("tier", TIERS[1:])
def test_a_dealt_kong_waits_until_the_opening_is_over(tier):
    table = dealt(east="RD RD RD RD")
    assert move_of(tier, table, EAST) == mv.FinishOpening()
    table.play("all finish")
    assert move_of(tier, table, EAST) == mv.ConcealedKong(TILE_BY_CODE["RD"])


def test_a_hand_dealt_waiting_makes_original_call():
    table = dealt(east=f"{CLOSED} NW")
    table.play("all finish")
    assert move_of("veryGood", table, EAST) == discard("NW", calling=True)


def test_only_the_wizard_gives_up_speed_for_one_suit():
    table = stage("South draws 7B", south="[123B] [999B] 455B 68B 55C", live=60)
    assert move_of("wizard", table) == discard("5C")
    assert discard("5C") not in (move_of("veryGood", table), move_of("moderate", table))


@pytest.mark.parametrize("tier", ["veryGood", "wizard"])
@pytest.mark.parametrize(("dead", "live"), [("RD", "GD"), ("GD", "RD")])
def test_the_upper_tiers_choose_between_equally_quick_discards(tier, dead, live):
    hand = f"123B 456B 789C 234D {dead}"
    table = stage(f"South draws {live}", south=hand, discarded=f"{dead} {dead} {dead}", live=60)
    assert move_of(tier, table) == discard(dead)


def test_the_wizard_does_not_let_off_a_cannon():
    hand = "234C 567C 2468D 99C WD"
    calm = stage(
        "South draws 1B", south=hand, west="[234C] [567D] [888B]", discarded="1B 1B", live=30
    )
    assert move_of("wizard", calm) in (discard("1B"), discard("WD"))
    threat = stage("South draws 1B", south=hand, west="[234B] [567B] [888B]", live=30)
    assert move_of("wizard", threat) != discard("1B")
    shown = {"east": "[678D] [222B]", "west": "[345B] [777B]", "north": "[111C] [345D]"}
    ending = stage("South draws 1B", south=hand, discarded="9C 9C", live=1, **shown)
    ending.position.discard_count = 85
    assert move_of("wizard", ending) == discard("9C")


def test_the_wizard_plays_by_the_options():
    def answer(**options):
        return move_of("wizard", stage("West discards 2C", south="1144B 2288C 3366D 9D", **options))

    assert answer(SevenPairs=1) == mv.Pass()
    assert answer(SevenPairs=0) == mv.Pung()


@pytest.mark.parametrize("tier", TIERS)
def test_a_move_depends_on_the_position_and_the_seed_alone(tier):
    noisy = Personality((Style(randomness=1), Style(suitness=0.5)), hysteresis=10)

    class Forgetful(Strategy):
        def choose(self, view, moves):
            return robot_for(tier, self.seed, noisy).choose(view, moves)

    def played(strategy):
        return [hand.moves for hand in hands_played_by(strategy, 2)]

    moves = played(robot_for(tier, 7, noisy))
    assert played(Forgetful(7)) == moves
    assert played(robot_for(tier, 8, noisy)) != moves


def test_a_losing_hand_is_declared_for_its_best_score():
    table = stage("West draws 4D", west=READY, south="RD RD RD SW SW")
    table.play("West goes out")
    view = view_of(table)
    assert view.phase is Phase.DECLARING
    for move in next_moves(robot_for("basic"), view):
        table.game.play(view.seat, move)
    assert table.position.holdings[view.seat].score == (8 + 2) * 2


def test_an_illegal_choice_is_named():
    class Greedy(Strategy):
        def choose(self, view, moves):
            return mv.MahJong()

    with pytest.raises(StrategyError, match=r"Greedy chose MahJong\(\), which is not a legal"):
        next_moves(Greedy(), view_of(stage("South draws 1B")))


@pytest.mark.parametrize(
    ("move", "told"),
    [
        (discard("WD"), "Discard(WD), which is not a legal move. You hold no WD"),
        (mv.Discard(99), "Discard(99), which is not a legal move. A tile is a number"),
        (mv.Discard("5B"), "Discard('5B'), which is not a legal move. A tile is a number"),
        (mv.Chow("low"), "Chow(place='low'), which is not a legal move. A chow names its place"),
        (None, "None, which is not a legal move. `choose` must return one of `moves`"),
    ],
)
def test_an_illegal_choice_has_its_reason_the_legal_moves_and_the_position(move, told):
    class Stubborn(Strategy):
        def choose(self, view, moves):
            return move

    with pytest.raises(StrategyError) as raised:
        next_moves(Stubborn(), view_of(stage("South draws 1B", south="123C 456C 789C 123D 9D")))
    assert told in str(raised.value)
    assert "The legal moves are Discard(1C), Discard(2C), " in str(raised.value)
    assert "South  hand 1C 2C 3C 4C 5C 6C 7C 8C 9C 1D 2D 3D 9D 1B" in raised.value.details
    assert "West   hand 13 hidden" in raised.value.details


def test_no_move_is_refused_under_random_options():
    assert set(soak(120, seed=2)) >= {"Seven Pairs", "Thirteen Unique Wonders"}


def test_rivals_may_pair_a_tile_that_we_hold_but_not_one_that_they_let_go():
    red = TILE_BY_CODE["RD"]

    def pairs_among_rivals(**staged):
        table = stage("South draws 1B", live=45, **staged)
        table.position.discard_count = 30
        table.position.holdings[WEST].discards += parse_tiles(staged.get("discarded", ""))
        view = view_of(table)
        assert view.unseen(red) == 2
        return read_rivals(fitted("rivals"), setting_of(view), seats_of(view)).pungs[red].sum()

    assert pairs_among_rivals(south="RD RD") > 5 * pairs_among_rivals(discarded="RD RD")
