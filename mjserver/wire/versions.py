"""What xmj's older protocol versions do to a game's options and rules."""

from collections.abc import Mapping
from typing import Any, Self

import attrs

from mjserver.rules.option import OptionError
from mjserver.rules.options import Options
from mjserver.rules.sets.registry import rule_set
from protocol.codec import VERSION

_STRICT_AFTER_CLAIM = 1010
_ADD_TO_CLAIMED_PUNG = 1110
_SINCE = {
    **dict.fromkeys(("SevenPairs", "SevenPairsVal", "Flowers", "DeadWall", "DeadWall16"), 1020),
    "KongHas3Types": 1034,
}


@attrs.frozen(kw_only=True, cache_hash=True)
class _VersionedOptions(Options):
    """The options of a game at another version than ours. Those that it lacks cannot change."""

    protocol: int

    def changed(self, values: Mapping[str, int]) -> Self:
        after = super().changed(values)
        for name in values:
            if after.value_of(name) != self.value_of(name):
                check_available(self, name)
        return after


def since(name: str) -> int:
    """The first version that has an option, by its exact name; 0 if all have."""
    return _SINCE.get(name, 0)


def protocol_of(options: Options) -> int:
    """The version at which a game with these options is played."""
    return options.protocol if isinstance(options, _VersionedOptions) else VERSION


def check_available(options: Options, name: str) -> None:
    """Raises `OptionError` unless the game's version has this option."""
    name = options.find(name).name
    if since(name) > protocol_of(options):
        raise OptionError(f"{name} needs every client at protocol {since(name)}")


def at_protocol(options: Options, version: int) -> Options:
    """What is left of these options when the oldest client speaks `version`."""
    if not rule_set(options.rules).known_to_xmj:
        return options
    values: dict[str, Any] = {f.name: getattr(options, f.name) for f in attrs.fields(Options)}
    for option in (options.find(name) for name in _SINCE if since(name) > version):
        values[option.attribute] = option.default
    if since("DeadWall16") > version:
        values["dead_wall16"] = True
    values["declare_after_claim"] = version < _STRICT_AFTER_CLAIM
    values["add_to_claimed_pung"] = version >= _ADD_TO_CLAIMED_PUNG
    if version == VERSION:
        return Options(**values)
    return _VersionedOptions(**values, protocol=version)
