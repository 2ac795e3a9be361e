"""Codes as chats and word processors pass them on, and JSON as other programs write it."""

import re
from contextlib import suppress

import pytest

from mjserver import mjpf
from mjserver.records.documents import write
from mjserver.records.errors import RecordError
from mjserver.records.mjs import write_mjs
from mjserver.records.option_file import read_option_file
from mjserver.records.sources import read_game
from tests.records.games import new_game, play, state


def broken(code, by, every=20):
    return by.join(code[start : start + every] for start in range(0, len(code), every))


def for_url(code):
    return code.replace("+", "-").replace("/", "_").rstrip("=")


PASTES = {
    "quotes": lambda code: f'"{code}"',
    "smart quotes": lambda code: f"\u201c{code}\u201d.",
    "guillemets": lambda code: f"\xab\xa0{code}\xa0\xbb",
    "brackets": lambda code: f"[{code}]",
    "bold": lambda code: f"**{code}**",
    "italics": lambda code: f"_{code}_",
    "fence": lambda code: f"```text\n{code}\n```",
    "direction marks": lambda code: f"\u202a{code}\u202c\u200e",
    "zero width": lambda code: broken(code, "\u200b", 1),
    "soft hyphens": lambda code: broken(code, "\xad"),
    "hyphenation": lambda code: broken(code, "-\n", 60),
    "no-break spaces": lambda code: broken(code, "\xa0\u2028\ufeff"),
    "escaped slashes": lambda code: code.replace("/", "\\/"),
    "words": lambda code: f"Try this well-known deal: {code.rstrip('=')} and tell me \U0001f004",
    "chat": lambda code: f"[12:30] Ann: \u4f60\u597d\r\n> {broken(code, chr(10) + '> ')}\r\n-- Ann",
    "like a save": lambda code: f"Game 2 of ours\n{code}",
    "link": lambda code: f"see <https://example.org/open?code={for_url(code)}> now",
    "no-break hyphens": lambda code: for_url(code).replace("-", "\u2011"),
}


@pytest.mark.parametrize("paste", PASTES)
def test_a_pasted_code_is_the_same_document(paste, command, tmp_path):
    for seed in range(12):
        deal = mjpf.deal(7**seed)
        text = PASTES[paste](deal.code())
        assert mjpf.read(text).data == deal.data
    (tmp_path / "pasted").write_bytes(text.encode())
    for ran in (command("code", text), command("code", "pasted")):
        assert ran.out == deal.code() + "\n"
    assert command("code", "-", stdin=text.encode()).out == deal.code() + "\n"


def test_a_cut_code_with_words_after_it_is_never_another_deal():
    deal = mjpf.deal(12648430)
    code = deal.code().rstrip("=")
    for length in range(len(code)):
        with suppress(RecordError):
            assert mjpf.read(f"Here: {code[:length]} see you at the club, Ann").data == deal.data
    with pytest.raises(RecordError, match="cut short"):
        mjpf.read(f"Here: \u201c{code[:-20]}\u201d")


def test_a_message_with_two_codes_or_none_is_refused():
    with pytest.raises(RecordError, match="second code"):
        mjpf.read(f"Either {mjpf.deal(1).code()}, or else {mjpf.deal(2).code()}!")
    with pytest.raises(RecordError, match="not an MJPF document"):
        mjpf.read("Sorry, I forgot the code!")


@pytest.mark.parametrize("spelling", [r"\1.0", r"\1e0", r"\1.000E+00"])
def test_whole_numbers_can_be_spelled_as_floats(spelling):
    session = play(play(new_game(ScoreLimit=2000), hands=1), steps=20)
    text = re.sub(r"(?<=: )(-?\d+)(?=[,}\n])", spelling, write.resume(session).json())
    assert '"seats": 4,' not in text
    assert state(read_game(text.encode(), "save")) == state(session)


def test_a_document_can_come_in_a_code_block_and_a_save_with_cr_line_ends():
    deal = mjpf.deal(1)
    assert mjpf.read(f"```json\r\n{deal.json()}```\r\n").data == deal.data
    session = play(new_game(), steps=20)
    assert state(read_game(write_mjs(session).replace(b"\n", b""), "save")) == state(session)


def test_a_fraction_is_no_whole_number():
    text = mjpf.deal(1, options={"ScoreLimit": 2000}).json()
    assert mjpf.read(text.replace("2000", "2e3")).json() == text
    with pytest.raises(RecordError, match=r"must be a whole number, not 2000\.5"):
        mjpf.read(text.replace("2000", "2000.5"))


def test_an_option_file_can_have_other_protocol_lines(tmp_path):
    path = tmp_path / "options"
    path.write_bytes(write_mjs(play(new_game(ScoreLimit=500), hands=0)))
    assert read_option_file(path)["ScoreLimit"] == 500
    path.write_text("Message 0 0 two\\\nlines of chat\nStartPlay 0\nGameOver\nNumRounds 2\n")
    assert read_option_file(path) == {"NumRounds": 2}
    path.write_text("Player 1 Ann\nNumRound 2\n")
    with pytest.raises(RecordError, match="line 2"):
        read_option_file(path)
