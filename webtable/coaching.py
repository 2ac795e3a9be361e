"""The strongest robot's opinions, worked out in the worker from one seat's view alone."""

from collections.abc import Iterable, Sequence

from mjserver.rules import moves as mv
from mjserver.rules.hand import HandRecord
from mjserver.rules.moves import Move, Seat
from mjserver.rules.position import Phase, Position
from mjserver.rules.score import counted
from mjserver.rules.sets.classical.declaring import best_loss
from mjserver.rules.sets.classical.scoring import declared_hand
from mjserver.rules.view import View
from protocol.tiles import CODES, NAMES, Tile
from robots.advice import Advice, Summary, advise, summarise
from webtable.board_json import itemised
from webtable.messages import Json
from webtable.wording import button, spelled, tiles_of, word_for

MOVES_RANKED = 3


def hints(view: View, choices: Sequence[Move]) -> Json | None:
    """How the hand stands, and under "move" which of the `choices` to make."""
    summary = summarise(view)
    if summary is None:
        return None
    ranked = [advice for advice in advise(view) if advice.move in choices] if choices else []
    return {
        "outlook": _outlook(summary, view),
        "waits": [
            {"tile": CODES[wait.tile], "unseen": wait.unseen, "score": wait.score}
            for wait in summary.waits
        ],
        "barred": [*dict.fromkeys(spelled(wait.why_not) for wait in summary.waits if wait.why_not)],
        "unit": counted(2, view.rules.unit).removeprefix("2 "),
        "worth": None if summary.losing_score is None else _losing_score(view),
        "unseen": _counted(enumerate(summary.unseen)),
        "move": _best_of(ranked, view) if ranked else None,
    }


def differences(record: HandRecord, seat: Seat) -> list[Json]:
    """The seat's choices that the strongest robot would have made otherwise."""
    view, found = View(record.options, record.standing, seat), []
    played = zip(record.steps(), record.replay(), strict=False)
    for step, ((mover, move), (_, events)) in enumerate(played):
        for event in events:
            view.observe(event)
        if isinstance(move, mv.Pass):
            move = mv.Pass()
        legal = view.legal_moves() if mover == seat and view.phase is not Phase.DECLARING else []
        if len(legal) < 2 or move not in legal:
            continue
        ranked = advise(view)
        best, made = ranked[0], next((a for a in ranked if a.move == move), None)
        if made and made is not best and not isinstance(move, mv.DeclareBonus):
            found.append({"step": step, "played": _told(made, view), "advised": _told(best, view)})
    return found


def _losing_score(view: View) -> Json:
    return itemised(best_loss(declared_hand(view, view.seat))[1], view.options)


def _outlook(summary: Summary, view: View) -> str:
    claims = [view.answers[view.seat], *view.legal_moves()] if view.phase is Phase.CLAIMS else []
    if mv.MahJong() in claims:
        return "The tile on offer completes your hand."
    if not summary.missing:
        return spelled(f"{view.shortfall() or 'Your hand is complete'}. {summary.aim}").strip()
    goal = "a complete hand" if summary.aim else "a win"
    text = f"You are {summary.missing} tile{'s' * (summary.missing > 1)} from {goal}."
    if summary.aim:
        text += f" {spelled(summary.aim)}"
    if summary.win_chance:
        text += f" Its chance is {summary.win_chance:.0%}, for about {summary.likely_score} points."
    return text


def _best_of(ranked: Sequence[Advice], view: View) -> Json:
    best = ranked[0]
    # Beside a win, the chances of playing on would only mislead.
    others = [] if best.move == mv.MahJong() else ranked[1:MOVES_RANKED]
    return {
        **_told(best, view),
        "word": word_for(best.move),
        "discard": CODES[best.move.tile] if isinstance(best.move, mv.Discard) else None,
        "waiting": best.missing == 1,
        "helpers": _counted(best.helpers),
        "others": [_told(advice, view) for advice in others],
    }


def _told(advice: Advice, position: Position) -> Json:
    names = [NAMES[tile] for tile in sorted({*tiles_of(advice.move, position)})]
    run = "-".join([*(name.split()[0] for name in names[:-1]), *names[-1:]])  # 5-6-7 bamboos
    text = f"{button(advice.move, position)['label']} {run}".strip()
    return {"text": text, "reason": spelled(advice.reason)}


def _counted(tiles: Iterable[tuple[Tile, int]]) -> list[Json]:
    return [{"tile": CODES[tile], "unseen": unseen} for tile, unseen in tiles]
