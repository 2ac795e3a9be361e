"""All that a page is told of its table. Tiles come only from the seat's own view."""

from mjserver.rules import moves as mv
from mjserver.rules.moves import Move
from mjserver.rules.options import OPTIONS
from mjserver.rules.position import Phase, Source
from mjserver.rules.view import View
from protocol.tiles import NAMES
from webtable import picture
from webtable.messages import Json
from webtable.sitting import Sitting, is_original
from webtable.wording import button


def scene(sitting: Sitting) -> Json:
    follower, chronicle = sitting.follower, sitting.chronicle
    view = chronicle.view
    options = sitting.table.game.options if sitting.table else follower.options
    shown: Json = {
        "table": _table(sitting),
        "options": {option.name: options.value_of(option.name) for option in OPTIONS},
        "talk": [*chronicle.talk],
        "moves": [*chronicle.moves],
        "results": [result for _, result in sorted(chronicle.results.items())],
        "board": None,
        "prompt": None,
        "result": None,
    }
    if view is None:
        return shown
    names, choices = chronicle.names(view), sitting.prompter.choices()
    if follower.pause:
        seated = view.standing.by_seat(follower.ids)
        thinking = [seat for seat, player in enumerate(seated) if player in follower.unready]
    else:
        thinking = view.awaited() if follower.active else []
    return shown | {
        "board": {**picture.board(view, names, thinking), "seat": view.seat},
        "prompt": {
            "stamp": sitting.prompter.stamp,
            "text": _question(view, choices, names) if choices else _status(sitting, view, names),
            "moves": [button(move, view) for move in choices],
        },
        "result": chronicle.results.get(view.standing.hands) if view.phase is Phase.OVER else None,
    }


def barred(sitting: Sitting) -> dict[str, str | None]:
    """For each thing that a player might ask for, why this one cannot have it."""
    table, follower = sitting.table, sitting.follower
    seat = None if follower.id else "A spectator can only watch"
    host = None if table else "That needs a table on mj-table's own server"
    agreed = bool(table and table.session.training)
    unfair = "Only against robots, or at a table that was opened for training"
    hints = seat or (unfair if sitting.among_people and not agreed else None)
    original = table and any(map(is_original, table.players))
    return {
        "seat": seat,
        "host": host,
        "hints": hints,
        "take_back": hints
        or host
        or ("An original client cannot follow a move being taken back" if original else None),
        "pause": seat
        or ("The original server cannot come out of a pause" if sitting.is_reference else None),
    }


def is_manager(sitting: Sitting) -> bool:
    follower = sitting.follower
    manager = sitting.table.session.manager if sitting.table else follower.manager
    return bool(follower.id) and manager in (0, follower.id)


def _table(sitting: Sitting) -> Json:
    follower, table, robots = sitting.follower, sitting.table, sitting.robots
    names = {p.id: p.name for p in table.players if p.name} if table else follower.names
    here = sum(p.present or bool(p.robot) for p in table.players) if table else len(names)
    return {
        "name": table and table.name,
        "people": [
            {"id": player, "name": name, "robot": player in robots, "you": player == follower.id}
            for player, name in names.items()
        ],
        "empty": 4 - here,
        "active": follower.active,
        "over": follower.over,
        "tournament": bool(table and table.session.tournament),
        "between_matches": sitting.chronicle.between_matches,
        "must_ready": sitting.must_ready,
        "manager": is_manager(sitting),
        "training": bool(table and table.session.training),
        "among_people": sitting.among_people,
        "barred": barred(sitting),
    }


def _question(view: View, choices: list[Move], names: tuple[str, ...]) -> str:
    if view.phase is Phase.CLAIMS:
        assert view.offer is not None
        act = "makes a kong of" if view.source is Source.ROBBED else "discards"
        return f"{names[view.supplier]} {act} {NAMES[view.offer]}"
    if view.phase is Phase.OPENING:
        return "Declare any bonus tiles and kongs"
    if view.phase is Phase.TURN:
        return "You can go out!" if mv.MahJong() in choices else "Your turn: discard a tile"
    if view.offer is not None and view.turn == view.seat:
        return f"Say how you use {NAMES[view.offer]}"
    return "Declare your concealed sets"


def _status(sitting: Sitting, view: View, names: tuple[str, ...]) -> str:
    follower, name_of = sitting.follower, sitting.chronicle.name_of
    if follower.over:
        return "The game is over"
    if not follower.active:
        return sitting.stopped or "Waiting for everybody to be here"
    if follower.pause and (follower.pause.requester or view.phase is Phase.OVER):
        if not sitting.must_ready:
            return f"Waiting for {', '.join(map(name_of, sorted(follower.unready)))}"
        if view.phase is not Phase.OVER:
            return f"{name_of(follower.pause.requester)} has paused the game"
    if view.phase is Phase.OVER:
        return "The match is over" if sitting.chronicle.between_matches else "The hand is over"
    if view.phase is Phase.DECLARING:
        return f"{names[view.turn]} has gone out"
    moves = sitting.chronicle.moves
    return str(moves[-1]["text"]) if moves else ""
