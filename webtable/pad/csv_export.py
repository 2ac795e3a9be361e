"""A score sheet as CSV: a row for each hand."""

import csv
import io
from collections.abc import Sequence

from protocol.tiles import WIND_NAMES
from webtable.messages import Json
from webtable.spreadsheet import as_text

_FIGURES = ("score", "change", "total")


def as_csv(names: Sequence[str], lines: Sequence[Json]) -> str:
    rows: list[list[object]] = [
        ["Hand", "Round", "Dealer", "Result", *(f"{n} {f}" for f in _FIGURES for n in names)]
    ]
    for number, line in enumerate(lines, 1):
        dealer, wind = line["before"]["dealer"], line["before"]["wind"]
        rows.append(row := [number, WIND_NAMES[wind], names[dealer]])
        if result := line.get("result"):
            by_player = [result["hands"][(player - dealer) % 4] for player in range(4)]
            row += [result["how"], *(hand[figure] for figure in _FIGURES for hand in by_player)]
        else:
            row += [f"Not counted. {line['problem']}", *[None] * 4 * len(_FIGURES)]
    text = io.StringIO()
    csv.writer(text).writerows([_cell(value) for value in row] for row in rows)
    return "\N{BYTE ORDER MARK}" + text.getvalue()  # without it, Excel misreads names


def _cell(value: object) -> object:
    return as_text(value) if isinstance(value, str) else value
