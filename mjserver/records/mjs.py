"""The reference's saves and hand histories: a game as the notices that told of it."""

import re
from collections.abc import Sequence

from attrs import evolve, frozen

from mjserver.records.documents import classical, jsontext
from mjserver.records.documents import fields as fl
from mjserver.records.documents.shape import Seed, unstructure
from mjserver.records.saved import Person, RecordError, SavedGame, Tier
from mjserver.rules import events as ev
from mjserver.rules.hand import HandRecord
from mjserver.rules.options import Options
from mjserver.rules.standing import Standing
from mjserver.rules.wall import FULL_SIZE
from mjserver.wire.events import notice_for
from mjserver.wire.setup import game_notice, new_hand_notice, option_list
from protocol import notices as nt
from protocol.codec import encode
from protocol.framing import MAX_NOTICE_BYTES
from protocol.tiles import HIDDEN

MAX_LINES = 20_000

_OURS = "mjserver game "
_ROUNDS = re.compile(r"CompletedRounds\s+([0-9]{1,9})")
_Lines = Sequence[tuple[int, nt.Notice]]


@frozen
class _Extras:
    """What the format has no line for. It rides in a comment, which the reference passes over."""

    classical: fl.Classical
    seed: Seed | None = None
    tier: Tier | None = None
    training: bool = False
    human: fl.OneOfFour | None = None


def looks_like_mjs(data: bytes) -> bool:
    return bool(re.search(rb"(?m)^[ \t]*(Player|Game)[ \t]+[0-9]", data[:MAX_NOTICE_BYTES]))


def write_mjs(saved: SavedGame) -> bytes:
    """The game as it stands. The format has no place for its earlier hands."""
    game = saved.game
    return _write(saved, game.hand.record() if game.hand else None, game.standing)


def write_hand_history(saved: SavedGame) -> bytes:
    history = saved.game.history
    if not history:
        raise RecordError("the game has no finished hand on record")
    last = history[-1]
    game = evolve(saved.game, options=last.options, standing=last.standing, hand=None, over=False)
    return _write(evolve(saved, game=game), last, last.standing)


def _write(saved: SavedGame, record: HandRecord | None, standing: Standing) -> bytes:
    people = saved.people or tuple(Person(n + 1, "") for n in range(4))
    ids = [person.id for person in people]
    options = record.options if record else saved.game.options
    robots = [fl.PlayerFields(person.id, robot=person.robot) for person in people]
    seed = record.wall.seed if record else None
    extras = _Extras(
        evolve(classical.write_setup(saved), players=robots),
        None if seed is None else Seed(seed),
        *(saved.tier, saved.training, saved.human),
    )
    notices: list[nt.Notice] = [
        *(nt.Player(p.id, p.name or f"Player {p.id}") for p in standing.by_seat(people)),
        game_notice(standing, ids, options.protocol, saved.manager),
        nt.Comment(f"CompletedRounds {standing.rounds:6d}"),
        nt.Comment(_OURS + jsontext.canonical(unstructure(extras)).decode()),
        *option_list(options, include_disabled=True),
    ]
    if record:
        # The reference reads a wall only if it has 144 places.
        notices.append(nt.Wall(tuple(record.wall.tiles.ljust(FULL_SIZE, bytes([HIDDEN])))))
        notices.append(new_hand_notice(standing, ids))
        seated = standing.by_seat(ids)
        notices += [
            notice_for(e, seated) for e in record.events() if not isinstance(e, ev.ClaimDenied)
        ]
    return b"".join(map(encode, notices))


def read_mjs(data: bytes, base: Options) -> SavedGame:
    """`base` gives the options that the file does not. The hand is replayed through the rules."""
    raise RecordError("this version cannot read .mjs files")
