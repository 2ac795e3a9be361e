"""Every lesson is played before the referee, with every answer that a learner can give."""

import re
from itertools import combinations
from pathlib import Path

import pytest

from tests.webtable.lesson_answers import ANSWERS
from tests.webtable.running import Refused
from webtable import learning
from webtable.glossary import glossary
from webtable.learning.lesson_files import lessons
from webtable.learning.messages import LessonStep
from webtable.learning.teaching import lesson_scene

STEPS = [(name, step) for name, answers in ANSWERS.items() for step in range(len(answers))]
OTHER_RIGHT_ANSWERS = {
    ("sets", 0): {"7C 7C", "RD RD"},
    ("sets", 1): {"RD RD RD"},
    ("sets", 2): {"6D 7D 8D"},
    ("danger", 3): {f"d{n}C" for n in "45678"} | {f"d{n}B" for n in "234678"},
}


def scene(name, step, answer=""):
    return lesson_scene(LessonStep(name, step, answer.split()))


def possible_answers(asked):
    task, board = asked["task"], asked["board"]
    if not task["pick"]:
        return {each["word"] for each in task["moves"] or task["choices"]}
    tiles = board["seats"][board["seat"]]["tiles"]
    # Of the 715 ways to pick four, those with one tile from the suits are enough.
    picks = combinations(tiles, task["pick"])
    return {" ".join(pick) for pick in picks if len(pick) < 4 or pick[1] == "EW" or pick[0] == "EW"}


def test_every_step_has_its_answers():
    assert {name: len(each.steps) for name, each in lessons().items()} == {
        name: len(answers) for name, answers in ANSWERS.items()
    }


@pytest.mark.parametrize(("name", "step"), STEPS)
def test_only_the_right_answers_pass_and_the_rest_are_explained(name, step):
    asked, passed = scene(name, step), set()
    answers = possible_answers(asked)
    assert set(lessons()[name].steps[step].wrong) <= answers
    for answer in answers:
        judged = scene(name, step, answer)
        assert judged["remark"]
        if judged["right"]:
            passed.add(answer)
            assert judged["task"] is None
        else:
            assert (judged["task"], judged["board"]) == (asked["task"], asked["board"])
    assert passed == {ANSWERS[name][step][1], *OTHER_RIGHT_ANSWERS.get((name, step), ())}


def test_every_marked_term_is_in_the_glossary():
    folder = Path(learning.__file__).parent
    files = [*folder.glob("*.py"), *folder.glob("lessons/*.toml")]
    text = "".join(file.read_text("utf-8") for file in files)
    marked = set(re.findall(r"(?<!\w)\[\[([\w -]+)(?:\|.*?)?\]\]", text)) - {"steps"}
    assert {"pung", "own wind", "unseen"} < marked <= set(glossary())


def test_a_move_against_the_rules_gets_the_referees_reason():
    assert "Your hand is not complete" in scene("turn", 0, "m")["remark"]
    assert "Claim the tile or pass" in scene("claiming", 0, "dNW")["remark"]


@pytest.mark.parametrize(
    ("answer", "reason"),
    [("EW SW WW", "never make a chow"), ("3B 4D 5D", "one suit"), ("1C 8C 9C", "not follow 9")],
)
def test_each_false_chow_has_its_own_reason(answer, reason):
    assert reason in scene("sets", 3, answer)["remark"]


def test_what_the_lessons_say_of_the_result_is_so():
    assert scene("scoring", 1)["result"]["hands"][1]["change"] == 288
    cannon = scene("danger", 1, "d5D")["result"]
    assert cannon["cannon"] == 1 and {payer for payer, _, _ in cannon["payments"]} == {1}
    melds = scene("kongs", 4, "m")["result"]["hands"][1]["melds"]
    assert sum(len(meld["tiles"]) for meld in melds) == 16


@pytest.mark.parametrize(("name", "step"), STEPS)
def test_the_others_tiles_stay_hidden_and_the_text_fits_a_phone(name, step):
    asked = scene(name, step)
    for board in [asked["board"], *(frame["board"] for frame in asked["frames"])]:
        hidden = {tile for seat in (0, 2, 3) for tile in board["seats"][seat]["tiles"]}
        assert asked["result"] or hidden == {"--"}
    assert len(re.sub(r"\[\[(.*?\|)?|\]\]", "", asked["text"])) < 330


@pytest.mark.parametrize(
    ("what", "asked"),
    [
        ("lesson", {"lesson": "chess"}),
        ("lesson", {"lesson": "tiles", "step": 99}),
        ("lesson", {"lesson": "tiles", "step": -1}),
        ("lesson", {"lesson": "tiles", "answer": ["4D", "4D"]}),
        ("lesson", {"lesson": "tiles", "answer": ["ZZ"]}),
        ("lesson", {"lesson": "tiles", "answer": ["4D"] * 17}),
        ("lesson", {"lesson": "turn", "answer": ["x"]}),
        ("lesson", {"lesson": "scoring", "step": 1, "answer": ["many"]}),
        ("question", {"kind": "luck", "seed": 1}),
        ("question", {"kind": "waits", "seed": -1}),
        ("question", {"kind": "discard", "seed": 1, "answer": ["p"]}),
        ("decisions", {"key": {"game": "none"}}),
        ("retry", {"source": {"key": {"game": "none"}}}),
    ],
)
def test_a_bad_request_is_refused(site, what, asked):
    with pytest.raises(Refused):
        site.ask(what, **asked)
