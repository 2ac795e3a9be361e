"""Messages to bytes and back, driven by the types of their fields."""

import re
from collections.abc import Callable, Iterable
from functools import cache
from typing import Annotated, Any, ClassVar, Generic, TypeVar

import attrs

from protocol.tiles import CODES, TILE_BY_CODE, WIND_LETTERS, Place, Tile, Wind, format_tiles

VERSION = 1111
EXTENSION = "# mjserver "
"""What the name of every message of our own starts with. Other programs see a comment."""

Word = Annotated[str, "word"]
"""A field with no white space in it. A plain `str` is free text, and comes last."""

Tiles = tuple[Tile, ...]


class ProtocolError(Exception):
    """The peer sent something that is not a message."""


class UnknownMessage(ProtocolError):
    """A line has a name that we do not know, which a later release may have added."""


class Message:
    """A message is named after its class, unless `NAME` says otherwise."""

    __slots__ = ()
    NAME: ClassVar[str] = ""
    ALIAS: ClassVar[str] = ""


M = TypeVar("M", bound=Message)

_INTEGER = re.compile(r"[-+]?[0-9]{1,20}")
_ESCAPED = re.compile(r"\\(.)", re.DOTALL)
_SPACES = re.compile(r"[ \t]+")
_PLACES = {name: place for place in Place for name in (place.value, place.value[0].lower())}
# C clients would end a line at either of these.
_TEXT_ESCAPES = str.maketrans({"\\": "\\\\", "\n": "\\\r\n", "\r": "\ufffd", "\0": "\ufffd"})


def _read_integer(word: str) -> int:
    if not _INTEGER.fullmatch(word):
        raise ValueError(word)
    return int(word)


def _read_word(word: str) -> str:
    if word.split() != [word]:
        raise ValueError(word)
    return word


def _write_text(text: str) -> str:
    if text.startswith((" ", "\t", "\\")):
        text = "\\" + text
    return text.translate(_TEXT_ESCAPES)


@attrs.frozen
class _FieldType:
    wanted: str
    read: Callable[[str], Any]
    write: Callable[[Any], str]
    takes_rest: bool = False


_FIELD_TYPES: dict[object, _FieldType] = {
    int: _FieldType("a whole number", _read_integer, str),
    bool: _FieldType("0 or 1", {"0": False, "1": True}.__getitem__, ("0", "1").__getitem__),
    Tile: _FieldType("a tile", TILE_BY_CODE.__getitem__, CODES.__getitem__),
    Wind: _FieldType("a wind", WIND_LETTERS.index, WIND_LETTERS.__getitem__),
    Place: _FieldType("a place in a chow", _PLACES.__getitem__, lambda place: place.value),
    Word: _FieldType("a word", _read_word, lambda word: word.translate(_TEXT_ESCAPES)),
    str: _FieldType("text", lambda text: text.removeprefix("\\"), _write_text, takes_rest=True),
    Tiles: _FieldType(
        "tiles",
        lambda text: tuple(TILE_BY_CODE[code] for code in text.split()),
        format_tiles,
        takes_rest=True,
    ),
}
_SLOTS = {_FIELD_TYPES[int]: b"%d", _FIELD_TYPES[bool]: b"%d", _FIELD_TYPES[Tile]: b"%b"}
TILE_WORDS = tuple(code.encode() for code in CODES)


@cache
def _layout(kind: type[Any]) -> tuple[str, list[tuple[str, _FieldType]]]:
    """A message's name on the wire, and its fields."""
    fields = [(field.name, _FIELD_TYPES[field.type]) for field in attrs.fields(kind)]
    return kind.NAME or kind.__name__, fields


def encode(message: Message) -> bytes:
    """The message as it goes on the wire, with its line end."""
    kind: type = message.__class__
    name, fields = _layout(kind)
    words = [field_type.write(getattr(message, field)) for field, field_type in fields]
    return (" ".join([name, *words]) + "\r\n").encode(errors="replace")


def template(kind: type[Message]) -> bytes:
    """For `%`, to encode a message of numbers, flags and `TILE_WORDS` without making it."""
    message_class: type = kind
    name, fields = _layout(message_class)
    return b" ".join([name.encode(), *(_SLOTS[field_type] for _, field_type in fields)]) + b"\r\n"


def _split(text: str) -> tuple[str, str]:
    word, *rest = _SPACES.split(text, maxsplit=1)
    return word, rest[0] if rest else ""


class Decoder(Generic[M]):
    """Reads the messages of one direction: those of `names` that derive from `base`."""

    def __init__(self, base: type[M], names: Iterable[object]) -> None:
        kinds = [k for k in names if isinstance(k, type) and k is not base and issubclass(k, base)]
        self.kinds: dict[str, type[M]] = {kind.NAME or kind.__name__: kind for kind in kinds}
        self.kinds |= {kind.ALIAS: kind for kind in kinds if kind.ALIAS}

    def __call__(self, frame: bytes) -> M:
        """Decode one frame from a `Framer`, or raise `ProtocolError`."""
        text = _ESCAPED.sub(r"\1", frame.decode(errors="replace")).rstrip(" \t\r\n")
        name, rest = _split(text)
        if text.startswith(EXTENSION):
            word, after = _split(text.removeprefix(EXTENSION))
            if EXTENSION + word in self.kinds:
                name, rest = EXTENSION + word, after
        if name not in self.kinds:
            raise UnknownMessage(f"unknown message {name[:40]!r}")
        kind: type = self.kinds[name]
        values = []
        for field, field_type in _layout(kind)[1]:
            word, rest = (rest, "") if field_type.takes_rest else _split(rest)
            try:
                values.append(field_type.read(word))
            except (ValueError, KeyError):
                found = repr(word[:40]) if word else "nothing"
                raise ProtocolError(
                    f"{name} needs {field_type.wanted} for its {field}, and has {found}"
                ) from None
        return self.kinds[name](*values)
