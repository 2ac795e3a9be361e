"""The scoring table as the page gets it, and the glossary."""

import re

import pytest

from mjserver.records.presets import presets
from mjserver.rules.sets.registry import RULE_SETS, rule_set
from mjserver.score import score_hand
from protocol.tiles import CODES, NAMES, TILE_BY_CODE, WIND_NAMES
from webtable.glossary import glossary
from webtable.lookup import CIRCUMSTANCES, scoring_table

TABLES = [
    *((rules, {}) for rules in RULE_SETS),
    *(("classical", values) for _, values in presets().values()),
    ("classical", {"SevenPairs": 1, "NoChows": 20_000, "ConcealedAlmost": 6, "Flowers": 0}),
    ("hongkong", {"Flowers": 0, "Limit": 8}),
    ("taiwanese16", {"AllChows": 1, "Flowers": 0}),
    ("mcr", {"MixedKongs": 6, "Flowers": 0}),
]
CODE = dict(zip(NAMES, CODES, strict=True))
_SAID = {
    "seat": r"The player is (\w+)",
    "round": r"It is the (\w+) round",
    "streak": r"East has already won (\d+) times in a row",
    "indicator": r"The dora indicator is (.*)",
}


def as_pictured(example, rules, options):
    """Scores the tiles and the words that a reader is shown."""
    sets = [("[%s]" if m["exposed"] else "{%s}") % " ".join(m["tiles"]) for m in example["melds"]]
    held = [code for group in example["in_hand"] for code in group]
    tiles = [*sets, *held, *example["bonus"], *(f"+{t}" for t in example["winning"])]
    how = {name: True for name, words in CIRCUMSTANCES.items() if words in example["how"]}
    if "Won by robbing a bonus tile" in example["how"]:
        how["robbed"] = True
    for name, pattern in _SAID.items():
        for said in re.findall(pattern, "\n".join(example["how"])):
            how[name] = said if said in WIND_NAMES else int(said) if said.isdigit() else CODE[said]
    assert len(how) == len(example["how"])
    return score_hand(" ".join(tiles), rules, options, **how)


@pytest.mark.parametrize(("rules", "options"), TABLES)
def test_each_pictured_example_earns_its_item_at_the_worth_beside_it(rules, options):
    items = scoring_table(rule_set(rules).options.changed(options))["items"]
    assert items
    for item in items:
        answer = as_pictured(item["example"], rules, options)
        earned = [(each["name"], each["worth"]) for each in answer["items"]]
        assert (item["name"], item["worth"].split(",")[0]) in earned
        assert answer["summary"] == item["example"]["summary"]


def test_the_table_follows_the_options():
    def items(**values):
        table = scoring_table(rule_set("classical").options.changed(values))
        return {item["name"]: item for item in table["items"]}

    assert items(NoChows=20_000)["No chows"]["worth"] == "2 doubles"
    assert "No chows" not in items(NoChows=0)
    assert "Seven pairs" in items(SevenPairs=1).keys() - items().keys()
    assert "this table allows" in items(MaxChows=0)["Going out"]["example"]["why_not"]


def test_each_spelling_has_one_meaning_and_each_picture_real_tiles():
    terms = glossary().values()
    forms = [form for term in terms for form in term["forms"]]
    assert len(forms) == len(set(forms))
    assert all(re.fullmatch(r"[a-z' -]+", form) for form in forms)  # the page makes them a pattern
    assert {code for term in terms for code in term["tiles"]} <= TILE_BY_CODE.keys()
