"""Option files: the reference's `GameOption` lines, short `Name value` lines, or a ~/.xmjrc."""

from pathlib import Path

from mjserver.records.disk import read_settings
from mjserver.records.errors import RecordError
from mjserver.rules.option import OptionError
from mjserver.rules.options import Options
from protocol import notices as nt

_XMJ_SETTINGS = {
    *("display", "playing", "opendialog", "completedgames"),
    *("nagstate", "nagdate", "debugreports"),
}
# The reference takes any of its server's lines, so a save or a part of one is an option file.
_OTHER_NOTICES = {name.lower() for name in nt.decode.kinds} - {"gameoption"}
_SWITCHES = {"on": "1", "yes": "1", "true": "1", "off": "0", "no": "0", "false": "0"}


def read_option_file(path: Path) -> dict[str, int]:
    """The values that the file sets, for `Options.changed`. The last of a repeat counts."""
    values, continued = {}, False
    for place, line in read_settings(path):
        try:
            values.update(_read_line(line))
        except OptionError as error:
            if not continued:
                raise RecordError(f"{place}: {error}") from None
        continued = line.endswith("\\")  # as the text of a protocol line can be
    return values


def _read_line(line: str) -> dict[str, int]:
    kind = ""
    match line.replace("=", " ", 1).split():
        case [first, *_] if first.lower() in _XMJ_SETTINGS | _OTHER_NOTICES:
            return {}
        case [first, _, name, kind, _, _, value, *_] if first.lower() == "gameoption":
            if name.lower() == "end":
                return {}
        case [name, value] if name.lower() != "gameoption":
            pass
        case _:
            raise OptionError(
                f"{line[:40]!r} is neither 'NAME VALUE' nor "
                "'GameOption 0 NAME TYPE VERSION ENABLED VALUE'"
            )
    option = Options().find(name)
    # Before protocol 1020 a nat was called an int.
    if kind and kind.lower().replace("int", "nat") != option.kind:
        raise OptionError(f"{option.name} has the type {option.kind}, not {kind[:40]!r}")
    if option.kind == "bool":
        value = _SWITCHES.get(value.lower(), value)
    return {option.name: option.parse(value)}
