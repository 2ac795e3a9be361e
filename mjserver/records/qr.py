"""QR codes, drawn and read. The library is imported late, for a quick start."""

import io
import sys
import time
from contextlib import suppress
from pathlib import Path
from subprocess import DEVNULL, PIPE, Popen
from typing import Literal

from mjserver.records.errors import RecordError

MAX_QR_BYTES = 2200
MAX_SECONDS = 20

_READER = Path(__file__).with_name("qr_reader.py")
_REFUSED = 3
_SIGNATURES = (b"\x89PNG", b"\xff\xd8\xff")


def is_picture(data: bytes) -> bool:
    return data.startswith(_SIGNATURES)


def draw(code: str, kind: Literal["png", "svg", "text"]) -> bytes:
    """A QR code as a picture, or as lines of block characters in UTF-8 for a terminal."""
    import segno

    if len(code) > MAX_QR_BYTES:
        raise RecordError(f"the code has {len(code):,} bytes, and a QR holds {MAX_QR_BYTES:,}")
    symbol = segno.make_qr(code)
    if kind == "text":
        text = io.StringIO()
        symbol.terminal(text, compact=True)
        return text.getvalue().encode()
    picture = io.BytesIO()
    symbol.save(picture, kind=kind, scale=6, light="white")
    return picture.getvalue()


def scan(picture: bytes) -> bytes:
    """What the QR code in a PNG or JPEG says. Another process reads it, within `MAX_SECONDS`."""
    argv = [sys.executable, "-P", str(_READER), str(len(picture)), str(MAX_SECONDS)]
    began = time.monotonic()
    with Popen(argv, bufsize=0, stdin=PIPE, stdout=PIPE, stderr=DEVNULL) as reader:
        assert reader.stdin and reader.stdout
        try:
            with suppress(OSError):  # it has ended already, and its status says why
                unsent = memoryview(picture)
                while unsent:
                    unsent = unsent[reader.stdin.write(unsent) :]
            answer: bytes = reader.stdout.read()
            reader.wait()
        finally:
            reader.kill()
    if reader.returncode == _REFUSED:
        raise RecordError(answer.decode())
    if reader.returncode and time.monotonic() - began >= MAX_SECONDS:
        raise RecordError(f"no QR code was found within {MAX_SECONDS} seconds: crop the picture")
    if reader.returncode:
        raise RecordError("the picture cannot be read")
    return answer
