"""Bringing a client up to date, with only what its seat saw."""

from mjserver.rules.events import ClaimDenied, visible_to
from mjserver.rules.game import Game
from mjserver.rules.moves import Seat
from mjserver.wire.events import encode_event
from mjserver.wire.options import option_list
from mjserver.wire.setup import game_notice, new_hand_notice, rules_notices
from mjserver.wire.versions import protocol_of
from protocol import notices as nt
from protocol.codec import encode


def catch_up(
    game: Game, ids: tuple[int, ...], seat: Seat | None, manager: int, version: int, digest: str
) -> bytes:
    """The game as it stands, and the hand in play from its deal. `ids` are in player order."""
    record = game.hand.record() if game.hand else None
    options, standing = record.options if record else game.options, game.standing
    notices: list[nt.Notice] = [
        *rules_notices(options, standing),
        game_notice(standing, ids, min(version, protocol_of(options)), manager),
        nt.Progress(standing.hands, standing.rounds),
        *option_list(options),
    ]
    if record is None:
        return b"".join(map(encode, notices))
    if digest:
        notices.append(nt.SeedPromised(digest))
    notices.append(new_hand_notice(standing, ids))
    seated = standing.by_seat(ids)
    seen = (visible_to(seat, event) for event in record.events())
    events = [encode_event(e, seated) for e in seen if e and not isinstance(e, ClaimDenied)]
    return b"".join([*map(encode, notices), *events])
