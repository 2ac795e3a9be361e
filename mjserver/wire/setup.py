"""The notices that set a game up: seats, totals and options. `ids` are in player order."""

from collections.abc import Sequence
from functools import lru_cache

from mjserver.rules.option import Option
from mjserver.rules.options import Options
from mjserver.rules.sets.registry import rule_set
from mjserver.rules.standing import Standing
from mjserver.wire.versions import protocol_of, since
from protocol import notices as nt

_HAS_NAT = 1020  # older clients know only int
_NAMED_RULES = 12  # xmj shows a message on one line

END_OF_OPTIONS = nt.GameOption(0, "End", "bool", 0, True, "1", "no more options")


def game_notice(standing: Standing, ids: Sequence[int], version: int, manager: int) -> nt.Game:
    east, south, west, north = standing.by_seat(ids)
    totals = standing.by_seat(standing.totals)
    return nt.Game(
        *(east, south, west, north),
        *(standing.wind, standing.east_wins, ids[0]),
        *(totals[0], totals[1], totals[2], totals[3]),
        *(version, manager),
    )


def read_game_notice(notice: nt.Game) -> tuple[Standing, tuple[int, ...]]:
    """The standing and the ids in player order. Raises `ValueError` if it names other players.

    The notice does not count hands, and counts rounds only as far as the wind tells.
    """
    seated = [notice.east, notice.south, notice.west, notice.north]
    if len(set(seated)) != 4 or notice.first_east not in seated:
        raise ValueError("a game needs four different players, one of them the first East")
    first = seated.index(notice.first_east)
    totals = [notice.east_total, notice.south_total, notice.west_total, notice.north_total]
    standing = Standing(
        dealer=-first % 4,
        wind=notice.wind,
        east_wins=notice.east_wins,
        totals=(*totals[first:], *totals[:first]),
        rounds=notice.wind,
    )
    return standing, (*seated[first:], *seated[:first])


def rules_notices(options: Options, standing: Standing) -> list[nt.Notice]:
    """What comes just before Game."""
    rules = rule_set(options.rules)
    if rules.known_to_xmj:
        return []
    return [nt.Rules(rules.id, rules.revision), nt.Stakes(standing.counters, standing.deposits)]


def why_not_known(options: Options, names: str) -> str | None:
    """Why a client cannot follow this game, given the `names` of its KnownRules, or ""."""
    rules = rule_set(options.rules)
    if rules.known_to_xmj or rules.id in names.lower().split():
        return None
    return (
        f"This table plays {rules.title} mah-jong ({rules.id}), which your program does not know. "
        "Join it with mj-table or mj-player"
    )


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


def new_hand_notice(standing: Standing, ids: Sequence[int]) -> nt.NewHand:
    # The break in the wall is for display. It must not come from the seed, or it would leak it.
    return nt.NewHand(ids[standing.dealer], standing.hands % 4, 2 + standing.hands * 7 % 16)
