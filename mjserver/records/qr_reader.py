"""The program that `qr.scan` runs, since a decoder in C can be stopped only with its process.

Its arguments are the picture's length and the seconds allowed. It reads the picture from stdin,
and ends when stdin closes. It prints the code, or else a reason and exits with `REFUSED`.
"""

import faulthandler
import io
import os
import signal
import sys
import threading
import warnings
from collections.abc import Iterator

import zxingcpp
from PIL import Image

REFUSED = 3
MAX_PIXELS = 64_000_000
MAX_SIDE = 32_000
"""Each row and column costs memory too, so the area alone is no limit."""


class Unreadable(Exception):
    """The message says why."""


def read_code(picture: bytes) -> bytes:
    only_qr = zxingcpp.barcode_formats_from_str("QRCode")
    for grey in _on_paper(_decode(picture)):
        found = {code.bytes for code in zxingcpp.read_barcodes(grey, only_qr)}
        if len(found) > 1:
            raise Unreadable(f"the picture has {len(found)} QR codes: crop it to one")
        if found:
            return found.pop()
    raise Unreadable("the picture has no QR code that can be read")


def _decode(picture: bytes) -> Image.Image:
    """In mode L, or LA if it has transparency."""
    try:
        image: Image.Image = Image.open(io.BytesIO(picture), formats=["PNG", "JPEG"])
        if image.width * image.height > MAX_PIXELS or max(image.size) > MAX_SIDE:
            raise Image.DecompressionBombError
        image.draft("L", None)
        if image.mode == "I;16":  # converting would clip it, and a scan may use only a few bits
            low, high = image.getextrema()
            assert isinstance(low, int) and isinstance(high, int)
            scale = 255 / max(high - low, 1)
            return image.point(lambda value: value * scale - low * scale).convert("L")
        if image.has_transparency_data:
            return (image if image.mode in ("LA", "RGBA") else image.convert("RGBA")).convert("LA")
        return image.convert("L")
    except Image.DecompressionBombError:
        limit = f"{MAX_PIXELS:,} pixels, or {MAX_SIDE:,} on a side"
        raise Unreadable(f"the picture is over the limit of {limit}") from None
    except (OSError, ValueError, SyntaxError):
        raise Unreadable("the picture is damaged or cut short") from None


def _on_paper(grey: Image.Image) -> Iterator[Image.Image]:
    """A transparent picture may have been drawn for a light page or for a dark one."""
    if grey.mode == "L":
        yield grey
        return
    for colour in ("white", "black"):
        paper = Image.new("L", grey.size, colour)
        paper.paste(grey, mask=grey)
        yield paper


def _exit_with_parent() -> None:
    os.read(sys.stdin.fileno(), 1)
    os._exit(1)


def main() -> None:
    length, seconds = sys.argv[1:]
    faulthandler.dump_traceback_later(float(seconds), exit=True)  # works even while C holds the GIL
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    warnings.simplefilter("ignore")
    picture = sys.stdin.buffer.read(int(length))
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    try:
        sys.stdout.buffer.write(read_code(picture))
    except Unreadable as reason:
        sys.stdout.buffer.write(str(reason).encode())
        sys.exit(REFUSED)


if __name__ == "__main__":
    main()
