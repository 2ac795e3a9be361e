"""The checks that make JSON into a `Document`."""

import re
from typing import Any, get_args

from attrs import evolve, frozen

from mjserver.records.documents import fields as fl
from mjserver.records.documents.converter import structure
from mjserver.records.documents.document import Document
from mjserver.records.documents.jsontext import Json, brief
from mjserver.records.documents.rulesets import is_known, tile_set
from mjserver.records.errors import RecordError, error_context
from mjserver.records.people import DEFAULT_TIER, TIERS

_MUST_REQUIRE = {"resume": fl.EVENT_LOG, "result": fl.RESULT, "tournament-bundle": fl.BUNDLE}
_OUR_MINOR = int(fl.SPEC.split(".")[1])
_SETTINGS = {"tier": (TIERS, DEFAULT_TIER), "mode": (get_args(fl.Mode), "play")}
_LONGEST_RULESET = 64


def accept(data: Any, name: str = "the document") -> Document:
    """The specification's checks, in its order, and then those of each field."""
    with error_context(name):
        later = _check_readable(data) > _OUR_MINOR
        envelope = structure(_with_known_settings(data) if later else data, fl.Envelope)
        _check_kind(envelope, data)
        ours = _read_ours(envelope, data)
        if ours is None:
            envelope = _with_tournament_settings(envelope, later)
        _check_ruleset(envelope.game.ruleset, later)
        _check_seats(envelope, ours)
        return Document(data, envelope, ours, name)


@frozen
class _Version:
    spec: str


@frozen
class _Needs:
    requires: list[str]


@frozen
class _OurVersion:
    version: int


def _check_readable(data: Any) -> int:
    """Returns its minor version."""
    if not isinstance(data, dict) or data.get("format") != "mjpf":
        raise RecordError('it is not an MJPF document: "format" is not "mjpf"')
    spec = structure(data, _Version).spec
    version = re.fullmatch(r"([0-9]{1,9})\.([0-9]{1,9})\.[0-9]+", spec)
    if not version:
        raise RecordError(f"spec must be MAJOR.MINOR.PATCH, not {brief(spec)}")
    if int(version[1]) != 1:
        raise RecordError(f"it is MJPF {spec[:40]}, and we read only major version 1")
    requires = structure(data, _Needs).requires
    if unknown := [entry for entry in requires if entry not in fl.CAPABILITIES]:
        raise RecordError(f"it requires what we do not have: {brief(unknown, 300)}")
    return int(version[2])


def _with_known_settings(data: Json) -> Json:
    """A later minor version may add tiers and modes, which we take as the default."""
    if not isinstance(game := data.get("game"), dict):
        return data
    defaults = {
        key: default
        for key, (known, default) in _SETTINGS.items()
        if isinstance(game.get(key), str) and game[key] not in known
    }
    return data | {"game": game | defaults}


def _check_ruleset(ruleset: str, later: bool) -> None:
    may_be_new = later and ruleset.isprintable() and 0 < len(ruleset) <= _LONGEST_RULESET
    if not (is_known(ruleset) or may_be_new):
        known = ", ".join(get_args(fl.Ruleset))
        raise RecordError(f"game.ruleset must be one of {known}, not {brief(ruleset)}")


def _check_kind(envelope: fl.Envelope, data: Json) -> None:
    kind, requires = envelope.kind, envelope.requires
    if (needed := _MUST_REQUIRE.get(kind)) and needed not in requires:
        raise RecordError(f'a {kind} must have "{needed}" in requires')
    if envelope.tournament is not None and kind != fl.BUNDLE:
        raise RecordError(f"tournament belongs only on a tournament-bundle, not on a {kind}")
    carried = {"resume": "events", "result": "result", fl.BUNDLE: "tournament"}.get(kind)
    if carried and data.get(carried) is None:
        raise RecordError(f"{carried} is missing")
    if envelope.events and kind in ("deal", fl.BUNDLE):
        raise RecordError(f"events do not belong on a {kind}")
    if envelope.events and fl.EVENT_LOG not in envelope.capabilities:
        raise RecordError(f'events need the capability "{fl.EVENT_LOG}"')


def _read_ours(envelope: fl.Envelope, data: Json) -> fl.OurPart | None:
    if (capability := envelope.our_capability) is None:
        return None
    if fl.OUR_PARTS.keys() <= envelope.capabilities:
        raise RecordError(f'it cannot have both "{fl.CLASSICAL}" and "{fl.RULES}"')
    if capability == fl.RULES and not is_known(envelope.game.ruleset):
        raise RecordError(f"game.ruleset {brief(envelope.game.ruleset)} needs a newer mjserver")
    if (key := fl.OUR_PARTS[capability]) not in data:
        raise RecordError(f"{key} is missing")
    version = structure(data[key], _OurVersion, key).version
    if version != fl.OUR_PART_VERSION:
        raise RecordError(f"{key}.version is {brief(version)}, which needs a newer mjserver")
    return structure(data[key], fl.OurPart, key)


def _with_tournament_settings(envelope: fl.Envelope, later: bool) -> fl.Envelope:
    """A foreign bundle's own rule set and tier, where it has them under the keys that we use."""
    given = envelope.tournament or {}
    known = {"ruleset": get_args(fl.Ruleset), "tier": TIERS}
    changes = {key: given[key] for key, values in known.items() if given.get(key) in values}
    if later and isinstance(given.get("ruleset"), str):
        changes["ruleset"] = given["ruleset"]
    return evolve(envelope, game=evolve(envelope.game, **changes))


def _check_seats(envelope: fl.Envelope, ours: fl.OurPart | None) -> None:
    game = envelope.game
    for key, seat in (("humanSeat", game.human_seat), ("recordSeat", game.record_seat)):
        if seat >= game.seats:
            raise RecordError(f"game.{key} must be from 0 to {game.seats - 1}, not {seat}")
    tile_set(envelope)
    if envelope.kind != "resume" and not (ours and envelope.kind == "result"):
        return
    if ours and game.seats != 4:
        raise RecordError(f"game.seats must be 4 in a game of ours, not {game.seats}")
    taken_over = game.human_seat != game.record_seat or game.branch_point_index
    if taken_over and fl.BRANCH not in envelope.requires:
        raise RecordError(f'a seat is taken over, so it must have "{fl.BRANCH}" in requires')
    if game.branch_point_index > len(envelope.events or ()):
        raise RecordError("game.branchPointIndex is past the end of events")
