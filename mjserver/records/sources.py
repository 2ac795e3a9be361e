"""The one way in: whatever holds a game is told by its content."""

import codecs
import os
import re
import sys
from pathlib import Path

from mjserver.records import mjs, qr
from mjserver.records.disk import MAX_FILE_BYTES, read_file, within
from mjserver.records.documents import jsontext, mjqr, write
from mjserver.records.documents.accept import accept
from mjserver.records.documents.document import Document
from mjserver.records.documents.load import game_to_play
from mjserver.records.errors import RecordError, error_context
from mjserver.records.session import GameSession
from mjserver.rules.options import Options
from mjserver.rules.ruleset import RuleSet
from mjserver.rules.sets.registry import rule_set

_SHORTEST_CODE = 60  # no document deflates to less, and few file names are longer


def read_source(source: str) -> tuple[bytes, str]:
    """The content of a command's argument, and what to call it."""
    if source == "-":
        with error_context("standard input"):
            if sys.stdin is None:
                raise RecordError("it is closed")
            return sys.stdin.buffer.read(MAX_FILE_BYTES + 1), "standard input"
    if not source:
        raise RecordError("the name of the document is empty")
    code = os.fsencode(source)
    # Unlike Path.exists, this takes a code too long to be a name.
    if os.path.lexists(source) or not (mjqr.looks_like_code(code) or mjqr.holds_code(code)):
        return read_file(Path(source)), source
    if len(code) < _SHORTEST_CODE:
        raise RecordError(f"{source}: there is no such file, and it is too short for an MJQR code")
    return code, "the code given"


def read_document(data: bytes, name: str) -> Document:
    """The document in JSON, a code or a picture of one. An .mjs file becomes a resume."""
    found = _read(data, name, Options())
    return found if isinstance(found, Document) else accept(write.resume(found).data, name)


def read_game(
    data: bytes,
    name: str,
    matches: int | None = None,
    options: Options | None = None,
    rules: RuleSet | None = None,
) -> GameSession:
    # The options are for what an .mjs file does not set, and that is always Classical.
    for_mjs = options if options and rule_set(options.rules).known_to_xmj else Options()
    found = _read(data, name, for_mjs)
    if isinstance(found, Document):
        return game_to_play(found, matches=matches, options=options, rules=rules)
    if rules and not rules.known_to_xmj:
        raise RecordError(f"{name}: an .mjs file holds Chinese Classical, not {rules.id}")
    return found


def _without_fence(data: bytes) -> bytes:
    """What is inside a Markdown code block, if that is all there is."""
    opening, _, rest = data.strip().partition(b"\n")
    fenced = re.fullmatch(rb"```\w{0,10}\s*", opening) and rest.endswith(b"```")
    return rest.removesuffix(b"```") if fenced else data


def _read(data: bytes, name: str, options: Options) -> Document | GameSession:
    with error_context(name):
        if qr.is_picture(within(MAX_FILE_BYTES, data)):
            data = qr.scan(data)
        data = data.removeprefix(codecs.BOM_UTF8)
        data = _without_fence(data)
        if jsontext.starts_object(data):
            json = jsontext.parse(data)
        # A message with a code in it may start "[12:30]" or "Game 2", so a code comes first.
        elif not mjs.has_game_line(data) and mjqr.holds_code(data):
            json = mjqr.read(data)
        elif data.lstrip()[:1] in (b"{", b"["):
            json = jsontext.parse(data)
        elif mjs.looks_like_mjs(data):
            return mjs.read_mjs(data, options)
        elif mjqr.looks_like_code(data):
            json = mjqr.read(data)
        elif not data.strip():
            raise RecordError("it is empty")
        else:
            raise RecordError(
                "it is not an MJPF document or an .mjs save in UTF-8, an MJQR code, "
                "or a PNG or JPEG of a QR code"
            )
    return accept(json, name)
