"""The options of Chinese Classical that xmj does not have."""

from mjserver.rules.classical_table import ITEMS
from mjserver.rules.option import Option

HOUSE_RULES = (
    Option("MinimumScore", 0, "nat", "the least that a hand must score to go out"),
    Option("MaxChows", 4, "nat", "the most chows that a hand may have", most=4),
    *(
        Option(item.option, item.worth, "score", f"worth of {item.name}")
        for item in ITEMS.values()
        if isinstance(item.worth, int)
    ),
)
