"""What a pattern is worth under some rules, found by giving examples of it to their scorer."""

import random
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import lru_cache
from statistics import geometric_mean, median_low

from attrs import evolve, frozen

from mjserver.rules.melds import Meld, Shape, starts_chow
from mjserver.rules.options import Options
from mjserver.rules.ruleset import RuleSet
from mjserver.rules.score import Score
from mjserver.rules.sets.registry import rule_set
from mjserver.rules.view import View
from mjserver.rules.win import Source, WinningHand
from protocol.tiles import DRAGONS, HONOURS, WINDS, Tile, parse_tiles
from robots.families import Family
from robots.general.patterns import IRREGULAR, Plan, patterns

DRAWN_SHARE = 0.25
"""Of the tiles that a waiting hand sees, those that it draws itself."""
_EXAMPLES = 16
_CHOW_SHARE = 0.8
# A big hand counts for less than its payment, since any win also saves paying for another's.
_DAMPING = 0.7
# Examples are scored for South in the East round.
_SEAT, _OWN = 1, (*DRAGONS, *WINDS[:2])


@frozen
class Worth:
    merit: float
    """That of the examples that can go out, less for each that cannot."""
    score: int
    """That of a typical example that can."""


@lru_cache(maxsize=4096)
def scored(hand: WinningHand, options: Options) -> Score | None:
    return rule_set(options.rules).score(hand, options)


@lru_cache(maxsize=1024)
def merit_of(total: int, options: Options) -> float:
    """How much a win with this score is to be wished for."""
    payments = rule_set(options.rules).payments(total, _SEAT, _SEAT + 1, options)
    return float(max(1, sum(payment.amount for payment in payments)) ** _DAMPING)


def calls_when_ready(rules: RuleSet) -> bool:
    """Whether a concealed hand can make the call in any turn, as with riichi."""
    return bool(rules.call) and rules.automatic


def bonus_lift(view: View) -> int:
    """What the seat's bonus tiles add towards the minimum, against having none."""
    return _lift(view.options, tuple(view.mine.bonus), view.seat)


@lru_cache(maxsize=256)
def _lift(options: Options, bonus: tuple[Tile, ...], seat: int) -> int:
    rules = rule_set(options.rules)
    if not bonus or not rules.minimum(options):
        return 0
    tile, *rest = parse_tiles("55222C 333777D 444888B")[: rules.hand_size + 1]
    melds = tuple(Meld(Shape.PUNG, each, exposed=True) for each in rest[1::3])
    bare = WinningHand(melds, (tile,), tile, seat=seat)
    before, after = scored(bare, options), scored(evolve(bare, bonus=bonus), options)
    return after.qualifying - before.qualifying if before and after else 0


@lru_cache(maxsize=64)
def worths(options: Options, lift: int) -> dict[str, tuple[Worth, Worth]]:
    """By pattern: with claimed sets, and concealed."""
    return {
        name: (_worth(claimed, options, lift), _worth(concealed, options, lift))
        for name, (claimed, concealed) in _scored_examples(options).items()
    }


_Scores = list[tuple[Score | None, Score | None]]
"""For each example, its score on a discard and when drawn."""


def _worth(scores: _Scores, options: Options, lift: int) -> Worth:
    least = rule_set(options.rules).minimum(options)
    wins = []
    for both in scores:
        for share, score in zip((1, DRAWN_SHARE), both, strict=True):
            if score and score.qualifying + lift >= least:
                wins.append((share, max(0, score.total + lift)))
                break
    if not wins:
        return Worth(0, 0)
    # The hand in play may be of the sort that fails, and then no draw will mend it.
    passing = (sum(share for share, _ in wins) / len(scores)) ** 1.5
    merit = geometric_mean(merit_of(total, options) for _, total in wins)
    return Worth(passing * merit, median_low(total for _, total in wins))


@lru_cache(maxsize=16)
def _scored_examples(options: Options) -> dict[str, tuple[_Scores, _Scores]]:
    rules, rng = rule_set(options.rules), random.Random(0)

    def scores(melds: Sequence[Meld], tiles: Sequence[Tile]) -> tuple[Score | None, Score | None]:
        tile, *rest = rng.sample(tiles, len(tiles))
        calling = calls_when_ready(rules) and not melds
        hand = WinningHand(tuple(melds), tuple(sorted(rest)), tile, seat=_SEAT, riichi=calling)
        score = rules.score(hand, options)
        if not score or score.qualifying > rules.minimum(options):
            return score, score
        return score, rules.score(evolve(hand, source=Source.WALL), options)

    found: dict[str, tuple[_Scores, _Scores]] = {}
    for name, plans in patterns(_OWN, options).items():
        claimed, concealed = found[name] = [], []
        for melds in _examples(plans, rules, rng):
            shown = rng.sample([meld for meld in melds if meld.shape is not Shape.PAIR], 2)
            rest = [
                tile for meld in (Counter(melds) - Counter(shown)).elements() for tile in meld.tiles
            ]
            claimed.append(scores([evolve(meld, exposed=True) for meld in shown], rest))
            concealed.append(scores([], [tile for meld in melds for tile in meld.tiles]))
    for form in rules.forms(options).forms:
        if form in IRREGULAR:
            name, tiles = IRREGULAR[form]
            found[name] = [], [scores([], tiles)]
    return found


def _examples(plans: Sequence[Plan], rules: RuleSet, rng: random.Random) -> Iterator[list[Meld]]:
    """Complete hands that the tiles of these rules can make."""
    left = _EXAMPLES
    for plan in rng.choices(plans, k=8 * _EXAMPLES):
        kinds = [tile for tile in plan.kinds if rules.honours or tile not in HONOURS]
        melds = list(plan.core)
        while kinds and len(melds) < rules.hand_size // 3 + 1:
            melds.append(_one_more(melds, kinds, plan.family, rng))
            if plan.family is Family.SPREAD:
                kinds = [tile for tile in kinds if tile // 9 != melds[-1].tile // 9]
        tiles = Counter(tile for meld in melds for tile in meld.tiles)
        exists = max(tiles.values()) <= 4 and (rules.honours or max(tiles) not in HONOURS)
        if exists and tiles.total() == rules.hand_size + 1:
            yield melds
            if not (left := left - 1):
                return


def _one_more(melds: list[Meld], kinds: list[Tile], family: Family, rng: random.Random) -> Meld:
    if all(meld.shape is not Shape.PAIR for meld in melds):
        return Meld(Shape.PAIR, rng.choice(kinds))
    if family is Family.CHOWS or (family is not Family.PUNGS and rng.random() < _CHOW_SHARE):
        lows = [tile for tile in kinds if starts_chow(tile) and tile + 2 in kinds]
        return Meld(Shape.CHOW, rng.choice(lows))
    return Meld(Shape.PUNG, rng.choice(kinds))
