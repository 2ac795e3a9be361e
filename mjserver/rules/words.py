"""Events in plain words, for errors, listings and replays."""

from mjserver.rules import events as ev
from mjserver.rules import moves as mv
from mjserver.rules.sets.registry import DEFAULT_RULES
from protocol.tiles import BONUS, CODES, HIDDEN, WIND_NAMES, format_tiles

_CLAIMS = {mv.Chow: "a chow", mv.Pung: "a pung", mv.Kong: "a kong", mv.MahJong: "mah-jong"}


def describe(event: ev.Event, call: str = DEFAULT_RULES.call) -> str:
    """One clause, such as "South discards 5B". `call` is the rule set's."""
    match event:
        case ev.IndicatorShown():
            return f"the dora indicator is {CODES[event.tile]}"
        case ev.Discarded(calling=True):
            return f"{WIND_NAMES[event.seat]} {_action(event)} with {call}"
        case ev.Settled() | ev.Paid():
            changes = zip(WIND_NAMES, event.changes, strict=False)
            return "the hand is settled: " + ", ".join(f"{n} {c:+}" for n, c in changes)
        case ev.WashedOut():
            return "the hand is abandoned" if event.abandoned else "the hand is a wash-out"
        case ev.OptionSet():
            return f"{event.name} is set to {event.value}"
    return f"{WIND_NAMES[event.seat]} {_action(event)}"


def _action(event: ev.Event) -> str:
    match event:
        case ev.Drew():
            tile = "a tile" if event.tile == HIDDEN else CODES[event.tile]
            return f"draws {tile}{' from the dead wall' * event.loose}"
        case ev.BonusDeclared():
            return f"declares {CODES[event.tile]}"
        case ev.OpeningFinished():
            return "has no more to declare"
        case ev.Discarded():
            return f"discards {CODES[event.tile]}"
        case ev.KongDeclared(annexed=True):
            return f"adds {CODES[event.tile]} to a pung"
        case ev.KongDeclared() if event.tile == HIDDEN:
            return "declares a concealed kong, face down"
        case ev.KongShown():
            return f"turns over a kong of {CODES[event.tile]}"
        case ev.BonusOffered():
            return f"waits to see whether {CODES[event.tile]} is robbed"
        case ev.KongDeclared():
            return f"declares a concealed kong of {CODES[event.tile]}"
        case ev.Passed():
            return "runs out of time" if event.timed_out else "passes"
        case ev.Claimed():
            return f"claims {_CLAIMS[event.claim.__class__]}"
        case ev.ClaimDenied():
            return "is outranked"
        case ev.ChowGranted():
            return f"must place {CODES[event.tile]} in a chow"
        case ev.Took():
            return f"takes {CODES[event.tile]} for a {event.shape.value}"
        case ev.DangerAnnounced():
            return f"gave a dangerous tile{', having no choice' * event.no_choice}"
        case ev.WentOut(robbed=True) if event.tile in BONUS:
            return f"goes out by robbing {CODES[event.tile]}"
        case ev.WentOut(robbed=True):
            return f"goes out by robbing the kong of {CODES[event.tile]}"
        case ev.WentOut():
            return f"goes out on {'the discard' if event.tile == HIDDEN else CODES[event.tile]}"
        case ev.Formed():
            return f"shows a concealed {event.shape.value} of {CODES[event.tile]}"
        case ev.WondersShown():
            return "shows Thirteen Unique Wonders"
        case ev.TilesShown():
            return f"shows {format_tiles(event.tiles)}"
        case ev.Scored():
            return f"scores {event.score}"
        case ev.TileSwapped():
            return f"swaps {CODES[event.old]} for {CODES[event.new]}"
    raise AssertionError(event)
