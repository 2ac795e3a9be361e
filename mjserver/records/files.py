"""Games from and to files of any kind. What a file is, its content tells."""

import codecs
import os
import sys
from pathlib import Path

from attrs import evolve

from mjserver.records import mjqr, mjs, qr
from mjserver.records.disk import MAX_FILE_BYTES, blaming, read_file, within, write_atomically
from mjserver.records.documents import jsontext, making
from mjserver.records.documents.document import Document, accept
from mjserver.records.documents.playing import game_to_play
from mjserver.records.saved import RecordError, SavedGame
from mjserver.rules.options import Options

__all__ = [
    "export_hand",
    "load_bytes",
    "load_file",
    "load_game",
    "read_document",
    "read_source",
    "save_game",
    "save_hand_history",
    "write_atomically",
]

_SHORTEST_CODE = 60  # no document deflates to less, and few file names are longer


def load_game(
    source: str, *, matches: int | None = None, options: Options | None = None
) -> SavedGame:
    """The game in a file, in an MJQR code, or for "-" on standard input.

    `matches` is the length of a tournament bundle. `options` are for what the source does not set.
    """
    return _load(*read_source(source), matches, options)


def load_file(path: Path) -> SavedGame:
    return load_bytes(read_file(path), str(path))


def load_bytes(data: bytes, name: str) -> SavedGame:
    return _load(data, name, None, None)


def read_source(source: str) -> tuple[bytes, str]:
    """The content of a command's argument, and what to call it."""
    if source == "-":
        with blaming("standard input"):
            return sys.stdin.buffer.read(MAX_FILE_BYTES + 1), "standard input"
    code = os.fsencode(source)
    # Unlike Path.exists, this takes a code too long to be a name.
    if os.path.lexists(source) or not mjqr.looks_like_code(code):
        return read_file(Path(source)), source
    if len(code) < _SHORTEST_CODE:
        raise RecordError(f"{source}: there is no such file, and it is too short for an MJQR code")
    return code, "the code given"


def read_document(data: bytes, name: str) -> Document:
    """The document in JSON, a code or a picture of one. An .mjs file becomes a resume."""
    found = _read(data, name, Options())
    return found if isinstance(found, Document) else accept(making.resume(found).data, name)


def save_game(saved: SavedGame, path: Path) -> None:
    """As an .mjs file if the name ends so, or else as an MJPF resume."""
    as_mjs = path.suffix.lower() == ".mjs"
    write_atomically(path, mjs.write_mjs(saved) if as_mjs else making.resume(saved).json().encode())


def save_hand_history(saved: SavedGame, path: Path) -> None:
    """The last finished hand, as the reference's --hand-history writes it."""
    write_atomically(path, mjs.write_hand_history(saved))


def export_hand(saved: SavedGame, path: Path) -> None:
    """The last finished hand, with no names and no seed that reveals a hand still to be played."""
    game = evolve(saved.game, history=saved.game.history[-1:])
    shared = making.position(making.without_secrets(evolve(saved, game=game)))
    write_atomically(path, shared.json().encode())


def _load(data: bytes, name: str, matches: int | None, options: Options | None) -> SavedGame:
    found = _read(data, name, options or Options())
    if isinstance(found, Document):
        return game_to_play(found, matches=matches, options=options)
    return found


def _read(data: bytes, name: str, options: Options) -> Document | SavedGame:
    with blaming(name):
        if qr.is_picture(within(MAX_FILE_BYTES, data)):
            data = qr.scan(data)
        data = data.removeprefix(codecs.BOM_UTF8)
        if data.lstrip()[:1] in (b"{", b"["):
            json = jsontext.parse(data)
        elif mjs.looks_like_mjs(data):
            return mjs.read_mjs(data, options)
        elif mjqr.looks_like_code(data):
            json = jsontext.parse(mjqr.inflate(data))
        elif not data.strip():
            raise RecordError("it is empty")
        else:
            raise RecordError(
                "it is not an MJPF document or an .mjs save in UTF-8, an MJQR code, "
                "or a PNG or JPEG of a QR code"
            )
    return accept(json, name)
