"""A change of a game option in words, with when it applies."""

import re

from mjserver.rules.option import Option


def option_change(setter: str, option: Option, value: int) -> str:
    subject = f"“{re.split('[;:]', option.meaning)[0]}”"  # the rest is about its values
    if option.kind == "bool":
        change = f"turns {'on' if value else 'off'} {subject}"
    elif option.choices:
        change = f"sets {subject} to {option.labelled_choices[value]}"
    else:
        unlimited = not value and "0 for no limit" in option.meaning
        change = f"sets {subject} to {'no limit' if unlimited else option.in_words(value)}"
    return f"{setter} {change}. It applies {option.applies}."
