"""What the page sends, checked once at the edge, and the limits on it."""

import json
from base64 import b64decode
from typing import Annotated, Any, Literal, TypeVar, cast, get_args, get_origin

import cattrs
from attrs import Factory, field, frozen
from attrs.validators import ge, le, max_len, optional
from cattrs.gen import make_dict_structure_fn, override
from cattrs.strategies import configure_tagged_union

from mjserver.records.people import DEFAULT_TIER, MAX_NAME, Tier
from mjserver.table.services import MAX_CHAT
from mjserver.table.voice import MAX_DELAY
from webtable.errors import RequestError

Json = dict[str, Any]
T = TypeVar("T")

MAX_MESSAGE_BYTES = 8192
MAX_LISTED = 100

Name = Annotated[str, "name"]
"""One printable line."""


@frozen
class AutoPlay:
    """What a player wants done for them, and how fast."""

    flowers: bool = True
    winning: bool = True
    losing: bool = True
    hints: bool = False
    pace: int = field(default=5, validator=[ge(0), le(MAX_DELAY)])


@frozen
class Key:
    """What lets a page in: an invitation to a game, or the token of a seat in it."""

    game: str = ""
    invite: str = field(default="", repr=False)
    token: str = field(default="", repr=False)


@frozen
class Hello:
    """The first message on a WebSocket."""

    key: Key
    name: Name = ""
    watch: bool = False
    auto_play: AutoPlay = AutoPlay()


@frozen
class Play:
    word: str
    prompt_id: int


@frozen
class Chat:
    text: str = field(validator=max_len(MAX_CHAT))
    to: int = field(default=0, validator=ge(0))


@frozen
class SetOptions:
    values: dict[str, int]


@frozen
class SetAutoPlay:
    auto_play: AutoPlay


@frozen
class FillSeats:
    tier: Tier = DEFAULT_TIER


@frozen
class Press:
    button: Literal["ready", "pause", "save", "declare", "take_back"]


PageCommand = Play | Chat | SetOptions | SetAutoPlay | FillSeats | Press


@frozen
class Source:
    """A game to look at: the one at a table, or else a document's."""

    key: Key = Key()
    document: bytes | None = field(default=None, repr=False)
    """A file, code or picture, in base64."""
    hand: int | None = None
    """Which of its hands, from 0; the latest if none is given."""
    step: int | None = field(default=None, validator=optional(ge(0)))
    """How many moves into that hand."""
    seat: int | None = field(default=None, validator=optional([ge(0), le(3)]))


@frozen
class Opponent:
    tier: Tier | None = DEFAULT_TIER
    """None keeps the seat for a friend."""
    name: Name = ""


@frozen
class Setup:
    """A new table: for a new game, or for one from `source`."""

    opponents: tuple[Opponent, Opponent, Opponent] | None = None
    """From the opener's right. With none given, robots take all three seats."""
    options: dict[str, int] = Factory(dict)
    random_seats: bool = False
    training: bool = False
    source: Source | None = None
    matches: int | None = None
    """For a tournament that does not say how long it is."""
    held: frozenset[str] | None = None
    """The games that this browser has keys to."""


@frozen
class Share:
    source: Source
    kind: Literal["deal", "challenge", "result", "position", "save"]


@frozen
class Keys:
    keys: list[Key] = field(validator=max_len(MAX_LISTED))


def _text(value: Any, _: Any) -> str:
    if not isinstance(value, str):
        raise TypeError("not text")
    value.encode()  # refuses a lone surrogate
    return value


def _name(value: Any, _: Any) -> str:
    name = " ".join(_text(value, str).split())
    if len(name) > MAX_NAME or any(ord(c) < 32 or 127 <= ord(c) < 160 for c in name):
        raise RequestError(f"A name is one line of up to {MAX_NAME} characters")
    return name


def _exactly(value: Any, kind: type) -> Any:
    if value.__class__ is not kind:
        raise TypeError(f"not {kind.__name__}")
    return value


def _is_literal(kind: object) -> bool:
    return get_origin(kind) is Literal


def _one_of(value: Any, literal: Any) -> Any:
    if value not in get_args(literal):
        raise ValueError("not one of the choices")
    return value


_converter = cattrs.Converter(detailed_validation=False)
_converter.register_structure_hook(str, _text)
_converter.register_structure_hook(bytes, lambda text, _: b64decode(text, validate=True))
_converter.register_structure_hook(int, _exactly)
_converter.register_structure_hook(bool, _exactly)
_converter.register_structure_hook_func(lambda kind: kind == Name, _name)
_converter.register_structure_hook_func(_is_literal, _one_of)
for _kind in (Hello, SetAutoPlay, Play):  # the page has its own names for these fields
    _converter.register_structure_hook(
        _kind,
        make_dict_structure_fn(
            _kind,
            _converter,
            auto_play=override(rename="habits"),
            prompt_id=override(rename="stamp"),
        ),
    )
configure_tagged_union(
    PageCommand,
    _converter,
    tag_name="type",
    tag_generator=lambda kind: "SetHabits" if kind is SetAutoPlay else kind.__name__,
)


def read_command(text: str) -> PageCommand:
    return read(text, cast(type[PageCommand], PageCommand))


def read(text: str | bytes, kind: type[T]) -> T:
    """Raises `RequestError` unless `text` is the JSON of a `kind`."""
    try:
        return _converter.structure(_exactly(json.loads(text), dict), kind)
    except (ValueError, TypeError, LookupError, AttributeError, RecursionError):
        raise RequestError("The table does not understand that message") from None
