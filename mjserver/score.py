"""Score a hand of real tiles from Python, as `mj-score --json` does. See docs/score.md."""

from collections.abc import Mapping
from typing import Any

from mjserver.rules.circumstances import Circumstances
from mjserver.rules.option import OptionError
from mjserver.rules.real_tiles import score_real_tiles
from mjserver.rules.sets.registry import DEFAULT_RULES, UnknownRules, rule_set
from mjserver.rules.written import HandError

__all__ = ["HandError", "score_hand"]


def score_hand(
    hand: str,
    rules: str = DEFAULT_RULES.id,
    options: Mapping[str, int] | None = None,
    **circumstances: Any,
) -> dict[str, Any]:
    """The `score` of a hand, whether it `wins`, its `items` and its `payments`.

    The keywords are the flags of `mj-score`, such as ``seat="S"`` or ``last_tile=True``.
    Raises `HandError`, a `ValueError` whose message names what is wrong.
    """
    try:
        in_force = rule_set(rules).options.changed(options or {})
    except (UnknownRules, OptionError) as error:
        raise HandError(str(error)) from None
    return score_real_tiles(hand, Circumstances(**circumstances), in_force).as_json()
