"""What a seated client can ask for besides a move: pauses, options, chat and saving."""

from mjserver.rules import moves as mv
from mjserver.rules.legality import can_go_out
from mjserver.rules.position import Phase
from mjserver.table.peer import Peer
from mjserver.table.player import Player
from mjserver.table.refusal import Refusal
from mjserver.table.table import Table
from mjserver.wire.setup import option_list, option_notice
from mjserver.wire.versions import check_available
from protocol import notices as nt
from protocol import requests as rq

MAX_CHAT = 1000
MAX_PAUSE_TEXT = 100
NOT_ACTIVE = "Game not active"


def serve(table: Table, peer: Peer, player: Player, request: rq.Request) -> None:
    """Raises `Refusal`, `IllegalMove` or `OptionError` to turn the request down."""
    options = table.game.options
    match request:
        case rq.SendMessage():
            _chat(table, player, request)
        case rq.SetPlayerOption():
            _set_player_option(table, peer, request)
        case rq.QueryGameOption():
            table.voice.say_to(peer, option_notice(options, request.name))
        case rq.ListGameOptions():
            table.voice.say_to(
                peer, *option_list(options, include_disabled=request.include_disabled)
            )
        case rq.SaveState():
            if not table.started:
                raise Refusal("There is no game to save until four players have come")
            if table.game.hand and not table.rules.history:
                raise Refusal("This server keeps no history, so it cannot save during a hand")
            table.house.save(table, peer, request.filename)
        case rq.Connect() | rq.AuthInfo() | rq.ChooseTable() | rq.UseToken() | rq.Watch():
            raise Refusal("You are already at a table")
        case _ if not table.active:
            raise Refusal(NOT_ACTIVE)
        case _:
            _serve_in_play(table, peer, player, request)


def _serve_in_play(table: Table, peer: Peer, player: Player, request: rq.Request) -> None:
    hand = table.game.hand
    match request:
        case rq.RequestPause():
            if hand and hand.position.phase is not Phase.TURN:
                raise Refusal("Play can be paused between hands, or while a player is to discard")
            moment = table.game.standing.hands, len(hand.moves) if hand else -1
            if player.paused_at == moment:  # or one player could stop the rest for ever
                raise Refusal("You have already asked for a pause since the last move")
            player.paused_at = moment
            # The original clients crash on a pause with no text.
            text = request.text[:MAX_PAUSE_TEXT].strip() or "to continue play"
            table.start_pause(text, requester=player.id)
        case rq.QueryMahJong():
            answer = bool(hand and can_go_out(hand.position, table.seat_of(player), request.tile))
            table.voice.say_to(peer, nt.CanMahJong(request.tile, answer))
        case rq.SetGameOption():
            _require_manager(table, player)
            _set_game_option(table, player, request)
        case rq.ChangeManager():
            _require_manager(table, player)
            table.session.manager = request.manager and table.player(request.manager).id
            table.changed()
            table.voice.say(nt.ChangeManager(player.id, request.manager))
        case rq.SwapTile():
            if not table.rules.debug:
                raise Refusal("Tiles can be swapped only on a server started with --debug")
            seat = table.seat_of(table.player(request.id or player.id))
            table.play(seat, mv.SwapTile(request.old, request.new))
        case rq.DeclareWashOut():
            raise Refusal("Only the server declares a wash-out")
        case _:
            raise Refusal("This server does not grant that request")


def _require_manager(table: Table, player: Player) -> None:
    if table.session.manager < 0:
        raise Refusal("Nobody may change this table's options")
    if table.session.manager not in (0, player.id):
        raise Refusal("Only the manager may do that")


def _set_game_option(table: Table, player: Player, request: rq.SetGameOption) -> None:
    game, option = table.game, table.game.options.find(request.name)
    check_available(game.options, option.name)
    value = option.parse(request.value)
    # A repeat is announced but not recorded, so that it cannot make the hand's record grow.
    if value != game.options.value_of(option.name):
        game.play(0, mv.SetOption(option.name, value))
        table.changed()
    table.voice.say(option_notice(game.options, option.name, player.id))
    if table.local_timeouts and not game.options.timeout_grace:
        table.local_timeouts = False
        table.voice.say(nt.PlayerOptionSet("LocalTimeouts", False, 0))


def _chat(table: Table, player: Player, request: rq.SendMessage) -> None:
    if len(request.text) > MAX_CHAT:
        raise Refusal(f"A message can have up to {MAX_CHAT} characters")
    notice = nt.Message(player.id, request.addressee, request.text)
    if not request.addressee:
        table.voice.say(notice)
    elif addressee := table.player(request.addressee).peer:
        table.voice.say_to(addressee, notice)
    else:
        raise Refusal("That player is not connected")


def _set_player_option(table: Table, peer: Peer, request: rq.SetPlayerOption) -> None:
    if request.ack:
        return
    if request.value < 0 or (request.value > 1 and request.option != "DelayTime"):
        raise Refusal(f"{request.value} is not a value for that option")
    confirmation = nt.PlayerOptionSet(request.option, True, request.value)
    match request.option:
        case "DelayTime":
            peer.delay = request.value
            table.voice.set_pace(table.rules.pause)
        case "InfoTiles":
            peer.info_tiles = bool(request.value)
            table.info_tiles = True
        case "LocalTimeouts" if request.value:
            peer.local_timeouts = True
            asking = [p for p in table.players if p.peer and p.peer.local_timeouts]
            if len(asking) == 4 and table.game.options.timeout_grace:
                table.local_timeouts = True
                table.voice.say(confirmation)
            return
        case "LocalTimeouts":
            peer.local_timeouts = table.local_timeouts = False
            table.voice.say(nt.PlayerOptionSet(request.option, False, 0), but=peer)
        case _:
            raise Refusal("The player options are DelayTime, InfoTiles and LocalTimeouts")
    table.voice.say_to(peer, confirmation)
