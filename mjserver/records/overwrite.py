"""Writing to a file that the user names, without costing them a game."""

import os
import re
from pathlib import Path
from typing import Literal

from mjserver.records import mjs
from mjserver.records.disk import MAX_FILE_BYTES, belongs_to_store, write_atomically
from mjserver.records.documents.document import Document
from mjserver.records.errors import RecordError, error_context
from mjserver.records.session import GameSession
from mjserver.records.sources import read_document
from mjserver.rules.hand import HandRecord
from mjserver.rules.wall import Schedule

_RECORDS_PLAY = ("resume", "result")
_SAYS_IT_RECORDS_PLAY = re.compile(rb'"kind"\s*:\s*"(resume|result)"')


def irreplaceable(path: Path) -> Literal["a store", "a saved game"] | None:
    """What would be lost by writing to this file. A deal is no loss: it records no play.

    Raises `RecordError`.
    """
    with error_context(path):
        if belongs_to_store(path):
            return "a store"
        return "a saved game" if path.is_file() and _is_save(_content(path)) else None


def write_output(
    path: Path, data: bytes, document: Document, *, force: bool, source: Path | None = None
) -> None:
    """Write `data`, a form of `document`, which may be made from the file `source`.

    Replacing a saved game needs `force`, unless one of those two holds all of its play.
    """
    there = os.path.lexists(path)
    if there and not force and irreplaceable(path) == "a saved game":
        old = _content(path)
        if not (_continues(data, old) or (source and _continues(_content(source), old))):
            raise RecordError(
                f"{path} holds a saved game that this would lose: choose another name, "
                "or give --force"
            )
    write_atomically(path, data, new=not (there or force), private=not _is_harmless(document))


def _content(path: Path) -> bytes:
    with path.open("rb") as file:
        return file.read(MAX_FILE_BYTES + 1)


def _is_save(data: bytes) -> bool:
    """One that is damaged or from a newer release counts, since it may yet be read."""
    start = data.removeprefix(b"\xef\xbb\xbf").lstrip()
    try:
        return read_document(data, "").kind in _RECORDS_PLAY
    except RecordError:
        if start.startswith(b"{"):
            return bool(_SAYS_IT_RECORDS_PLAY.search(data))
        return start.startswith(b"Player") and mjs.looks_like_mjs(data)


def _continues(new: bytes, old: bytes) -> bool:
    """Whether `new` is the same game, and holds all the play that `old` does."""
    if new == old:
        return True
    try:
        later, earlier = read_document(new, ""), read_document(old, "")
        if not (later.has_play and earlier.has_play):
            return later.data == earlier.data
        return _is_later_state(later.recorded(), earlier.recorded())
    except RecordError:
        return False


def _is_later_state(later: GameSession, earlier: GameSession) -> bool:
    hands = {record.standing: record for record in later.game.records()}
    shared = not any(person.name for person in earlier.people)
    return (
        (shared or (later.people, later.tournament) == (earlier.people, earlier.tournament))
        and earlier.game.schedule in (later.game.schedule, Schedule())
        and earlier.game.standing in (*hands, later.game.standing)
        and all(_starts_with(hands.get(old.standing), old) for old in earlier.game.records())
    )


def _starts_with(hand: HandRecord | None, start: HandRecord) -> bool:
    return hand is not None and hand.wall == start.wall and hand.moves.startswith(start.moves)


def _is_harmless(document: Document) -> bool:
    """Whether it has no names, and only finished hands from secret seeds, which tell of no other.

    A deal, a challenge or a branch is shared, but its wall is yet to be played.
    """
    ours = document.ours
    if ours is None or not document.has_play or document.is_branch:
        return False
    if ours.owners or ours.tournament or any(player.name for player in ours.players):
        return False
    game = document.recorded().game
    seeded = all(record.wall.seed is not None for record in game.history)
    return game.schedule.is_secret and seeded and game.hand is None
