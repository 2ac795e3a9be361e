"""A rule set as the page needs it: its name, its options and its help. The page knows no rules."""

from functools import lru_cache

import attrs

from mjserver.records.presets import presets
from mjserver.records.tiers import tiers_played
from mjserver.rules.house_rules import HOUSE_RULES
from mjserver.rules.option import Option
from mjserver.rules.options import OF_PLAY, Options
from mjserver.rules.ruleset import RuleSet
from mjserver.rules.sets.registry import DEFAULT_RULES, RULE_SETS, rule_set
from webtable.messages import Json, Rules, Setup
from webtable.wording import sentence

_SETS_TO_WIN = {13: "four", 16: "five"}


def rule_set_choices() -> list[Json]:
    """What New game offers, the default first."""
    ready = {
        name: {"description": description, "values": values}
        for name, (description, values) in presets().items()
    }
    return [
        {**rules_in_force(rules.options), "presets": ready if rules is DEFAULT_RULES else {}}
        for rules in RULE_SETS.values()
    ]


def options_for(setup: Setup | Rules) -> Options:
    """Those of a new game. Raises `OptionError`."""
    return rule_set(setup.rules or DEFAULT_RULES.id).options.changed(setup.options)


@lru_cache(maxsize=256)
def rules_in_force(options: Options) -> Json:
    rules = rule_set(options.rules)
    return {
        "id": rules.id,
        "title": rules.title,
        "summary": rules.summary,
        "call": rules.call and {"name": sentence(rules.call), "meaning": rules.call_meaning},
        "declaring": not rules.automatic,
        "tiers": tiers_played(options),
        "options": [_option(option) for option in options.offered],
        "help": {
            "tiles": rules.hand_size,
            "goal": f"{_SETS_TO_WIN[rules.hand_size]} sets and a pair",
            "sets": _sets(rules, options),
            "guide": rules.guide(options),
        },
    }


def _option(option: Option) -> Json:
    choices = [*option.labelled_choices.items()]
    kinds = {"house": option in HOUSE_RULES, "of_play": option.name in OF_PLAY}
    return {**attrs.asdict(option), "choices": choices, **kinds}


@lru_cache(maxsize=256)
def option_values(options: Options) -> dict[str, int]:
    return {option.name: options.value_of(option.name) for option in options.offered}


def _sets(rules: RuleSet, options: Options) -> list[tuple[str, list[str], str]]:
    kong, pair = ("RD", "EW") if rules.honours else ("2C", "9B")
    run = "A run in one suit. Claim one only from the player on your left."
    bonus = ("Bonus tiles", ["1F", "2S"], "Flowers and seasons are laid aside, and replaced.")
    return [
        ("Chow", ["3B", "4B", "5B"], run),
        ("Pung", ["7D"] * 3, "Three alike. Claim one from anybody."),
        ("Kong", [kong] * 4, "Four alike. It counts as one set, and brings an extra tile."),
        ("Pair", [pair] * 2, "Two alike. Claim one only to go out."),
        *[bonus] * options.flowers,
    ]
