"""The examples of a scoring table, read and scored."""

from typing import Any

from attrs import frozen

from mjserver.rules.circumstances import Circumstances
from mjserver.rules.options import Options
from mjserver.rules.real_tiles import ScoredHand, score_written
from mjserver.rules.score import Entry
from mjserver.rules.sets.registry import rule_set
from mjserver.rules.written import WrittenHand, read_hand


@frozen
class Example:
    hand: WrittenHand
    how: Circumstances
    scored: ScoredHand


def circumstances_of(entry: Entry) -> Circumstances:
    given: dict[str, Any] = {}
    for flag in entry.example.split(" --")[1:]:
        name, _, value = flag.partition(" ")
        given[name.replace("-", "_")] = int(value) if value.isdigit() else value or True
    return Circumstances(**given)


def example_of(entry: Entry, options: Options) -> Example:
    """For a row of the scoring table of these options."""
    tiles = entry.example.partition(" --")[0]
    hand = read_hand(tiles, rule_set(options.rules).hand_size, options.flowers)
    how = circumstances_of(entry)
    return Example(hand, how, score_written(hand, how, options))
