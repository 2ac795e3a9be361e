"""How a hand of real tiles was won, as its players tell it, and whether that can be so."""

import re
from collections.abc import Iterator, Mapping

from attrs import asdict, field, frozen

from mjserver.rules.melds import Shape
from mjserver.rules.moves import Seat
from mjserver.rules.win import Source, WinningHand
from mjserver.rules.written import HandError, WrittenHand, check_copies, read_tile, read_tiles
from protocol.tiles import BONUS, CODES, WIND_NAMES, Tile, Wind

MAX_COUNT = 1000

_WINDS = {word.lower(): wind for wind, name in enumerate(WIND_NAMES) for word in (name, name[0])}


def _wind(given: str | int) -> Wind:
    wind = _WINDS.get(given.strip().lower()) if isinstance(given, str) else given
    if wind is None or wind not in range(4):
        raise HandError(f"{given!r:.20} is not a wind: give E, S, W or N")
    return wind


def _wind_if_any(given: str | int | None) -> Wind | None:
    return None if given is None else _wind(given)


def _tile_if_any(given: str | Tile | None) -> Tile | None:
    return read_tile(given) if isinstance(given, str) else given


def _tiles(given: str | tuple[Tile, ...]) -> tuple[Tile, ...]:
    return read_tiles(given) if isinstance(given, str) else given


def _count(given: int) -> int:
    if given not in range(MAX_COUNT + 1):
        raise HandError(f"a count is a whole number from 0 to {MAX_COUNT}, not {given!r:.20}")
    return given


def _scores(given: str | Mapping[str, int] | Mapping[Seat, int]) -> dict[Seat, int]:
    """From text such as ``S=12,W=4``, or from a mapping by seat."""
    if not isinstance(given, str):
        given = ",".join(f"{WIND_NAMES[_wind(seat)]}={score}" for seat, score in given.items())
    text = re.sub(r"[\s,]", "", given)
    if not re.fullmatch(r"([a-zA-Z]{1,5}=[0-9]{1,9}){0,4}", text):
        raise HandError(f"write the losers' scores in a form such as S=12,W=4, not {text!r:.40}")
    scores = {_wind(seat): int(score) for seat, score in re.findall(r"([^=0-9]+)=([0-9]+)", text)}
    if len(scores) < text.count("="):
        raise HandError("a loser has been given two scores")
    return scores


@frozen(kw_only=True)
class Circumstances:
    """All that a score and its payments depend on besides the tiles: the flags of `mj-score`.

    Winds, tiles and scores are taken as people write them. Raises `HandError`.
    """

    seat: Seat = field(default=0, converter=_wind)
    round: Wind = field(default=0, converter=_wind)
    discarder: Seat | None = field(default=None, converter=_wind_if_any)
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
    indicator: Tile | None = field(default=None, converter=_tile_if_any)
    original_call: bool = False
    gone: tuple[Tile, ...] = field(default=(), converter=_tiles)
    others: dict[Seat, int] = field(default="", converter=_scores)
    liable: Seat | None = field(default=None, converter=_wind_if_any)
    streak: int = field(default=0, converter=_count)
    counters: int = field(default=0, converter=_count)
    deposits: int = field(default=0, converter=_count)

    def __attrs_post_init__(self) -> None:
        winner = WIND_NAMES[self.seat]
        if self.self_drawn and (self.robbed or self.first_discard or self.discarder is not None):
            raise HandError("the winning tile cannot be both drawn and another player's")
        if self.discarder == self.seat:
            raise HandError(f"{winner} cannot win with {winner}'s own tile")
        if self.liable == self.seat:
            raise HandError(f"{winner} cannot be liable for {winner}'s own win")
        if self.seat in self.others:
            raise HandError(f"{winner} is the winner, and has no score as a loser")

    def given(self) -> list[str]:
        """The names of those that are not as usual."""
        return [name for name, usual in _USUAL.items() if getattr(self, name) != usual]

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


_USUAL = asdict(Circumstances(), recurse=False)


def winning_hand(hand: WrittenHand, how: Circumstances) -> WinningHand:
    """Raises `HandError` if the hand cannot have been won in this way."""
    assert hand.tile is not None
    if reason := next(_impossibilities(hand, hand.tile, how), None):
        raise HandError(reason)
    indicators = () if how.indicator is None else (how.indicator,)
    check_copies([*hand.tiles, *indicators])
    declared = [tile for meld in hand.melds for tile in meld.tiles]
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
        riichi=how.riichi or how.double_riichi or how.original_call,
        double_riichi=how.double_riichi,
        indicators=indicators,
        gone=frozenset([*how.gone, *(kind for kind in declared if declared.count(kind) == 4)]),
        east_wins=how.streak,
    )


def _kongs(hand: WrittenHand) -> int:
    return sum(meld.shape is Shape.KONG for meld in hand.melds)


def _impossibilities(hand: WrittenHand, tile: Tile, how: Circumstances) -> Iterator[str]:
    code, claimed = CODES[tile], any(meld.exposed for meld in hand.melds)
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
