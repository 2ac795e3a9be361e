"""Which tiers of robot really differ under a game's rules, and who plays for the others."""

from mjserver.records.people import TIERS, Tier
from mjserver.rules.options import Options
from mjserver.rules.sets.registry import rule_set


def limits_chows(options: Options) -> bool:
    chows = options.offered.get("MaxChows")
    return chows is not None and options.value_of(chows.name) < chows.default


def any_complete_hand_wins(options: Options) -> bool:
    return not limits_chows(options) and not rule_set(options.rules).minimum(options)


def tiers_played(options: Options) -> dict[Tier, Tier]:
    """For each tier's name, the tier that plays. Offer only those that play for themselves."""
    played = {tier: tier for tier in TIERS}
    if not any_complete_hand_wins(options):
        # Playing for speed alone would chase hands that cannot win.
        return played | {"moderate": "basic", "wizard": "veryGood"}
    return played if rule_set(options.rules).known_to_xmj else played | {"wizard": "veryGood"}
