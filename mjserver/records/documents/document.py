"""A document that has passed the checks of `accept`, and the game that it holds."""

from functools import cached_property

from attrs import frozen

from mjserver.records.documents import fields as fl
from mjserver.records.documents import jsontext, mjqr, our_part
from mjserver.records.documents.jsontext import Json
from mjserver.records.documents.rulesets import is_known, usual_ruleset
from mjserver.records.errors import error_context
from mjserver.records.session import GameSession
from mjserver.rules.hand import HandRecord
from mjserver.rules.options import Options
from mjserver.rules.ruleset import RuleSet
from mjserver.rules.sets.registry import DEFAULT_RULES, rule_set


@frozen(eq=False)
class Document:
    """An MJPF document. `data` is its JSON, with the fields that we do not know.

    Only `data`, `kind`, `view_only`, `json` and `code` are public.
    """

    data: Json
    envelope: fl.Envelope
    ours: fl.OurPart | None
    """None in a document from another app."""
    name: str
    """What errors call it."""

    @property
    def kind(self) -> fl.Kind:
        return self.envelope.kind

    @property
    def our_key(self) -> str:
        """The name of the object that `ours` was read from."""
        return fl.OUR_PARTS[self.envelope.our_capability or fl.CLASSICAL]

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
        return self.own_rules if self.envelope.our_capability == fl.RULES else DEFAULT_RULES

    @property
    def view_only(self) -> bool:
        return fl.VIEW_ONLY in self.envelope.capabilities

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
            session = our_part.read_game(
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
