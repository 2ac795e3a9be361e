"""What a waiting hand can really win on, by the rule set's own scorer and bans."""

from copy import copy

from attrs import evolve, frozen

from mjserver.rules.shapes import list_tiles
from mjserver.rules.view import View
from mjserver.rules.win import Source, Win, WinningHand
from protocol.tiles import HIDDEN, Tile
from robots.general.worth import scored
from robots.outlook import Kept, not_all_held


@frozen
class Finish:
    """A kind that completes the hand. A score is None where the hand could not go out."""

    tile: Tile
    unseen: int
    on_discard: int | None
    drawn: int | None
    why_not: str
    """Why it cannot win on a discard."""


def finishes(view: View, kept: Kept, thrown: Tile = HIDDEN, calling: bool = False) -> list[Finish]:
    """For the hand that is left after discarding `thrown`, with the call or without."""
    (counts, melds), rules, options = kept, view.rules, view.options
    waits = not_all_held(kept, rules.waits(counts, melds, options))
    found, concealed = [], list_tiles(counts)
    for tile in waits:
        hand = WinningHand(
            tuple(melds),
            concealed,
            tile,
            bonus=tuple(view.mine.bonus),
            seat=view.seat,
            wind=view.standing.wind,
            fourth=view.seen[tile] + (tile == thrown) == 3,
            riichi=calling or view.mine.calling,
            double_riichi=view.mine.called_first_turn,
            indicators=view.indicators,
        )
        claimed, drawn = scored(hand, options), scored(evolve(hand, source=Source.WALL), options)
        why_not = _ban(view, kept, thrown, tile) or (claimed and rules.lacks(claimed, options))
        found.append(
            Finish(
                tile,
                view.unseen(tile),
                claimed.total if claimed and not why_not else None,
                drawn.total if drawn and not rules.lacks(drawn, options) else None,
                why_not or "",
            )
        )
    return found


def _ban(view: View, kept: Kept, thrown: Tile, tile: Tile) -> str | None:
    """What the rules would say to a win on a discard of `tile` in a later turn, such as furiten."""
    counts, melds = kept
    discards = view.mine.discards + [thrown] * (thrown != HIDDEN)
    mine = evolve(view.mine, counts=counts, melds=melds, discards=discards)
    mine.last_offer = len(view.offers)
    later = copy(view)
    later.holdings = tuple(mine if each is view.mine else each for each in view.holdings)
    later.offer, later.offers, later.source = tile, view.offers + bytes([tile]), Source.DISCARD
    win = Win(view.seat, tile, Source.DISCARD, (view.seat + 1) % 4, len(melds))
    return view.rules.why_not_win(later, win)
