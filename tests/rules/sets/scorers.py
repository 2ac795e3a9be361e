"""The five scorers, called with a hand and its flags as `mj-score` takes them."""

from mjserver.rules.circumstances import Circumstances, winning_hand
from mjserver.rules.sets.hongkong import scoring as hongkong
from mjserver.rules.sets.mcr import scoring as mcr
from mjserver.rules.sets.riichi_lite import scoring as riichi_lite
from mjserver.rules.sets.simplified import scoring as simplified
from mjserver.rules.sets.taiwanese16 import scoring as taiwanese16
from mjserver.rules.written import read_hand, read_tile

SCORERS = {
    "simplified": simplified,
    "hongkong": hongkong,
    "taiwanese16": taiwanese16,
    "mcr": mcr,
    "riichi-lite": riichi_lite,
}
_VALUES = {"seat": "ESWN".index, "round": "ESWN".index, "indicator": read_tile}


def hand_of(text, size=13):
    tiles, *flags = text.split(" --")
    words = (flag.replace("-", "_").split() for flag in flags)
    how = {name: _VALUES[name](*value) if value else True for name, *value in words}
    return winning_hand(read_hand(tiles, size), Circumstances(**how))


def scored(rules, text, **options):
    return SCORERS[rules].score(hand_of(text, 16 if rules == "taiwanese16" else 13), **options)


def items(score):
    """Such as "Half Flush 3, Dragon pung 1", in the order of the awards."""
    return ", ".join(f"{award.name} {award.amount}" for award in score.awards)
