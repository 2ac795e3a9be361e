"""Draw the browser table's tiles: webtable/static/tiles.svg and favicon.svg.

With the project installed, and the fonts of Debian's fonts-noto-cjk package:

    pip install fonttools
    python scripts/draw_tiles.py FONTS/NotoSerifCJK-Bold.ttc FONTS/NotoSansCJK-Bold.ttc

The sprite has a 60 by 80 symbol for each tile code (``t-1B``) and ``t-back``. A symbol is plain
shapes with presentation attributes and refers to nothing, so it needs no font and passes a strict
Content-Security-Policy. The corner marks that a player can turn off have the class ``numeral``.
"""

import argparse
from collections.abc import Iterable
from pathlib import Path

from fontTools.pens.boundsPen import BoundsPen
from fontTools.pens.svgPathPen import SVGPathPen
from fontTools.pens.transformPen import TransformPen
from fontTools.ttLib import TTFont

from protocol.tiles import CODES, HIDDEN, WIND_LETTERS

STATIC = Path(__file__).resolve().parent.parent / "webtable" / "static"
TRADITIONAL_CHINESE = 3
"""The face's place in a Noto CJK collection."""
CREDIT = "Drawn by scripts/draw_tiles.py. Lettering from Noto CJK: see licences/noto-cjk.txt."

IVORY, INK, RED, GREEN, BLUE = "#fdf9ec", "#1b2130", "#c4202a", "#10703c", "#1a408c"
LEAF, GOLD, PINK, PURPLE, BARK = "#55a34a", "#eaa820", "#ee7f9c", "#8447ad", "#58382a"
AMBER, WHITE = "#d38f2c", "#fff"
COLOURS = {"r": RED, "g": GREEN, "b": BLUE}


def number(value: float) -> str:
    return f"{round(value, 2):g}"


def element(name: str, *children: str, **attributes: str | float) -> str:
    written = "".join(
        f' {key.replace("_", "-")}="{value if isinstance(value, str) else number(value)}"'
        for key, value in attributes.items()
    )
    return f"<{name}{written}>{''.join(children)}</{name}>" if children else f"<{name}{written}/>"


def shape(outline: str, fill: str, **more: str | float) -> str:
    return element("path", d=outline, fill=fill, **more)


def line(course: str, colour: str, width: float) -> str:
    return shape(course, "none", stroke=colour, stroke_width=width)


def disc(x: float, y: float, radius: float, fill: str, **more: str | float) -> str:
    return element("circle", cx=x, cy=y, r=radius, fill=fill, **more)


def box(x: float, y: float, w: float, h: float, corner: float, fill: str, **more: str) -> str:
    return element("rect", x=x, y=y, width=w, height=h, rx=corner, fill=fill, **more)


def placed(x: float, y: float, *parts: str, turn: float = 0, scale: float = 1) -> str:
    transform = f"translate({number(x)} {number(y)})"
    transform += f"rotate({number(turn)})" * (turn != 0) + f"scale({scale:.3g})" * (scale != 1)
    return element("g", *parts, transform=transform)


def fan(outline: str, turns: Iterable[float], fill: str, **more: str | float) -> str:
    """Repeat a shape that points up from the origin at each angle."""
    copies = (element("path", d=outline, transform=f"rotate({number(t)})") for t in turns)
    return element("g", *copies, fill=fill, **more)


def rosette(outline: str, count: int, fill: str, **more: str | float) -> str:
    return fan(outline, (360 * n / count for n in range(count)), fill, **more)


def beads(radius: float, count: int, size: float, colour: str) -> str:
    """A ring of dots, as one stroke whose dashes have almost no length."""
    dashes = f".001 {6.2832 * radius / count - 0.001:.3f}"
    return disc(0, 0, radius, "none", stroke=colour, stroke_width=size, stroke_dasharray=dashes)


def blade(length: float, width: float) -> str:
    """The outline of a pointed leaf or petal."""
    belly, tip, side = number(-length * 0.45), number(-length), number(width)
    return f"M0 0Q{side} {belly} 0 {tip}Q-{side} {belly} 0 0"


class Lettering:
    """A font's characters as outlines."""

    def __init__(self, path: Path) -> None:
        font = TTFont(path, fontNumber=TRADITIONAL_CHINESE)
        self.glyphs, self.names = font.getGlyphSet(), font.getBestCmap()

    def draw(self, character: str, x: float, y: float, em: float, fill: str, bold: float) -> str:
        """Centre a character's ink on a point, thickened by a stroke ``bold`` wide."""
        glyph = self.glyphs[self.names[ord(character)]]
        bounds = BoundsPen(self.glyphs)
        glyph.draw(bounds)
        left, bottom, right, top = bounds.bounds
        scale = em / 1000
        across, down = x - scale * (left + right) / 2, y + scale * (bottom + top) / 2
        pen = SVGPathPen(self.glyphs, ntos=lambda value: number(round(value, 1)))
        glyph.draw(TransformPen(pen, (scale, 0, 0, -scale, across, down)))
        return shape(pen.getCommands(), fill, stroke=fill, stroke_width=bold)


# A tile is seen from a little in front, so its two layers show below the upper one.
FACE = (
    box(0.5, 0.5, 59, 79, 6.5, AMBER, stroke="#6e5527")
    + box(1, 1, 58, 76.4, 6, "#ddd2b4")
    + box(1.6, 1.2, 56.8, 73.8, 5.4, IVORY)
)
BACK = (
    box(0.5, 0.5, 59, 79, 6.5, "#e9e0c6", stroke="#6e5527")
    + box(1, 1, 58, 76, 6, "#a9691a")
    + box(1.6, 1.2, 56.8, 73.4, 5.4, AMBER)
    + box(6.5, 6.5, 47, 63, 2.5, "none", stroke="#e8b45e")
    + placed(30, 38, rosette("M0-3Q8-9 0-16Q-8-9 0-3", 8, "none", stroke="#e8b45e"))
    + disc(30, 38, 2, "#e8b45e")
)


def grid(xs: Iterable[float], ys: Iterable[float]) -> list[tuple[float, float]]:
    return [(x, y) for y in ys for x in xs]


CIRCLES = {
    2: (13, "gb", grid([30], [28, 57])),
    3: (10, "brg", [(45, 22), (30, 41), (15, 60)]),
    4: (11, "bggb", grid([17.5, 42.5], [33, 59])),
    5: (9, "bggbr", [*grid([15, 45], [30, 62]), (30, 46)]),
    6: (8.1, "ggrrrr", grid([21, 39], [27.5, 47, 64])),
    7: (7.2, "gggrrrr", [(47, 17), (32, 24), (17, 31), *grid([21, 39], [49.5, 65])]),
    8: (7.1, "b" * 8, grid([22.5, 39.5], [20.6, 35.5, 50.4, 65.3])),
    9: (7.9, "bbbrrrggg", grid([13.3, 30, 46.7], [29.4, 46.4, 63.4])),
}
"""The radius, colours and places of each tile's coins."""


def coin(colour: str) -> str:
    return (
        disc(0, 0, 10, colour)
        + disc(0, 0, 7.3, "none", stroke=IVORY, stroke_width=1.1)
        + beads(4, 6, 2.3, IVORY)
        + disc(0, 0, 1.3, IVORY)
    )


def circles(count: int) -> str:
    if count == 1:
        return placed(
            30,
            45,
            beads(22.5, 24, 6, GREEN),
            disc(0, 0, 23, GREEN),
            beads(22, 24, 2.2, IVORY),
            disc(0, 0, 19, IVORY),
            disc(0, 0, 17.8, BLUE),
            rosette("M0-8Q5.5-13 0-17Q-5.5-13 0-8", 12, IVORY),
            beads(13, 12, 2.2, GOLD),
            disc(0, 0, 9.6, RED, stroke=IVORY, stroke_width=1.2),
            rosette("M0-2Q3-5.5 0-7.6Q-3-5.5 0-2", 8, IVORY),
            disc(0, 0, 2.2, GOLD),
        )
    radius, colours, places = CIRCLES[count]
    return "".join(
        placed(x, y, coin(COLOURS[colour]), scale=radius / 10)
        for (x, y), colour in zip(places, colours, strict=True)
    )


BAMBOOS = {
    2: (29, "gg", grid([30], [23, 55])),
    3: (29, "ggg", [(30, 23), *grid([17, 43], [55])]),
    4: (24, "gggg", grid([19, 41], [33, 59])),
    5: (24, "ggggr", [*grid([14, 46], [33, 59]), (30, 46)]),
    6: (24, "g" * 6, grid([14, 30, 46], [33, 59])),
    7: (19.4, "r" + "g" * 6, [(30, 17), *grid([14, 30, 46], [39, 61])]),
    9: (15.4, "grg" * 3, grid([14, 30, 46], [28.4, 46.2, 64])),
}
"""The length, colours and places of each tile's canes."""


def cane(length: float, colour: str, width: float = 7.4) -> str:
    """Two waisted lengths of bamboo, end to end."""
    side, end = width / 2, length / 2 - 1.2
    edge, waist, middle = number(side), number(side * 0.25), number(end / 2)
    outline = f"M-{edge} 0Q-{waist}-{middle}-{edge}-{end:.1f}H{edge}Q{waist}-{middle} {edge} 0z"
    groove = number(end - 2.2)
    return fan(outline, (0, 180), colour, stroke=colour, stroke_width=2.4) + line(
        f"M0-{groove}V-2.6M0 2.6V{groove}M-{side - 1:.1f} 0H{side - 1:.1f}", IVORY, 0.9
    )


def bamboos(count: int) -> str:
    if count == 1:
        return bird()
    if count == 8:
        upright = (placed(x, y, cane(24, GREEN, 5)) for x, y in grid([10.5, 49.5], [33, 59]))
        slanting = (
            placed(x, y, cane(24, GREEN, 5), turn=turn)
            for x, y, turn in ((23, 33, 33), (37, 33, -33), (23, 59, -33), (37, 59, 33))
        )
        return "".join((*upright, *slanting))
    length, colours, places = BAMBOOS[count]
    return "".join(
        placed(x, y, cane(length, COLOURS[colour]))
        for (x, y), colour in zip(places, colours, strict=True)
    )


def bird() -> str:
    """A peacock on a cane, its train hanging behind it."""
    plume = (
        shape("M0 0Q-2-14-4.6-25Q-5-31 0-34Q5-31 4.6-25Q2-14 0 0", GREEN, stroke=IVORY)
        + disc(0, -26.5, 3, GOLD)
        + disc(0, -26.2, 1.7, BLUE)
    )
    train = ((-104, 0.62), (-186, 0.85), (-124, 0.78), (-166, 0.92), (-145, 0.98))
    return "".join(
        (
            placed(43, 55, cane(22, GREEN, 3.6), turn=82),
            line("M38 44l2 9m3-11 2.5 10.5", RED, 1.4),
            *(placed(27, 40, plume, turn=turn, scale=scale) for turn, scale in train),
            line("M41 14l-5-5m5 5-1.5-7m1.5 7 2-6.5", BLUE, 0.8),
            line("M36 9h0M39.5 7h0M43 7.5h0", RED, 2.8),
            shape("M46 15l8 3.4-8 1.8z", RED),
            shape(
                "M37 18C36 11 47 11 47 18C45 24 51 28 50 35C48 47 33 48 22 43C27 30 40 30 37 18",
                BLUE,
            ),
            shape("M46 25C53 33 50 43 40 45.5C46 40 47 33 46 25", RED),
            shape("M41 30C48 40 33 47 18 42C25 37 32 26 41 30", GREEN, stroke=IVORY),
            line("M39 34Q32 40 25 41M40 37.5Q37 41 32 42M36 33Q32 36 29 37", GOLD, 0.9),
            disc(42.6, 16.6, 1.8, IVORY) + disc(42.9, 16.6, 0.9, INK),
        )
    )


def white_dragon() -> str:
    return (
        box(12, 22, 36, 48, 3, BLUE)
        + shape("M23 29H37L41 33V59L37 63H23L19 59V33z", IVORY)
        + line("M20 25.5H40M20 66.5H40M15.5 30V62M44.5 30V62", IVORY, 1.1)
        + line("M16 26h0M44 26h0M16 66h0M44 66h0", IVORY, 2.4)
    )


def blossom(x: float, y: float, scale: float, colour: str, heart: str = GOLD) -> str:
    petals = rosette("M0 0C-8-4-4-9 0-9S8-4 0 0", 5, colour, stroke=IVORY, stroke_width=0.5)
    return placed(x, y, petals, beads(3.2, 10, 1.1, IVORY), disc(0, 0, 1.8, heart), scale=scale)


def plum() -> str:
    return (
        shape("M6 69L19 58L26 44L41 35L52 32L42 37L29 47L23 61L11 72z", BARK)
        + line("M21 59L36 62L51 55M27 45L17 37L13 28M36 62l7 7M33 40l-2-13", BARK, 1.7)
        + blossom(17, 42, 1.05, RED)
        + blossom(41, 41, 1.15, RED)
        + blossom(36, 60, 0.95, PINK, RED)
        + line("M13 28h0M31 27h0M51 55h0M44 69h0", RED, 4.4)
    )


def orchid() -> str:
    flower = (
        fan(blade(12, 5.5), (0, 65, -65, 135, -135), PURPLE, stroke=IVORY, stroke_width=0.4)
        + shape("M0-2C6 2 3 7 0 7S-6 2 0-2", PINK)
        + disc(0, 0, 1.9, GOLD)
    )
    return (
        shape("M28 71Q19 45 4 55Q21 39 30 71M30 71Q42 43 56 60Q43 49 32 71", GREEN)
        + shape("M29 71Q25 42 33 23Q29 46 32 71M27 71Q18 60 8 67Q19 56 29 71", LEAF)
        + shape("M31 71Q41 60 51 70Q41 64 33 71", LEAF)
        + line("M29 70Q27 48 18 37M31 70Q33 52 42 42", GREEN, 1.2)
        + placed(18, 37, flower, turn=-18)
        + placed(42, 41, flower, turn=20)
    )


def chrysanthemum() -> str:
    leaf = shape("M0 0Q-8-2-5-7Q-9-11-3-13Q-3-17 0-19Q3-17 3-13Q9-11 5-7Q8-2 0 0", GREEN)
    leaf += line("M0-2V-14M0-5l-3-4M0-5l3-4", IVORY, 0.6)
    petal = "M0 0L-2.6-14Q0-21 2.6-14z"
    edge = {"stroke": "#b4520f", "stroke_width": 0.7}
    return (
        line("M30 50Q32 62 28 72", GREEN, 2)
        + placed(29, 68, leaf, turn=-72, scale=1.1)
        + placed(31, 67, leaf, turn=72, scale=1.1)
        + placed(30, 41, rosette(petal, 18, GOLD, **edge))
        + placed(30, 41, rosette(petal, 13, "#f8d253", **edge), scale=0.66, turn=9)
        + placed(30, 41, disc(0, 0, 4, "#b4520f"), beads(2.2, 7, 1, GOLD))
    )


def bamboo_grove() -> str:
    leaf = blade(18, 5)
    return (
        line("M31 70l.5-10M31.8 55.5l1-11M33.3 40.5l1.2-10", LEAF, 3)
        + line("M19 70V59M19 53.5l.6-11M20 37l1-9", GREEN, 4.4)
        + line("M16 56.2h6M16.8 39.7h6M29.5 57.7h4.5M31 42.5h4.5", INK, 1.1)
        + line("M33 42l6-6M32 58l7-4M19 40l-5-3", GREEN, 0.9)
        + placed(38, 36, fan(leaf, (72, 112, 152), GREEN))
        + placed(38, 54, fan(leaf, (92, 130, 168), GREEN))
        + placed(14, 37, fan(leaf, (-32, -140, -176), LEAF), scale=0.78)
    )


def scene(sky: str, *parts: str) -> str:
    """A season is a framed view, which sets it apart from a flower even without colour."""
    frame = box(5, 23, 50, 48, 2, "none", stroke=BLUE, stroke_width="1.8")
    return box(5, 23, 50, 48, 2, sky) + "".join(parts) + frame


def spring() -> str:
    swallow = "M0 0Q1-8 9-11Q5-5 5-1L15 0L8 2L14 6L4 3Q1 9-5 12Q-2 7-2 3L-8 0Q-4-3 0 0"
    return scene(
        "#dff0e6",
        shape("M5 60Q20 50 36 60T55 58V71H5", "#a5d083"),
        shape("M5 68Q32 58 55 65V71H5", LEAF),
        line("M17 67Q20 57 17 47M18 56l7-8M18 53l-6-6", BARK, 2.4),
        line("M13 44h0M18 37h0M24 45h0", "#f6b6c6", 13),
        line("M11 44h0M16 36h0M21 39h0M18 45h0M26 46h0M32 58h0M38 64h0", "#dc4f78", 3),
        placed(40, 38, shape(swallow, INK), disc(-4, 0.4, 1.3, RED), turn=15, scale=0.88),
    )


def summer() -> str:
    edge = {"stroke": "#b52a58", "stroke_width": 0.7}
    return scene(
        "#fdeeb5",
        placed(44, 33, disc(0, 0, 4.6, RED), beads(7, 12, 1.5, RED)),
        shape("M5 56H55V71H5", "#6db3d8"),
        line("M10 67h8M24 68h5M44 59h7", WHITE, 0.9),
        shape("M43 65l9-2C46 59 33 61 34 65S53 70 52 65z", GREEN),
        shape("M8 59C8 53 40 53 40 59S8 65 8 59", GREEN),
        placed(24, 57, fan(blade(18, 8), (-72, 72), PINK, **edge)),
        placed(24, 57, fan(blade(22, 10), (-36, 36, 0), "#fac5d3", **edge)),
    )


def autumn() -> str:
    maple = (
        fan(blade(11, 5), (-105, 105), "inherit")
        + fan(blade(17, 7), (-68, 68, -33, 33), "inherit")
        + shape(blade(21, 8), "inherit")
        + line("M0 7V-3", BARK, 1.2)
        + line("M0-15V0M-7-11L0 0L7-11M-11-4.5L0 0L11-4.5", GOLD, 0.6)
    )
    return scene(
        "#f9d9a6",
        disc(44, 34, 7, IVORY),
        shape("M5 66L17 58L28 64L42 52L55 62V71H5", "#b9793a"),
        placed(25, 51, element("g", maple, fill=RED), turn=-18, scale=1.08),
        placed(44, 60, element("g", maple, fill="#8f2a14"), turn=40, scale=0.5),
    )


def winter() -> str:
    flake = rosette("M0 0V-9M-2.4-7.4L0-5L2.4-7.4", 6, "none", stroke=WHITE, stroke_width=1.2)
    return scene(
        "#4773b3",
        shape("M5 62L19 50L30 59L39 53L55 63V71H5", "#c5d8ee"),
        shape("M5 66Q28 59 55 66V71H5", WHITE),
        line("M43 62v5", BARK, 2.4),
        shape("M43 37l6 10h-3l6 9h-3l4 7H33l4-7h-3l6-9h-3z", "#0c4f35"),
        shape("M43 36l4.6 8L43 42.5L38.4 44zM39 50l4-2 4 2-4 1zM37 58l6-2 6 2-6 1z", WHITE),
        placed(19, 37, flake),
        line("M34 29h0M50 31h0M32 46h0M9 51h0M52 42h0", WHITE, 1.9),
    )


def faces(serif: Lettering, sans: Lettering) -> dict[str, str]:
    """What is engraved on each tile, by its code."""

    def corner(mark: object, colour: str, x: float = 9.5) -> str:
        return element("g", sans.draw(str(mark), x, 11, 18, colour, 0.3), **{"class": "numeral"})

    designs = {}
    for n, numeral in enumerate("一二三四伍六七八九", 1):
        designs[f"{n}C"] = (
            serif.draw(numeral, 32.5, 21, 28.5, INK, 0.95)
            + serif.draw("萬", 31, 54.7, 36, RED, 0.5)
            + corner(n, RED)
        )
        designs[f"{n}D"] = circles(n) + corner(n, INK)
        designs[f"{n}B"] = bamboos(n) + corner(n, INK)
    for letter, wind in zip(WIND_LETTERS, "東南西北", strict=True):
        x = 13 if letter == "W" else 10.5
        designs[f"{letter}W"] = serif.draw(wind, 30, 46, 47, INK, 0.8) + corner(letter, RED, x)
    designs["RD"] = serif.draw("中", 30, 44, 52, RED, 1.6) + corner("R", RED, 10.5)
    designs["GD"] = serif.draw("發", 30, 46, 48, GREEN, 0.7) + corner("G", GREEN, 11)
    designs["WD"] = white_dragon() + corner("W", BLUE, 13) + corner("h", BLUE, 27)

    flowers = zip("梅蘭菊竹", (plum, orchid, chrysanthemum, bamboo_grove), strict=True)
    for n, (name, picture) in enumerate(flowers, 1):
        badge = placed(13.6, 13.6, beads(5.8, 5, 9.6, RED), disc(0, 0, 6, RED), turn=-90)
        title = sans.draw(str(n), 13.6, 13.3, 15.5, WHITE, 0.3) + serif.draw(
            name, 45, 13, 18, RED, 0.2
        )
        designs[f"{n}F"] = picture() + badge + title
    seasons = zip("春夏秋冬", (spring, summer, autumn, winter), strict=True)
    for n, (name, picture) in enumerate(seasons, 1):
        title = serif.draw(name, 45, 12.4, 17, BLUE, 0.3) + sans.draw(
            str(n), 10.5, 11, 18, BLUE, 0.3
        )
        designs[f"{n}S"] = picture() + title
    return designs


def rounded(*parts: str) -> str:
    return element("g", *parts, stroke_linecap="round", stroke_linejoin="round")


def write(name: str, parts: Iterable[str], **attributes: str) -> None:
    lines = (f"\n{part}" for part in (f"<!-- {CREDIT} -->", *parts, ""))
    svg = element("svg", *lines, xmlns="http://www.w3.org/2000/svg", **attributes)
    (STATIC / name).write_text(svg + "\n", encoding="utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(description="Draw the browser table's tiles and icon.")
    parser.add_argument("serif", type=Path, help="NotoSerifCJK-Bold.ttc, for Chinese characters")
    parser.add_argument("sans", type=Path, help="NotoSansCJK-Bold.ttc, for the corner marks")
    fonts = parser.parse_args()
    for path in (fonts.serif, fonts.sans):
        if not path.is_file():
            parser.error(f"there is no font at {path}")
    serif = Lettering(fonts.serif)
    designs = faces(serif, Lettering(fonts.sans))
    tiles = {code: FACE + designs[code] for code in CODES[:HIDDEN]} | {"back": BACK}
    symbols = (
        element("symbol", rounded(tile), id=f"t-{code}", viewBox="0 0 60 80")
        for code, tile in tiles.items()
    )
    write("tiles.svg", symbols)
    icon = rounded(FACE, serif.draw("中", 30, 38, 58, RED, 3))
    write("favicon.svg", [icon], viewBox="-10 0 80 80")


if __name__ == "__main__":
    main()
