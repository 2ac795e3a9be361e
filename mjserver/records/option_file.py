"""Option files: the reference's `GameOption` lines, short `Name value` lines, or a ~/.xmjrc."""

import re
from pathlib import Path

from mjserver.records.disk import read_settings
from mjserver.records.errors import RecordError
from mjserver.rules.option import DOUBLE, LIMIT_PERCENT, OptionError
from mjserver.rules.options import Options
from mjserver.rules.sets.registry import DEFAULT_RULES
from protocol import notices as nt

_XMJ_SETTINGS = {
    *("display", "playing", "opendialog", "completedgames"),
    *("nagstate", "nagdate", "debugreports"),
}
# The reference takes any of its server's lines, so a save or a part of one is an option file.
_OTHER_NOTICES = {name.lower() for name in nt.decode.kinds} - {"gameoption"}
_SWITCHES = {"on": "1", "yes": "1", "true": "1", "off": "0", "no": "0", "false": "0"}
_WORTHS = {
    **dict.fromkeys(("off", "nothing"), "0"),
    **dict.fromkeys(("limit", "the limit"), str(100 * LIMIT_PERCENT)),
    "half limit": str(50 * LIMIT_PERCENT),
}
_COUNTED = re.compile(r"([0-9]{1,9}) ?(points?|doubles?|% ?(?:of the )?limit|%)")
_UNITS = {"p": (1, DOUBLE - 1), "d": (DOUBLE, 99), "%": (LIMIT_PERCENT, 2000)}
"""By first letter: what one counts for in a score option, and how many there is room for."""


def read_option_file(path: Path, options: Options = DEFAULT_RULES.options) -> dict[str, int]:
    """The values that the file sets, for `options.changed`. The last of a repeat counts."""
    values, continued = {}, False
    for place, line in read_settings(path):
        try:
            values.update(_read_line(line, options))
        except OptionError as error:
            if not continued:
                raise RecordError(f"{place}: {error}") from None
        continued = line.endswith("\\")  # as the text of a protocol line can be
    return values


def _read_line(line: str, options: Options) -> dict[str, int]:
    kind = ""
    match line.replace("=", " ", 1).split():
        case [first, *_] if first.lower() in _XMJ_SETTINGS | _OTHER_NOTICES:
            return {}
        case [first, _, name, kind, _, _, value, *_] if first.lower() == "gameoption":
            if name.lower() == "end":
                return {}
        case [name, *words] if words and name.lower() != "gameoption":
            kind, value = "", " ".join(words)
        case _:
            raise OptionError(
                f"{line[:40]!r} is neither 'NAME VALUE' nor "
                "'GameOption 0 NAME TYPE VERSION ENABLED VALUE'"
            )
    option = options.find(name)
    # Before protocol 1020 a nat was called an int.
    if kind and kind.lower().replace("int", "nat") != option.kind:
        raise OptionError(f"{option.name} has the type {option.kind}, not {kind[:40]!r}")
    if option.kind == "bool":
        value = _SWITCHES.get(value.lower(), value)
    elif option.kind == "score":
        value = _worth(option.name, value)
    return {option.name: option.parse(value)}


def _worth(name: str, text: str) -> str:
    """The number for a worth such as "2 doubles", "4 points and 1 double" or "off"."""
    if re.fullmatch(r"[-+]?[0-9]+", text):
        return text
    if found := re.fullmatch(r"([0-9]{1,9} ?points?) and ([0-9]{1,9} ?doubles?)", text.lower()):
        return str(sum(int(_worth(name, part)) for part in found.groups()))
    if found := _COUNTED.fullmatch(text.lower()):
        number, unit = int(found[1]), found[2]
        scale, most = _UNITS[unit[0]]
        if number > most:
            raise OptionError(f"{text[:40]!r} is too much: the most is {most}")
        return str(number * scale)
    if text.lower() not in _WORTHS:
        raise OptionError(
            f"{name} must be a worth such as '4 points', '2 doubles', '50% of the limit' or 'off', "
            f"not {text[:40]!r}"
        )
    return _WORTHS[text.lower()]
