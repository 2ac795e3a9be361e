"""The referee of one hand: takes a move, and answers with everything that follows from it."""

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import repeat

from attrs import field, frozen

from mjserver.rules import events as ev
from mjserver.rules import moves as mv
from mjserver.rules.claims import CLAIM_RANKS
from mjserver.rules.legality import may_pass, shortfall, why_not
from mjserver.rules.melds import Shape
from mjserver.rules.moves import IllegalMove, Move, Ruling, Seat, others
from mjserver.rules.notation import read_move, write_move
from mjserver.rules.option import OptionError
from mjserver.rules.options import Options
from mjserver.rules.payments import Settlement
from mjserver.rules.position import (
    CLAIMS,
    DECLARING,
    OPENING,
    OVER,
    PLACING,
    TURN,
    Position,
)
from mjserver.rules.result import NO_SCORES, UNKNOWN_REVISION, Figures, Result
from mjserver.rules.standing import Standing
from mjserver.rules.taking import FORMED_SHAPES, TAKEN_SHAPES
from mjserver.rules.wall import Wall
from mjserver.rules.win import DISCARD
from protocol.tiles import BONUS, CODES, HIDDEN, Place, Tile

MAX_MOVES = 1000
"""Play alone never reaches this. It keeps rulings from making a record grow without end."""

_AS_RECORDED = "As recorded when the hand was played"
_RULINGS = (mv.SetOption, mv.SwapTile, mv.Abandon)
# Four events in five are one of a few hundred, which are quicker found than made.
_passed, _drew = cache(ev.Passed), cache(ev.Drew)


class Hand:
    """One hand from its deal to its end. `position` is the truth, with nothing hidden."""

    __slots__ = (
        "_events",
        "_options",
        "_revision",
        "_tiles",
        "figures",
        "moves",
        "position",
        "wall",
    )

    def __init__(
        self, options: Options, standing: Standing, wall: Wall, figures: Figures | None = None
    ) -> None:
        self.position = Position(options, standing)
        self.wall = wall.suited_to(options)
        self.moves: list[str] = []
        self.figures = figures
        """Those of the record, for as long as one is being replayed."""
        self._revision = self.position.rules.revision
        self._options = options
        self._tiles = bytearray(wall.tiles)
        self._events: list[ev.Event] = []

    def record(self) -> "HandRecord":
        """The hand so far."""
        position, win, result = self.position, self.position.win, None
        scores = tuple(holding.score for holding in position.holdings)
        if position.phase is OVER:
            result = Result(
                win.seat if win else None,
                win.supplier if win else None,
                tuple((score or 0) if win else 0 for score in scores),
                position.changes,
            )
        start = self._options, position.standing, self.wall
        return HandRecord(*start, " ".join(self.moves), self._revision, result, scores)

    def deal(self) -> list[ev.Event]:
        self._events = list(map(_drew, self.wall.deal, self._tiles, repeat(False)))
        for event in self._events:
            self.position.apply(event)
        if self.position.rules.automatic:
            self._open()
        return self._events

    def _open(self) -> None:
        """MJPF's opening: each seat in turn replaces its bonus tiles, and then East draws."""
        position = self.position
        for seat, holding in enumerate(position.holdings):
            while bonus := [tile for tile in BONUS if holding.counts[tile]]:
                self._emit(ev.BonusDeclared(seat, bonus[0]))
                self._draw(seat, loose=True)
        for place in position.rules.indicator_places(position.options):
            self._emit(ev.IndicatorShown(self._tiles[place]))
        self._draw(0, loose=False)

    def play(self, seat: Seat, move: Move | Ruling) -> list[ev.Event]:
        """Make a move, or raise `IllegalMove` and change nothing.

        A pass that is out of place, and showing no tiles, are ignored: they give no events.
        """
        position = self.position
        # Three moves in four are passes and most others discards, so these two come first.
        if isinstance(move, mv.Pass):
            if not may_pass(position, seat):
                return []
            self._events = [passed := _passed(seat, position.serial, move.timed_out)]
            position.apply(passed)
            self._settle_claims()
        elif isinstance(move, mv.Discard):
            if reason := why_not(position, seat, move):
                raise IllegalMove(reason)
            discarded = ev.Discarded(seat, move.tile, position.serial + 1, move.calling)
            self._events = [discarded]
            position.apply(discarded)
        elif not self._play_other(seat, move):
            return self._events
        self.moves.append(write_move(seat, move))
        return self._events

    def _play_other(self, seat: Seat, move: Move | Ruling) -> bool:
        """Returns whether the move belongs in the record."""
        position = self.position
        phase, self._events = position.phase, []
        if isinstance(move, _RULINGS):
            self._rule(seat, move)
        elif self._has_nothing_to_show(seat, move):
            return False
        elif (reason := why_not(position, seat, move)) and not self._won_then(seat, reason):
            raise IllegalMove(reason)
        elif phase is CLAIMS:
            assert isinstance(move, mv.Claim)
            self._emit(ev.Claimed(seat, position.serial, move))
            self._settle_claims()
        elif phase is TURN or phase is OPENING:
            self._move_in_turn(seat, move)
        elif phase is PLACING:
            self._take(seat, move)
        else:
            self._declare(seat, move)
        # Asking again where a chow goes changes nothing, and could lengthen the record for ever.
        return not (isinstance(move, mv.Chow) and move.place is Place.ANY and phase is not CLAIMS)

    def _won_then(self, seat: Seat, reason: str) -> bool:
        """Whether a recorded win, too small by today's scoring, was enough when it was played."""
        position, figures = self.position, self.figures
        if figures is None or reason != shortfall(position, seat):
            return False
        best = max(score or 0 for score in figures.scores)
        return figures.revision != self._revision or best >= position.rules.minimum(
            position.options
        )

    def _emit(self, event: ev.Event) -> None:
        self.position.apply(event)
        self._events.append(event)

    def _has_nothing_to_show(self, seat: Seat, move: Move) -> bool:
        holding = self.position.holdings[seat]
        finished = holding.score is not None and not any(holding.counts)
        return finished and isinstance(move, mv.ShowTiles)

    def _move_in_turn(self, seat: Seat, move: Move) -> None:
        position = self.position
        match move:
            case mv.DeclareBonus():
                self._emit(ev.BonusDeclared(seat, move.tile))
                if any(position.rules.may_rob_bonus(position, other) for other in others(seat)):
                    self._emit(ev.BonusOffered(seat, move.tile, position.serial + 1))
                else:
                    self._draw(seat, loose=position.options.flowers_loose)
            case mv.FinishOpening():
                self._emit(ev.OpeningFinished(seat))
            case mv.ConcealedKong() | mv.AddToPung():
                annexed = isinstance(move, mv.AddToPung)
                face_down = position.rules.face_down_kongs and not annexed
                self._emit(
                    ev.KongDeclared(seat, move.tile, position.serial + 1, annexed, face_down)
                )
                if not position.robbing:
                    self._draw(seat, loose=True)
            case mv.MahJong():
                drawn = position.source is not DISCARD
                tile = position.holdings[seat].last_drawn if drawn else position.taken
                self._go_out([seat], tile, robbed=False)

    def _go_out(self, winners: list[Seat], tile: Tile, *, robbed: bool) -> None:
        position = self.position
        for seat in winners:
            self._emit(ev.WentOut(seat, tile, robbed))
        if position.rules.automatic:
            self._show_kongs()
            for seat in winners:
                self._emit(ev.TilesShown(seat, position.holdings[seat].tiles))
                self._score(seat)
            self._emit(ev.Settled(*self._payments(position.rules.settle(position))))

    def _show_kongs(self) -> None:
        if self.position.rules.face_down_kongs:
            for seat, holding in enumerate(self.position.holdings):
                for meld in holding.melds:
                    if not meld.exposed:
                        self._emit(ev.KongShown(seat, meld.tile))

    def _draw(self, seat: Seat, *, loose: bool) -> None:
        if (index := self.position.next_draw(loose)) is None:
            self._wash_out(abandoned=False)
        else:
            self._emit(_drew(seat, self._tiles[index], loose))

    def _wash_out(self, *, abandoned: bool) -> None:
        position = self.position
        self._show_kongs()
        if not abandoned:
            for seat in position.rules.paid_at_wash_out(position):
                self._emit(ev.TilesShown(seat, position.holdings[seat].tiles))
            if (settlement := position.rules.settle(position)).payments:
                self._emit(ev.Paid(*self._payments(settlement)))
        self._emit(ev.WashedOut(abandoned))
        if self.position.options.show_on_washout:
            for seat, holding in enumerate(self.position.holdings):
                if not holding.shown:
                    self._emit(ev.TilesShown(seat, holding.tiles))

    def _settle_claims(self) -> None:
        """Once the three other seats have answered, the best claim wins or play goes on."""
        position = self.position
        answers, supplier = position.answers, position.supplier
        left, across, right = answers[supplier - 1], answers[supplier - 2], answers[supplier - 3]
        if left is None or across is None or right is None:
            return
        robbing = position.robbing
        if type(left) is type(across) is type(right) is mv.Pass:
            self._draw(supplier if robbing else (supplier + 1) % 4, loose=robbing)
        else:
            self._grant_best_claim(supplier, robbing)

    def _grant_best_claim(self, supplier: Seat, robbing: bool) -> None:
        position = self.position
        claims = sorted(
            (CLAIM_RANKS[answer.__class__], (seat - supplier) % 4, seat, answer)
            for seat, answer in enumerate(position.answers)
            if answer.__class__ in CLAIM_RANKS and answer is not None
        )
        all_win = position.rules.three_may_win and position.answers.count(mv.MahJong()) == 3
        granted = [seat for _, _, seat, _ in claims[: 3 if all_win else 1]]
        for _, _, outranked, _ in claims[len(granted) :]:
            self._emit(ev.ClaimDenied(outranked))
        _, _, seat, claim = claims[0]
        assert position.offer is not None
        if isinstance(claim, mv.MahJong):
            self._go_out(granted, position.offer if robbing else HIDDEN, robbed=robbing)
        else:
            self._take(seat, claim)

    def _take(self, seat: Seat, move: Move) -> None:
        position, shape = self.position, TAKEN_SHAPES[move.__class__]
        tile, supplier = position.offer, position.supplier
        assert tile is not None
        place = move.place if isinstance(move, mv.Chow) else None
        if place is Place.ANY:
            self._emit(ev.ChowGranted(seat, tile))
            return
        dangerous = shape is not Shape.KONG and bool(position.threats(seat, tile))
        no_choice = dangerous and all(
            any(position.threats(other, held) for other in others(supplier))
            for held in position.holdings[supplier].tiles
        )
        self._emit(ev.Took(seat, shape, tile, place))
        if dangerous:
            self._emit(ev.DangerAnnounced(supplier, position.serial, no_choice))
        if shape is Shape.KONG:
            self._draw(seat, loose=True)

    def _declare(self, seat: Seat, move: Move) -> None:
        position = self.position
        holding = position.holdings[seat]
        match move:
            case mv.FormChow() | mv.FormPung() | mv.FormPair():
                self._emit(ev.Formed(seat, FORMED_SHAPES[move.__class__], move.tile))
            case mv.Wonders() | mv.FormWonders():
                claimed = HIDDEN if position.offer is None else position.offer
                self._emit(ev.WondersShown(seat, holding.tiles, claimed))
            case mv.ShowTiles():
                self._emit(ev.TilesShown(seat, holding.tiles))
            case _:
                self._take(seat, move)
        if holding.shown or not any(holding.counts):
            self._score(seat)
            if not position.awaited():
                self._emit(ev.Settled(*self._payments(position.rules.settle(position))))

    def _score(self, seat: Seat) -> None:
        score = self.position.rules.score_of(self.position, seat)
        assert score is not None
        recorded = self.figures.scores[seat] if self.figures else None
        if recorded is None or recorded == score.total:
            self._emit(ev.Scored(seat, score.total, score.explain()))
        else:
            self._emit(ev.Scored(seat, recorded, f"{_AS_RECORDED}: score {recorded}"))

    def _payments(self, settlement: Settlement) -> tuple[tuple[int, ...], str]:
        """Each seat's gain and the explanation, unless a record's own must stand."""
        figures = self.figures
        if figures and figures.changes is not None and figures.revision != self._revision:
            balanced = sum(figures.changes) == sum(settlement.changes)
            if balanced and figures.changes != settlement.changes:
                self._revision = figures.revision
                return figures.changes, _AS_RECORDED
            if figures.revision != UNKNOWN_REVISION:
                self._revision = figures.revision
        return settlement.changes, settlement.explain()

    def _rule(self, seat: Seat, ruling: Ruling) -> None:
        position = self.position
        if position.phase is OVER:
            raise IllegalMove("No hand is being played")
        if len(self.moves) >= MAX_MOVES and not isinstance(ruling, mv.Abandon):
            raise IllegalMove("This hand has had too many changes")
        match ruling:
            case mv.SetOption():
                self._set_option(ruling)
            case mv.SwapTile():
                self._swap(seat, ruling)
            case mv.Abandon():
                self._wash_out(abandoned=True)

    def _set_option(self, ruling: mv.SetOption) -> None:
        position = self.position
        try:
            options = position.options.changed({ruling.name: ruling.value})
        except OptionError as error:
            raise IllegalMove(str(error)) from None
        option = options.find(ruling.name)
        if not option.mid_hand:
            raise IllegalMove(f"{option.name} can be changed only between hands")
        going_out = position.phase is DECLARING or (
            position.phase is CLAIMS and mv.MahJong() in position.answers
        )
        # Otherwise a winner with seven pairs could be left with nothing to declare.
        if going_out and position.options.seven_pairs and not options.seven_pairs:
            raise IllegalMove("SevenPairs cannot be turned off while somebody is going out")
        self._emit(ev.OptionSet(option.name, ruling.value))

    def _swap(self, seat: Seat, swap: mv.SwapTile) -> None:
        position = self.position
        claiming = position.phase in (CLAIMS, PLACING)
        if position.win or (claiming and isinstance(position.answers[seat], mv.Claim)):
            raise IllegalMove("Tiles cannot be swapped once they are promised to a claim or a win")
        if not position.holdings[seat].counts[swap.old]:
            raise IllegalMove(f"That player holds no {CODES[swap.old]}")
        index = self._tiles.find(swap.new, position.undrawn.start, position.undrawn.stop)
        if index < 0:
            raise IllegalMove(f"No {CODES[swap.new]} is left in the wall")
        self._tiles[index] = swap.old
        self._emit(ev.TileSwapped(seat, swap.old, swap.new))


@frozen
class HandRecord:
    """A hand as it is kept: how it began, and its moves in the words of `notation`."""

    options: Options
    standing: Standing
    wall: Wall
    moves: str = ""
    revision: int = 1
    """Of the rule set that `options` name, when the hand was played."""
    result: Result | None = None
    """None until the hand is over."""
    scores: tuple[int | None, ...] = field(default=NO_SCORES, eq=False)
    """By seat, as far as they have been given. They count while there is no `result`."""

    @property
    def figures(self) -> Figures:
        if self.result is None:
            return Figures(self.revision, self.scores)
        return Figures(self.revision, self.result.scores, self.result.changes)

    def with_changes(self, changes: Sequence[int]) -> "HandRecord":
        """The whole record of a finished hand of which only the moves and payments were kept.

        Its `result` has other changes than these if the hand cannot have led to them.
        """
        hand = Hand(
            self.options, self.standing, self.wall, Figures(UNKNOWN_REVISION, changes=(*changes,))
        )
        hand.deal()
        for seat, move in self.steps():
            hand.play(seat, move)
        return hand.record()

    def steps(self) -> list[tuple[Seat, Move | Ruling]]:
        return [read_move(word) for word in self.moves.split()]

    def replay(self) -> Iterator[tuple[Hand, list[ev.Event]]]:
        """The hand and its latest events: after the deal, then after each move."""
        hand = Hand(self.options, self.standing, self.wall, self.figures)
        yield hand, hand.deal()
        for seat, move in self.steps():
            yield hand, hand.play(seat, move)

    def events(self) -> list[ev.Event]:
        """Everything that happened, with nothing hidden."""
        return [event for _, events in self.replay() for event in events]

    def final_position(self) -> Position:
        *_, (hand, _) = self.replay()
        return hand.position
