"""Requests to moves, and moves to requests."""

from mjserver.rules import moves as mv
from mjserver.rules.moves import Move
from mjserver.rules.position import Phase, Position
from protocol import requests as rq
from protocol.tiles import HIDDEN

_BY_TILE = {
    mv.DeclareBonus: rq.DeclareSpecial,
    mv.ConcealedKong: rq.DeclareClosedKong,
    mv.AddToPung: rq.AddToPung,
    mv.FormChow: rq.FormClosedChow,
    mv.FormPung: rq.FormClosedPung,
    mv.FormPair: rq.FormClosedPair,
}
_BY_SERIAL = {mv.Pass: rq.NoClaim, mv.Pung: rq.Pung, mv.Kong: rq.Kong, mv.MahJong: rq.MahJong}
_PLAIN = {
    mv.Pair: rq.Pair,
    mv.Wonders: rq.SpecialSet,
    mv.FormWonders: rq.FormClosedSpecialSet,
    mv.ShowTiles: rq.ShowTiles,
}
_MOVES = {
    request: move for table in (_BY_TILE, _BY_SERIAL, _PLAIN) for move, request in table.items()
}

MOVE_REQUESTS: frozenset[type[rq.Request]] = frozenset({rq.Discard, rq.Chow, *_MOVES})


def move_for(request: rq.Request) -> tuple[Move, int | None]:
    """The move that one of `MOVE_REQUESTS` asks for, and the serial that it quotes, if any."""
    match request:
        case rq.Discard():
            return mv.Discard(request.tile, request.calling), None
        case rq.Chow():
            return mv.Chow(request.place), request.serial
        case rq.DeclareSpecial() if request.tile == HIDDEN:
            return mv.FinishOpening(), None
    kind = _MOVES[request.__class__]
    move = kind(request.tile) if hasattr(request, "tile") else kind()
    return move, getattr(request, "serial", None)


def request_for(move: Move, position: Position) -> rq.Request:
    """The request that makes a move in this position."""
    serial = position.serial if position.phase in (Phase.CLAIMS, Phase.PLACING) else 0
    match move:
        case mv.Discard():
            return rq.Discard(move.tile, move.calling)
        case mv.Chow():
            return rq.Chow(serial, move.place)
        case mv.FinishOpening():
            return rq.DeclareSpecial(HIDDEN)
    kind = move.__class__
    if kind in _BY_SERIAL:
        return _BY_SERIAL[kind](serial)
    return _BY_TILE[kind](move.tile) if hasattr(move, "tile") else _PLAIN[kind]()
