"""Asks the `mahjong` package which yaku and fu a hand has."""

from collections import Counter
from collections.abc import Iterable, Sequence

from attrs import frozen
from mahjong.hand_calculating.fu import FuCalculator
from mahjong.hand_calculating.hand import HandCalculator
from mahjong.hand_calculating.hand_config import HandConfig, OptionalRules
from mahjong.hand_calculating.hand_response import HandResponse
from mahjong.hand_calculating.yaku_config import YakuConfig
from mahjong.meld import Meld as TheirMeld

from mjserver.rules.melds import Meld, Shape
from mjserver.rules.win import Source, WinningHand
from protocol.tiles import BONUS, DRAGONS, FIRST_DRAGON, FIRST_WIND, Tile

_THEIR_KINDS = (*range(FIRST_DRAGON), *reversed(DRAGONS))
"""They have the dragons as white, green, red, and number the four copies of kind k from 4k."""
_THEIR_SHAPES = {Shape.CHOW: TheirMeld.CHI, Shape.PUNG: TheirMeld.PON, Shape.KONG: TheirMeld.KAN}
_KEYS = {yaku.yaku_id: key for key, yaku in vars(YakuConfig()).items()}
_BY_CHOWS = {"iipeiko", "ryanpeiko", "sanshoku", "ittsu", "chantai", "junchan"}
_RULES = OptionalRules(
    has_open_tanyao=True, has_double_yakuman=False, kazoe_limit=HandConfig.KAZOE_SANBAIMAN
)


@frozen
class Value:
    """What the best reading has, by the package's own names for yaku and for fu."""

    yaku: list[str]
    dora: int
    fu_parts: list[str]
    fu: int
    formed: tuple[Meld, ...]


def _config(hand: WinningHand) -> HandConfig:
    first_draw = hand.first_turn and hand.self_drawn
    return HandConfig(
        is_tsumo=hand.self_drawn,
        is_riichi=hand.riichi,
        is_daburu_riichi=hand.double_riichi,
        is_rinshan=hand.kong_run > 0,
        is_chankan=hand.source is Source.ROBBED,
        is_haitei=hand.last_tile and hand.self_drawn and not hand.kong_run,
        is_houtei=hand.last_tile and hand.source is Source.DISCARD,
        is_tenhou=first_draw and hand.seat == 0,
        is_chiihou=first_draw and hand.seat != 0,
        player_wind=FIRST_WIND + hand.seat,
        round_wind=FIRST_WIND + hand.wind,
        options=_RULES,
    )


def value_of(hand: WinningHand, readings: Sequence[tuple[Meld, ...]]) -> Value | None:
    """None if the hand has no yaku. `readings` are the ways in which it is complete."""
    used: Counter[Tile] = Counter()

    def copies(tiles: Iterable[Tile]) -> list[int]:
        numbers = []
        for tile in tiles:
            numbers.append(4 * _THEIR_KINDS[tile] + used[tile])
            used[tile] += 1
        return numbers

    melds = [TheirMeld(_THEIR_SHAPES[m.shape], copies(m.tiles), m.exposed) for m in hand.melds]
    tiles = [tile for meld in melds for tile in meld.tiles] + copies((*hand.concealed, hand.tile))
    indicators = [4 * _THEIR_KINDS[tile] for tile in hand.indicators if tile not in BONUS]
    config = _config(hand)
    answer = HandCalculator.estimate_hand_value(tiles, tiles[-1], melds, indicators, config)
    if answer.error == HandCalculator.ERR_NO_YAKU:
        return None
    if not answer.yaku:
        raise ValueError(f"a riichi hand cannot be won in this way: {answer.error}")
    han = {_KEYS[yaku.yaku_id]: yaku.han_closed for yaku in answer.yaku}
    dora = han.pop("dora", 0)
    if len(readings) > 1:
        readings = [r for r in readings if _explains(hand, r, melds, config, answer)]
    return Value(
        list(han), dora, [p["reason"] for p in answer.fu_details or ()], answer.fu or 0, readings[0]
    )


def _explains(
    hand: WinningHand,
    formed: tuple[Meld, ...],
    melds: list[TheirMeld],
    config: HandConfig,
    answer: HandResponse,
) -> bool:
    """Whether a reading has the answer's yaku and fu: the package does not say which it chose."""
    groups = [[_THEIR_KINDS[tile] for tile in meld.tiles] for meld in hand.melds + formed]
    if not all(
        y.is_condition_met(groups) for y in answer.yaku or () if _KEYS[y.yaku_id] in _BY_CHOWS
    ):
        return False
    kind, valued = _THEIR_KINDS[hand.tile], [*DRAGONS, config.player_wind, config.round_wind]
    wanted = sorted(part["reason"] for part in answer.fu_details or ())
    fu_by_place = (
        FuCalculator.calculate_fu(groups, 4 * kind, group, config, valued, melds)[0]
        for group in groups[len(melds) :]
        if kind in group
    )
    return any(sorted(part["reason"] for part in parts) == wanted for parts in fu_by_place)
