"""All that a page is told of its table. Tiles come only from the seat's own view."""

from mjserver.rules import moves as mv
from mjserver.rules.moves import Move
from mjserver.rules.options import OPTIONS
from mjserver.rules.position import Phase
from mjserver.rules.view import View
from mjserver.rules.win import Source
from protocol.tiles import NAMES
from webtable import board_json
from webtable.messages import Json
from webtable.seat_session import SeatSession, is_original
from webtable.wording import button


def page_state(session: SeatSession) -> Json:
    client, history = session.client, session.history
    view = history.view
    options = session.table.game.options if session.table else client.options
    shown: Json = {
        "table": _table(session),
        "options": {option.name: options.value_of(option.name) for option in OPTIONS},
        "talk": [*history.chat],
        "moves": [*history.moves],
        "results": [result for _, result in sorted(history.results.items())],
        "board": None,
        "prompt": None,
        "result": None,
    }
    if view is None:
        return shown
    names, choices = history.names(view), session.prompts.choices()
    if client.pause:
        seated = view.standing.by_seat(client.ids)
        thinking = [seat for seat, player in enumerate(seated) if player in client.unready]
    else:
        thinking = view.awaited() if client.active else []
    return shown | {
        "board": {**board_json.board(view, names, thinking), "seat": view.seat},
        "prompt": {
            "stamp": session.prompts.prompt_id,
            "text": _question(view, choices, names) if choices else _status(session, view, names),
            "moves": [button(move, view) for move in choices],
        },
        "result": history.results.get(view.standing.hands) if view.phase is Phase.OVER else None,
    }


def barred(session: SeatSession) -> dict[str, str | None]:
    """For each thing that a player might ask for, why this one cannot have it."""
    table, client = session.table, session.client
    seat = None if client.id else "A spectator can only watch"
    host = None if table else "That needs a table on mj-table's own server"
    agreed = bool(table and table.session.training)
    unfair = "Only against robots, or at a table that was opened for training"
    hints = seat or (unfair if session.among_people and not agreed else None)
    original = table and any(map(is_original, table.players))
    return {
        "seat": seat,
        "host": host,
        "hints": hints,
        "take_back": hints
        or host
        or ("An original client cannot follow a move being taken back" if original else None),
        "pause": seat
        or ("The original server cannot come out of a pause" if session.is_reference else None),
    }


def is_manager(session: SeatSession) -> bool:
    client = session.client
    manager = session.table.session.manager if session.table else client.manager
    return bool(client.id) and manager in (0, client.id)


def _table(session: SeatSession) -> Json:
    client, table, robots = session.client, session.table, session.robots
    names = {p.id: p.name for p in table.players if p.name} if table else client.names
    here = sum(p.present or bool(p.robot) for p in table.players) if table else len(names)
    return {
        "name": table and table.name,
        "people": [
            {"id": player, "name": name, "robot": player in robots, "you": player == client.id}
            for player, name in names.items()
        ],
        "empty": 4 - here,
        "active": client.active,
        "over": client.over,
        "tournament": bool(table and table.session.tournament),
        "between_matches": session.history.between_matches,
        "must_ready": session.must_ready,
        "manager": is_manager(session),
        "training": bool(table and table.session.training),
        "among_people": session.among_people,
        "barred": barred(session),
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


def _status(session: SeatSession, view: View, names: tuple[str, ...]) -> str:
    client, name_of = session.client, session.history.name_of
    if client.over:
        return "The game is over"
    if not client.active:
        return session.stopped or "Waiting for everybody to be here"
    if client.pause and (client.pause.requester or view.phase is Phase.OVER):
        if not session.must_ready:
            return f"Waiting for {', '.join(map(name_of, sorted(client.unready)))}"
        if view.phase is not Phase.OVER:
            return f"{name_of(client.pause.requester)} has paused the game"
    if view.phase is Phase.OVER:
        return "The match is over" if session.history.between_matches else "The hand is over"
    if view.phase is Phase.DECLARING:
        return f"{names[view.turn]} has gone out"
    moves = session.history.moves
    return str(moves[-1]["text"]) if moves else ""
