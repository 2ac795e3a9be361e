"""Questions about positions from robot play. A seed always gives the same question."""

import random
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from itertools import count

from attrs import frozen

from mjserver.rules import events as ev
from mjserver.rules import moves as mv
from mjserver.rules.hand import Hand, HandRecord
from mjserver.rules.moves import Seat
from mjserver.rules.options import Options
from mjserver.rules.score import Score
from mjserver.rules.sets.classical.complete import arrangements
from mjserver.rules.shapes import with_tile
from mjserver.rules.standing import Standing
from mjserver.rules.view import View
from mjserver.rules.wall import Wall
from protocol.tiles import CODES, HONOURS, NAMES, PLAYING, WIND_NAMES, Tile, format_tiles
from robots.arena.table import play_out
from robots.tiers import robot_for
from webtable.board_json import itemised
from webtable.errors import RequestError
from webtable.learning.appraisal import appraisal_of, appraise, comparison, in_words, outcome
from webtable.learning.messages import Kind, Question
from webtable.learning.solo_hand import SoloHand, Task
from webtable.messages import Json
from webtable.wording import move_named

CLEAR_LEAD = 8.0
"""Points by which the best discard must beat the next, in the strongest robot's estimate."""
_TILES_OFFERED = 7
_SCORES_OFFERED = 4
_LEAST_DISCARDS = 4
_NOT_AN_ANSWER = "That is not an answer to this question"


@frozen
class Moment:
    """A seat at one step of a hand that robots have played."""

    record: HandRecord
    seat: Seat
    step: int

    def hand(self) -> SoloHand:
        return SoloHand(self.record, self.seat, self.step)


def question_scene(asked: Question) -> Json:
    """The question or, given an answer, the verdict and its reasons."""
    _, pose = _KINDS[asked.kind]
    return pose(moment_for(asked.kind, asked.seed), random.Random(asked.seed), asked.answer)


@lru_cache(maxsize=64)
def moment_for(kind: Kind, seed: int) -> Moment:
    chance, (find, _) = random.Random(f"{kind} {seed}"), _KINDS[kind]
    found = (find(_robot_hand(chance), chance) for _ in count())
    return next(filter(None, found))


def _robot_hand(chance: random.Random) -> HandRecord:
    options = Options()
    wall = Wall.from_seed(chance.getrandbits(31), options)
    hand = Hand(options, Standing(wind=chance.randrange(4)), wall)
    play_out(hand, [robot_for("wizard")] * 4)
    return hand.record()


def _waiting_moment(record: HandRecord, chance: random.Random) -> Moment | None:
    found, weights = [], []
    for step, (hand, events) in enumerate(record.replay()):
        for seat in (event.seat for event in events if isinstance(event, ev.Discarded)):
            holding = hand.position.holdings[seat]
            waits = hand.position.rules.waits(holding.counts, holding.melds, record.options)
            possible = all(holding.counts[tile] < 4 for tile in waits)
            if 0 < len(waits) < _TILES_OFFERED and possible and len(holding.tiles) > 1:
                found.append(Moment(record, seat, step))
                weights.append(len(waits) ** 2)  # several waits are rarer, and teach more
    return chance.choices(found, weights)[0] if found else None


def _pose_waits(moment: Moment, chance: random.Random, answer: Sequence[str]) -> Json:
    hand = moment.hand()
    view, held = hand.view, hand.view.mine.tiles
    waits = view.rules.waits(view.mine.counts, view.mine.melds, view.options)
    if not answer:
        decoys = [tile for tile in PLAYING if tile not in waits]
        decoys.sort(key=lambda tile: (not any(_near(tile, own) for own in held), chance.random()))
        offered = sorted([*waits, *decoys][:_TILES_OFFERED])
        choices = [{"word": CODES[tile], "tile": CODES[tile]} for tile in offered]
        text = (
            "This hand is [[waiting]]: one more tile would make it four [[set|sets]] and a "
            "[[pair]]. Sets that are already on the table count.\n"
            "Of the tiles on the buttons, mark every one that would do, and then press Check."
        )
        return hand.scene(text, Task("Which tiles complete it?", choices=choices, several=True))
    right = set(answer) == {CODES[tile] for tile in waits}
    names = " or the ".join(NAMES[tile] for tile in waits)
    text = "\n".join(_completed(view, tile) for tile in waits)
    return hand.scene(text, right=right, remark=f"It waits for the {names}.")


def _near(one: Tile, other: Tile) -> bool:
    in_one_suit = one not in HONOURS and one // 9 == other // 9
    return one == other or (in_one_suit and abs(one - other) == 1)


def _completed(view: View, tile: Tile) -> str:
    counts = with_tile(view.mine.counts, tile)
    melds = next(iter(arrangements(counts, view.mine.melds, view.options.seven_pairs)))
    groups = _pictures(meld.tiles for meld in melds)
    return f"With the {NAMES[tile]} ({view.unseen(tile)} [[unseen]]): {groups}"


def _winning_moment(record: HandRecord, chance: random.Random) -> Moment | None:
    """Once the winner has laid out every set, and before the payments give the score away."""
    result = record.result
    if not result or result.winner is None or max(result.scores) >= record.options.score_limit:
        return None
    for step, (hand, _) in enumerate(record.replay()):
        if hand.position.holdings[result.winner].score is not None:
            return Moment(record, result.winner, step) if hand.position.awaited() else None
    return None


def _pose_score(moment: Moment, chance: random.Random, answer: Sequence[str]) -> Json:
    hand = moment.hand()
    view = hand.view
    score = view.rules.score_of(view, view.seat)
    assert score is not None and view.win is not None
    if answer:
        right, remark = answer == [str(score.total)], f"It scores {score.total}."
        return hand.scene(
            _laid_out(view), right=right, remark=remark, score=itemised(score, view.options)
        )
    tile, supplier = f"{NAMES[view.win.tile]} {{{CODES[view.win.tile]}}}", view.win.supplier
    how = f"drawing the {tile}" if supplier is None else f"taking {WIND_NAMES[supplier]}'s {tile}"
    events = moment.record.events()
    drew = [event for event in events if isinstance(event, ev.Drew)][-1]
    notes = [
        " It was a [[loose tile]]." * (supplier is None and drew.loose),
        " That robbed a [[kong]]." * any(isinstance(e, ev.WentOut) and e.robbed for e in events),
        " You had made an [[Original Call]]." * view.mine.calling,
    ]
    text = (
        f"You are {WIND_NAMES[view.seat]} in the {WIND_NAMES[view.standing.wind]} [[round]], and "
        f"have won by {how}.{''.join(notes)}\n{_laid_out(view)}\n"
        "Add up the [[point|points]], and apply each [[double]]."
    )
    figures = sorted([score.total, *chance.sample(_near_misses(score), _SCORES_OFFERED - 1)])
    choices = [{"word": str(figure), "label": str(figure)} for figure in figures]
    return hand.scene(text, Task("What does your hand score?", choices=choices))


def _laid_out(view: View) -> str:
    melds = view.mine.melds
    parts = {
        "[[exposed|Exposed]]": _pictures(meld.tiles for meld in melds if meld.exposed),
        "[[concealed|Concealed]]": _pictures(meld.tiles for meld in melds if not meld.exposed),
        "[[bonus tile|Bonus tiles]]": _pictures([view.mine.bonus]),
    }
    return "\n".join(f"{name}: {tiles}" for name, tiles in parts.items() if tiles)


def _pictures(groups: Iterable[Sequence[Tile]]) -> str:
    return " ".join(f"{{{format_tiles(tiles)}}}" for tiles in groups if tiles)


def _near_misses(score: Score) -> list[int]:
    """What a slip in the points, the doubles or both would give."""
    points = sum(award.amount for award in score.awards if award.unit == "point")
    doubles = sum(award.amount for award in score.awards if award.unit == "double")
    slips = {
        (points + more) * 2**times
        for more in (-4, -2, 0, 2, 4)
        for times in range(max(0, doubles - 1), doubles + 2)
    }
    return sorted(slips - {score.total})


def _discarding_moment(record: HandRecord, chance: random.Random) -> Moment | None:
    hand, robot, clear = SoloHand(record, 0), robot_for("wizard"), []
    for step, (seat, move) in enumerate(record.steps()):
        view = hand.view_of(seat)
        if isinstance(move, mv.Discard) and (moves := _only_discards(view)):
            second, best = sorted(robot.weigh(view, moves))[-2:]
            if best - second >= CLEAR_LEAD:
                clear.append(Moment(record, seat, step))
        hand.play(seat, move)
    chance.shuffle(clear)
    return next(iter(clear), None)


def _only_discards(view: View) -> list[mv.Discard]:
    """Empty unless the seat has several to choose from, and nothing else."""
    moves = view.legal_moves()
    discards = [move for move in moves if isinstance(move, mv.Discard)]
    plain = [move for move in discards if not move.calling]
    return plain if discards == moves and len(plain) >= _LEAST_DISCARDS else []


def _pose_discard(moment: Moment, chance: random.Random, answer: Sequence[str]) -> Json:
    hand = moment.hand()
    view = hand.view
    if not answer:
        text = (
            "One [[discard]] is clearly better than the rest. Think of how near each leaves you "
            "to a win, what the hand could score, and what the others have shown."
        )
        return hand.scene(text, Task("Which discard is best?", moves=_only_discards(view)))
    ranked, move = appraise(view), move_named(answer[0])
    best, made = ranked[0], appraisal_of(move, ranked)
    if made is None:
        raise RequestError(hand.refusal(move) or _NOT_AN_ANSWER)
    assert isinstance(best.move, mv.Discard)
    if made is best:
        text = f"{outcome(best.advice, view)}\nNext best is {in_words(ranked[1].move, view)}. "
        text += outcome(ranked[1].advice, view)
    else:
        text = comparison(made, best, view)
    remark = f"The best discard is the {NAMES[best.move.tile]}."
    return hand.scene(text, right=made is best, remark=remark, advised=CODES[best.move.tile])


_Find = Callable[[HandRecord, random.Random], Moment | None]
_Pose = Callable[[Moment, random.Random, Sequence[str]], Json]
_KINDS: dict[Kind, tuple[_Find, _Pose]] = {
    "waits": (_waiting_moment, _pose_waits),
    "score": (_winning_moment, _pose_score),
    "discard": (_discarding_moment, _pose_discard),
}
