"""The game options: their values, and when a change takes effect."""

import pytest

from mjserver.rules.option import DOUBLE, MAX_VALUE, OptionError
from mjserver.rules.options import OPTIONS, Options
from mjserver.wire.versions import at_protocol, since
from tests.rules.staging import CLOSED, NORTH, READY, SIX_PAIRS, SOUTH, dealt, stage, won

# In the reference's order: type, lowest protocol and default.
LISTED = """Timeout nat 0 15, TimeoutGrace nat 0 5, ScoreLimit nat 0 1000, NoLimit bool 0 0,
    MahJongScore score 0 20, SevenPairs bool 1020 0, SevenPairsVal score 1020 20,
    Flowers bool 1020 1, FlowersLoose bool 0 0, FlowersOwnEach score 0 0,
    FlowersOwnBoth score 0 10000, FlowersBouquet score 0 10000, DeadWall bool 1020 1,
    DeadWall16 bool 1020 0, ConcealedFully score 0 10000, ConcealedAlmost score 0 0,
    LosersPurity bool 0 0, KongHas3Types bool 1034 0, EastDoubles bool 0 1, LosersSettle bool 0 1,
    DiscDoubles bool 0 0, ShowOnWashout bool 0 0, NumRounds nat 0 4"""


def test_the_options_are_the_references():
    ours = [
        f"{option.name} {option.kind} {since(option.name)} {option.default}" for option in OPTIONS
    ]
    assert ours == [line.strip() for line in LISTED.split(",")]


@pytest.mark.parametrize("option", OPTIONS, ids=lambda option: option.name)
def test_each_option_is_set_alone_and_in_any_letter_case(option):
    value = 1 - option.default if option.kind == "bool" else option.default + 4
    table = stage("South draws 5B")
    said = table.play(f"West sets {option.name.upper()} {value}")
    assert said == [f"{option.name} is set to {value}"]
    assert table.game.options.differences() == {option.name: value}


@pytest.mark.parametrize(
    ("name", "word", "reason"),
    [
        ("NoLimit", "2", "0 or 1"),
        ("Timeout", "-1", "from 0 to"),
        ("ScoreLimit", str(MAX_VALUE + 1), "from 0 to 2147483647"),
        ("ScoreLimit", "1e3", "whole number"),
        ("ScoreLimit", "1_000", "whole number"),
        ("ScoreLimit", "", "whole number"),
        ("ScoreLimit", "9" * 5000, "whole number"),
        *(("NumRounds", word, "1, 2 or a multiple of 4") for word in "0356"),
        ("Jokers", "1", "no option called 'Jokers'"),
    ],
    ids=lambda value: value[:20],
)
def test_values_that_are_refused(name, word, reason):
    with pytest.raises(OptionError, match=reason):
        Options().find(name).parse(word)


def test_values_at_the_edges():
    assert [Options().find("NumRounds").parse(word) for word in ("1", "2", "+4", "8")] == [
        1,
        2,
        4,
        8,
    ]
    assert Options().find("ScoreLimit").parse("2147483647") == MAX_VALUE


def test_an_option_above_the_games_protocol_is_fixed():
    wished = Options().changed({"SevenPairs": 1, "KongHas3Types": 1, "NoLimit": 1})
    assert at_protocol(wished, 1034).differences() == wished.differences()
    assert at_protocol(wished, 1020).differences() == {"SevenPairs": 1, "NoLimit": 1}
    assert at_protocol(wished, 1019).differences() == {"DeadWall16": 1, "NoLimit": 1}
    table = stage("South draws 5B", protocol=1020)
    table.refuses("East sets KongHas3Types 1", "needs every client at protocol 1034")
    assert table.play("East sets KongHas3Types 0; East sets SevenPairs 1")


@pytest.mark.parametrize(
    ("name", "value", "hand", "before", "after"),
    [
        ("ScoreLimit", 30, READY, 44, 30),
        ("MahJongScore", 10, READY, 44, 24),
        ("FlowersOwnEach", 3, f"{READY} [2F 2S]", 120, 144),
        ("FlowersOwnBoth", 2 * DOUBLE, f"{READY} [2F 2S]", 120, 240),
        ("FlowersBouquet", 0, f"{READY} [1234F]", 152, 76),
        ("ConcealedFully", 10, CLOSED, 88, 64),
        ("ConcealedAlmost", DOUBLE, CLOSED, 88, 88),
        ("KongHas3Types", 1, "[8888D] 456B 789C 23D 55C", 30, 60),
        ("NoLimit", 1, "[RD RD RD] [GD GD GD] [WD WD WD] 23D 55C", 1000, 1088),
    ],
)
def test_a_scoring_option_applies_to_each_hand_scored_from_then_on(
    name, value, hand, before, after
):
    assert won(hand, "draws 4D").score(SOUTH).total == before
    table = stage("South draws 4D", south=hand)
    table.play(f"South goes out; East sets {name} {value}")
    table.declare()
    assert table.position.holdings[SOUTH].score == after


def test_a_hand_already_scored_keeps_its_score():
    table = stage("South draws 4D", south=READY, north="[777B] [123B] 1255899B")
    table.play("South goes out; North shows; East sets LosersPurity 1; East sets LosersSettle 0")
    assert table.declare() == (-88, 176, -44, -44)
    assert table.position.holdings[NORTH].score == 2


def test_seven_pairs_take_effect_at_once():
    table = stage("South draws 8D", south=SIX_PAIRS)
    table.refuses("South goes out", "not complete")
    table.play("East sets SevenPairs 1; East sets SevenPairs 0")
    table.refuses("South goes out", "not complete")
    assert table.play("East sets SevenPairs 1; South goes out") == ["South goes out on 8D"]


def test_loose_flowers_take_effect_at_once():
    table = stage("South draws 1F", then="2F", loose="9C")
    assert table.play("South declares 1F")[-1] == "South draws 2F"
    said = table.play("East sets FlowersLoose 1; South declares 2F")
    assert said[-1] == "South draws 9C from the dead wall"


def test_the_size_of_the_dead_wall_waits_for_the_next_deal_but_not_its_replenishing():
    table = dealt(east="1F", FlowersLoose=1)
    table.play("East sets DeadWall 0")
    assert table.position.live_tiles == 77
    table.play("East declares 1F; East leaves")
    assert table.position.live_tiles == 76
    table.game.deal()
    assert table.game.hand.position.live_tiles == 91
