"""What a table does only because xmj's clients, or its flags, expect it."""

from collections.abc import Iterable, Sequence

from mjserver.rules import events as ev
from mjserver.rules.game import Game
from mjserver.rules.melds import Meld
from mjserver.rules.position import Position
from mjserver.table.broadcast import Broadcaster
from mjserver.table.client import Client
from mjserver.table.refusal import Refusal
from mjserver.wire.versions import at_protocol, protocol_of
from protocol import notices as nt
from protocol import requests as rq
from protocol.codec import VERSION
from protocol.tiles import CODES, HIDDEN, format_tiles

_OLDEST_WITH_TODAYS_RULES = 1110
_ANSWERS = (ev.Passed, ev.Claimed, ev.ClaimDenied, ev.ChowGranted, ev.DangerAnnounced, ev.Scored)
_TIMEOUTS_OFF = nt.PlayerOptionSet("LocalTimeouts", False, 0)


def is_named_as_robot(name: str) -> bool:
    """The original robots cannot say what they are, and the reference goes by this."""
    return name.startswith("Robot")


def check_version(client: Client, game: Game) -> None:
    if client.version < min(protocol_of(game.options), _OLDEST_WITH_TODAYS_RULES):
        raise Refusal(f"This game needs a client of protocol {protocol_of(game.options)}")


def agree_version(game: Game, clients: Iterable[Client]) -> None:
    """A new game is played by the rules that its oldest client knows."""
    game.options = at_protocol(game.options, min(VERSION, *(client.version for client in clients)))


def check_history(game: Game, *, kept: bool, consequence: str) -> None:
    """Under --nohist the reference cannot repeat a hand, and its users rely on that."""
    if game.hand and not kept:
        raise Refusal(f"This server keeps no history, so {consequence} during a hand")


class PlayerOptions:
    """What clients have asked for with SetPlayerOption."""

    __slots__ = ("_broadcaster", "_timing", "informed", "local_timeouts")

    def __init__(self, broadcaster: Broadcaster) -> None:
        self.local_timeouts = False
        """Whether all four clients time their own claims."""
        self.informed: tuple[Client, ...] = ()
        """Those that want InfoTiles."""
        self._timing: tuple[Client, ...] = ()
        self._broadcaster = broadcaster

    def set(self, client: Client, request: rq.SetPlayerOption, *, has_grace: bool) -> None:
        if request.ack:
            return
        if request.value < 0 or (request.value > 1 and request.option != "DelayTime"):
            raise Refusal(f"{request.value} is not a value for that option")
        confirmation = nt.PlayerOptionSet(request.option, True, request.value)
        match request.option:
            case "DelayTime":
                self._broadcaster.ask_delay(client, request.value)
            case "InfoTiles":
                self.informed = _without(self.informed, client) + (client,) * request.value
            case "LocalTimeouts" if request.value:
                self._timing = (*_without(self._timing, client), client)
                if len(self._timing) == 4 and has_grace:
                    self.local_timeouts = True
                    self._broadcaster.send_all(confirmation)
                return
            case "LocalTimeouts":
                self._timing = _without(self._timing, client)
                self.end_local_timeouts(but=client)
            case _:
                raise Refusal("The player options are DelayTime, InfoTiles and LocalTimeouts")
        self._broadcaster.send(client, confirmation)

    def end_local_timeouts(self, but: Client | None = None) -> None:
        self.local_timeouts = False
        self._broadcaster.send_all(_TIMEOUTS_OFF, but=but)

    def forget(self, client: Client) -> None:
        self.informed, self._timing = (
            _without(self.informed, client),
            _without(self._timing, client),
        )

    def send_tiles(
        self, position: Position, events: Sequence[ev.Event], ids: Sequence[int]
    ) -> None:
        """Spell out each hand that these events changed. `ids` are by seat."""
        moved = (event for event in events if not isinstance(event, _ANSWERS))
        seats = {event.seat for event in moved if hasattr(event, "seat")}
        if position.win and any(isinstance(e, ev.WentOut) and e.robbed for e in events):
            seats.add(position.supplier)
        for client in self.informed:
            own = self._broadcaster.audience[client]
            for seat in sorted(seats):
                tiles = _info_tiles(ids[seat], position, seat, own=seat == own)
                self._broadcaster.send(client, tiles)


def _without(clients: tuple[Client, ...], client: Client) -> tuple[Client, ...]:
    return tuple(other for other in clients if other is not client)


def _info_tiles(player_id: int, position: Position, seat: int, *, own: bool) -> nt.InfoTiles:
    """A whole hand in one line, for clients that do not keep count."""

    def spelled(meld: Meld) -> str:
        return ("-" if meld.exposed else "+").join(CODES[tile] for tile in meld.tiles)

    holding = position.holdings[seat]
    tiles = holding.tiles if own or holding.shown else [HIDDEN] * sum(holding.counts)
    parts = [
        format_tiles(tiles),
        "*",
        *map(spelled, holding.melds if own else position.melds_seen_by_others(seat)),
        "*",
        format_tiles(holding.bonus),
    ]
    return nt.InfoTiles(player_id, " ".join(filter(None, parts)))
