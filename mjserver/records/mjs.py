"""The reference's saves and hand histories: a game as the notices that told of it."""

import io
import re
from collections.abc import Iterator, Sequence
from typing import cast

from attrs import Factory, define, evolve, frozen

from mjserver.records.documents import fields as fl
from mjserver.records.documents import jsontext, our_part
from mjserver.records.documents.converter import Seed, structure, unstructure
from mjserver.records.errors import RecordError, error_context
from mjserver.records.people import MAX_ID, MAX_NAME, Person, Tier
from mjserver.records.session import GameSession
from mjserver.rules import events as ev
from mjserver.rules.hand import HandRecord
from mjserver.rules.option import OptionError
from mjserver.rules.options import Options
from mjserver.rules.position import Phase, Position
from mjserver.rules.replay import BadEvent, replay
from mjserver.rules.result import Figures
from mjserver.rules.sets.registry import rule_set
from mjserver.rules.standing import LONGEST_RUN, Standing
from mjserver.rules.wall import BY_FOURS, DEALT, FULL_SIZE, SINGLY, Wall, WallError
from mjserver.rules.words import describe
from mjserver.wire.events import event_for, notice_for
from mjserver.wire.options import option_list
from mjserver.wire.setup import game_notice, new_hand_notice, read_game_notice
from mjserver.wire.versions import at_protocol, protocol_of
from protocol import notices as nt
from protocol.codec import VERSION, ProtocolError, encode
from protocol.framing import MAX_NOTICE_BYTES, Framer
from protocol.tiles import HIDDEN

MAX_LINES = 20_000

_OURS = "mjserver game "
_ROUNDS = re.compile(r"CompletedRounds\s+([0-9]{1,9})")
# With no line end, only a line whose last field has a fixed width is known to be whole.
_WHOLE_LAST_LINE = re.compile(
    rb"Player(Draws(Loose)? \d+ \w\w|Discards \d+ \w\w \d+ \d|DoesntClaim \d+ \d+ \d)\s*"
    rb"|GameOption 0 End .* (end of option list|no more options)\s*"
)
_NOT_PLAY = (
    *(nt.Comment, nt.Pause, nt.PlayerReady, nt.StartPlay, nt.StopPlay, nt.GameOver),
    *(nt.Message, nt.ChangeManager, nt.Player, nt.StateSaved),
)
_Lines = Sequence[tuple[int, nt.Notice]]


@frozen
class _Extras:
    """What the format has no line for. It rides in a comment, which the reference passes over."""

    classical: fl.OurPart
    """Files hold this name."""
    seed: Seed | None = None
    tier: Tier | None = None
    training: bool = False
    human: fl.OneOfFour | None = None
    revision: fl.Count = 1
    """Of the rules by which the file's hand was scored."""
    ruleset: fl.Ruleset | None = None


def looks_like_mjs(data: bytes) -> bool:
    return bool(re.search(rb"(?m)^[ \t]*(Player|Game)[ \t]+[0-9]", data[:MAX_NOTICE_BYTES]))


def has_game_line(data: bytes) -> bool:
    return bool(re.search(rb"(?m)^[ \t]*Game([ \t]+[0-9]+){4}", data[:MAX_NOTICE_BYTES]))


def write_mjs(session: GameSession) -> bytes:
    """The game as it stands. The format has no place for its earlier hands."""
    game = session.game
    return _write(session, game.hand.record() if game.hand else None, game.standing)


def write_hand_history(session: GameSession) -> bytes:
    """The last finished hand. As in the reference's, the Game line has the seats before it."""
    if not session.game.history:
        raise RecordError("the game has no finished hand on record")
    before, last = session.game.history[-2:][0].standing, session.game.history[-1]
    seats = last.standing
    if before.dealer != seats.dealer:
        run = before.east_wins if before.rounds == seats.rounds else 0
        seats = evolve(seats, dealer=before.dealer, east_wins=run)
    game = evolve(session.game, options=last.options, standing=last.standing, hand=None, over=False)
    return _write(evolve(session, game=game), last, seats)


def _write(session: GameSession, record: HandRecord | None, seats: Standing) -> bytes:
    if not (rules := rule_set(session.game.options.rules)).known_to_xmj:
        raise RecordError(f"an .mjs file holds only Chinese Classical: save {rules.title} as .mjpf")
    people = session.people or tuple(Person(n + 1, "") for n in range(4))
    ids, standing = [person.id for person in people], session.game.standing
    options = record.options if record else session.game.options
    seed = record.wall.seed if record else None
    extras = _Extras(
        our_part.write_setup(evolve(session, people=people)),
        None if seed is None else Seed(seed),
        *(session.tier, session.training, session.human),
        record.revision if record else 1,
        ruleset=cast("fl.Ruleset | None", session.mjpf_ruleset),
    )
    notices: list[nt.Notice] = [
        # An empty name would remove the player.
        *(nt.Player(p.id, p.label) for p in standing.by_seat(people)),
        game_notice(seats, ids, protocol_of(options), session.manager),
        nt.Comment(f"CompletedRounds {standing.rounds:6d}"),
        nt.Comment(_OURS + jsontext.canonical(unstructure(extras)).decode()),
        *option_list(options, include_disabled=True),
    ]
    if record:
        # The reference reads a wall only if it has 144 places.
        notices.append(nt.Wall(tuple(record.wall.tiles.ljust(FULL_SIZE, bytes([HIDDEN])))))
        notices.append(new_hand_notice(standing, ids))
        events = (event for event in record.events() if not isinstance(event, ev.ClaimDenied))
        notices += [notice_for(event, standing.by_seat(ids)) for event in events]
    return b"".join(map(encode, notices))


def read_mjs(data: bytes, base: Options) -> GameSession:
    """`base` gives the options that the file does not. The hand is replayed through the rules."""
    lines = _decode(data)
    start = next((i for i, (_, n) in enumerate(lines) if isinstance(n, nt.NewHand)), len(lines))
    head = _Head(base)
    for number, notice in lines[:start]:
        with error_context(f"line {number}"):
            head.read(notice)
    session = head.saved_game()
    if lines[start:]:
        _read_hand(session, head, lines[start:])
    elif head.tiles or (head.rounds is not None and not head.options_ended):
        raise RecordError(f"line {lines[-1][0]}: the file is cut short after this line")
    elif head.extras is None:
        standing = session.game.standing
        session.game.over = standing.rounds >= head.options.num_rounds and standing.dealer == 0
    return session


def _decode(data: bytes) -> _Lines:
    if b"\n" not in data:
        data = data.replace(b"\r", b"\n")
    if data.count(b"\n") > MAX_LINES:
        raise RecordError(f"it is over the limit of {MAX_LINES:,} lines")
    if _WHOLE_LAST_LINE.fullmatch(data[data.rfind(b"\n") + 1 :]):
        data += b"\n"
    framer, lines, number = Framer(MAX_NOTICE_BYTES), [], 0
    try:
        for number, line in enumerate(io.BytesIO(data), 1):
            for frame in framer.feed(line if line.strip() else b"\n"):
                lines.append((number, nt.decode(re.sub(rb"^#", b"# ", frame.lstrip()))))
    except ProtocolError as error:
        raise RecordError(f"line {number}: {error}") from None
    if framer.unfinished:
        raise RecordError(
            f"line {number}: the file is cut short in this line (if the line is whole, end it)"
        )
    return lines


@define
class _Head:
    """What the lines before NewHand say."""

    options: Options
    options_ended: bool = False
    names: dict[int, str] = Factory(dict)
    game: nt.Game | None = None
    rounds: int | None = None
    tiles: bytes = b""
    extras: _Extras | None = None

    def read(self, notice: nt.Notice) -> None:
        try:
            self._read(notice)
        except (OptionError, WallError) as error:
            raise RecordError(str(error)) from None

    def _read(self, notice: nt.Notice) -> None:
        match notice:
            case nt.Player():
                if not 0 < notice.id <= MAX_ID:
                    raise RecordError(f"an id is from 1 to {MAX_ID}")
                self.names[notice.id] = notice.name[:MAX_NAME]
            case nt.Game():
                _check_game(notice, self.names)
                self.game = notice
            case nt.GameOption(name="End"):
                self.options_ended = True
            case nt.GameOption():
                option = self.options.find(notice.name)
                self.options = self.options.changed({option.name: option.parse(notice.value)})
            case nt.Wall():
                self.tiles = Wall.from_tiles([t for t in notice.tiles if t != HIDDEN]).tiles
            case nt.Comment() if found := _ROUNDS.match(notice.text):
                self.rounds = int(found[1])
            case nt.Comment() if notice.text.startswith(_OURS):
                json = jsontext.parse(notice.text.removeprefix(_OURS).encode())
                self.extras = structure(json, _Extras, "game")
                if self.extras.classical.version != fl.OUR_PART_VERSION:
                    raise RecordError("this comment was written by a newer mjserver")
            case _ if not isinstance(notice, _NOT_PLAY):
                raise RecordError(f"{type(notice).__name__} cannot come before NewHand")

    def saved_game(self) -> GameSession:
        """Where the lines and our comment both say a thing, the lines count."""
        if self.game is None:
            raise RecordError("it has no Game line")
        session, extras = GameSession(), self.extras
        if extras:
            session = our_part.read_setup(extras.classical, Options())
            session.tier, session.training, session.human = (
                extras.tier,
                extras.training,
                extras.human,
            )
            session.mjpf_ruleset = extras.ruleset
            kept = session.game.options
            self.options = evolve(self.options, bonus_scores=kept.bonus_scores, own=kept.own)
        standing, ids = read_game_notice(self.game)
        rounds = standing.rounds if self.rounds is None else self.rounds
        session.game.standing = evolve(standing, rounds=rounds, hands=session.game.standing.hands)
        session.game.options = at_protocol(self.options, min(self.game.version, VERSION))
        known = {(person.id, person.label): person for person in session.people}
        listed = [(who, self.names[who]) for who in ids]
        session.people = tuple(known.get(player, Person(*player)) for player in listed)
        session.manager, session.from_mjs = self.game.manager, True
        return session


def _check_game(notice: nt.Game, names: dict[int, str]) -> None:
    try:
        standing, ids = read_game_notice(notice)
    except ValueError as error:
        raise RecordError(str(error)) from None
    if missing := set(ids) - names.keys():
        raise RecordError(f"no Player line comes before Game for id {min(missing)}")
    if notice.version // 1000 != VERSION // 1000:
        raise RecordError(f"we do not speak protocol version {notice.version}")
    if not 0 <= standing.east_wins <= LONGEST_RUN:
        raise RecordError(f"East's wins must be from 0 to {LONGEST_RUN}")
    if not -1 <= notice.manager <= MAX_ID or max(map(abs, standing.totals)) >= 2**62:
        raise RecordError("a score or the manager is out of range")


def _read_hand(session: GameSession, head: _Head, lines: _Lines) -> None:
    game, ids = session.game, [person.id for person in session.people]
    first, new_hand = lines[0]
    assert isinstance(new_hand, nt.NewHand)
    if new_hand.east not in ids:
        raise RecordError(f"line {first}: there is no player {new_hand.east}")
    if (dealer := ids.index(new_hand.east)) != game.standing.dealer:
        game.standing = evolve(game.standing, dealer=dealer, east_wins=0)
    log = list(_events(lines[1:], game.standing.by_seat(ids)))
    if log and isinstance(log[0][1], ev.WashedOut):
        return  # with no deal: the way to start the reference from a chosen standing
    if not head.tiles:
        raise RecordError(f"line {first}: no Wall line comes before NewHand")
    number, game.over = first, False

    def followed() -> Iterator[ev.Event]:
        nonlocal number
        position = None
        for number, event in log:  # noqa: B007 (an error names this line)
            position = game.hand.position if game.hand else position
            if position and (ours := _by_our_rules(event, position, session)):
                yield ours

    events = [event for _, event in log]
    # Our own figures stand. The reference's are corrected, with a remark.
    figures = Figures.of_events(head.extras.revision, events) if head.extras else None
    try:
        replay(game, _wall(head, game.options, events[:DEALT]), followed(), figures)
    except (BadEvent, WallError) as error:
        raise RecordError(f"line {number}: {error}") from None


def _events(lines: _Lines, seated: Sequence[int]) -> Iterator[tuple[int, ev.Event]]:
    for number, notice in lines:
        if event := event_for(notice, seated):
            yield number, event
        elif not isinstance(notice, _NOT_PLAY):
            raise RecordError(f"line {number}: this {type(notice).__name__} is not of this hand")


def _wall(head: _Head, options: Options, dealing: list[ev.Event]) -> Wall:
    seats = bytes(event.seat for event in dealing if isinstance(event, ev.Drew))
    deal = seats if sorted(seats) == sorted(SINGLY) else BY_FOURS
    deal = SINGLY if len(seats) > 1 and SINGLY.startswith(seats) else deal
    if head.extras and head.extras.seed is not None:
        seeded = Wall.from_seed(head.extras.seed, options)
        if (seeded.tiles, seeded.deal) == (head.tiles, deal):
            return seeded
    return Wall.from_tiles(head.tiles, deal)


def _by_our_rules(event: ev.Event, position: Position, session: GameSession) -> ev.Event | None:
    """The event as our rules have it, where the reference differs; None if they have none."""
    match event:
        case ev.Passed():
            # The reference also keeps late and repeated passes, and one on a player's own kong.
            due = position.phase is Phase.CLAIMS and event.seat in position.awaited()
            return event if due and event.serial == position.serial else None
        case ev.DangerAnnounced() | ev.ClaimDenied():
            return None
        case ev.WashedOut():
            return ev.WashedOut(abandoned=True)
        case ev.Scored() if (score := position.holdings[event.seat].score) is not None:
            ours: ev.Event = ev.Scored(event.seat, score)
        case ev.Settled() if position.phase is Phase.OVER:
            ours = ev.Settled(position.changes)
        case _:
            return event
    if ours != event:
        session.remarks += (
            f"The file says that {describe(event)}; by our rules {describe(ours)}.",
        )
    return ours
