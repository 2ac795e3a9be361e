"""The five scorers, called with a hand and its flags as `mj-score` takes them."""

import gzip
import json

from mjserver.rules.circumstances import Circumstances, winning_hand
from mjserver.rules.sets.hongkong import scoring as hongkong
from mjserver.rules.sets.mcr import scoring as mcr
from mjserver.rules.sets.riichi_lite import scoring as riichi_lite
from mjserver.rules.sets.simplified import scoring as simplified
from mjserver.rules.sets.taiwanese16 import scoring as taiwanese16
from mjserver.rules.written import read_hand
from tests.support import needs

SCORERS = {
    "simplified": simplified,
    "hongkong": hongkong,
    "taiwanese16": taiwanese16,
    "mcr": mcr,
    "riichi-lite": riichi_lite,
}
RECORDED = ("hongkong", "taiwanese16", "mcr", "riichi-lite")


def recorded(rules):
    """Each recorded hand, with its flags after it, and its case."""
    with gzip.open(needs.DATA / "scored-hands" / f"{rules}.jsonl.gz", "rt") as file:
        cases = [json.loads(line) for line in file]
    return [(" ".join([case["args"][-1], *case["args"][2:-1]]), case) for case in cases]


def split_flags(text):
    """The tiles, and the flags after them as keywords."""
    tiles, *flags = text.split(" --")
    words = (flag.replace("-", "_").partition(" ") for flag in flags)
    return tiles, {
        name: int(value) if value.isdigit() else value or True for name, _, value in words
    }


def hand_of(text, size=13):
    tiles, how = split_flags(text)
    return winning_hand(read_hand(tiles, size), Circumstances(**how))


def scored(rules, text, **options):
    return SCORERS[rules].score(hand_of(text, 16 if rules == "taiwanese16" else 13), **options)


def items(score):
    """Such as "Half Flush 3, Dragon pung 1", in the order of the awards."""
    return ", ".join(f"{award.name} {award.amount}" for award in score.awards)
