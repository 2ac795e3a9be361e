"""The notices that tell a client of the game options and house rules."""

from functools import lru_cache

from mjserver.rules.option import Option
from mjserver.rules.options import Options
from mjserver.rules.sets.registry import rule_set
from mjserver.wire.versions import protocol_of, since
from protocol import notices as nt

_HAS_NAT = 1020  # older clients know only int
_NAMED_RULES = 12  # xmj shows a message on one line

END_OF_OPTIONS = nt.GameOption(0, "End", "bool", 0, True, "1", "no more options")


def _is_house_rule(options: Options, option: Option) -> bool:
    return rule_set(options.rules).known_to_xmj and not option.attribute


def house_rules_in_words(options: Options) -> str:
    """Empty if none is in force."""
    changed = options.differences().items()
    rules = [
        f"{name} {value}" for name, value in changed if _is_house_rule(options, options.find(name))
    ]
    more = f", and {len(rules) - _NAMED_RULES} more" * (len(rules) > _NAMED_RULES)
    return f"House rules here: {', '.join(rules[:_NAMED_RULES])}{more}" if rules else ""


def option_notice(options: Options, name: str, setter: int = 0) -> nt.GameOption | nt.HouseRule:
    """Raises `OptionError` if there is no such option."""
    option, value = options.find(name), options.value_of(name)
    if _is_house_rule(options, option):
        return nt.HouseRule(option.name, value)
    version, first = protocol_of(options), since(option.name)
    kind = "int" if option.kind == "nat" and version < _HAS_NAT else option.kind
    return nt.GameOption(
        setter, option.name, kind, first, first <= version, str(value), option.meaning
    )


@lru_cache(maxsize=64)
def option_list(options: Options, *, include_disabled: bool = False) -> tuple[nt.Notice, ...]:
    """Of the house rules, only those that are in force are listed."""
    changed = options.differences()
    listed = [
        option_notice(options, option.name)
        for option in options.offered
        if (option.name in changed or not _is_house_rule(options, option))
        and (include_disabled or since(option.name) <= protocol_of(options))
    ]
    return *listed, END_OF_OPTIONS
