"""Practice questions, and the decisions that cost most in a game."""

import re

import pytest

from mjserver.records.people import Person
from mjserver.records.session import GameSession
from mjserver.rules import moves as mv
from mjserver.rules.game import Game
from mjserver.rules.hand import Hand
from mjserver.rules.sets.classical.complete import is_complete
from mjserver.rules.sets.registry import RULE_SETS
from mjserver.rules.shapes import count_tiles
from mjserver.rules.standing import Standing
from mjserver.rules.wall import Wall
from protocol.tiles import CODES, PLAYING
from robots.advice import advise
from robots.arena.table import play_out
from robots.tiers import robot_for
from tests.webtable.running import Refused, upload
from tests.webtable.staged import document, missed_win
from webtable.learning.decisions import costliest, retry_scene
from webtable.learning.messages import Question
from webtable.learning.practice import CLEAR_LEAD, moment_for, question_scene

SEEDS = range(2)


def scene(kind, seed, *answer):
    return question_scene(Question(kind, seed, [*answer]))


@pytest.mark.parametrize("seed", SEEDS)
def test_the_waits_are_every_tile_that_completes_the_hand(seed):
    held = moment_for("waits", seed).hand().view.mine
    waits = [
        CODES[tile]
        for tile in PLAYING
        if is_complete(count_tiles([*held.tiles, tile]), held.melds, False)
    ]
    offered = [choice["word"] for choice in scene("waits", seed)["task"]["choices"]]
    assert set() < set(waits) < set(offered)
    assert scene("waits", seed, *waits)["right"]
    wrong = scene("waits", seed, *offered)
    assert not wrong["right"] and len(wrong["text"].splitlines()) == len(waits)


@pytest.mark.parametrize("seed", SEEDS)
def test_the_score_is_the_one_that_the_referee_gave(seed):
    moment, asked = moment_for("score", seed), scene("score", seed)
    words = [choice["word"] for choice in asked["task"]["choices"]]
    right = [word for word in words if scene("score", seed, word)["right"]]
    assert right == [str(moment.record.result.scores[moment.seat])] and len(set(words)) == 4
    assert asked["result"] is None and not any(seat["total"] for seat in asked["board"]["seats"])


@pytest.mark.parametrize("seed", SEEDS)
def test_a_discard_is_asked_for_only_where_one_is_clearly_best(seed):
    ranked = advise(moment_for("discard", seed).hand().view)
    best, *rest = (advice for advice in ranked if not advice.move.calling)
    assert all(best.expected - other.expected >= CLEAR_LEAD for other in rest)
    assert scene("discard", seed, f"d{CODES[best.move.tile]}")["right"]
    wrong = scene("discard", seed, f"d{CODES[rest[0].move.tile]}")
    assert not wrong["right"] and "better off" in wrong["text"]


def test_a_seed_gives_one_question_in_any_process(site):
    assert site.ask("question", kind="score", seed=1) == scene("score", 1)
    assert scene("score", 1) != scene("score", 2)


def test_a_win_let_go_costs_most_and_can_be_played_again(site):
    source = {"document": upload(document(missed_win(), human=1))}
    decisions = site.ask("decisions", **source)["decisions"]
    costs = [int(re.search(r"(\d+) points better", each["text"])[1]) for each in decisions]
    assert len(costs) == 3 and costs == sorted(costs, reverse=True)
    worst = decisions[0]
    assert "It is better to [[mah-jong|go out]]" in worst["text"]
    source |= {"hand": worst["hand"], "step": worst["step"]}
    assert "m" in [move["word"] for move in site.ask("retry", source=source)["task"]["moves"]]
    won = site.ask("retry", source=source, moves=["m"])
    assert won["result"]["winner"] == 1 and "in the game it was 0" in won["text"]
    assert "go out" in site.ask("retry", source=source, moves=["dRD"])["text"]
    with pytest.raises(Refused):
        site.ask("retry", source=source, moves=["d1C"])
    with pytest.raises(Refused, match="nothing to decide"):
        site.ask("retry", source=source | {"step": 10**6})


def test_a_hand_in_play_cannot_be_played_again(site):
    tab = site.sit(site.lay())
    tab.offered()
    assert site.ask("decisions", key=tab.key) == {"hands": 0, "decisions": []}
    with pytest.raises(Refused, match="once it is finished"):
        site.ask("retry", source={"key": tab.key, "step": 4})


def played_by(tier, rules):
    options = RULE_SETS[rules].options
    hand = Hand(options, Standing(), Wall.from_seed(1, options))
    play_out(hand, [robot_for(tier), *[robot_for("basic")] * 3])
    people = tuple(Person(n + 1, "") for n in range(4))
    return GameSession(Game(options, history=[hand.record()]), people, human=0)


def test_the_strongest_robot_finds_no_fault_with_itself():
    assert costliest(played_by("wizard", "classical"))["decisions"] == []


@pytest.mark.parametrize("rules", RULE_SETS)
def test_a_beginners_hand_is_played_again_under_every_rule_set(rules):
    session = played_by("basic", rules)
    record, step = session.game.history[0], costliest(session)["decisions"][0]["step"]
    assert isinstance(record.steps()[step][1], mv.Move)
    first = retry_scene(record, 0, step, [])["task"]["moves"][0]["word"]
    after = retry_scene(record, 0, step, [first])
    assert after["frames"] and (after["task"] or after["result"])
