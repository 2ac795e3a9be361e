"""The game options, each declared once for the wire, files, docs and the browser."""

import re
from collections.abc import Mapping
from typing import Any, Literal, Self

import attrs

OptionType = Literal["bool", "nat", "score"]

DOUBLE = 10_000
"""In a score option: one double. Anything less is points."""
LIMIT_PERCENT = 1_000_000
"""In a score option: one hundredth of the limit."""
MAX_VALUE = 2**31 - 1  # what the original clients can hold


class OptionError(ValueError):
    """No such option, or not a value that it can take."""


def _option(default: int, kind: OptionType, meaning: str) -> Any:
    return attrs.field(default=default, metadata={"kind": kind, "meaning": meaning})


@attrs.frozen(kw_only=True, cache_hash=True)
class Options:
    """The rules in force. On the wire `score_limit` is called ScoreLimit, and so on."""

    timeout: int = _option(15, "nat", "seconds to claim a tile; 0 for no limit")
    timeout_grace: int = _option(5, "nat", "extra seconds when all clients run their own clocks")
    score_limit: int = _option(1000, "nat", "the most a hand can score, and a limit hand's worth")
    no_limit: bool = _option(False, "bool", "scores are not capped")
    mah_jong_score: int = _option(20, "score", "what going out is worth")
    seven_pairs: bool = _option(False, "bool", "any seven pairs make a complete hand")
    seven_pairs_val: int = _option(20, "score", "what seven pairs are worth on top")
    flowers: bool = _option(True, "bool", "the wall has flowers and seasons")
    flowers_loose: bool = _option(False, "bool", "a bonus tile is replaced from the dead wall")
    flowers_own_each: int = _option(0, "score", "worth of one's own flower, and of one's season")
    flowers_own_both: int = _option(DOUBLE, "score", "worth of holding both of them")
    flowers_bouquet: int = _option(DOUBLE, "score", "worth of every flower, or of every season")
    dead_wall: bool = _option(True, "bool", "the last tiles are kept back as a dead wall")
    dead_wall16: bool = _option(False, "bool", "16 tiles are kept back, and never topped up")
    concealed_fully: int = _option(DOUBLE, "score", "worth of a win with nothing claimed")
    concealed_almost: int = _option(0, "score", "worth of a win that claims only its last tile")
    losers_purity: bool = _option(
        False, "bool", "losers too get suit, majors and concealed doubles"
    )
    kong_has3_types: bool = _option(False, "bool", "for doubles, a claimed kong is concealed")
    east_doubles: bool = _option(True, "bool", "payments to and from East are doubled")
    losers_settle: bool = _option(True, "bool", "losers settle the differences in their scores")
    disc_doubles: bool = _option(False, "bool", "whoever discards the winning tile pays twice")
    show_on_washout: bool = _option(False, "bool", "all hands are shown when nobody wins")
    num_rounds: int = _option(4, "nat", "rounds in the game: 1, 2 or a multiple of 4")

    # Fixed by the server, and not among the options that players see.
    bonus_scores: bool = True
    rules: str = "classical"
    """The id of the rule set."""
    declare_after_claim: bool = False
    """Whether a player who has claimed a tile may declare a kong or bonus tile, then discard."""
    add_to_claimed_pung: bool = True
    """Whether that player may at least add to the pung just claimed."""

    def value_of(self, name: str) -> int:
        """The value of the option with this wire name."""
        return int(getattr(self, find_option(name).attribute))

    def changed(self, values: Mapping[str, int]) -> Self:
        """These options with some set by wire name. Raises `OptionError`."""
        changes: dict[str, Any] = {}
        for name, value in values.items():
            option = find_option(name)
            option.check(value)
            changes[option.attribute] = bool(value) if option.kind == "bool" else value
        return attrs.evolve(self, **changes)

    def differences(self) -> dict[str, int]:
        """By wire name, the options that are not at their defaults."""
        values = {option.name: self.value_of(option.name) for option in OPTIONS}
        return {name: value for name, value in values.items() if value != find_option(name).default}


@attrs.frozen
class Option:
    """What one option is called and means."""

    name: str
    attribute: str
    default: int
    kind: OptionType
    meaning: str

    def check(self, value: int) -> None:
        if self.kind == "bool" and value not in (0, 1):
            raise OptionError(f"{self.name} must be 0 or 1, not {value}")
        if not 0 <= value <= MAX_VALUE:
            raise OptionError(f"{self.name} must be from 0 to {MAX_VALUE}, not {value}")
        if self.name == "NumRounds" and value not in (1, 2) and (value == 0 or value % 4):
            raise OptionError(f"NumRounds must be 1, 2 or a multiple of 4, not {value}")

    def parse(self, word: str) -> int:
        """The value that `word` spells. Raises `OptionError`."""
        if not re.fullmatch(r"[-+]?[0-9]{1,20}", word):
            raise OptionError(f"{self.name} must be a whole number, not {word[:40]!r}")
        self.check(int(word))
        return int(word)


OPTIONS = tuple(
    Option(
        "".join(part.capitalize() for part in field.name.split("_")),
        field.name,
        int(getattr(Options(), field.name)),
        **field.metadata,
    )
    for field in attrs.fields(Options)
    if field.metadata
)
_BY_NAME = {option.name.lower(): option for option in OPTIONS}


def find_option(name: str) -> Option:
    """The option with this wire name, in any letter case. Raises `OptionError`."""
    try:
        return _BY_NAME[name.lower()]
    except KeyError:
        raise OptionError(f"there is no option called {name[:40]!r}") from None
