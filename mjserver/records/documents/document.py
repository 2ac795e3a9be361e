"""A document that has passed the reader's checks, and the game that it holds."""

import re
from functools import cached_property
from typing import Any, get_args

from attrs import evolve, frozen

from mjserver.records.disk import error_context
from mjserver.records.documents import classical, jsontext, mjqr
from mjserver.records.documents import fields as fl
from mjserver.records.documents.converter import structure
from mjserver.records.documents.jsontext import Json, brief
from mjserver.records.documents.rulesets import is_known, tile_set, usual_ruleset
from mjserver.records.errors import RecordError
from mjserver.records.people import DEFAULT_TIER, TIERS
from mjserver.records.session import GameSession
from mjserver.rules.hand import HandRecord
from mjserver.rules.options import Options
from mjserver.rules.ruleset import RuleSet
from mjserver.rules.sets.registry import DEFAULT_RULES, rule_set

_MUST_REQUIRE = {"resume": fl.EVENT_LOG, "result": fl.RESULT, "tournament-bundle": fl.BUNDLE}
_OUR_MINOR = int(fl.SPEC.split(".")[1])
_SETTINGS = {"tier": (TIERS, DEFAULT_TIER), "mode": (get_args(fl.Mode), "play")}
_LONGEST_RULESET = 64


@frozen(eq=False)
class Document:
    """An MJPF document. `data` is its JSON, with the fields that we do not know.

    Only `data`, `kind`, `view_only`, `json` and `code` are public.
    """

    data: Json
    envelope: fl.Envelope
    ours: fl.Classical | None
    """None in a document from another app."""
    name: str
    """What errors call it."""

    @property
    def kind(self) -> fl.Kind:
        return self.envelope.kind

    @property
    def our_key(self) -> str:
        """The name of the object that `ours` was read from."""
        return fl.OUR_PARTS[_our_capability(self.envelope) or fl.CLASSICAL]

    @property
    def own_rules(self) -> RuleSet | None:
        """The rule set that `game.ruleset` names, if we know it."""
        ruleset = self.envelope.game.ruleset
        return rule_set(ruleset) if is_known(ruleset) else None

    @property
    def our_rules(self) -> RuleSet | None:
        """The rule set that `ours` is for."""
        if self.ours is None:
            return None
        return self.own_rules if _our_capability(self.envelope) == fl.RULES else DEFAULT_RULES

    @property
    def view_only(self) -> bool:
        return fl.VIEW_ONLY in (*self.envelope.requires, *self.envelope.uses)

    @property
    def is_branch(self) -> bool:
        return self.kind == "resume" and fl.BRANCH in self.envelope.requires

    @property
    def has_play(self) -> bool:
        """Whether it records a game, which only our own resumes and results do."""
        return self.ours is not None and self.kind in ("resume", "result")

    @cached_property
    def hands(self) -> tuple[HandRecord, ...]:
        """The recorded hands, for playback; the last may be unfinished. A deal has none."""
        return tuple(self.recorded().game.records()) if self.has_play else ()

    def json(self) -> str:
        """The text of an .mjpf file."""
        return jsontext.readable(self.data).decode()

    def code(self) -> str:
        """The MJQR text."""
        return mjqr.deflate(jsontext.canonical(self.without_owners()))

    def without_owners(self) -> Json:
        """Its JSON for sharing: who may load a save is the business of its server alone."""
        if not (self.ours and self.ours.owners):
            return self.data
        ours = {key: value for key, value in self.data[self.our_key].items() if key != "owners"}
        return self.data | {self.our_key: ours}

    def recorded(self, events: int | None = None) -> GameSession:
        """The game that it records, replayed to the end of its log or through that many events.

        This is for showing. `load.game_to_play` says whether the game may be continued.
        """
        assert self.has_play and self.ours is not None and self.our_rules is not None
        fields, log = self.envelope.game, self.envelope.events or []
        with error_context(self.name):
            session = classical.read_game(
                self.ours, self.our_rules.options, fields.seed, log[:events]
            )
        assert self.ours.standing is not None
        session.tier, session.training = fields.tier, fields.mode == "training"
        session.human = (self.ours.standing.dealer + fields.human_seat) % 4
        session.mjpf_ruleset = self.ruleset_to_keep(session.game.options)
        return session

    def ruleset_to_keep(self, options: Options) -> str | None:
        """Its `ruleset`, if that says more than which tiles these options use."""
        ruleset = self.envelope.game.ruleset
        implied = (self.ours or is_known(options.rules)) and ruleset == usual_ruleset(options)
        return ruleset if is_known(ruleset) and not implied else None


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
    if envelope.events and fl.EVENT_LOG not in (*requires, *envelope.uses):
        raise RecordError(f'events need the capability "{fl.EVENT_LOG}"')


def _our_capability(envelope: fl.Envelope) -> str | None:
    return next((c for c in fl.OUR_PARTS if c in (*envelope.requires, *envelope.uses)), None)


def _read_ours(envelope: fl.Envelope, data: Json) -> fl.Classical | None:
    if (capability := _our_capability(envelope)) is None:
        return None
    if fl.OUR_PARTS.keys() <= {*envelope.requires, *envelope.uses}:
        raise RecordError(f'it cannot have both "{fl.CLASSICAL}" and "{fl.RULES}"')
    if capability == fl.RULES and not is_known(envelope.game.ruleset):
        raise RecordError(f"game.ruleset {brief(envelope.game.ruleset)} needs a newer mjserver")
    if (key := fl.OUR_PARTS[capability]) not in data:
        raise RecordError(f"{key} is missing")
    version = structure(data[key], _OurVersion, key).version
    if version != fl.CLASSICAL_VERSION:
        raise RecordError(f"{key}.version is {brief(version)}, which needs a newer mjserver")
    return structure(data[key], fl.Classical, key)


def _with_tournament_settings(envelope: fl.Envelope, later: bool) -> fl.Envelope:
    """A foreign bundle's own rule set and tier, where it has them under the keys that we use."""
    given = envelope.tournament or {}
    known = {"ruleset": get_args(fl.Ruleset), "tier": TIERS}
    changes = {key: given[key] for key, values in known.items() if given.get(key) in values}
    if later and isinstance(given.get("ruleset"), str):
        changes["ruleset"] = given["ruleset"]
    return evolve(envelope, game=evolve(envelope.game, **changes))


def _check_seats(envelope: fl.Envelope, ours: fl.Classical | None) -> None:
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
