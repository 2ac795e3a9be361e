"""docs/rules.md says what the code does."""

import re

import pytest

from mjserver.rules import classical_table
from mjserver.rules.options import OPTIONS, Options
from mjserver.rules.sets.classical.scoring import award_for
from mjserver.rules.sets.registry import RULE_SETS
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
    tables = {
        "For every hand": classical_table.EVERY_HAND,
        "For bonus tiles": classical_table.BONUS,
        "For the winner, and for losers under `LosersPurity`": classical_table.PURITY,
        "For the winner": classical_table.WINNER,
    }
    for heading, items in tables.items():
        worths = [award_for(item, Options()).worth or "nothing" for item in items]
        assert rows(heading) == [
            [item.name, f"`{item.option}`", worth, item.meaning, f"`{item.example}`"]
            for item, worth in zip(items, worths, strict=True)
        ]


def test_the_example_of_a_score():
    game = won("[RD RD RD] 999B 456B SW SW 78C", "draws 9C")
    assert f"```text\n{game.score(SOUTH).explain()}\n```" in PAGE


@pytest.mark.parametrize(
    "rules", [r for r in RULE_SETS.values() if r.automatic], ids=lambda r: r.id
)
def test_each_rule_set_is_listed_and_its_page_has_its_options(rules):
    assert f"(rules/{rules.id}.md) | {rules.summary} |" in PAGE
    page = (ROOT / "docs" / "rules" / f"{rules.id}.md").read_text(encoding="utf-8")
    listed = re.findall(
        r"(?m)^\| `(\w+)` \| (\d+) \| [^|]* \| (.*) \|$", page.split("## Options")[1]
    )
    offered = [option for option in rules.options.offered if not option.name.startswith("Timeout")]
    assert listed == [(option.name, str(option.default), option.meaning) for option in offered]
