"""MJQR codes and QR pictures, against Node's zlib and zbar."""

import base64
import gzip
import io
import json
import statistics
import subprocess
import textwrap
import tracemalloc
import zlib

import pytest
import segno
from PIL import Image

from mjserver import mjpf
from mjserver.records.documents import write
from mjserver.records.errors import RecordError
from mjserver.records.files import load_game
from mjserver.records.people import Person
from tests.records.games import PEOPLE, finished_game, new_game, play
from tests.support import needs

DEAL = mjpf.deal(2**64 - 1)
_NODE = """
const zlib = require("zlib"), input = require("fs").readFileSync(0);
process.stdout.write(process.argv[1] == "deflate"
    ? zlib.deflateRawSync(input).toString("base64")
    : zlib.inflateRawSync(Buffer.from(input.toString(), "base64")));
"""


def node(job, text):
    argv = [needs.program("node"), "-e", _NODE, job]
    return subprocess.run(argv, input=text.encode(), capture_output=True, check=True).stdout


def picture(image, kind):
    file = io.BytesIO()
    image.save(file, kind)
    return file.getvalue()


def test_codes_pass_both_ways_with_node():
    document = write.resume(play(new_game(people=(Person(1, "東/風"), *PEOPLE[1:])), steps=90))
    canonical = json.dumps(document.data, sort_keys=True, separators=(",", ":"), ensure_ascii=False)
    assert node("inflate", document.code()).decode() == canonical
    assert mjpf.read(node("deflate", canonical)).data == document.data


def test_the_specifications_example_code_is_its_example_deal():
    folder = needs.DATA / "mjpf"
    wanted = json.loads((folder / "example-deal.mjpf").read_text())
    assert mjpf.read((folder / "example-deal.mjqr").read_bytes()).data == wanted


def test_a_code_survives_the_mail(tmp_path):
    for seed in range(6):  # for codes with each amount of padding
        deal = mjpf.deal(10**seed)
        code, lines = deal.code(), textwrap.wrap(deal.code(), 76, break_on_hyphens=False)
        forms = ["\r\n".join(lines) + "\r\n", "".join(f"> {line}\n" for line in lines)]
        forms += [
            code.rstrip("="),
            f"  {code}  ",
            f"```\n{code}\n```",
            code.replace("+", "-").replace("/", "_"),
        ]
        for form in forms:
            assert load_game(form).game.schedule.seed == 10**seed
            assert mjpf.read("\ufeff" + form).data == deal.data


@pytest.mark.parametrize("wrap", [zlib.compress, gzip.compress])
def test_a_wrapped_code_is_told_to_be_raw(wrap):
    with pytest.raises(RecordError, match="raw DEFLATE"):
        mjpf.read(base64.b64encode(wrap(DEAL.json().encode())))


def test_a_code_cut_anywhere_is_said_to_be_cut():
    code = DEAL.code().rstrip("=")
    for length in range(1, len(code)):
        with pytest.raises(RecordError, match="cut short"):
            mjpf.read(code[:length])


def test_two_codes_are_not_taken_for_the_first():
    with pytest.raises(RecordError, match="followed by something else"):
        mjpf.read(DEAL.code().rstrip("=") + "\n" + DEAL.code())


def test_a_code_that_inflates_without_end_is_refused_in_bounded_memory():
    packer = zlib.compressobj(9, wbits=-15)
    megabyte = packer.compress(b" " * 2**20) + packer.flush(zlib.Z_FULL_FLUSH)
    code = base64.b64encode(megabyte * 1000)
    tracemalloc.start()
    with pytest.raises(RecordError, match="inflates past the limit of 4,194,304 bytes"):
        mjpf.read(code)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 32 * 2**20


def test_a_typical_whole_hand_fits_one_qr_code():
    session = play(new_game(11), hands=15)
    sizes = [len(write.position(session, hand).code()) for hand in range(1, 16)]
    assert statistics.quantiles(sizes)[2] <= mjpf.MAX_QR_BYTES


def test_zbar_reads_what_we_draw(tmp_path):
    for document in (DEAL, write.position(finished_game(), 1)):
        (tmp_path / "qr.png").write_bytes(mjpf.qr(document))
        argv = [needs.program("zbarimg"), "-q", "--raw", "-Sdisable", "-Sqr.enable", "qr.png"]
        read = subprocess.run(argv, cwd=tmp_path, capture_output=True, text=True, check=True)
        assert read.stdout.strip() == document.code()


def test_the_terminals_qr_code_can_be_scanned(command):
    rows = command("qr", DEAL.code()).out.splitlines()
    lit = [[c in blocks for c in row] for row in rows for blocks in ("█▀", "█▄")]
    image = Image.frombytes("L", (len(rows[0]), len(lit)), bytes(255 * x for r in lit for x in r))
    large = image.resize((image.width * 4, image.height * 4), Image.Resampling.NEAREST)
    assert mjpf.read(picture(large, "PNG")).data == DEAL.data


def test_pictures_as_people_send_them_are_read():
    drawn = Image.open(io.BytesIO(mjpf.qr(DEAL))).convert("RGB")
    photo = Image.new("RGB", (1600, 1200), "tan")
    photo.paste(drawn.rotate(17, Image.Resampling.BICUBIC, True, fillcolor="white"), (500, 300))
    clear = io.BytesIO()
    segno.make_qr(DEAL.code()).save(clear, "png", scale=4, light=None)
    inverted = drawn.point(lambda value: 255 - value)
    for data in (picture(photo, "JPEG"), clear.getvalue(), picture(inverted, "PNG")):
        assert mjpf.read(data).data == DEAL.data


def test_pictures_that_hold_no_document_are_refused():
    link = io.BytesIO()
    segno.make_qr("https://example.org/menu").save(link, "png", scale=4)
    both = Image.new("L", (1000, 500), "white")
    both.paste(Image.open(link))
    both.paste(Image.open(io.BytesIO(mjpf.qr(DEAL))), (400, 0))
    for data, reason in (
        (picture(Image.new("L", (99, 99)), "JPEG"), "no QR code"),
        (mjpf.qr(DEAL)[:200], "damaged or cut short"),
        (picture(Image.new("1", (9000, 9000)), "PNG"), "limit of 64,000,000 pixels"),
        (picture(both, "PNG"), "has 2 QR codes"),
        (link.getvalue(), "not an MJPF document"),
    ):
        with pytest.raises(RecordError, match=reason):
            mjpf.read(data)
