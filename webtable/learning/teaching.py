"""Setting a lesson's step, and judging an answer to it by the rules."""

from collections import Counter
from collections.abc import Sequence

from mjserver.rules import moves as mv
from mjserver.rules.melds import starts_chow
from mjserver.rules.moves import Move, others
from mjserver.rules.notation import read_move
from mjserver.rules.position import Phase
from mjserver.rules.shapes import without
from mjserver.rules.view import View
from protocol.tiles import HONOURS, NAMES, TILE_BY_CODE, WIND_LETTERS, Tile, parse_tiles
from webtable.errors import RequestError
from webtable.learning.lesson_files import Lesson, Step, lessons
from webtable.learning.messages import LessonStep
from webtable.learning.solo_hand import SoloHand, Task, pictured
from webtable.messages import Json
from webtable.wording import move_named

LEARNER = 1
"""South: the dealer's payments are doubled, and the dealer starts without drawing."""

_SIZES = {"pair": 2, "pung": 3, "chow": 3}
_NOT_AN_ANSWER = "That is not an answer to this step"


def lesson_scene(asked: LessonStep) -> Json:
    """The step's task or, given an answer, the verdict. After a wrong one the task stands."""
    lesson = lessons().get(asked.lesson)
    if lesson is None or asked.step >= len(lesson.steps):
        raise RequestError("There is no such lesson")
    step = lesson.steps[asked.step]
    hand = _set_up(lesson, asked.step)
    if not asked.answer:
        return hand.scene(step.text, _task(step, hand), show=step.show)
    hand.start_frames()
    if mistake := _mistake(step, hand, asked.answer):
        remark = pictured(mistake)
        return hand.scene(step.text, _task(step, hand), show=step.show, right=False, remark=remark)
    if step.move:
        _make(step, hand, move_named(asked.answer[0]))
    return hand.scene("", show=step.show, right=True, remark=pictured(step.right))


def _set_up(lesson: Lesson, number: int) -> SoloHand:
    """The hand as a step finds it, with frames of the play since the step before."""
    first = max(n for n in range(number + 1) if lesson.steps[n].deal)
    deal = lesson.deals[lesson.steps[first].deal]
    hand = SoloHand(deal.record(), LEARNER)
    _follow(hand, deal.moves)
    for step in lesson.steps[first:number]:
        if step.move:
            hand.play_to_choice(_passively)
            _make(step, hand, _right_moves(step, hand)[0])
    hand.start_frames()
    if lesson.steps[number].move:
        hand.play_to_choice(_passively)
    return hand


def _make(step: Step, hand: SoloHand, move: Move) -> None:
    hand.play(LEARNER, move)
    _follow(hand, step.replies)


def _follow(hand: SoloHand, script: str) -> None:
    """Make each move as soon as the rules allow it, and play on until somebody has a turn."""
    for seat, move in map(read_move, script.split()):
        assert isinstance(move, Move)
        while not hand.allows(seat, move):
            hand.advance(_passively)
        hand.play(seat, move)
    while hand.view.phase not in (Phase.TURN, Phase.OVER) and not hand.choices():
        hand.advance(_passively)


def _passively(view: View) -> list[Move]:
    """Claim nothing, and discard what was drawn."""
    if view.phase is Phase.TURN:
        return [mv.Discard(view.mine.last_drawn)]
    return [mv.FinishOpening() if view.phase is Phase.OPENING else mv.Pass()]


def _task(step: Step, hand: SoloHand) -> Task:
    if step.move:
        return Task(step.ask, moves=hand.choices())
    if step.answer:
        field = "tile" if step.answer == "wait" else "label"
        return Task(step.ask, choices=[{"word": each, field: each} for each in step.choices])
    return Task(step.ask, pick=_SIZES.get(step.pick or "", step.count))


def _mistake(step: Step, hand: SoloHand, answer: Sequence[str]) -> str:
    """What is wrong with an answer; empty if it is right."""
    if not (step.move or step.answer):
        return _wrong_pick(step, hand, answer)
    word = answer[0]
    if step.move:
        move = move_named(word)
        if refusal := hand.refusal(move):
            return f"{refusal} {step.ask}."
        right = move in _right_moves(step, hand)
    elif word in step.choices:
        right = _is_right_choice(step, hand, word)
    else:
        raise RequestError(_NOT_AN_ANSWER)
    return "" if right else step.wrong.get(word, step.otherwise)


def _right_moves(step: Step, hand: SoloHand) -> Sequence[Move]:
    view = hand.view
    discards = [m for m in hand.choices() if isinstance(m, mv.Discard) and not m.calling]
    if step.move == "safe":
        return [move for move in discards if not _is_dangerous(view, move.tile)]
    if step.move == "waiting":
        return [move for move in discards if _waits(view, move.tile)]
    return [move_named(step.move)]


def _is_right_choice(step: Step, hand: SoloHand, word: str) -> bool:
    view = hand.view
    if step.answer == "wait":
        return TILE_BY_CODE[word] in _waits(view)
    if step.answer in ("points", "score"):
        score = view.rules.score_of(view, LEARNER)
        assert score is not None
        points = sum(award.amount for award in score.awards if award.unit == "point")
        return int(word) == (points if step.answer == "points" else score.total)
    payer, payee = map(WIND_LETTERS.index, step.answer.split()[1:])
    payments = view.rules.settle(view).payments
    return int(word) == sum(p.amount for p in payments if (p.payer, p.payee) == (payer, payee))


def _wrong_pick(step: Step, hand: SoloHand, answer: Sequence[str]) -> str:
    view, tiles = hand.view, sorted(TILE_BY_CODE.get(code, -1) for code in answer)
    if len(tiles) != _task(step, hand).pick or Counter(tiles) - Counter(view.mine.tiles):
        raise RequestError(_NOT_AN_ANSWER)
    if step.pick == "chow":
        fault = _why_no_chow(tiles)
    elif step.pick in _SIZES:
        fault = "Those tiles are not the same." if tiles[0] != tiles[-1] else ""
    else:
        dangerous = [tile for tile in tiles if _is_dangerous(view, tile)]
        wanted = dangerous if step.pick else parse_tiles(step.tiles)
        strays = [NAMES[tile] for tile in tiles if tile not in wanted]
        fault = f"You picked the {' and the '.join(strays)}." if strays else ""
    return fault and f"{fault} {step.otherwise}"


def _why_no_chow(tiles: Sequence[Tile]) -> str:
    low = tiles[0]
    if any(tile in HONOURS for tile in tiles):
        return "Winds and dragons have no numbers, so they never make a chow."
    if low // 9 != tiles[-1] // 9:
        return "Those tiles are not all of one suit."
    if starts_chow(low) and tiles == [low, low + 1, low + 2]:
        return ""
    return "Those numbers do not follow one another, and 1 does not follow 9."


def _waits(view: View, *discarded: Tile) -> list[Tile]:
    counts = without(view.mine.counts, discarded)
    return view.rules.waits(counts, view.mine.melds, view.options) if counts else []


def _is_dangerous(view: View, tile: Tile) -> bool:
    return any(view.threats(seat, tile, discarding=True) for seat in others(view.seat))
