"""All that a page is told of its table. Tiles come only from the seat's own view."""

from collections.abc import Collection

from mjserver.records.people import Person
from mjserver.records.standings import ranked
from mjserver.rules import moves as mv
from mjserver.rules.moves import Move
from mjserver.rules.position import Phase
from mjserver.rules.view import View
from mjserver.rules.win import Source
from mjserver.table import access
from mjserver.table.snapshot import PlayerSummary, TableSummary
from protocol.tiles import BONUS, NAMES
from webtable import board_json, standings_json
from webtable.messages import Json
from webtable.rules_json import option_values, rules_in_force
from webtable.seat_session import SeatSession
from webtable.wording import button

TURN_WARNING_SECONDS = 30
"""Only the end of the turn clock is shown, so that it hurries nobody."""


def table_state(session: SeatSession, unattended: Collection[int]) -> Json:
    """What no move within a hand changes.

    `unattended` are the ids of seats that are kept for a page that has gone.
    """
    options = session.options
    return {
        "table": _table(session, _people(session, unattended)),
        "rules": rules_in_force(options),
        "options": option_values(options) | session.held_options,
        "talk": [*session.history.chat],
        "token": session.token,
    }


def play_state(session: SeatSession, people: list[Json]) -> Json:
    """The rest. `people` are those of `table_state`."""
    client, history = session.client, session.history
    if (view := history.view) is None:
        return {"moves": [*history.moves], "board": None, "prompt": None, "result": None}
    names, choices = history.names(view), session.choices()
    seated = view.standing.by_seat(client.ids)
    if client.pause:
        thinking = [seat for seat, player in enumerate(seated) if player in client.unready]
    else:
        thinking = view.awaited() if client.active else []
    board = board_json.board(view, names, thinking)
    presence = {person["id"]: person["presence"] for person in people}
    for seat, player in zip(board["seats"], seated, strict=True):
        seat["presence"] = presence.get(player, "away")
    text = _question(view, choices, names) if choices else _status(session, view, names, people)
    return {
        "moves": [*history.moves],
        "board": {**board, "seat": view.seat},
        "prompt": {
            "stamp": session.prompts.prompt_id,
            "text": text,
            "note": history.barred_wins.note(view) if client.id else "",
            "moves": [button(move, view) for move in choices],
        },
        "result": history.results.get(view.standing.hands) if view.phase is Phase.OVER else None,
    }


def countdown(session: SeatSession, now: float) -> tuple[float, float] | None:
    """The length of the clock that is running against the player, and when it ends."""
    client, table, player = session.client, session.table, session.player
    view, total = client.view, client.options.timeout
    if not client.active or session.stood_in_for:
        return None
    clocks = []
    if view and view.phase is Phase.CLAIMS and total and not client.pause:
        if table is None:
            clocks.append((total, session.prompts.claims_opened + total))
        elif table.claim_seconds_left is not None:
            clocks.append((total, now + table.claim_seconds_left))
    if player and player.awaited_until and player.awaited_until < now + TURN_WARNING_SECONDS:
        clocks.append((TURN_WARNING_SECONDS, player.awaited_until))
    return min(clocks, key=lambda clock: clock[1], default=None)


def barred(session: SeatSession) -> dict[str, str | None]:
    """For each thing that a player might ask for, why this one cannot have it."""
    table, client = session.table, session.client
    seat = None if client.id else "A spectator can only watch"
    host = None if table else "That needs a table on mj-table's own server"
    agreed = bool(table and table.training)
    unfair = "Only against robots, or at a table that was opened for training"
    hints = seat or (unfair if session.among_people and not agreed else None)
    if table and table.spec.binding:
        hints = seat or "Not in a game that counts"
    own_device = "Sign the other device in, under Account in the club" if session.member else None
    original = table and any(p.connected and not (p.kind or p.person.robot) for p in table.players)
    return {
        "seat": seat,
        "host": host,
        "move_seat": seat or host or own_device,
        "hints": hints,
        "take_back": hints
        or host
        or ("An original client cannot follow a move being taken back" if original else None),
        "pause": seat
        or ("The original server cannot come out of a pause" if session.is_reference else None),
    }


def _people(session: SeatSession, unattended: Collection[int]) -> list[Json]:
    client, table = session.client, session.table
    if table is None:
        return [
            {
                "id": player,
                "place": place,
                "name": name,
                "robot": player in session.robots,
                "you": player == client.id,
                "manager": player == client.manager,
                "presence": "stand_in" if player in client.stood_in_for else "here",
                "actions": [],
            }
            for place, (player, name) in enumerate(client.names.items())
        ]
    return [
        {
            "id": player.person.id,
            "place": player.place,
            "name": player.person.name,
            "robot": bool(player.person.robot),
            "you": player.person.id == client.id,
            "manager": player.person.id == table.manager,
            "presence": _presence(table, player, unattended),
            "actions": _seat_actions(table, session.player, player),
        }
        for player in table.players
    ]


def _presence(table: TableSummary, player: PlayerSummary, unattended: Collection[int]) -> str:
    if player.person.robot:
        return "here"
    if player.open_to_all:
        return "free"
    if player.stood_in_for:
        return "stand_in"
    # In play a seat is kept only for the moment that a reload takes, which is no news.
    if not player.connected or (player.person.id in unattended and not table.started):
        return "away"
    return "idle" if access.is_idle(player) else "here"


def _seat_actions(
    table: TableSummary, asker: PlayerSummary | None, player: PlayerSummary
) -> list[str]:
    """The `ManageSeat` actions that the asker may take, and that would change something."""
    actions = []
    if asker and not access.why_not_manage_seat(table, asker, player, for_good=False):
        if player.stood_in_for:
            actions.append("wait")
        elif table.started and player is not asker:
            actions.append("stand_in")
    if asker and not access.why_not_manage_seat(table, asker, player, for_good=True):
        actions += ["robot"] if player.open_to_all else ["release", "robot"]
    return actions


def _table(session: SeatSession, people: list[Json]) -> Json:
    client, table = session.client, session.table
    missing = sum(person["presence"] in ("away", "free") for person in people)
    return {
        "name": table and table.name,
        "people": people,
        "started": table.started if table else bool(client.ids),
        "empty": missing if table and table.started else 4 - len(people),
        "active": client.active,
        "over": client.over,
        **_competition(session),
        "between_matches": session.history.between_matches,
        "must_ready": session.must_ready,
        "manager": session.is_manager,
        "training": bool(table and table.training),
        "turn_clock": table and table.spec.turn_clock,
        "binding": bool(table and table.spec.binding),
        "among_people": session.among_people,
        "barred": barred(session),
    }


def _competition(session: SeatSession) -> Json:
    """Another server has no store that we can ask, so its game's `standings` come this way."""
    client, table, view = session.client, session.table, session.history.view
    own = client.ids.index(client.id) if client.id in client.ids else None
    if table:
        people = [player.person for player in table.players] if table.started else []
        return {
            "match": standings_json.match_in_play(table.tournament, table.spec.binding),
            "challenge": standings_json.challenge(table.challenge, people, own),
        }
    if not (client.over and view and view.phase is Phase.OVER):
        return {}
    people = [Person(player, session.history.name_of(player)) for player in client.ids]
    totals = [view.rules.start_points + total for total in view.standing_after().totals]
    return {"standings": standings_json.placings(ranked(people, [totals]), own)}


def _question(view: View, choices: list[Move], names: tuple[str, ...]) -> str:
    if view.phase is Phase.CLAIMS:
        assert view.offer is not None
        act = "makes a kong of" if view.source is Source.ROBBED else "discards"
        act = "declares" if view.source is Source.ROBBED and view.offer in BONUS else act
        return f"{names[view.supplier]} {act} {NAMES[view.offer]}"
    if view.phase is Phase.OPENING:
        return "Declare any bonus tiles and kongs"
    if view.phase is Phase.TURN:
        return "You can go out!" if mv.MahJong() in choices else "Your turn: discard a tile"
    if view.offer is not None and view.turn == view.seat:
        return f"Say how you use {NAMES[view.offer]}"
    return "Declare your concealed sets"


def _status(session: SeatSession, view: View, names: tuple[str, ...], people: list[Json]) -> str:
    client, name_of = session.client, session.history.name_of
    if client.over:
        return "The game is over"
    if not client.active:
        if away := [person["name"] for person in people if person["presence"] == "away"]:
            return f"Waiting for {' and '.join(away)} to come back"
        if any(person["presence"] == "free" for person in people):
            return "Waiting for somebody to take the free seat"
        return session.stopped or "Waiting for everybody to be here"
    if session.stood_in_for:
        return "A robot is playing for you"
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
