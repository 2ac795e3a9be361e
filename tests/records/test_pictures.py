"""QR codes in every kind of PNG, and the limits on reading one."""

import io

import numpy as np
import pytest
from PIL import Image

from mjserver import mjpf
from mjserver.records import qr
from mjserver.records.errors import RecordError
from tests.records.pictures import corner_marks, png

DEAL = mjpf.deal(7)


def drawn(ink, paper, kind=np.uint8):
    light = np.array(Image.open(io.BytesIO(mjpf.qr(DEAL))).convert("1"))
    return Image.fromarray(np.array([ink, paper], kind)[light.astype(int)])


def with_palette(colours):
    image = drawn(0, 1)
    image.putpalette(colours)
    return image


FORMS = {
    "16 bits": lambda: png(drawn(3000, 54000, np.uint16)),
    "12 bits of 16": lambda: png(drawn(300, 4000, np.uint16)),
    "16 bits, clear paper": lambda: png(drawn(9000, 0, np.uint16), transparency=0),
    "grey, clear paper": lambda: png(drawn(0, 1), transparency=1),
    "white on clear": lambda: png(drawn((255, 255), (255, 0))),
    "colour on clear": lambda: png(drawn((250, 240, 200, 255), (250, 240, 200, 0))),
    "colour key": lambda: png(drawn((0, 0, 0), (1, 1, 1)), transparency=(1, 1, 1)),
    "palette, white on clear": lambda: png(with_palette([255] * 6), transparency=1),
    "palette with alpha": lambda: png(with_palette([0] * 6), transparency=bytes([240, 10])),
    "1 bit, clear ink": lambda: png(drawn(False, True, bool), transparency=0),
}


@pytest.mark.parametrize("form", FORMS)
def test_any_png_mode_is_read(form):
    assert mjpf.read(FORMS[form]()).data == DEAL.data


@pytest.mark.parametrize("size", [(1, 32_001), (32_001, 1), (8001, 8000)])
def test_no_shape_gets_round_the_limit_on_size(size):
    with pytest.raises(RecordError, match="over the limit of 64,000,000 pixels, or 32,000 on a"):
        mjpf.read(png(Image.new("1", size)))


def test_reading_has_a_time_limit(monkeypatch):
    monkeypatch.setattr(qr, "MAX_SECONDS", 1)
    with pytest.raises(RecordError, match="no QR code was found within 1 seconds"):
        mjpf.read(corner_marks())
