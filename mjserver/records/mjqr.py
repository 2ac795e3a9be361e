"""MJQR codes: a document's JSON under raw DEFLATE and base64."""

import base64
import re
import zlib

from mjserver.records.errors import RecordError

MAX_INFLATED_BYTES = 4 * 2**20

_RAW = -zlib.MAX_WBITS
_ZLIB_OR_GZIP = 32 + zlib.MAX_WBITS
# Mail programs wrap a code over lines, and quote it with ">"; in a chat it goes in backticks.
_AROUND = b" \t\r\n>`"
_CODE = re.compile(rb"[A-Za-z0-9+/_-]+=*")


def looks_like_code(text: bytes) -> bool:
    return bool(_CODE.fullmatch(text.translate(None, _AROUND)))


def deflate(json: bytes) -> str:
    if len(json) > MAX_INFLATED_BYTES:
        raise RecordError(f"a code holds up to {MAX_INFLATED_BYTES:,} bytes of JSON: use a file")
    return base64.b64encode(zlib.compress(json, 9, _RAW)).decode()


def inflate(code: bytes) -> bytes:
    """The JSON in a code that `looks_like_code`."""
    letters = code.translate(None, _AROUND + b"=")
    if len(letters) % 4 == 1:  # a letter that holds no whole byte
        letters = letters[:-1]
    packed = base64.b64decode(letters.translate(bytes.maketrans(b"-_", b"+/")) + b"==")
    if _is_wrapped(packed):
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
    if inflater.unused_data:
        raise RecordError("the code is followed by something else: copy only the code")
    return json


def _is_wrapped(packed: bytes) -> bool:
    try:
        return bool(zlib.decompressobj(_ZLIB_OR_GZIP).decompress(packed, 1))
    except zlib.error:
        return False
