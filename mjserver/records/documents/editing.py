"""Documents made from documents, keeping the fields that we do not know."""

from mjserver.records.documents import fields as fl
from mjserver.records.documents import write
from mjserver.records.documents.accept import accept
from mjserver.records.documents.document import Document
from mjserver.records.documents.jsontext import Json
from mjserver.records.documents.load import game_of, refuse_view_only
from mjserver.records.errors import RecordError, error_context


def view_only(document: Document) -> Document:
    """The document to watch and not to continue. It is for sharing, so it loses any names."""
    requires = sorted({*document.envelope.requires, fl.VIEW_ONLY})
    data: Json = {**document.without_owners(), "requires": requires}
    if document.ours and document.ours.players:
        players = [_without(player, "name") for player in data[document.our_key]["players"]]
        data[document.our_key] = {**data[document.our_key], "players": players}
    return accept(data, document.name)


def one_hand(document: Document, hand: int | None = None) -> Document:
    """A resume of one of the document's hands, with no names."""
    if not document.has_play:
        raise RecordError(f"{document.name}: it records no hands to choose from")
    session, old = document.recorded(), document.data
    with error_context(document.name):
        new = write.position(session, hand).data
    data = _without(old, "result") | new | {"game": old["game"] | new["game"]}
    data["uses"] += [entry for entry in old["uses"] if entry not in fl.CAPABILITIES]
    alone = accept(data, document.name)
    return view_only(alone) if document.view_only else alone


def deal_of(document: Document, hand: int | None = None) -> Document:
    """The deal of one of its hands. Another app's deal stays that app's."""
    if document.ours or hand or document.kind == fl.BUNDLE:
        session = game_of(document)
        with error_context(document.name):
            return write.deal_of(session, hand)
    refuse_view_only(document)
    old, capabilities = document.data, document.envelope.capabilities
    uses = [fl.BONUS_TILES] if fl.BONUS_TILES in capabilities else []
    game = old["game"] | {"recordSeat": old["game"]["humanSeat"], "branchPointIndex": 0}
    changes = {"kind": "deal", "requires": [], "uses": uses, "game": game}
    return accept(_without(old, "events", "result") | changes, document.name)


def with_game_fields(document: Document, changes: Json) -> Document:
    return accept(document.data | {"game": document.data["game"] | changes}, document.name)


def _without(fields: Json, *keys: str) -> Json:
    return {key: value for key, value in fields.items() if key not in keys}
