"""What the page sends, checked once at the edge, and the limits on it."""

import json
from base64 import b64decode
from functools import partial
from typing import Annotated, Any, Literal, TypeVar, cast, get_args, get_origin

import cattrs
from attrs import NOTHING, Factory, field, fields, frozen, has
from attrs.validators import ge, in_, le, max_len, optional

from mjserver.records.people import DEFAULT_TIER, MAX_NAME, PersonalityName, Tier
from mjserver.rules.sets.registry import RULE_SETS
from mjserver.table.broadcast import MAX_DELAY
from mjserver.table.chat import MAX_CHAT
from webtable.errors import RequestError

Json = dict[str, Any]
T = TypeVar("T")

MAX_MESSAGE_BYTES = 8192
MAX_VALUES = 4096
MAX_LISTED = 100
MAX_TURN_SECONDS = 3600

Name = Annotated[str, "name"]
"""One printable line."""
_OURS = {"ours": True}
"""Marks a field that the server fills in, whatever the page sends."""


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
    member: int = field(default=0, metadata=_OURS)
    """The club's member who shows it."""


@frozen
class Hello:
    """The first message on a WebSocket."""

    key: Key
    name: Name = ""
    watch: bool = False
    page: str = field(default="", repr=False, validator=max_len(64))
    """A secret that is the same each time that one page connects."""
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
class ManageSeat:
    player: int
    action: Literal["wait", "stand_in", "release", "robot"]
    tier: Tier = DEFAULT_TIER


@frozen
class Press:
    button: Literal["ready", "pause", "save", "declare", "take_back", "leave"]


PageCommand = Play | Chat | SetOptions | SetAutoPlay | FillSeats | ManageSeat | Press


@frozen
class Source:
    """A game to look at: the one at a table, or else a document's."""

    key: Key = Key()
    document: bytes | None = field(default=None, repr=False)
    """A file, code or picture, in base64."""
    match: int | None = field(default=None, validator=optional(ge(0)))
    """Which match of the table's tournament, from 0; the latest if none is given."""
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
    personality: PersonalityName | None = None


@frozen
class Setup:
    """A new table: for a new game, or for one from `source`."""

    opponents: tuple[Opponent, Opponent, Opponent] | None = None
    """From the opener's right. With none given, robots take all three seats."""
    rules: str | None = field(default=None, validator=optional(in_(RULE_SETS)))
    """The rule set. With none given it is that of `source`, or else the default."""
    options: dict[str, int] = Factory(dict)
    timeout: int | None = None
    """Seconds to claim a tile, in place of those that `source` comes with."""
    random_seats: bool = False
    training: bool = False
    rated: bool = False
    """Only a club has rated games."""
    label: str = field(default="", metadata=_OURS)
    source: Source | None = None
    matches: int | None = None
    """For a tournament that does not say how long it is."""
    turn_clock: int | None = field(default=None, validator=optional([ge(0), le(MAX_TURN_SECONDS)]))
    """Seconds that a person may keep other people waiting; 0 for no limit."""


@frozen
class Rules:
    """A rule set, and those of its options that may differ from the usual."""

    rules: str = field(validator=in_(RULE_SETS))
    options: dict[str, int] = Factory(dict)


@frozen
class Share:
    source: Source
    kind: Literal["deal", "challenge", "result", "position", "save"]


@frozen
class SeatLinkWanted:
    key: Key
    page: str = field(validator=max_len(500))
    """The page's address, as another device would reach it."""


@frozen
class SeatCode:
    code: str = field(repr=False)


@frozen
class Keys:
    keys: list[Key] = field(validator=max_len(MAX_LISTED))


def read_command(text: str) -> PageCommand:
    return read(text, cast(type[PageCommand], PageCommand))


def read(text: str | bytes, kind: type[T]) -> T:
    """Raises `RequestError` unless `text` is the JSON of a `kind`."""
    try:
        return _converter.structure(_parse(text), kind)
    except ValueError:  # from the parser, a validator or a hook below
        raise RequestError("The table does not understand that message") from None


def _parse(text: str | bytes) -> Any:
    text = text if isinstance(text, str) else text.decode()
    # A large request is mostly one string of base64, which has none of these.
    if sum(map(text.count, ",[{")) > MAX_VALUES:
        raise ValueError("too many values")
    try:
        return json.loads(text)
    except RecursionError:
        raise ValueError("nested too deeply") from None


def _exactly(value: Any, kind: type) -> Any:
    if value.__class__ is not kind:
        raise ValueError(f"not {kind.__name__}")
    return value


def _text(value: Any, _: Any) -> Any:
    _exactly(value, str).encode()  # refuses a lone surrogate
    return value


def _name(value: Any, _: Any) -> str:
    name = " ".join(_text(value, str).split())
    if len(name) > MAX_NAME or any(ord(c) < 32 or 127 <= ord(c) < 160 for c in name):
        raise RequestError(f"A name is one line of up to {MAX_NAME} characters")
    return name


def _base64(value: Any, _: Any) -> bytes:
    return b64decode(_exactly(value, str), validate=True)


def _is_generic(origins: list[object], kind: object) -> bool:
    return get_origin(kind) in origins


def _one_of(value: Any, literal: Any) -> Any:
    if value not in get_args(literal):
        raise ValueError("not one of the choices")
    return value


def _collection(value: Any, kind: Any) -> Any:
    origin, args, structure = get_origin(kind), get_args(kind), _converter.structure
    if origin is dict:
        return {_text(k, str): structure(v, args[1]) for k, v in _exactly(value, dict).items()}
    kinds = args if origin is tuple else args * len(_exactly(value, list))
    return origin(structure(*pair) for pair in zip(_exactly(value, list), kinds, strict=True))


def _object(value: Any, kind: type) -> Any:
    given, found = _exactly(value, dict), {}
    for each in fields(kind):
        name = _PAGE_NAMES.get(each.name, each.name)
        if name in given and not each.metadata.get("ours"):
            found[each.name] = _converter.structure(given[name], each.type)
        elif each.default is NOTHING:
            raise ValueError(f"no {name}")
    return kind(**found)


def _command(value: Any, _: Any) -> Any:
    for kind in get_args(PageCommand):
        if _exactly(value, dict).get("type") == _PAGE_NAMES.get(kind.__name__, kind.__name__):
            return _object(value, kind)
    raise ValueError("not a command")


_PAGE_NAMES = {"auto_play": "habits", "prompt_id": "stamp", "SetAutoPlay": "SetHabits"}
"""What the page's JSON calls some of our fields and commands."""

# Each hook checks the JSON's shape itself, so that any other exception is known to be our fault.
_converter = cattrs.Converter(detailed_validation=False)
_converter.register_structure_hook(str, _text)
_converter.register_structure_hook(bytes, _base64)
_converter.register_structure_hook(int, _exactly)
_converter.register_structure_hook(bool, _exactly)
_converter.register_structure_hook(PageCommand, _command)
_converter.register_structure_hook_func(has, _object)
_converter.register_structure_hook_func(lambda kind: kind == Name, _name)
_converter.register_structure_hook_func(partial(_is_generic, [Literal]), _one_of)
_converter.register_structure_hook_func(partial(_is_generic, [dict, list, tuple]), _collection)
