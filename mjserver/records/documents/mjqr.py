"""MJQR codes: a document's JSON under raw DEFLATE and base64."""

import base64
import re
import zlib
from collections.abc import Iterator
from itertools import islice
from typing import Any

from mjserver.records.documents import jsontext
from mjserver.records.errors import RecordError, error_context

MAX_INFLATED_BYTES = 4 * 2**20
MAX_WORDS = 10_000
"""How far into a message a code is looked for."""

_RAW = -zlib.MAX_WBITS
_ZLIB_OR_GZIP = 32 + zlib.MAX_WBITS
_LETTERS = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/"
_URL_LETTERS = _LETTERS + b"-_"
_FROM_URL = bytes.maketrans(b"-_", b"+/")
_NO_BREAK_HYPHEN = "\N{NON-BREAKING HYPHEN}".encode()
_HEAD = 512  # enough letters for DEFLATE's largest code table and the first bytes after it
_MAX_TRIES = 4


def holds_code(text: bytes) -> bool:
    """Whether a code starts at one of its words."""
    text = text.replace(_NO_BREAK_HYPHEN, b"-")
    return any(True for abc in _alphabets(text) for _ in _starts(text, _only(abc, text), abc))


def looks_like_code(text: bytes) -> bool:
    """Whether it has only the letters of a code, so that `read` can say what is wrong with it."""
    return bool(re.fullmatch(rb"[\w+/-]+=*", text.translate(None, b" \t\r\n>`")))


def deflate(json: bytes) -> str:
    if len(json) > MAX_INFLATED_BYTES:
        raise RecordError(f"a code holds up to {MAX_INFLATED_BYTES:,} bytes of JSON: use a file")
    return base64.b64encode(zlib.compress(json, 9, _RAW)).decode()


def read(text: bytes) -> Any:
    """The JSON of the one code in a message.

    Chats and word processors put quotes, line breaks and unseen characters around and inside a
    code, so all but its letters is dropped. The words around it are letters too: it starts at the
    word that inflates to JSON, and ends where its DEFLATE stream does.
    """
    text = text.replace(_NO_BREAK_HYPHEN, b"-")
    readings, failures = [], []
    for alphabet in _alphabets(text):
        letters, end, found = _only(alphabet, text), 0, []
        for start in islice(_starts(text, letters, alphabet), _MAX_TRIES):
            try:
                if start >= end:
                    json, length = _inflate(letters[start:])
                    found.append(_parse(json))
                    end = start + length
            except RecordError as failure:
                failures.append(failure)
        if len(found) > 1:
            raise RecordError("the code is followed by something else, a second code: give one")
        readings += found
    if not readings:
        if failures:
            raise failures[0]
        return _parse(_inflate(_only(_URL_LETTERS, text))[0])
    # A code has no checksum, so a wrong reading can look sound.
    if readings[0] != readings[-1]:
        raise RecordError("the code reads differently with and without its hyphens: copy it again")
    return readings[0]


def _parse(json: bytes) -> Any:
    with error_context("the code is damaged, or not all there"):
        return jsontext.parse(json)


def _alphabets(text: bytes) -> tuple[bytes, ...]:
    """A - or _ is a letter in a code made for a URL, and otherwise hyphenation or italics."""
    return (_URL_LETTERS, _LETTERS) if b"-" in text or b"_" in text else (_LETTERS,)


def _only(alphabet: bytes, text: bytes) -> bytes:
    return text.translate(_FROM_URL, bytes(range(256)).translate(None, alphabet))


def _starts(text: bytes, letters: bytes, alphabet: bytes) -> Iterator[int]:
    """The places in `letters`, each at the start of a word, from which they inflate to JSON."""
    place = 0
    for word in islice(re.finditer(b"[%s]+" % re.escape(alphabet), text), MAX_WORDS):
        # Italics put underscores against the code.
        for start in {place, place + len(word[0]) - len(word[0].lstrip(b"_") or word[0])}:
            if jsontext.starts_object(_first_bytes(_unpacked(letters[start : start + _HEAD]))):
                yield start
        place += len(word[0])


def _unpacked(letters: bytes) -> bytes:
    whole = len(letters) - (len(letters) % 4 == 1)  # one letter over holds no whole byte
    return base64.b64decode(letters[:whole] + b"==")


def _first_bytes(packed: bytes, form: int = _RAW) -> bytes:
    try:
        return zlib.decompressobj(form).decompress(packed, 16)
    except zlib.error:
        return b""


def _inflate(letters: bytes) -> tuple[bytes, int]:
    """The JSON in the code that these letters start with, and how many of them it takes."""
    packed = _unpacked(letters)
    if _first_bytes(packed, _ZLIB_OR_GZIP):
        raise RecordError("the code has a zlib or gzip wrapper, and MJQR needs raw DEFLATE")
    inflater = zlib.decompressobj(_RAW)
    try:
        json = inflater.decompress(packed, MAX_INFLATED_BYTES + 1)
    except zlib.error:
        raise RecordError("it is not an MJQR code, or the code is damaged") from None
    if len(json) > MAX_INFLATED_BYTES:
        raise RecordError(f"the code inflates past the limit of {MAX_INFLATED_BYTES:,} bytes")
    if not inflater.eof:
        raise RecordError("the code is cut short: copy all of it")
    return json, (len(packed) - len(inflater.unused_data)) * 4 // 3
