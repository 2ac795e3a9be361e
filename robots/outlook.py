"""What a move leaves a seat with, and how far that is from a win."""

from collections.abc import Iterable, Sequence

from attrs import evolve, frozen

from mjserver.rules import moves as mv
from mjserver.rules.melds import Meld, Shape
from mjserver.rules.moves import Move
from mjserver.rules.sets.classical.declaring import best_win
from mjserver.rules.sets.classical.scoring import declared_hand
from mjserver.rules.shapes import Counts, list_tiles, with_tile
from mjserver.rules.taking import take_with
from mjserver.rules.view import View
from mjserver.rules.win import Source, Win
from protocol.tiles import BONUS, FIRST_WIND, PLAYING, Tile
from robots.families import missing_without, nearest_form

Kept = tuple[Counts, list[Meld]]


@frozen
class Outlook:
    missing: int
    """Tiles from a win: 1 is a waiting hand."""
    helpers: tuple[tuple[Tile, int], ...]
    """The kinds that would bring it nearer, each with how many are unseen."""

    @property
    def live(self) -> int:
        return sum(unseen for _, unseen in self.helpers)


def kept_after(view: View, move: Move | None) -> Kept:
    """The playing tiles in hand and the declared sets, once the move is made."""
    counts, melds = view.mine.counts.copy(), view.mine.melds.copy()
    match move:
        case None:
            pass
        case mv.Discard():
            counts[move.tile] -= 1
        case mv.ConcealedKong():
            counts[move.tile] = 0
            melds.append(Meld(Shape.KONG, move.tile))
        case mv.AddToPung():
            counts[move.tile] -= 1
            index = melds.index(Meld(Shape.PUNG, move.tile, exposed=True))
            melds[index] = evolve(melds[index], shape=Shape.KONG, annexed=True)
        case mv.Chow() | mv.Pung() | mv.Kong():
            taken = view.offer is not None and take_with(counts, view.offer, move)
            if not taken:
                raise ValueError(f"{move} cannot be made")
            meld, counts = taken
            melds.append(meld)
    counts[BONUS.start : BONUS.stop] = [0] * len(BONUS)
    return counts, melds


def has_spare_tile(view: View, kept: Kept) -> bool:
    counts, melds = kept
    return sum(counts) + 3 * len(melds) > view.rules.hand_size


def discards_from(kept: Kept) -> list[tuple[Tile, Kept]]:
    counts, melds = kept
    return [
        (tile, ([*counts[:tile], counts[tile] - 1, *counts[tile + 1 :]], melds))
        for tile in PLAYING
        if counts[tile]
    ]


def outlook_of(view: View, kept: Kept) -> Outlook:
    if has_spare_tile(view, kept):
        outlooks = [outlook_of(view, rest) for _, rest in discards_from(kept)]
        return min(outlooks, key=lambda each: (each.missing, -each.live))
    missing, tiles = _nearest_possible(view, kept)
    if missing == 1 and not tiles:  # it waits only for a fifth copy, so it must change a tile first
        missing = 2
        tiles = [
            tile for tile in not_all_held(kept, _kinds(view)) if _makes_a_wait(view, tile, kept)
        ]
    return Outlook(missing, tuple((tile, view.unseen(tile)) for tile in tiles))


def not_all_held(kept: Kept, tiles: Iterable[Tile]) -> list[Tile]:
    """Those kinds of which the seat could still get another."""
    counts, melds = kept
    declared = [tile for meld in melds for tile in meld.tiles]
    return [tile for tile in tiles if counts[tile] + declared.count(tile) < 4]


def _kinds(view: View) -> range:
    return PLAYING if view.rules.honours else range(FIRST_WIND)


def _room(view: View, kept: Kept) -> int:
    return view.rules.hand_size // 3 - len(kept[1])


def missing_from(view: View, kept: Kept) -> int:
    """The tiles lacking for the nearest form, also when a discard is due. It is quick."""
    return nearest_form(view.rules.forms(view.options), kept[0], _room(view, kept), ())[0]


def missing_after_discards(view: View, tiles: Sequence[Tile]) -> list[int]:
    """As `missing_from` for each of these discards, but all at once."""
    kept = kept_after(view, None)
    return missing_without(view.rules.forms(view.options), kept[0], _room(view, kept), tiles)


def _nearest_possible(view: View, kept: Kept) -> tuple[int, list[Tile]]:
    counts, _ = kept
    forms = view.rules.forms(view.options)
    missing, tiles = nearest_form(forms, counts, _room(view, kept), _kinds(view))
    return missing, not_all_held(kept, tiles)


def _makes_a_wait(view: View, tile: Tile, kept: Kept) -> bool:
    counts, melds = kept
    drawn = with_tile(counts, tile)
    after = (_nearest_possible(view, rest) for _, rest in discards_from((drawn, melds)))
    return any(missing == 1 and tiles for missing, tiles in after)


def outlook(view: View, move: Move | None = None) -> Outlook:
    """The seat's hand after a legal move, or as it is. A discard that is due is the quickest."""
    counts, melds = kept = kept_after(view, move)
    if isinstance(move, mv.MahJong) or view.rules.is_complete(counts, melds, view.options):
        return Outlook(0, ())
    return outlook_of(view, kept)


def winning_score(view: View, kept: Kept, tile: Tile, source: Source) -> int:
    """What a waiting hand would score on this tile, from the wall or a discard; 0 for no win."""
    counts, melds = kept
    drawn = source is Source.WALL
    supplier = None if drawn else (view.seat - 1) % 4
    win = Win(view.seat, tile, source, supplier, len(melds), called=view.mine.calling)
    held = [*list_tiles(counts), *[tile] * drawn]
    hand = evolve(declared_hand(view, view.seat), melds=melds, undeclared=held, win=win)
    best = best_win(hand, None if drawn else tile)
    return best[1].total if best else 0
