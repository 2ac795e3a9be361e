"""A change of a game option in words, with when it applies."""

import re

from mjserver.rules.option import DOUBLE, LIMIT_PERCENT, Option

_NEXT_CLAIM, _NEXT_DEAL, _AT_ONCE = "from the next discard", "from the next deal", "at once"
_APPLIES = {
    "Timeout": _NEXT_CLAIM,
    "TimeoutGrace": _NEXT_CLAIM,
    "SevenPairs": _AT_ONCE,
    "FlowersLoose": _AT_ONCE,
    "ShowOnWashout": _AT_ONCE,
    "Flowers": _NEXT_DEAL,
    "DeadWall": _NEXT_DEAL,
    "DeadWall16": _NEXT_DEAL,
    "NumRounds": "when this round ends",
}
_OTHERWISE = "from the next hand to be scored"


def option_change(setter: str, option: Option, value: int) -> str:
    subject = f"“{re.split('[;:]', option.meaning)[0]}”"  # the rest is about its values
    if option.kind == "bool":
        change = f"turns {'on' if value else 'off'} {subject}"
    elif option.kind == "score":
        change = f"sets {subject} to {_worth(value)}"
    else:
        unlimited = not value and "0 for no limit" in option.meaning
        change = f"sets {subject} to {'no limit' if unlimited else value}"
    return f"{setter} {change}. It applies {_APPLIES.get(option.name, _OTHERWISE)}."


def _worth(value: int) -> str:
    percent, rest = divmod(value, LIMIT_PERCENT)
    doubles, points = divmod(rest, DOUBLE)
    counted = ((points, "point"), (doubles, "double"))
    parts = [f"{n} {unit}{'s' * (n > 1)}" for n, unit in counted if n]
    if percent:
        parts.append(f"{percent}% of the limit")
    return " and ".join(parts) or "nothing"
