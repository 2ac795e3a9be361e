"""Pictures that are hard to read."""

import io

from PIL import Image


def png(image, **options):
    file = io.BytesIO()
    image.save(file, "PNG", **options)
    return file.getvalue()


def corner_marks(count=500):
    """Nothing but the squares that mark a QR code's corners. A decoder takes minutes over it."""
    rows = b"".join(bytes([row]) * count for row in (1, 125, 69, 69, 69, 125, 1, 255))
    return png(Image.frombytes("1", (8 * count, 8 * count), rows * count))
