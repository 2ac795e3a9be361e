"""A rule set's scoring table for the page, with each example as the scorer finds it."""

from collections import Counter

from mjserver.rules.examples import Example, example_of
from mjserver.rules.melds import Shape
from mjserver.rules.options import Options
from mjserver.rules.sets.registry import rule_set
from mjserver.rules.written import WrittenHand
from protocol.tiles import NAMES, WIND_NAMES, Tile
from webtable.board_json import meld_json
from webtable.messages import Json
from webtable.wording import codes, spelled

CIRCUMSTANCES = {
    "drawn": "Self-drawn",
    "loose": "Won with the loose tile for a kong",
    "after_flower": "Won with the replacement for a bonus tile",
    "kong_on_kong": "Won with the loose tile for a second kong in one turn",
    "robbed": "Won by robbing a kong",
    "last_tile": "The live wall was empty",
    "fourth": "The winning tile's other three copies were in view",
    "first_turn": "Won before the winner's first discard, with no claim made",
    "first_discard": "Won with East's first discard",
    "riichi": "Declared riichi",
    "double_riichi": "Declared riichi in the first turn",
    "original_call": "Declared Original Call",
}
"""The words for those fields of `Circumstances` that are true or false."""


def circumstances_for(hand: WrittenHand) -> dict[str, str]:
    by_bonus_tiles = hand.bonus and not hand.tiles
    return CIRCUMSTANCES | ({"robbed": "Won by robbing a bonus tile"} if by_bonus_tiles else {})


def scoring_table(options: Options) -> Json:
    rules = rule_set(options.rules)
    items = [
        {
            "name": entry.name,
            "worth": entry.worth,
            "meaning": entry.meaning,
            "drops": entry.drops,
            "example": _example(example_of(entry, options)),
        }
        for entry in rules.scoring_table(options)
    ]
    return {"guide": rules.guide(options), "items": items}


def of_this_hand(reason: str) -> str:
    """A reason that the rules give to a hand's player, for somebody else to read."""
    return spelled(reason).replace("Your hand", "This hand")


def _example(example: Example) -> Json:
    hand, scored = example.hand, example.scored
    return {
        "melds": [meld_json(meld) for meld in hand.melds],
        "in_hand": [codes(group) for group in _in_groups(example)],
        "winning": codes([] if hand.tile is None else [hand.tile]),
        "bonus": codes(hand.bonus),
        "how": _in_words(example),
        "summary": scored.score.summary,
        "why_not": scored.why_not and of_this_hand(scored.why_not),
    }


def _in_groups(example: Example) -> list[list[Tile]]:
    """The tiles in hand as the scorer read them. The winning tile's group is one short."""
    rest, groups = [*example.hand.concealed], []
    formed = example.scored.score.melds[len(example.hand.melds) :]
    for meld in sorted(formed, key=lambda meld: meld.exposed):
        if meld.shape is not Shape.SINGLE:
            groups.append([*(Counter(meld.tiles) & Counter(rest)).elements()])
            rest = [*(Counter(rest) - Counter(meld.tiles)).elements()]
    return [group for group in (*groups, rest) if group]


def _in_words(example: Example) -> list[str]:
    how = example.how
    words = {
        **circumstances_for(example.hand),
        "seat": f"The player is {WIND_NAMES[how.seat]}",
        "round": f"It is the {WIND_NAMES[how.round]} round",
        "streak": f"East has already won {how.streak} times in a row",
    }
    if how.indicator is not None:
        words["indicator"] = f"The dora indicator is {NAMES[how.indicator]}"
    return [words[name] for name in how.given()]
