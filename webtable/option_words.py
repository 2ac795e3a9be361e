"""A change of a game option in words, with when it applies."""

import re

from mjserver.rules.option import DOUBLE, LIMIT_PERCENT, Option


def option_change(setter: str, option: Option, value: int) -> str:
    subject = f"“{re.split('[;:]', option.meaning)[0]}”"  # the rest is about its values
    if option.kind == "bool":
        change = f"turns {'on' if value else 'off'} {subject}"
    elif option.choices:
        change = f"sets {subject} to {option.labelled_choices[value]}"
    elif option.kind == "score":
        change = f"sets {subject} to {_worth(value)}"
    else:
        unlimited = not value and "0 for no limit" in option.meaning
        change = f"sets {subject} to {'no limit' if unlimited else value}"
    return f"{setter} {change}. It applies {option.applies}."


def _worth(value: int) -> str:
    percent, rest = divmod(value, LIMIT_PERCENT)
    doubles, points = divmod(rest, DOUBLE)
    counted = ((points, "point"), (doubles, "double"))
    parts = [f"{n} {unit}{'s' * (n > 1)}" for n, unit in counted if n]
    if percent:
        parts.append(f"{percent}% of the limit")
    return " and ".join(parts) or "nothing"
