"""A club's own limits on Chinese Classical."""

from tests.rules.staging import READY, SOUTH, stage, won


def test_a_hand_must_reach_the_minimum_score():
    table = stage("West discards 1D", south=READY, MinimumScore=41)
    table.refuses("South claims mah-jong", "complete, but it has 40 points and needs 41 points")
    assert won(READY, "claims 1D", MinimumScore=40).position.holdings[SOUTH].score == 40
    assert won(READY, "draws 1D", MinimumScore=41).position.holdings[SOUTH].score == 44


def test_a_minimum_above_the_limit_lets_a_hand_at_the_limit_go_out():
    table = won(READY, "claims 1D", MinimumScore=100, ScoreLimit=30)
    assert table.position.holdings[SOUTH].score == 30
    table = stage("West discards 1D", south=READY, MinimumScore=100, ScoreLimit=30, NoLimit=1)
    table.refuses("South claims mah-jong", "needs 100 points")


def test_a_chow_over_the_limit_cannot_be_claimed():
    stage("East discards 4D", south="23D", MaxChows=0).refuses(
        "South claims chow Upper", "no chows"
    )
    table = stage("East discards 4D", south="[123B] 23D", MaxChows=1)
    table.refuses("South claims chow AnyPos", "only 1 chow in a hand")
    assert stage("East discards 4D", south="[123B] 23D", MaxChows=2).play("South claims chow Upper")


def test_a_hand_must_have_a_reading_within_the_limit_on_chows():
    stage("South draws 1D", south=READY, MaxChows=3).refuses("South goes out", "only 3 chows")
    table = won("[123B] 111222333C 9D", "claims 9D", MaxChows=1)
    assert "Three concealed pungs" in table.items(SOUTH)


def test_house_rules_are_not_changed_during_a_hand():
    stage("South draws 1D").refuses("East sets MaxChows 1", "only between hands")
