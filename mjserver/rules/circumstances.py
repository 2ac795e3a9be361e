"""How a hand of real tiles was won, as its players tell it, and whether that can be so."""

from collections.abc import Iterator

from attrs import frozen

from mjserver.rules.melds import Shape
from mjserver.rules.moves import Seat
from mjserver.rules.win import Source, WinningHand
from mjserver.rules.written import HandError, WrittenHand, check_copies
from protocol.tiles import BONUS, CODES, WIND_NAMES, Tile, Wind


@frozen(kw_only=True)
class Circumstances:
    """All that a score and its payments depend on besides the tiles. docs/score.md has each."""

    seat: Seat = 0
    round: Wind = 0
    discarder: Seat | None = None
    drawn: bool = False
    loose: bool = False
    after_flower: bool = False
    kong_on_kong: bool = False
    robbed: bool = False
    last_tile: bool = False
    fourth: bool = False
    first_turn: bool = False
    first_discard: bool = False
    riichi: bool = False
    double_riichi: bool = False
    indicator: Tile | None = None
    original_call: bool = False
    gone: tuple[Tile, ...] = ()
    streak: int = 0
    counters: int = 0
    deposits: int = 0
    liable: Seat | None = None

    @property
    def source(self) -> Source:
        if self.loose or self.after_flower or self.kong_on_kong:
            return Source.LOOSE
        return Source.WALL if self.drawn else Source.ROBBED if self.robbed else Source.DISCARD

    @property
    def self_drawn(self) -> bool:
        return self.source in (Source.WALL, Source.LOOSE)

    @property
    def supplier(self) -> Seat | None:
        """Whose tile won. Where that is not said, it is the player before the winner."""
        if self.self_drawn:
            return None
        if self.discarder is not None:
            return self.discarder
        return 0 if self.first_discard else (self.seat - 1) % 4


def winning_hand(hand: WrittenHand, how: Circumstances) -> WinningHand:
    """Raises `HandError` if the hand cannot have been won in this way."""
    assert hand.tile is not None
    if reason := next(_impossibilities(hand, hand.tile, how), None):
        raise HandError(reason)
    indicators = () if how.indicator is None else (how.indicator,)
    check_copies([*hand.tiles, *indicators])
    after_kong = how.loose and not how.after_flower and _kongs(hand) > 0
    return WinningHand(
        hand.melds,
        hand.concealed,
        hand.tile,
        how.source,
        hand.bonus,
        how.seat,
        how.round,
        kong_run=2 if how.kong_on_kong else int(after_kong),
        last_tile=how.last_tile,
        fourth=how.fourth,
        first_turn=how.first_turn or (how.first_discard and not hand.melds),
        first_discard=how.first_discard,
        riichi=how.riichi or how.double_riichi,
        double_riichi=how.double_riichi,
        indicators=indicators,
    )


def _kongs(hand: WrittenHand) -> int:
    return sum(meld.shape is Shape.KONG for meld in hand.melds)


def _impossibilities(hand: WrittenHand, tile: Tile, how: Circumstances) -> Iterator[str]:
    code, winner = CODES[tile], WIND_NAMES[how.seat]
    claimed = any(meld.exposed for meld in hand.melds)
    if how.self_drawn and (how.robbed or how.first_discard or how.discarder is not None):
        yield "the winning tile cannot be both drawn and another player's"
    if how.discarder == how.seat:
        yield f"{winner} cannot win with {winner}'s own tile"
    if how.liable == how.seat:
        yield f"{winner} cannot be liable for {winner}'s own win"

    if how.loose and not _kongs(hand) and not hand.bonus:
        yield "a replacement tile needs a kong or a bonus tile, and the hand has neither"
    if how.after_flower and not hand.bonus:
        yield "a replacement for a bonus tile needs a bonus tile, and the hand has none"
    if how.kong_on_kong and (_kongs(hand) < 2 or how.after_flower):
        yield "kong on kong needs two kongs, and the replacement for the second"
    if how.robbed and hand.tiles.count(tile) > 1:
        yield f"a robbed kong has all four of {code}, so the hand cannot have another"
    if how.fourth and tile in hand.concealed:
        yield f"the other three of {code} cannot be in view, since one is in the hand"
    if how.indicator in BONUS:
        yield "a bonus tile cannot be the indicator"
    for kind in how.gone:
        if kind in hand.concealed:
            yield f"all four of {CODES[kind]} cannot be on the table, since one is in the hand"

    if (how.riichi or how.double_riichi) and claimed:
        yield "riichi needs a hand with no claimed set"
    if how.original_call and claimed:
        yield "Original Call allows no claimed set"

    if how.first_turn or how.first_discard:
        if claimed or (how.robbed and how.first_discard):
            yield "no set can have been claimed, nor a kong robbed, so early in the hand"
        if how.riichi or how.double_riichi or how.original_call:
            yield "riichi and Original Call go with a discard, and the winner has made none"
        if how.last_tile:
            yield "the wall cannot be empty in the first turn"
        if how.seat == 0 and not how.self_drawn:
            yield "East plays first, so cannot win in the first turn with another player's tile"
    if how.first_discard and how.discarder not in (None, 0):
        yield "the first discard is East's"
