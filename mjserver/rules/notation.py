"""A hand's moves as short words, such as ``Ed5B Sn Wp Nn``: the form in which they are kept.

A word is the seat's letter, then the move. The store holds these words, so they never change.
"""

from collections.abc import Iterator
from contextlib import suppress

from mjserver.rules import moves as mv
from mjserver.rules.moves import Move, Ruling, Seat
from protocol.tiles import CODES, HIDDEN, TILE_BY_CODE, WIND_LETTERS, Place


def _spellings() -> Iterator[tuple[str, Move | Ruling]]:
    plain: dict[str, Move | Ruling] = {
        "n": mv.Pass(),
        "t": mv.Pass(timed_out=True),
        "p": mv.Pung(),
        "k": mv.Kong(),
        "m": mv.MahJong(),
        "f": mv.FinishOpening(),
        "e": mv.Pair(),
        "w": mv.Wonders(),
        "W": mv.FormWonders(),
        "s": mv.ShowTiles(),
        "x": mv.Abandon(),
    }
    yield from plain.items()
    for place in Place:
        yield f"c{place.value[0]}", mv.Chow(place)
    for tile, code in enumerate(CODES[:HIDDEN]):
        yield f"d{code}", mv.Discard(tile)
        yield f"o{code}", mv.Discard(tile, calling=True)
        yield f"b{code}", mv.DeclareBonus(tile)
        yield f"K{code}", mv.ConcealedKong(tile)
        yield f"a{code}", mv.AddToPung(tile)
        yield f"C{code}", mv.FormChow(tile)
        yield f"P{code}", mv.FormPung(tile)
        yield f"E{code}", mv.FormPair(tile)


_MOVES = dict(_spellings())
_WORDS = {move: [seat + word for seat in WIND_LETTERS] for word, move in _MOVES.items()}
# Nearly every move is one of these, and an index is much quicker than a move's hash.
_PASSES = _WORDS[mv.Pass()]
_DISCARDS = [_WORDS[mv.Discard(tile)] for tile in range(HIDDEN)]


def write_move(seat: Seat, move: Move | Ruling) -> str:
    if type(move) is mv.Pass and not move.timed_out:
        return _PASSES[seat]
    if type(move) is mv.Discard and not move.calling:
        return _DISCARDS[move.tile][seat]
    if words := _WORDS.get(move):
        return words[seat]
    if isinstance(move, mv.SetOption):
        return f"{WIND_LETTERS[seat]}:{move.name}={move.value}"
    assert isinstance(move, mv.SwapTile)
    return f"{WIND_LETTERS[seat]}/{CODES[move.old]}={CODES[move.new]}"


def read_move(word: str) -> tuple[Seat, Move | Ruling]:
    """Raises `ValueError` for a word that `write_move` would not write."""
    with suppress(ValueError, KeyError):
        seat = WIND_LETTERS.index(word[:1])
        if word[1:] in _MOVES:
            return seat, _MOVES[word[1:]]
        left, right = word[2:].split("=")
        if word[1] == ":":
            return seat, mv.SetOption(left, int(right))
        if word[1] == "/":
            return seat, mv.SwapTile(TILE_BY_CODE[left], TILE_BY_CODE[right])
    raise ValueError(f"{word[:40]!r} is not a move")
