"""Reading a page's JSON into the message that it should be, checked once at the edge."""

import json
from base64 import b64decode
from functools import partial
from typing import Any, Literal, TypeVar, cast, get_args, get_origin

import cattrs
from attrs import NOTHING, fields, has

from mjserver.records.people import MAX_NAME
from webtable.errors import RequestError
from webtable.messages import Name, PageCommand

MAX_VALUES = 4096

T = TypeVar("T")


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
