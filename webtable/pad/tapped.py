"""One player's tiles as they were tapped in: singly, or a set at a time."""

from typing import Self

from attrs import evolve, frozen

from mjserver.rules.melds import Meld, Shape, starts_chow
from mjserver.rules.options import Options
from mjserver.rules.sets.registry import rule_set
from mjserver.rules.written import HandError, WrittenHand
from protocol.tiles import BONUS, CODES, HONOURS, PLAYING, TILE_BY_CODE, Tile
from webtable.errors import RequestError

INDICATOR = "indicator"
KINDS = {
    "tile": Meld(Shape.SINGLE, 0),
    "chow": Meld(Shape.CHOW, 0),
    "pung": Meld(Shape.PUNG, 0),
    "kong": Meld(Shape.KONG, 0),
    "claimed-chow": Meld(Shape.CHOW, 0, exposed=True),
    "claimed-pung": Meld(Shape.PUNG, 0, exposed=True),
    "claimed-kong": Meld(Shape.KONG, 0, exposed=True),
    "added-kong": Meld(Shape.KONG, 0, exposed=True, annexed=True),
    INDICATOR: Meld(Shape.SINGLE, 0),
}
"""What one tap can add. Browsers have stored these names."""


def kinds_offered(options: Options) -> list[str]:
    idle = {
        "added-kong": not options.kong_has3_types,
        INDICATOR: not rule_set(options.rules).indicator_places(options),
    }
    return [kind for kind in KINDS if not idle.get(kind)]


@frozen
class Tap:
    kind: str
    tile: Tile

    @classmethod
    def read(cls, word: str) -> Self:
        kind, _, code = word.partition(":")
        tile = TILE_BY_CODE.get(code, -1)
        if kind not in KINDS or (tile not in PLAYING and tile not in BONUS):
            raise RequestError("The score pad does not understand that tile")
        return cls("tile" if tile in BONUS else kind, tile)

    @property
    def why_not(self) -> str | None:
        if KINDS[self.kind].shape is not Shape.CHOW or starts_chow(self.tile):
            return None
        if self.tile in HONOURS:
            return "winds and dragons make no chows"
        return f"no chow begins with {CODES[self.tile]}: tap the lowest of its three tiles"

    @property
    def meld(self) -> Meld:
        return evolve(KINDS["tile" if self.why_not else self.kind], tile=self.tile)

    @property
    def declared(self) -> bool:
        return self.meld.exposed or self.meld.shape is Shape.KONG


@frozen
class TappedHand:
    taps: tuple[Tap, ...]

    @classmethod
    def read(cls, words: str) -> Self:
        return cls(tuple(map(Tap.read, words.split())))

    @property
    def indicators(self) -> list[Tile]:
        return [tap.tile for tap in self.taps if tap.kind == INDICATOR]

    @property
    def _in_hand(self) -> list[Tile]:
        """In the order of tapping, with the bonus tiles."""
        held = (tap for tap in self.taps if not tap.declared and tap.kind != INDICATOR)
        return [tile for tap in held for tile in tap.meld.tiles]

    @property
    def whole(self) -> WrittenHand:
        """With no tile set apart as the winning one."""
        held = sorted(self._in_hand)
        return WrittenHand(
            tuple(tap.meld for tap in self.taps if tap.declared),
            tuple(tile for tile in held if tile not in BONUS),
            None,
            tuple(tile for tile in held if tile in BONUS),
        )

    def check(self, most: int) -> None:
        """Raises `HandError` unless more taps could make this a hand of `most` tiles."""
        for tap in self.taps:
            if tap.why_not:
                raise HandError(tap.why_not)
        if len(self.indicators) > 1:
            raise HandError("there is only one dora indicator")
        if (size := self.whole.size) > most:
            raise HandError(
                f"that makes {size} tiles, and this hand has room for {most}, "
                "with a kong counted as three"
            )

    def could_have_won(self, drawn: bool) -> list[Tile]:
        """A player may well have laid down the set that a winning discard completed."""
        hand = self.whole
        claimed = (m for m in hand.melds if not drawn and m.shape is not Shape.KONG)
        return sorted({*hand.concealed, *(tile for meld in claimed for tile in meld.tiles)})

    def won_with(self, code: str, drawn: bool) -> WrittenHand:
        """For a full hand. Unless `code` could have won, the last tile put in hand did."""
        hand, tile = self.whole, TILE_BY_CODE.get(code, -1)
        if tile not in self.could_have_won(drawn):
            tile = [held for held in self._in_hand if held not in BONUS][-1]
        melds, held = [*hand.melds], [*hand.concealed]
        if tile not in held:
            completed = [m for m in melds if tile in m.tiles and m.shape is not Shape.KONG][-1]
            melds.remove(completed)
            held += completed.tiles
        held.remove(tile)
        return WrittenHand(tuple(melds), tuple(sorted(held)), tile, hand.bonus)
