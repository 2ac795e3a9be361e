"""Where `mjpf` writes a document, in the form that the file's name asks for."""

import os
from contextlib import suppress
from pathlib import Path
from typing import Literal

import click

from mjserver import mjpf
from mjserver.cli.common import Failure
from mjserver.cli.flags import FILE
from mjserver.records import mjs
from mjserver.records.documents.load import game_of, game_to_play
from mjserver.records.overwrite import write_output

PICTURES: dict[str, Literal["png", "svg"]] = {".png": "png", ".svg": "svg"}
ENDINGS = (".mjpf", ".json", ".mjqr", ".mjs", *PICTURES)

output_option = click.option(
    *("-o", "--output"),
    type=FILE,
    help="Where to write: .mjpf, .mjqr, .mjs, .png or .svg. Default: JSON on stdout.",
)
force_option = click.option(
    "--force", is_flag=True, help="Replace a file that holds another saved game."
)


def write_document(
    document: mjpf.Document, output: Path | None, force: bool, source: str | None = None
) -> None:
    if output is None or str(output) == "-":
        click.echo(document.json().encode(), nl=False)
        return
    with suppress(OSError):  # the source may be a code, and the output new
        if source and output.samefile(source):
            raise Failure(f"{output} is the file being read: write to another")
    ending = output.suffix.lower()
    if ending in (".jpg", ".jpeg"):
        raise Failure(f"{output}: a picture's name must end in .png or .svg")
    if ending in PICTURES:
        data = mjpf.qr(document, PICTURES[ending])
    elif ending == ".mjs":
        session = game_to_play(document) if document.is_branch else game_of(document)
        # A save between hands would leave out the one hand that the document is about.
        game = session.game
        about_a_hand = not game.hand and [r.options for r in game.history] == [game.options]
        data = (mjs.write_hand_history if about_a_hand else mjs.write_mjs)(session)
    else:
        data = (document.code() + "\n" if ending == ".mjqr" else document.json()).encode()
    is_file = source != "-" and os.path.isfile(source or "")  # noqa: PTH113 - it may be a long code
    kept = Path(source) if source and is_file else None
    write_output(output, data, document, force=force, source=kept)
