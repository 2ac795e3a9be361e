"""The options of Chinese Classical that xmj does not have."""

from mjserver.rules.option import Option

HOUSE_RULES = (
    Option("MinimumScore", 0, "nat", "the least that a hand must score to go out"),
    Option("MaxChows", 4, "nat", "the most chows that a hand may have", most=4),
)
