"""Events in plain words, for errors, listings and replays."""

from mjserver.rules import events as ev
from mjserver.rules import moves as mv
from protocol.tiles import CODES, HIDDEN, WIND_NAMES, format_tiles

_CLAIMS = {mv.Chow: "a chow", mv.Pung: "a pung", mv.Kong: "a kong", mv.MahJong: "mah-jong"}


def describe(event: ev.Event) -> str:
    """One clause, such as "South discards 5B"."""
    match event:
        case ev.Settled():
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
            return f"discards {CODES[event.tile]}{' with Original Call' * event.calling}"
        case ev.KongDeclared(annexed=True):
            return f"adds {CODES[event.tile]} to a pung"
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
