"""JSON to attrs values and back. Nothing is coerced, and an error names its path."""

import functools
import re
from collections.abc import Callable
from typing import TYPE_CHECKING, Annotated, Any, Literal, NewType, TypeVar, get_args, get_origin

import attrs

from mjserver.records.documents.jsontext import Json, brief
from mjserver.records.errors import RecordError
from mjserver.rules.seeds import MAX_SEED

if TYPE_CHECKING:
    from cattrs import Converter

Seed = NewType("Seed", int)
"""In JSON, a decimal string."""

T = TypeVar("T")
_Hook = Callable[[Any, Any], Any]
_CALLED = {str: "a string", int: "a whole number", bool: "true or false"}


def structure(value: Any, kind: type[T], path: str = "") -> T:
    from cattrs import BaseValidationError, transform_error

    try:
        return _converter().structure(value, kind)
    except (BaseValidationError, ValueError) as error:
        cause, _, place = transform_error(error, path, _cause)[0].rpartition(" @ ")
        raise RecordError(f"{_camel_case(place.lstrip('.'))[:200]} {cause}") from None


def unstructure(value: object) -> Json:
    """Fields that are at their defaults are left out."""
    json: Json = _converter().unstructure(value)
    return json


def _camel_case(name: str) -> str:
    return re.sub("_(.)", lambda found: found[1].upper(), name)


def _cause(error: BaseException, _: object) -> str:
    if not isinstance(error, KeyError | ValueError):
        raise error  # cattrs gathers every exception, and this one is a bug of ours
    return "is missing" if isinstance(error, KeyError) else str(error)


def _require(holds: object, wanted: str, value: Any) -> Any:
    if not holds:
        raise ValueError(f"must be {wanted}, not {brief(value)}")
    return value


def _plain(value: Any, kind: type) -> Any:
    return _require(type(value) is kind, _CALLED[kind], value)


def _seed(value: Any, _: object) -> int:
    _require(isinstance(value, str), "a decimal number in quotes, to keep it exact", value)
    fits = re.fullmatch(r"[0-9]{1,40}", value) and int(value) <= MAX_SEED
    return int(_require(fits, f"from 0 to {MAX_SEED}", value))


def _restricted(value: Any, kind: Any) -> Any:
    """A type annotated with a range of numbers, a tuple of words or a pattern."""
    allowed = get_args(kind)[1]
    if isinstance(allowed, range):
        if type(value) is int and value in allowed:
            return value
        return _require(False, f"a whole number from {allowed[0]} to {allowed[-1]}", value)
    if isinstance(allowed, tuple):
        return _one_of(value, allowed)
    return _require(allowed.fullmatch(_plain(value, str)), f"like {allowed.pattern}", value)


def _one_of(value: Any, words: tuple[str, ...]) -> Any:
    return value if value in words else _require(False, f"one of {', '.join(words)}", value)


def _made_with(*origins: object) -> Callable[[Any], bool]:
    return lambda kind: get_origin(kind) in origins


@functools.cache
def _converter() -> "Converter":
    """Made when first needed: cattrs is slow to import, and most servers load nothing."""
    from cattrs import Converter
    from cattrs.errors import IterableValidationError, IterableValidationNote
    from cattrs.gen import make_dict_structure_fn, make_dict_unstructure_fn, override

    converter = Converter()

    def renames(kind: type) -> dict[str, Any]:
        return {f.name: override(rename=_camel_case(f.name)) for f in attrs.fields(kind)}

    def reads_object(kind: type) -> _Hook:
        read: _Hook = make_dict_structure_fn(kind, converter, **renames(kind))
        return lambda value, _: read(_require(isinstance(value, dict), "an object", value), kind)

    def writes_object(kind: type) -> Callable[[Any], Json]:
        return make_dict_unstructure_fn(kind, converter, True, **renames(kind))

    def read_items(value: Any, kind: Any) -> Any:
        """Stops at the first bad item, where cattrs would gather an error for each."""
        container, item_kind = get_origin(kind), get_args(kind)[-1]
        _require(type(value) is container, "a list" if container is list else "an object", value)
        items = value.copy()
        for key in range(len(value)) if container is list else value:
            try:
                if item_kind is not Any:
                    items[key] = converter.structure(value[key], item_kind)
            except Exception as error:
                error.add_note(IterableValidationNote("", key, item_kind))
                raise IterableValidationError("", [error], kind) from None
        return items

    for kind in _CALLED:
        converter.register_structure_hook(kind, _plain)
    converter.register_structure_hook(Seed, _seed)
    converter.register_unstructure_hook(Seed, str)
    converter.register_structure_hook_func(_made_with(Annotated), _restricted)
    converter.register_structure_hook_func(
        _made_with(Literal), lambda value, kind: _one_of(value, get_args(kind))
    )
    converter.register_structure_hook_func(_made_with(list, dict), read_items)
    converter.register_structure_hook_factory(attrs.has, reads_object)
    converter.register_unstructure_hook_factory(attrs.has, writes_object)
    return converter
