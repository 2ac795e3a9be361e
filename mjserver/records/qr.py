"""QR codes, drawn and read. The libraries are imported late, for a quick start."""

import io
import warnings
from typing import Literal

from mjserver.records.errors import RecordError

MAX_QR_BYTES = 2200
MAX_PIXELS = 64_000_000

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
    """What the QR code in a PNG or JPEG says."""
    import zxingcpp
    from PIL import Image

    try:
        with warnings.catch_warnings(action="ignore"):
            image = Image.open(io.BytesIO(picture), formats=["PNG", "JPEG"])
            if image.width * image.height > MAX_PIXELS:
                raise Image.DecompressionBombError
            grey = image.convert("LA" if image.has_transparency_data else "L")
    except Image.DecompressionBombError:
        raise RecordError(f"the picture is over the limit of {MAX_PIXELS:,} pixels") from None
    except (OSError, ValueError, SyntaxError):
        raise RecordError("the picture is damaged or cut short") from None
    if grey.mode == "LA":
        paper = Image.new("L", grey.size, "white")
        paper.paste(grey, mask=grey)
        grey = paper
    only_qr = zxingcpp.barcode_formats_from_str("QRCode")
    found = {code.bytes for code in zxingcpp.read_barcodes(grey, only_qr)}
    if not found:
        raise RecordError("the picture has no QR code that can be read")
    if len(found) > 1:
        raise RecordError(f"the picture has {len(found)} QR codes: crop it to one")
    return found.pop()
