"""Every rule set, by its id."""

from mjserver.rules.ruleset import RuleSet
from mjserver.rules.sets.classical.rules import Classical
from mjserver.rules.sets.hongkong.rules import HongKong
from mjserver.rules.sets.mcr.rules import Competition
from mjserver.rules.sets.riichi_lite.rules import RiichiLite
from mjserver.rules.sets.simplified.rules import Simplified
from mjserver.rules.sets.taiwanese16.rules import Taiwanese

DEFAULT_RULES: RuleSet = Classical()
RULE_SETS: dict[str, RuleSet] = {
    rules.id: rules
    for rules in (DEFAULT_RULES, Simplified(), HongKong(), Taiwanese(), Competition(), RiichiLite())
}


class UnknownRules(ValueError):
    """No rule set has that id."""


def rule_set(name: str) -> RuleSet:
    """The rule set with this id, in any letter case. Raises `UnknownRules`."""
    try:
        return RULE_SETS[name.strip().lower()]
    except KeyError:
        known = ", ".join(RULE_SETS)
        raise UnknownRules(f"there is no rule set called {name[:40]!r}, only {known}") from None
