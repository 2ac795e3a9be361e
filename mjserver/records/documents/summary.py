"""What a document holds, spelled out as plain data: the output of `mjpf show --json`."""

from collections.abc import Iterable

from attrs import evolve

from mjserver.records.documents import fields as fl
from mjserver.records.documents.converter import unstructure
from mjserver.records.documents.document import Document
from mjserver.records.documents.events import logged_events
from mjserver.records.documents.jsontext import Json
from mjserver.records.documents.load import (
    options_of,
    rule_sets_for,
    score_to_beat,
    tournament_seed,
    why_not_played,
)
from mjserver.records.documents.our_part import read_options, write_options
from mjserver.records.documents.rulesets import DEAD_WALL, is_known, opening, tile_set
from mjserver.records.documents.write import index_of
from mjserver.records.errors import RecordError, error_context
from mjserver.rules import events as ev
from mjserver.rules.hand import HandRecord
from mjserver.rules.position import Position
from mjserver.rules.seeds import match_seed
from mjserver.rules.sets.registry import DEFAULT_RULES
from mjserver.rules.wall import kind_of
from mjserver.rules.words import describe
from protocol.tiles import CODES, Tile


def summarise(document: Document, *, tiles: int | None = None, hand: int | None = None) -> Json:
    """`tiles` is the size of a deal's set, if not the usual one. `hand` is the one to list."""
    envelope = document.envelope
    summary = {
        "kind": document.kind,
        "spec": envelope.spec,
        "ours": document.ours is not None,
        "classical": document.our_rules is DEFAULT_RULES,
        "rules": [rules.id for rules in rule_sets_for(document)],
        "viewOnly": document.view_only,
        "branch": document.is_branch,
        **unstructure(envelope.game),
    }
    if document.data.get("result") is not None:
        summary["result"] = document.data["result"]
    if document.has_play:
        if tiles:
            raise RecordError(f"{document.name}: a recorded game has the tiles it was played with")
        return summary | _game(document, hand)
    with error_context(document.name):
        if hand:
            raise RecordError("it records no hands to choose from")
        given = document.ours.options if document.ours else {}
        base = (document.our_rules or DEFAULT_RULES).options
        options = write_options(read_options(given, base, f"{document.our_key}.options"))
        summary |= {"options": options, "notPlayed": why_not_played(document)}
        if document.kind == fl.BUNDLE:
            return summary | _bundle(document)
        return summary | (
            _deal(document, tiles) if tiles or is_known(envelope.game.ruleset) else {}
        )


def _codes(tiles: Iterable[Tile]) -> list[str]:
    return [CODES[tile] for tile in tiles]


def _deal(document: Document, size: int | None) -> Json:
    tiles = tile_set(document.envelope, size)
    if document.our_rules and not size:
        tiles = evolve(tiles, bonus=options_of(document, document.our_rules.options).flowers)
    start = opening(document.envelope.game.seed, tiles)
    return {
        "tiles": len(start.ids),
        "handSize": tiles.hand_size,
        "wind": document.ours.wind if document.ours else 0,
        "toBeat": score_to_beat(document),
        "ids": start.ids,
        "wall": _codes(map(kind_of, start.ids)),
        "deadWall": DEAD_WALL,
        "dealt": [*map(_codes, start.dealt)],
        "replaced": [*map(_codes, start.replaced)],
        "firstDraw": CODES[start.first_draw],
    }


def _bundle(document: Document) -> Json:
    seed = tournament_seed(document)
    matches = document.ours.matches if document.ours else None
    seeds = [str(match_seed(seed, number)) for number in range(matches or 0)]
    return {"seed": str(seed), "matches": matches, "matchSeeds": seeds}


def _game(document: Document, hand: int | None) -> Json:
    session = document.recorded()
    game, records, matches = session.game, session.game.records(), session.tournament
    with error_context(document.name):
        listed = records[index_of(game, hand)] if records or hand else None
    return {
        "options": write_options(game.options),
        "players": [
            {"id": person.id, "name": person.name, "robot": person.robot, "total": total}
            for person, total in zip(session.people, game.standing.totals, strict=False)
        ],
        "over": game.over,
        "wind": game.standing.wind,
        "dealer": game.standing.dealer,
        "counters": game.standing.counters,
        "deposits": game.standing.deposits,
        "toBeat": session.to_beat,
        "tournament": matches
        and {"matches": matches.matches, "results": [*map(list, matches.results)]},
        "hands": [_outline(record.final_position()) for record in records],
        "hand": listed and _hand(listed),
    }


def _outline(end: Position) -> Json:
    return {
        "number": end.standing.hands + 1,
        "wind": end.standing.wind,
        "dealer": end.standing.dealer,
        "phase": end.phase.value,
        "winner": end.win and end.win.seat,
        "changes": [*end.changes],
    }


def _hand(record: HandRecord) -> Json:
    end, events = record.final_position(), logged_events(record)
    reasons = {event.seat: event.explanation for event in events if isinstance(event, ev.Scored)}
    dealt = [*zip(record.wall.deal, record.wall.tiles, strict=False)]
    return _outline(end) | {
        "seed": None if record.wall.seed is None else str(record.wall.seed),
        "liveTiles": end.live_tiles,
        "awaited": end.awaited(),
        "events": [describe(event, end.rules.call) for event in events],
        "seats": [
            {
                "dealt": _codes(sorted(tile for to, tile in dealt if to == seat)),
                "concealed": _codes(holding.tiles),
                "melds": [{"tiles": _codes(m.tiles), "exposed": m.exposed} for m in holding.melds],
                "bonus": _codes(holding.bonus),
                "discards": _codes(holding.discards),
                "score": holding.score,
                "explanation": reasons.get(seat),
            }
            for seat, holding in enumerate(end.holdings)
        ],
    }
