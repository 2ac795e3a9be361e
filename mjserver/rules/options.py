"""The game options, each declared once for the wire, files, docs and the browser."""

from collections.abc import Iterable, Mapping
from typing import Any, Self

import attrs

from mjserver.rules.house_rules import HOUSE_RULES
from mjserver.rules.option import DOUBLE, Option, OptionError, OptionTable, OptionType

_NOW, _CLAIM, _DEAL = "at once", "from the next discard", "from the next deal"


def _option(
    default: int, kind: OptionType, meaning: str, applies: str = "from the next hand to be scored"
) -> Any:
    metadata = {"kind": kind, "meaning": meaning, "applies": applies}
    return attrs.field(default=default, metadata=metadata)


@attrs.frozen(kw_only=True, cache_hash=True)
class Options:
    """The rules in force: a rule set, by default Chinese Classical, and its options.

    The options that xmj has are fields: on the wire `score_limit` is called ScoreLimit, and so on.
    Read any other with `value_of`.
    """

    timeout: int = _option(15, "nat", "seconds to claim a tile; 0 for no limit", _CLAIM)
    timeout_grace: int = _option(
        5, "nat", "extra seconds when all clients run their own clocks", _CLAIM
    )
    score_limit: int = _option(1000, "nat", "the most a hand can score, and a limit hand's worth")
    no_limit: bool = _option(False, "bool", "scores are not capped")
    mah_jong_score: int = _option(20, "score", "what going out is worth")
    seven_pairs: bool = _option(False, "bool", "any seven pairs make a complete hand", _NOW)
    seven_pairs_val: int = _option(20, "score", "what seven pairs are worth on top")
    flowers: bool = _option(True, "bool", "the wall has flowers and seasons", _DEAL)
    flowers_loose: bool = _option(
        False, "bool", "a bonus tile is replaced from the dead wall", _NOW
    )
    flowers_own_each: int = _option(0, "score", "worth of one's own flower, and of one's season")
    flowers_own_both: int = _option(DOUBLE, "score", "worth of holding both of them")
    flowers_bouquet: int = _option(DOUBLE, "score", "worth of every flower, or of every season")
    dead_wall: bool = _option(True, "bool", "the last tiles are kept back as a dead wall", _DEAL)
    dead_wall16: bool = _option(False, "bool", "16 tiles are kept back, and never topped up", _DEAL)
    concealed_fully: int = _option(DOUBLE, "score", "worth of a win with nothing claimed")
    concealed_almost: int = _option(0, "score", "worth of a win that claims only its last tile")
    losers_purity: bool = _option(
        False, "bool", "losers too get suit, majors and concealed doubles"
    )
    kong_has3_types: bool = _option(False, "bool", "for doubles, a claimed kong is concealed")
    east_doubles: bool = _option(True, "bool", "payments to and from East are doubled")
    losers_settle: bool = _option(True, "bool", "losers settle the differences in their scores")
    disc_doubles: bool = _option(False, "bool", "whoever discards the winning tile pays twice")
    show_on_washout: bool = _option(False, "bool", "all hands are shown when nobody wins", _NOW)
    num_rounds: int = _option(
        4, "nat", "rounds in the game: 1, 2 or a multiple of 4", "when this round ends"
    )

    # Fixed by the server, and not among the options that players see.
    bonus_scores: bool = True
    rules: str = "classical"
    """The id of the rule set."""
    declare_after_claim: bool = False
    """Whether a player who has claimed a tile may declare a kong or bonus tile, then discard."""
    add_to_claimed_pung: bool = True
    """Whether that player may at least add to the pung just claimed."""
    offered: OptionTable = attrs.field(factory=lambda: _CLASSICAL, eq=False, repr=False)
    """The options that this rule set has."""
    own: tuple[tuple[str, int], ...] = ()
    """Those that are no field and not at their defaults, sorted by name."""

    def find(self, name: str) -> Option:
        """The option with this wire name, in any letter case. Raises `OptionError`."""
        if option := self.offered.get(name):
            return option
        raise OptionError(f"there is no option called {name[:40]!r} in the {self.rules} rules")

    def value_of(self, name: str) -> int:
        """The value of the option with this wire name."""
        option = self.find(name)
        if option.attribute:
            return int(getattr(self, option.attribute))
        return dict(self.own).get(option.name, option.default)

    def changed(self, values: Mapping[str, int]) -> Self:
        """These options with some set by wire name. Raises `OptionError`."""
        changes: dict[str, Any] = {}
        own = dict(self.own)
        for name, value in values.items():
            option = self.find(name)
            option.check(value)
            if option.attribute:
                changes[option.attribute] = bool(value) if option.kind == "bool" else value
            elif value == option.default:
                own.pop(option.name, None)
            else:
                own[option.name] = value
        return attrs.evolve(self, **changes, own=tuple(sorted(own.items())))

    def differences(self) -> dict[str, int]:
        """By wire name, the options that are not at the rule set's defaults."""
        values = ((option, self.value_of(option.name)) for option in self.offered)
        return {option.name: value for option, value in values if value != option.default}


def _declared_by(field: Any) -> Option:
    name = "".join(part.capitalize() for part in field.name.split("_"))
    return Option(name, int(field.default), **field.metadata, attribute=field.name, mid_hand=True)


OPTIONS = tuple(_declared_by(field) for field in attrs.fields(Options) if field.metadata)
"""Those that xmj has, in its order."""
OF_PLAY = ("Timeout", "TimeoutGrace", "DeadWall", "DeadWall16", "ShowOnWashout", "NumRounds")
"""Those that have no bearing on how a hand is scored or paid for."""
_CLASSICAL: OptionTable = OptionTable((*OPTIONS, *HOUSE_RULES))


def default_options(rules: str, own: Iterable[Option], *, rounds: int, flowers: bool) -> Options:
    """The defaults of a rule set other than Classical, with the options that every one has."""
    find = Options().find
    shared = (
        find("Timeout"),
        find("TimeoutGrace"),
        attrs.evolve(find("NumRounds"), default=rounds),
        attrs.evolve(find("Flowers"), default=int(flowers), mid_hand=False),
    )
    offered = OptionTable((*shared, *own))
    return Options(
        rules=rules, offered=offered, num_rounds=rounds, flowers=flowers, flowers_loose=True
    )
