"""docs/rules.md says what the code does."""

import re

from mjserver.rules.options import OPTIONS, Options
from mjserver.rules.sets.classical import items
from mjserver.rules.sets.classical.scoring import award_for
from mjserver.wire.versions import since
from tests.rules.staging import SOUTH, won
from tests.support.needs import ROOT

PAGE = (ROOT / "docs" / "rules.md").read_text(encoding="utf-8")


def rows(heading):
    section = PAGE.split(f"# {heading}\n")[1].split("\n#")[0]
    lines = re.findall(r"^\|(.*)\|$", section, re.MULTILINE)[2:]
    return [[cell.strip() for cell in line.split("|")] for line in lines]


def test_the_table_of_options():
    assert [row[:5] for row in rows("Options")] == [
        [f"`{o.name}`", o.kind, str(o.default), str(since(o.name) or "any"), o.meaning]
        for o in OPTIONS
    ]


def test_the_tables_of_scoring_items():
    names = {option.attribute: f"`{option.name}`" for option in OPTIONS}
    tested = items.EACH_PAIR + items.EACH_SET + items.BONUS_HANDS + items.ALL_HANDS
    tables = {
        "For every hand": [*items.SET_POINTS.values(), items.BONUS_TILE, *dict(tested)],
        "For the winner, and for losers under `LosersPurity`": dict(items.PURITY),
        "For the winner": dict(items.WINNER),
    }
    for heading, listed in tables.items():
        assert sorted(row[:2] for row in rows(heading)) == sorted(
            [item.name, names.get(item.worth) or award_for(item, Options()).worth]
            for item in listed
        )


def test_the_example_of_a_score():
    table = won("[RD RD RD] 999B 456B SW SW 78C", "draws 9C")
    assert f"```text\n{table.score(SOUTH).explain()}\n```" in PAGE
