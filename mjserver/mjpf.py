"""MJPF for programs: read documents, make others from them, and write them as text, codes or QR.

Hands are numbered from 1, and the default is the latest. Seats are 0 to 3 from East. Whatever
cannot be read or made raises `RecordError`, whose message is one line. docs/mjpf.md has examples.
"""

from collections.abc import Mapping
from typing import Literal

from attrs import evolve

from mjserver.records.documents import write
from mjserver.records.documents.document import Document
from mjserver.records.documents.editing import deal_of, one_hand, view_only
from mjserver.records.documents.fields import Ruleset
from mjserver.records.documents.load import check, game_of
from mjserver.records.documents.our_part import read_options
from mjserver.records.documents.rulesets import rules_of_deal, ruleset_tiles
from mjserver.records.errors import RecordError, error_context
from mjserver.records.people import DEFAULT_TIER, Tier
from mjserver.records.qr import MAX_QR_BYTES, draw
from mjserver.records.session import mjpf_draws
from mjserver.records.sources import read_document
from mjserver.rules.options import Options

__all__ = [
    "MAX_QR_BYTES",
    "Document",
    "RecordError",
    "branch",
    "challenge",
    "check",
    "deal",
    "deal_of",
    "one_hand",
    "qr",
    "read",
    "result",
    "tournament",
    "view_only",
]


def read(content: bytes | str, name: str = "the document") -> Document:
    """The document in JSON, an MJQR code, a PNG or JPEG of a QR code, or an .mjs save.

    `content` is never taken for a path. Errors start with `name`.
    """
    data = content.encode(errors="replace") if isinstance(content, str) else content
    return read_document(data, name)


def qr(document: Document, kind: Literal["png", "svg", "text"] = "png") -> bytes:
    """The document's QR code. Its MJQR code must not be longer than `MAX_QR_BYTES`."""
    return draw(document.code(), kind)


def deal(
    seed: int | None = None,
    *,
    options: Mapping[str, int] | None = None,
    rules: str | None = None,
    ruleset: Ruleset | None = None,
    tier: Tier = DEFAULT_TIER,
    training: bool = False,
    seat: int = 0,
) -> Document:
    """A deal, from a random seed if none is given. `options` are game options, by name.

    `rules` is the id of its rule set. `ruleset` only names whose tiles a Classical deal has.
    """
    usual = rules_of_deal(rules, ruleset).options
    if ruleset:
        usual = evolve(usual, flowers=ruleset_tiles(ruleset).bonus)
    chosen = _with(options, usual)
    if ruleset and chosen.flowers != usual.flowers:
        raise RecordError(f"the option Flowers does not suit the tiles of {ruleset}")
    return write.deal(
        seed, options=chosen, ruleset=ruleset, tier=tier, training=training, seat=seat
    )


def _with(values: Mapping[str, int] | None, usual: Options) -> Options:
    return read_options({**mjpf_draws(usual), **(values or {})}, usual, "options")


def tournament(
    seed: int | None = None,
    *,
    matches: int,
    rules: str | None = None,
    options: Mapping[str, int] | None = None,
    tier: Tier = DEFAULT_TIER,
    training: bool = False,
    seat: int = 0,
) -> Document:
    """A bundle of whole games, whose walls all follow from one seed."""
    chosen = _with(options, rules_of_deal(rules, None).options)
    return write.tournament(seed, matches, options=chosen, tier=tier, training=training, seat=seat)


def result(save: Document, hand: int | None = None, *, seat: int | None = None) -> Document:
    """How a finished hand, or by default a finished game, went for the person or for `seat`."""
    session = game_of(save)
    with error_context(save.name):
        return write.result(session, hand, seat=seat)


def challenge(save: Document, hand: int | None = None, *, seat: int | None = None) -> Document:
    """The deal of a finished hand, with what the person, or `seat`, gained as the score to beat."""
    session = game_of(save)
    with error_context(save.name):
        return write.challenge(session, hand, seat=seat)


def branch(save: Document, hand: int | None = None, *, at: int, seat: int) -> Document:
    """A hand in which whoever opens it takes over `seat`, just before event `at` of its log."""
    session = game_of(save)
    with error_context(save.name):
        return write.branch(session, at, seat, hand)
