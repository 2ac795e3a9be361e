"""The lessons as data: the form of the files in `lessons/`, and the walls that they stage."""

import tomllib
from collections import Counter
from functools import cache
from pathlib import Path
from typing import Literal

import cattrs
from attrs import Factory, frozen

from mjserver.rules.hand import HandRecord
from mjserver.rules.options import Options
from mjserver.rules.seeds import shuffled
from mjserver.rules.standing import Standing
from mjserver.rules.wall import SINGLY, Wall
from protocol.tiles import BONUS, PLAYING, parse_tiles
from webtable.messages import Json


@frozen
class Deal:
    """Hands that are given in part are filled up with other tiles."""

    south: str
    east: str = ""
    west: str = ""
    north: str = ""
    draws: str = ""
    loose: str = ""
    moves: str = ""
    """Played before the learner looks, in the words of `notation`. Passes are left out."""

    def record(self) -> HandRecord:
        texts = (self.east, self.south, self.west, self.north)
        hands = [[*parse_tiles(text)] for text in texts]
        draws, loose = parse_tiles(self.draws), parse_tiles(self.loose)
        named = Counter([*(tile for hand in hands for tile in hand), *draws, *loose])
        spare = shuffled([*(Counter([*PLAYING] * 4) - named).elements()], seed=1)
        dealt = [(hands[seat] or spare).pop(0) for seat in SINGLY]
        if any(hands):
            raise ValueError("a lesson's hand has too many tiles")
        bonus = [tile for tile in BONUS if not named[tile]]
        wall = Wall.from_tiles([*dealt, *draws, *spare, *bonus, *reversed(loose)], SINGLY)
        return HandRecord(Options(), Standing(), wall)


@frozen
class Step:
    """One task, which is whichever of `move`, `pick`, `tiles` and `answer` is given."""

    text: str
    ask: str
    right: str
    otherwise: str
    """Explains any wrong answer that neither the rules nor `wrong` explain."""
    wrong: dict[str, str] = Factory(dict)
    """By a move's word, or by a choice."""
    deal: str = ""
    """The name of a deal to start from. With none, the last step's hand goes on."""
    move: str = ""
    """A move's word, or any discard that is "waiting" or "safe" by the rules."""
    replies: str = ""
    """The other seats' claims on that move."""
    pick: Literal["pair", "pung", "chow", "dangerous"] | None = None
    tiles: str = ""
    """To be picked from the hand: `count` of these."""
    count: int = 1
    choices: tuple[str, ...] = ()
    answer: str = ""
    """What the rules are asked, to tell the right choice: "wait", "points", "score", or
    "pays E S" for what East pays South."""
    show: Literal["awards", "payments"] | None = None
    """The part of the result to put under the text."""


@frozen
class Lesson:
    title: str
    summary: str
    done: str
    deals: dict[str, Deal]
    steps: tuple[Step, ...]


@cache
def lessons() -> dict[str, Lesson]:
    """By id, in order. The file of a lesson is named NUMBER-ID.toml."""
    converter = cattrs.Converter(forbid_extra_keys=True)
    return {
        path.stem.partition("-")[2]: converter.structure(
            tomllib.loads(path.read_text("utf-8")), Lesson
        )
        for path in sorted(Path(__file__).with_name("lessons").glob("*.toml"))
    }


def catalogue() -> list[Json]:
    return [
        {"id": name, "title": each.title, "summary": each.summary, "done": each.done}
        | {"steps": len(each.steps)}
        for name, each in lessons().items()
    ]
