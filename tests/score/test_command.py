"""The `mj-score` command."""

import json
import re
import shlex
import subprocess

import pytest
from click.testing import CliRunner

from mjserver.cli.score import FLAGS, MAX_LINE, command
from mjserver.score import score_hand
from tests.rules.sets.scorers import RECORDED, recorded, split_flags
from tests.support import needs

PLAIN = "[123C] 456D 777B 23B 99C +4B"
PAGE = (needs.ROOT / "docs" / "score.md").read_text(encoding="utf-8")


def run(*words, stdin=b""):
    return subprocess.run([*needs.command("mj-score"), *words], input=stdin, capture_output=True)


def printed(line):
    result = CliRunner().invoke(command, line, catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.output


def answers(done):
    assert done.stderr == b""
    return [json.loads(line) for line in done.stdout.splitlines()]


def check_as_recorded(answer, case):
    assert (answer["score"], answer["wins"]) == (case["score"], case["wins"]), case
    assert bool(answer["payments"]) == case["wins"]


@pytest.mark.parametrize("rules", RECORDED)
def test_the_recorded_hands_score_as_other_programs_score_them(rules):
    cases = recorded(rules)
    assert len(cases) == (5000 if rules == "mcr" else 2500)
    for text, case in cases:
        tiles, how = split_flags(text)
        check_as_recorded(score_hand(tiles, rules, **how), case)


def test_the_command_scores_a_recorded_hand_with_each_mix_of_flags():
    by_flags = {
        (rules, *(word for word in case["args"] if word.startswith("--"))): case
        for rules in RECORDED
        for _, case in recorded(rules)
    }
    lines = "".join(shlex.join(case["args"]) + "\n" for case in by_flags.values())
    done = run("--json", "-", stdin=lines.encode())
    assert done.returncode == 0, done.stdout
    for answer, case in zip(answers(done), by_flags.values(), strict=True):
        check_as_recorded(answer, case)


def test_json_is_what_the_function_returns_whatever_the_case_and_spacing():
    expected = score_hand(PLAIN, "hongkong", seat="S", drawn=True)
    line = "[123m]456P 777S --RULES HongKong --Seat south 2 3 s --DRAWN 99m +4s --json"
    assert json.loads(printed(line)) == expected
    assert expected["items"][0] == {
        "name": "Self-drawn",
        "worth": "1 faan",
        "amount": 1,
        "unit": "faan",
        "tiles": [],
    }


def test_an_option_file_is_read_for_the_rule_set(tmp_path):
    (path := tmp_path / "house.txt").write_text("MinimumFaan 1\n")
    words = ["--json", "--option-file", str(path), PLAIN]
    assert json.loads(printed([*words, "--rules", "hongkong"]))["wins"]
    done = run(*words)
    assert done.returncode == 1
    assert b"line 1: there is no option called 'MinimumFaan' in the classical rules" in done.stderr


def test_it_says_whose_tile_it_takes_the_winning_one_to_be():
    assert "If the tile was North's" in printed([PLAIN])
    assert "If the tile was" not in printed([PLAIN, "--discarder", "N"])


def test_it_says_when_the_losers_payments_are_left_out():
    assert "--others" in printed([PLAIN])
    for flags in ("--others S=4", "--option-file singapore", "--liable N", "--rules simplified"):
        assert "--others" not in printed([PLAIN, *flags.split()])


@pytest.mark.parametrize(
    ("words", "reason"),
    [([], "give a hand"), (["-"], "- needs --json"), (["--json", "[111C] 11C\x1b"], "\\x1b")],
)
def test_a_refusal_is_one_line_and_status_1(words, reason):
    done = run(*words)
    (line,) = done.stderr.decode().splitlines()
    assert (done.returncode, done.stdout, reason in line) == (1, b"", True)


def test_a_bad_line_is_answered_with_an_error_and_the_rest_go_on():
    good = shlex.quote(PLAIN).encode()
    bad = {
        b"'11111C'": "there are 5 of 1C",
        b"'123C": "quotation mark",
        b"--help": "No such option",
        b"--rules american " + good: "not one of classical",
        b"--option-file nowhere " + good: "no such file",
        b"--seat": "requires an argument",
        b"--json -": "does not start with a tile",
        b"\xff\xfe": "does not start with a tile",
        b"1\x00C": "not UTF-8",
        b"1" * (10 * MAX_LINE): "at most 4096 characters",
    }
    lines = [b"\xef\xbb\xbf" + good, b"", *bad, b" \t", "--seat\xa0E ".encode() + good]
    done = run("--json", "--seat", "S", "-", stdin=b"\r\n".join(lines))
    first, *errors, last = answers(done)
    assert (first, last) == (score_hand(PLAIN, seat="S"), score_hand(PLAIN))
    for answer, reason in zip(errors, bad.values(), strict=True):
        assert reason in answer["error"]
    assert done.returncode == 1


def test_each_line_is_answered_before_the_next_is_sent():
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True, "bufsize": 1}
    with subprocess.Popen([*needs.command("mj-score"), "--json", "-"], **pipes) as process:
        for flag, score in (("", 24), ("--drawn", 26)):
            print(flag, PLAIN, file=process.stdin)
            assert json.loads(process.stdout.readline())["score"] == score
    assert process.returncode == 0


def test_the_manuals_examples_run_and_its_flags_are_the_commands():
    first, *others = re.findall(r"(?m)^mj-score (.*)", PAGE)
    assert f"```text\n{printed(first)}```" in PAGE
    assert all("score" in json.loads(printed(f"{line} --json")) for line in others)
    exec(re.search(r"(?s)```python\n(.*?)```", PAGE)[1])
    rows = re.findall(r"(?m)^\| `(--[\w-]+).*` \| (.*) \|$", PAGE)
    assert rows == [(flag.opts[0], flag.help) for flag in FLAGS]
    keys = re.findall(r"(?m)^\| `(\w+)` \|", PAGE.split("## JSON")[1])
    assert keys == list(score_hand(PLAIN))
