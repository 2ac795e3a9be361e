"""Moves and events as the page words them: tiles by name, and players by theirs."""

import re
from collections.abc import Iterable, Sequence

from mjserver.rules import events as ev
from mjserver.rules import moves as mv
from mjserver.rules.melds import Meld, Shape, claimed_meld
from mjserver.rules.moves import Move
from mjserver.rules.notation import read_move, write_move
from mjserver.rules.position import Position
from mjserver.rules.ruleset import RuleSet
from mjserver.rules.taking import FORMED_SHAPES, TAKEN_SHAPES
from mjserver.rules.words import describe
from protocol.tiles import BONUS, CODES, HIDDEN, NAMES, TILE_BY_CODE, WIND_NAMES, Tile
from webtable.errors import RequestError
from webtable.messages import Json

UNTOLD = (
    *(ev.Passed, ev.OpeningFinished, ev.ChowGranted, ev.BonusOffered),
    *(ev.Formed, ev.TilesShown, ev.Settled, ev.Paid),
)
"""Events that are not worth a sentence."""

_CODE = re.compile(rf"\b({'|'.join(CODES[:HIDDEN])})\b")

# The records' errors are worded for a terminal: they suggest commands, and point into the JSON.
_NOT_FOR_A_PAGE = {
    r"; [^;]*\b(mjpf|mj-server) [^;]*--.*|: give --.*": "",
    r"\S*\bevents\[\d.*": "its record of play is damaged, or breaks the rules",
    r"the hand is over by event \d.*": "the hand is over by then: choose an earlier step",
}

# By class: the kind of button, and its label.
_BUTTONS: dict[type, tuple[str, str]] = {
    mv.Discard: ("discard", "Discard"),
    mv.DeclareBonus: ("bonus", "Declare"),
    mv.FinishOpening: ("pass", "Done"),
    mv.ConcealedKong: ("kong", "Kong"),
    mv.AddToPung: ("kong", "Add to pung"),
    mv.Pass: ("pass", "Pass"),
    mv.Chow: ("chow", "Chow"),
    mv.Pung: ("pung", "Pung"),
    mv.Kong: ("kong", "Kong"),
    mv.MahJong: ("win", "Mah-jong!"),
    mv.Pair: ("pair", "Pair"),
    mv.Wonders: ("win", "Thirteen Wonders"),
    mv.FormChow: ("chow", "Chow"),
    mv.FormPung: ("pung", "Pung"),
    mv.FormPair: ("pair", "Pair"),
    mv.FormWonders: ("win", "Thirteen Wonders"),
    mv.ShowTiles: ("pass", "Show the rest"),
}


def codes(tiles: Iterable[Tile]) -> list[str]:
    return [CODES[tile] for tile in tiles]


def sentence(text: str) -> str:
    return text[:1].upper() + text[1:]


def error_text(error: Exception) -> str:
    """An error's message as a page shows it."""
    text = str(error)
    for pattern, plain in _NOT_FOR_A_PAGE.items():
        text = re.sub(pattern, plain, text)
    return sentence(text)


def spelled(text: str) -> str:
    """A sentence of the rules', with each tile's name in place of its code."""
    return _CODE.sub(lambda code: NAMES[TILE_BY_CODE[code[0]]], text)


def narrate(event: ev.Event, names: Sequence[str], rules: RuleSet) -> str:
    """A sentence about an event. `names` are by seat."""
    clause = spelled(describe(event, rules.call))
    if not hasattr(event, "seat"):
        return sentence(clause)
    return names[event.seat] + clause.removeprefix(WIND_NAMES[event.seat])


def call_for(event: ev.Event, rules: RuleSet) -> str | None:
    """What a player would call out."""
    match event:
        case ev.Claimed():
            return _BUTTONS[event.claim.__class__][1].removesuffix("!") + "!"
        case ev.KongDeclared():
            return "Kong!"
        case ev.WentOut():
            return "Robbing the kong!" if event.robbed and event.tile not in BONUS else "Mah-jong!"
        case ev.Discarded(calling=True):
            return f"{sentence(rules.call)}!"
    return None


def word_for(move: Move) -> str:
    """How the page names a move: the record's notation, less the seat."""
    return write_move(0, move)[1:]


def move_named(word: str) -> Move:
    try:
        _, move = read_move(f"E{word}")
    except ValueError:
        raise RequestError("That is not a move") from None
    if isinstance(move, mv.Ruling) or move == mv.Pass(timed_out=True):
        raise RequestError("That is not a player's move")
    return move


def button(move: Move, position: Position) -> Json:
    """A legal move as the page offers it."""
    kind, label = _BUTTONS[move.__class__]
    if isinstance(move, mv.Discard) and move.calling:
        kind, label = "call", sentence(position.rules.call)
    tiles = codes(tiles_of(move, position))
    return {"word": word_for(move), "kind": kind, "label": label, "tiles": tiles}


def tiles_of(move: Move, position: Position) -> Sequence[Tile]:
    if move.__class__ in TAKEN_SHAPES and position.offer is not None:
        place = move.place if isinstance(move, mv.Chow) else None
        meld = claimed_meld(TAKEN_SHAPES[move.__class__], position.offer, place)
        return meld.tiles if meld else ()
    if isinstance(move, mv.FormChow | mv.FormPung | mv.FormPair):
        return Meld(FORMED_SHAPES[move.__class__], move.tile).tiles
    if isinstance(move, mv.ConcealedKong):
        return Meld(Shape.KONG, move.tile).tiles
    return [move.tile] if hasattr(move, "tile") else ()
