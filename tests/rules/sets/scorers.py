"""The five scorers, called with a hand and its flags as `mj-score` takes them."""

import gzip
import json

from mjserver.rules.circumstances import Circumstances, winning_hand
from mjserver.rules.sets.registry import rule_set
from mjserver.rules.written import read_hand
from tests.support import needs

SCORERS = ("simplified", "hongkong", "taiwanese16", "mcr", "riichi-lite")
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


def scored(name, text, **values):
    rules = rule_set(name)
    return rules.score(hand_of(text, rules.hand_size), rules.options.changed(values))


def table_of(name, **values):
    rules = rule_set(name)
    return rules.scoring_table(rules.options.changed(values))


def items(score):
    """Such as "Half Flush 3, Dragon pung 1", in the order of the awards."""
    return ", ".join(f"{award.name} {award.amount}" for award in score.awards)
