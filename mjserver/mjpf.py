"""MJPF for programs: read documents, make them from games, and write them as text, codes or QR.

Everything here raises `RecordError`, whose message is one line. docs/mjpf.md has examples.
"""

from typing import Literal

from mjserver.records import qr as _qr
from mjserver.records.documents.document import Document
from mjserver.records.documents.editing import view_only
from mjserver.records.documents.making import (
    branch,
    challenge,
    deal,
    deal_of,
    event_index,
    position,
    result,
    resume,
    tournament,
    without_secrets,
)
from mjserver.records.documents.playing import check, game_of, game_to_play
from mjserver.records.qr import MAX_QR_BYTES
from mjserver.records.saved import RecordError
from mjserver.records.sources import read_document

__all__ = [
    "MAX_QR_BYTES",
    "Document",
    "RecordError",
    "branch",
    "challenge",
    "check",
    "deal",
    "deal_of",
    "event_index",
    "game_of",
    "game_to_play",
    "position",
    "qr",
    "read",
    "result",
    "resume",
    "tournament",
    "view_only",
    "without_secrets",
]


def read(content: bytes | str, name: str = "the document") -> Document:
    """The document in JSON, an MJQR code, a PNG or JPEG of a QR code, or an .mjs save.

    `content` is never taken for a path. Errors start with `name`.
    """
    data = content.encode(errors="replace") if isinstance(content, str) else content
    return read_document(data, name)


def qr(document: Document, kind: Literal["png", "svg", "text"] = "png") -> bytes:
    """The document's QR code. Its MJQR code must not be longer than `MAX_QR_BYTES`."""
    return _qr.draw(document.code(), kind)
