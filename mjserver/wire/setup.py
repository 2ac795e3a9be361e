"""The notices that set a game up: its rule set, seats and totals. `ids` are in player order."""

from collections.abc import Sequence

from mjserver.rules.options import Options
from mjserver.rules.sets.registry import rule_set
from mjserver.rules.standing import Standing
from protocol import notices as nt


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


def new_hand_notice(standing: Standing, ids: Sequence[int]) -> nt.NewHand:
    # The break in the wall is for display. It must not come from the seed, or it would leak it.
    return nt.NewHand(ids[standing.dealer], standing.hands % 4, 2 + standing.hands * 7 % 16)
