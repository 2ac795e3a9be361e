"""What our own robots share: each puts a value on every move, and takes the highest."""

from abc import abstractmethod
from collections.abc import Sequence

from mjserver.rules import moves as mv
from mjserver.rules.moves import Move
from mjserver.rules.position import OPENING
from mjserver.rules.view import View
from protocol.tiles import FIRST_FLOWER
from robots.families import family_tables
from robots.outlook import outlook
from robots.strategy import EVERY_RULE_SET, Strategy
from robots.style import PLAIN, Personality

KONGS = (mv.Kong, mv.ConcealedKong, mv.AddToPung)
_ALWAYS = (mv.MahJong, mv.DeclareBonus)
"""Made without thought. The rules list these before any other move."""
_LIVE_TILES_TO_CALL = 4


class Robot(Strategy):
    rule_sets = EVERY_RULE_SET

    def __init__(self, seed: int = 0, personality: Personality = PLAIN) -> None:
        super().__init__(seed)
        self.personality = personality
        self._has_style = personality != PLAIN
        family_tables()  # so that no move waits for them to load

    @abstractmethod
    def weigh(self, view: View, moves: Sequence[Move]) -> list[float]:
        """Each move's value, roughly in points. No move goes out, calls or concerns a flower."""

    def choose(self, view: View, moves: Sequence[Move]) -> Move:
        return moves[0] if isinstance(moves[0], _ALWAYS) else self.rank(view, moves)[0]

    def rank(self, view: View, moves: Sequence[Move]) -> list[Move]:
        """The legal moves, best first."""
        weighed = [
            move
            for move in moves
            if (
                not move.calling and move.tile < FIRST_FLOWER
                if type(move) is mv.Discard
                else type(move) not in _ALWAYS
            )
        ]
        if view.phase is OPENING and mv.FinishOpening() in weighed:
            # A kong can wait for our turn. In the opening it makes xmj's robots move out of turn.
            weighed = [move for move in weighed if isinstance(move, mv.FinishOpening)]
        values = self.weigh(view, weighed) if weighed else []
        if weighed and self._has_style:
            values = self.personality.adjust(view, weighed, values, self.seed)
        order = sorted(range(len(weighed)), key=values.__getitem__, reverse=True)
        ranked = [weighed[index] for index in order]
        if len(ranked) == len(moves):
            return ranked
        first: list[Move] = [move for move in moves if isinstance(move, _ALWAYS)]
        if not first and not view.rules.known_to_xmj:
            # A bonus tile that it is too late to declare is a safe discard.
            first += [m for m in moves if isinstance(m, mv.Discard) and m.tile >= FIRST_FLOWER]
        if ranked and isinstance(best := ranked[0], mv.Discard):
            call = mv.Discard(best.tile, calling=True)
            if call in moves and self.worth_calling(view, call):
                first.append(call)
        placed = set(map(id, ranked))
        return [*first, *ranked, *(m for m in moves if id(m) not in placed and m not in first)]

    def worth_calling(self, view: View, call: mv.Discard) -> bool:
        ahead = outlook(view, call)
        return ahead.missing == 1 and ahead.live >= _LIVE_TILES_TO_CALL
