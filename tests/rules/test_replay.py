"""The words in which moves are kept, and logs of events checked against the rules."""

import pytest
from attrs import evolve

from mjserver.rules import events as ev
from mjserver.rules import moves as mv
from mjserver.rules.game import Game
from mjserver.rules.melds import Shape
from mjserver.rules.notation import read_move, write_move
from mjserver.rules.replay import BadEvent, replay
from mjserver.rules.words import describe
from protocol.tiles import HIDDEN, Place
from tests.rules.staging import CLOSED, EAST, MAJORS_ONCE, SOUTH, WEST, dealt, read

# Stored games hold these words, so none may ever change.
WORDS = {
    "Ed5B": "East discards 5B",
    "So4S": "South calls with 4S",
    "Wb1F": "West declares 1F",
    "NK1C": "North kongs 1C",
    "EaRD": "East adds RD",
    "Ef": "East finishes",
    "En": "East passes",
    "Et": "East times out",
    "Em": "East goes out",
    "Ek": "East claims kong",
    "Ep": "East claims pung",
    "EcL": "East claims chow Lower",
    "EcM": "East claims chow Middle",
    "EcU": "East claims chow Upper",
    "EcA": "East claims chow AnyPos",
    "Ee": "East takes pair",
    "Ew": "East takes wonders",
    "EC7D": "East forms chow 7D",
    "EPEW": "East forms pung EW",
    "EEEW": "East forms pair EW",
    "EW": "East forms wonders",
    "Es": "East shows",
    "Ex": "East leaves",
    "S:NoLimit=1": "South sets NoLimit 1",
    "N/1B=2C": "North swaps 1B 2C",
}


@pytest.mark.parametrize(("word", "sentence"), WORDS.items())
def test_the_word_for_each_move(word, sentence):
    assert write_move(*read(sentence)) == word
    assert read_move(word) == read(sentence)


@pytest.mark.parametrize("word", ["", "E", "Xn", "Ed--", "Ed", "E:NoLimit=x", "E?1B=2C", "E/1B=0"])
def test_words_that_are_not_moves(word):
    with pytest.raises(ValueError, match="is not a move"):
        read_move(word)


def replayed(record, log):
    game = Game(record.options)
    replay(game, record.wall, log)
    return game


@pytest.fixture(scope="module")
def record():
    table = dealt(east="4D", south=CLOSED, west="44D")
    table.play("all finish; East discards 4D; South claims mah-jong; West claims pung; all pass")
    table.declare()
    return table.game.history[0]


@pytest.mark.parametrize(
    ("hands", "moves"),
    [
        ({"east": f"{MAJORS_ONCE} RD"}, "all finish; East goes out; East forms wonders"),
        (
            {"east": "RD", "west": MAJORS_ONCE},
            "all finish; East discards RD; West claims mah-jong; all pass; West takes wonders",
        ),
        (
            {"east": "4D", "south": "23D"},
            "all finish; East discards 4D; South claims chow AnyPos; West times out; all pass;"
            "South takes chow Upper",
        ),
        ({"east": "4D", "then": "5D"}, "East swaps 4D 5D; East sets NoLimit 1; East leaves"),
    ],
)
def test_rare_moves_are_replayed_from_their_events(hands, moves):
    table = dealt(**hands)
    table.play(moves)
    (record,) = table.game.records()
    assert replayed(dealt(**hands).game.hand.record(), record.events()).records() == [record]


def test_a_log_may_stop_anywhere(record):
    log = record.events()
    for length in range(len(log)):
        (partial,) = replayed(record, log[:length]).records()
        events = partial.events()
        assert len(events) >= length
        assert events == log[: len(events)]


def test_a_log_may_leave_out_what_only_one_player_was_told(record):
    log = [event for event in record.events() if not isinstance(event, ev.ClaimDenied)]
    assert len(log) == len(record.events()) - 1
    assert replayed(record, log).history == [record]


@pytest.mark.parametrize(
    ("index", "event", "reason"),
    [
        (0, ev.Drew(EAST, 0), "by the rules, East draws 4D here"),
        (53, ev.OpeningFinished(SOUTH), r"South has no more to declare, which is illegal \(It is"),
        (57, ev.Discarded(EAST, 12, 2), "by the rules, East discards 4D here"),
        (57, ev.Drew(EAST, HIDDEN), "East draws a tile, which cannot happen"),
        (57, ev.Passed(WEST, 0), "West passes, which cannot happen"),
        (57, ev.WashedOut(), "wash-out, which cannot happen"),
        (58, ev.Took(SOUTH, Shape.CHOW, 12), "cannot happen"),
        (58, ev.Took(SOUTH, Shape.WONDERS, 12), "cannot happen"),
        (58, ev.Took(SOUTH, Shape.CHOW, 12, Place.UPPER), "South claims a chow here"),
        (58, ev.Formed(SOUTH, Shape.KONG, 12), "cannot happen"),
        (-1, ev.Settled((0, 0, 0, 0)), "settled: East -2000, South \\+4000, West"),
    ],
)
def test_the_first_impossible_event_is_named(record, index, event, reason):
    log = record.events()
    log[index] = event
    with pytest.raises(BadEvent, match=reason) as caught:
        replayed(record, log)
    assert caught.value.index == index % len(log)


def test_claims_in_words():
    claims = [mv.Chow(Place.ANY), mv.Pung(), mv.Kong()]
    said = [describe(ev.Claimed(WEST, 1, claim)) for claim in claims]
    assert said == ["West claims a chow", "West claims a pung", "West claims a kong"]


def test_a_log_may_word_its_explanations_in_its_own_way(record):
    log = [
        evolve(event, explanation="other words") if hasattr(event, "explanation") else event
        for event in record.events()
    ]
    assert replayed(record, log).history == [record]
