"""The state of a hand, built from its events alone.

The true game and each seat's view are the same class: a view is fed what `visible_to` leaves, so
other hands are counts of HIDDEN. A hand goes through these phases:

    DEALING -> OPENING -> TURN <-> CLAIMS -> DECLARING -> OVER

CLAIMS follows each discard and each kong that could be robbed, in the opening too. PLACING comes
between CLAIMS and TURN when a chow was claimed without a place. A wash-out leads straight to OVER.
Where the rule set is `automatic` there is no OPENING, and DECLARING waits for nobody.
"""

from collections.abc import Callable, Iterable
from enum import Enum
from typing import Any

from attrs import evolve

from mjserver.rules import events as ev
from mjserver.rules.dead_wall import TopUp
from mjserver.rules.holding import Holding
from mjserver.rules.melds import Meld, Shape, claimed_meld, starts_chow
from mjserver.rules.moves import Claim, Pass, Seat, others
from mjserver.rules.options import Options
from mjserver.rules.sets.registry import rule_set
from mjserver.rules.shapes import count_tiles
from mjserver.rules.standing import Standing
from mjserver.rules.wall import wall_size
from mjserver.rules.win import DISCARD, LOOSE, ROBBED, WALL, Source, Win
from protocol.tiles import BONUS, HIDDEN, Tile

_PASS = Pass()
_OTHERS = [others(seat) for seat in range(4)]
_FACE_DOWN = Meld(Shape.KONG, HIDDEN)
_NO_THREATS: frozenset[Enum] = frozenset()


class Phase(Enum):
    DEALING = "dealing"
    OPENING = "opening"
    TURN = "turn"
    CLAIMS = "claims"
    PLACING = "placing"
    DECLARING = "declaring"
    OVER = "over"


# The referee uses these names throughout: Python 3.11 takes longer over `Phase.TURN` than a call.
DEALING, OPENING, TURN, CLAIMS, PLACING, DECLARING, OVER = Phase


class Position:
    """Everything known about the hand in play. Only `apply` changes it."""

    __slots__ = (
        *("_after_opening", "_danger", "_end", "_front", "_live_end", "answers"),
        *("changes", "discard_count", "discarded", "holdings", "indicators", "kong_run", "offer"),
        *("offers", "options", "phase", "rules", "seen", "serial", "source", "standing"),
        *("supplier", "taken", "turn", "wins"),
    )

    def __init__(self, options: Options, standing: Standing) -> None:
        self.options = options
        self.rules = rule_set(options.rules)
        self.standing = standing
        self.holdings: tuple[Holding, ...] = (Holding(), Holding(), Holding(), Holding())
        self.phase = DEALING
        self.turn: Seat = 0
        self.serial = 0
        # How the seat on turn got its tile; during CLAIMS, how a claimant would get it.
        self.source = WALL
        # The discard or kong tile that lies unused, who gave the latest one, and the answers.
        self.offer: Tile | None = None
        self.supplier: Seat = 0
        self.answers: list[Claim | Pass | None] = [None] * 4
        self.taken: Tile = HIDDEN
        # Every discard and every tile added to a pung, in order.
        self.offers = bytearray()
        self.indicators: tuple[Tile, ...] = ()
        # By tile: how many have been discarded, and how many lie face up in all.
        self.discarded = count_tiles(())
        self.seen = count_tiles(())
        self.discard_count = 0
        self.wins: tuple[Win, ...] = ()
        self.changes: tuple[int, ...] = (0, 0, 0, 0)
        self._front = 0
        self._end = wall_size(options)
        self._live_end = self._end - self.rules.dead_wall(options).size
        self._after_opening = False
        # 1 after a kong in this turn, and 2 after one that the rules count as kong on kong.
        self.kong_run = 0
        self._danger = (0, _NO_THREATS)

    @property
    def win(self) -> Win | None:
        """How the hand was won; if several won on one tile, by the first in turn."""
        return self.wins[0] if self.wins else None

    @property
    def live_tiles(self) -> int:
        return max(0, self._live_end - self._front)

    @property
    def dead_tiles(self) -> int:
        return self._end - self._front - self.live_tiles

    @property
    def undrawn(self) -> range:
        """The places in the wall that still hold a tile."""
        return range(self._front, self._end)

    @property
    def has_loose_tile(self) -> bool:
        dead_wall = self.rules.dead_wall(self.options)
        if dead_wall.top_up is TopUp.NEVER:
            return self.dead_tiles > 0
        return self._end - self._front > (dead_wall.size if dead_wall.top_up is TopUp.EACH else 0)

    @property
    def robbing(self) -> bool:
        """Whether a kong, or a bonus tile, is waiting to be robbed or let stand."""
        return self.source is ROBBED and self.phase is CLAIMS

    def next_draw(self, loose: bool) -> int | None:
        """The place in the wall of the next loose or live tile, if there is one."""
        if loose:
            return self._end - 1 if self.has_loose_tile else None
        return self._front if self._front < self._live_end else None

    def standing_after(self) -> Standing:
        """The game's standing once this hand is over."""
        return self.rules.standing_after(self)

    def awaited(self) -> list[Seat]:
        """The seats that the hand is waiting for."""
        if self.phase is CLAIMS:
            return [s for s in _OTHERS[self.supplier] if self.answers[s] is None]
        if self.phase is DECLARING:
            declaring = () if self.rules.automatic else range(4)
            return [seat for seat in declaring if self.holdings[seat].score is None]
        return [] if self.phase in (DEALING, OVER) else [self.turn]

    def threats(self, seat: Seat, tile: Tile, *, discarding: bool = False) -> frozenset[Enum]:
        """The threats of `seat` that make `tile` dangerous: now, or once it is discarded."""
        return self.rules.threats(self, seat, tile, discarding)

    def melds_seen_by_others(self, seat: Seat) -> list[Meld]:
        """A seat's melds, with HIDDEN for the tile of a kong that lies face down."""
        melds = self.holdings[seat].melds
        if not self.rules.face_down_kongs or self.phase is OVER:
            return melds
        return [meld if meld.exposed else _FACE_DOWN for meld in melds]

    def is_first_turn(self, seat: Seat) -> bool:
        """Whether the seat has yet to discard, and nobody has declared a set."""
        return not self.holdings[seat].has_discarded and not any(h.melds for h in self.holdings)

    def win_for(self, seat: Seat, tile: Tile) -> Win:
        """The circumstances of a mah-jong by `seat` now. `tile` counts only if it was drawn."""
        holding = self.holdings[seat]
        claimed = self.source in (DISCARD, ROBBED)
        melded_already = claimed and self.offer is None
        if claimed:
            tile = self.taken if self.offer is None else self.offer
        return Win(
            seat,
            tile,
            self.source,
            supplier=self.supplier if claimed else None,
            sets_before=len(holding.melds) - melded_already,
            exhausted=frozenset(kind for kind, count in enumerate(self.seen) if count == 4),
            wall_empty=self.live_tiles == 0,
            discards=self.discard_count,
            kong_run=self.kong_run if self.source is LOOSE else 0,
            called=holding.calling,
            east_wins=self.standing.east_wins,
            fourth=self.seen[tile] - claimed == 3,
            first_turn=self.is_first_turn(seat),
        )

    def apply(self, event: ev.Event) -> None:
        """Take in an event. It is not checked against the rules, which have already allowed it.

        Raises `ImpossibleEvent` if it needs a meld or a discard that is not there.
        """
        _APPLY[event.__class__](self, event)

    def _lay_down(self, seat: Seat, *tiles: Tile) -> None:
        holding = self.holdings[seat]
        for tile in tiles:
            holding.counts[tile if holding.counts[tile] else HIDDEN] -= 1
            if not holding.shown:
                self.seen[tile] += 1

    def _open_claims(self, seat: Seat, tile: Tile, serial: int, source: Source) -> None:
        self.phase, self.offer = CLAIMS, tile
        self.supplier, self.serial, self.source = seat, serial, source
        self.answers = [None] * 4

    def _replace_meld(self, seat: Seat, old: Shape, tile: Tile, new: Shape) -> None:
        melds = self.holdings[seat].melds
        for index, meld in enumerate(melds):
            if meld.shape is old and meld.tile == tile:
                melds[index] = evolve(meld, shape=new, annexed=new is Shape.KONG)
                return
        raise ev.ImpossibleEvent(f"there is no such {old.value}")

    def _take_offer(self, tile: Tile) -> None:
        if self.source is DISCARD:
            holding = self.holdings[self.supplier]
            if not holding.discards:
                raise ev.ImpossibleEvent("there is no discard to take")
            holding.given += (holding.discards.pop(),)
        self.offer, self.taken = None, tile

    def _drew(self, event: ev.Drew) -> None:
        holding = self.holdings[event.seat]
        holding.counts[event.tile] += 1
        holding.last_drawn = event.tile
        if event.loose:
            self._end -= 1
            dead_wall = self.rules.dead_wall(self.options)
            if dead_wall.top_up is TopUp.EACH:
                self._live_end -= 1
            elif (
                dead_wall.top_up is TopUp.IN_PAIRS
                and self._end - self._live_end < dead_wall.size - 1
            ):
                self._live_end -= 2
            self._live_end = min(self._live_end, self._end)
            self.source = LOOSE
        else:
            self._front += 1
            self.source = WALL
        self.offer = None
        if self._after_opening:
            self.phase, self.turn = TURN, event.seat
        elif self._front > 4 * self.rules.hand_size:
            self._after_opening = self.rules.automatic
            self.phase = TURN if self._after_opening else OPENING

    def _bonus_declared(self, event: ev.BonusDeclared) -> None:
        self._lay_down(event.seat, event.tile)
        holding = self.holdings[event.seat]
        holding.bonus.append(event.tile)
        holding.bonus_turn = holding.discards_made
        self.kong_run = 0

    def _bonus_offered(self, event: ev.BonusOffered) -> None:
        self._open_claims(event.seat, event.tile, event.serial, ROBBED)

    def _indicator_shown(self, event: ev.IndicatorShown) -> None:
        self.indicators += (event.tile,)
        self.seen[event.tile] += 1

    def _opening_finished(self, event: ev.OpeningFinished) -> None:
        self.turn = (event.seat + 1) % 4
        self.source, self.kong_run = WALL, 0
        if self.turn == 0:
            self.phase, self._after_opening = TURN, True

    def _discarded(self, event: ev.Discarded) -> None:
        holding = self.holdings[event.seat]
        self._lay_down(event.seat, event.tile)
        holding.discards.append(event.tile)
        holding.last_offer, holding.last_kong = len(self.offers), None
        self.offers.append(event.tile)
        if event.calling:
            holding.calling, holding.called_at = True, holding.last_offer
            holding.called_discard = len(holding.discards) - 1
            holding.called_first_turn = self.is_first_turn(event.seat)
        holding.has_discarded = True
        self.discarded[event.tile] += 1
        self.discard_count += 1
        self.kong_run = 0
        self._open_claims(event.seat, event.tile, event.serial, DISCARD)

    def _kong_declared(self, event: ev.KongDeclared) -> None:
        holding = self.holdings[event.seat]
        if self.rules.any_second_kong:
            self.kong_run = 2 if holding.last_kong else 1
        else:
            self.kong_run = 2 if self.kong_run and holding.last_drawn == event.tile else 1
        holding.last_offer = len(self.offers)
        holding.last_kong = Meld(Shape.KONG, event.tile, event.annexed, event.annexed)
        if event.annexed:
            self.offers.append(event.tile)
            self._lay_down(event.seat, event.tile)
            self._replace_meld(event.seat, Shape.PUNG, event.tile, Shape.KONG)
        else:
            self._lay_down(event.seat, *[event.tile] * 4)
            holding.melds.append(Meld(Shape.KONG, event.tile))
        if event.annexed or self.rules.wonders_rob_concealed_kong:
            self._open_claims(event.seat, event.tile, event.serial, ROBBED)
        else:
            self.serial = event.serial

    def _kong_shown(self, event: ev.KongShown) -> None:
        melds = self.holdings[event.seat].melds
        if _FACE_DOWN in melds:
            melds[melds.index(_FACE_DOWN)] = Meld(Shape.KONG, event.tile)
            self.seen[HIDDEN] -= 4
            self.seen[event.tile] += 4

    def _passed(self, event: ev.Passed) -> None:
        # The reference echoes a late pass with its old serial.
        if event.serial == self.serial:
            self.answers[event.seat] = _PASS

    def _claimed(self, event: ev.Claimed) -> None:
        self.answers[event.seat] = event.claim

    def _chow_granted(self, event: ev.ChowGranted) -> None:
        if self.phase is CLAIMS:
            self.phase, self.turn = PLACING, event.seat

    def _took(self, event: ev.Took) -> None:
        meld = claimed_meld(event.shape, event.tile, event.place)
        if meld is None:
            raise ev.ImpossibleEvent("there is no such chow")
        self._danger = event.seat, self.threats(event.seat, event.tile)
        from_hand = list(meld.tiles)
        from_hand.remove(event.tile)
        self._lay_down(event.seat, *from_hand)
        holding = self.holdings[event.seat]
        holding.suppliers += ((len(holding.melds), self.supplier),)
        holding.melds.append(meld)
        self._take_offer(event.tile)
        self.kong_run = int(event.shape is Shape.KONG)
        if event.shape is Shape.KONG:
            holding.last_offer, holding.last_kong = len(self.offers), meld
        if self.phase is not DECLARING:
            self.phase, self.turn = TURN, event.seat

    def _danger_announced(self, event: ev.DangerAnnounced) -> None:
        claimant, threats = self._danger
        holding = self.holdings[claimant]
        if not event.no_choice:
            owed = holding.liable_for if holding.liable == event.seat else _NO_THREATS
            holding.liable, holding.liable_for = event.seat, owed | threats

    def _went_out(self, event: ev.WentOut) -> None:
        if event.robbed and event.tile not in BONUS and not self.wins:
            self._replace_meld(self.supplier, Shape.KONG, event.tile, Shape.PUNG)
        self.wins += (self.win_for(event.seat, event.tile),)
        self.phase, self.turn = DECLARING, self.wins[0].seat

    def _formed(self, event: ev.Formed) -> None:
        if event.shape is Shape.CHOW and not starts_chow(event.tile):
            raise ev.ImpossibleEvent("there is no such chow")
        meld = Meld(event.shape, event.tile)
        self._lay_down(event.seat, *meld.tiles)
        self.holdings[event.seat].melds.append(meld)

    def _wonders_shown(self, event: ev.WondersShown) -> None:
        self._lay_down(event.seat, *event.tiles)
        counts = count_tiles([*event.tiles, event.claimed])
        if 2 not in counts:
            raise ev.ImpossibleEvent("Thirteen Unique Wonders have a pair")
        self.holdings[event.seat].melds.append(Meld(Shape.WONDERS, counts.index(2)))
        if event.claimed != HIDDEN:
            self._take_offer(event.claimed)

    def _tiles_shown(self, event: ev.TilesShown) -> None:
        holding = self.holdings[event.seat]
        self._lay_down(event.seat, *event.tiles)
        holding.counts, holding.shown = count_tiles(event.tiles), True

    def _scored(self, event: ev.Scored) -> None:
        self.holdings[event.seat].score = event.score

    def _settled(self, event: ev.Settled) -> None:
        self.phase, self.changes = OVER, event.changes

    def _paid(self, event: ev.Paid) -> None:
        self.changes = event.changes

    def _washed_out(self, event: ev.WashedOut) -> None:
        self.phase, self.wins, self.offer = OVER, (), None

    def _option_set(self, event: ev.OptionSet) -> None:
        self.options = self.options.changed({event.name: event.value})

    def _tile_swapped(self, event: ev.TileSwapped) -> None:
        holding = self.holdings[event.seat]
        holding.counts[event.old] -= 1
        holding.counts[event.new] += 1
        if holding.last_drawn == event.old:
            holding.last_drawn = event.new


def apply_to_all(positions: Iterable[Position], event: ev.Event) -> None:
    """As `apply` on each of them."""
    apply = _APPLY[event.__class__]
    for position in positions:
        apply(position, event)


_APPLY: dict[type, Callable[[Position, Any], None]] = {
    ev.Drew: Position._drew,
    ev.BonusDeclared: Position._bonus_declared,
    ev.OpeningFinished: Position._opening_finished,
    ev.Discarded: Position._discarded,
    ev.KongDeclared: Position._kong_declared,
    ev.KongShown: Position._kong_shown,
    ev.BonusOffered: Position._bonus_offered,
    ev.IndicatorShown: Position._indicator_shown,
    ev.Paid: Position._paid,
    ev.Passed: Position._passed,
    ev.Claimed: Position._claimed,
    ev.ClaimDenied: lambda position, event: None,
    ev.ChowGranted: Position._chow_granted,
    ev.Took: Position._took,
    ev.DangerAnnounced: Position._danger_announced,
    ev.WentOut: Position._went_out,
    ev.Formed: Position._formed,
    ev.WondersShown: Position._wonders_shown,
    ev.TilesShown: Position._tiles_shown,
    ev.Scored: Position._scored,
    ev.Settled: Position._settled,
    ev.WashedOut: Position._washed_out,
    ev.OptionSet: Position._option_set,
    ev.TileSwapped: Position._tile_swapped,
}
