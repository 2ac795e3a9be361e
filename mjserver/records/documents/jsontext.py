"""JSON as MJPF allows it, within limits."""

import json
import math
import re
from typing import Any

from mjserver.records.errors import RecordError

MAX_DEPTH = 32
MAX_VALUES = 500_000

Json = dict[str, Any]

_TOO_DEEP = f"the JSON is nested deeper than the limit of {MAX_DEPTH}"


def starts_object(data: bytes) -> bool:
    return bool(re.match(rb'(\xef\xbb\xbf)?\s*\{\s*"', data))


def parse(data: bytes) -> Any:
    # Counted before parsing, since a value costs far more memory than its text.
    if sum(map(data.count, b",[{")) > MAX_VALUES:
        deep = data.count(b",") < MAX_DEPTH
        raise RecordError(_TOO_DEEP if deep else f"the JSON has over {MAX_VALUES:,} values")
    try:
        text = data.decode("utf-8-sig")
        value = json.loads(
            text, object_pairs_hook=_object, parse_float=_number, parse_constant=_number
        )
    except UnicodeDecodeError as error:
        raise RecordError(f"it is not UTF-8 text (at byte {error.start})") from None
    except json.JSONDecodeError as error:
        cut = error.msg.startswith("Unterminated") or not text[error.pos :].strip("-tfnrualse \r\n")
        cause = "is cut short" if cut else f"is not valid: {error.msg}"
        raise RecordError(f"line {error.lineno} column {error.colno}: the JSON {cause}") from None
    except ValueError:
        raise RecordError("the JSON has a number with too many digits") from None
    except RecursionError:
        raise RecordError(_TOO_DEEP) from None
    _check_depth(value)
    return value


def canonical(value: Any) -> bytes:
    """Sorted keys and no spare white space, as in a code."""
    return _encode(json.dumps(value, ensure_ascii=False, sort_keys=True, separators=(",", ":")))


def readable(value: Any) -> bytes:
    """As in a file: indented, with each event or hand on a line of its own."""
    return _encode(_indented(value, "") + "\n")


def brief(value: Any, limit: int = 40) -> str:
    """A value, short enough to quote in a message."""
    text = canonical(value).decode()
    return text if len(text) <= limit else text[:limit] + "..."


def _indented(value: Any, margin: str) -> str:
    inner = margin + "  "
    if isinstance(value, dict) and value and len(margin) <= 2:
        fields = [f"{_one_line(key)}: {_indented(item, inner)}" for key, item in value.items()]
        return f"{{\n{inner}" + f",\n{inner}".join(fields) + f"\n{margin}}}"
    if isinstance(value, list) and value and isinstance(value[0], dict):
        return f"[\n{inner}" + f",\n{inner}".join(map(_one_line, value)) + f"\n{margin}]"
    return _one_line(value)


_one_line = json.JSONEncoder(ensure_ascii=False).encode


def _encode(text: str) -> bytes:
    # Half a surrogate pair goes back to the escape that it came from.
    return text.encode(errors="backslashreplace")


def _object(pairs: list[tuple[str, Any]]) -> Json:
    fields: Json = {}
    for key, value in pairs:
        if key in fields:
            raise RecordError(f"the JSON gives the field {brief(key)} twice in one object")
        fields[key] = value
    return fields


def _number(word: str) -> float | int:
    """JSON has one type of number, so 4.0 and 1e3 are whole, as far as a float is exact."""
    if not math.isfinite(number := float(word)):
        raise RecordError(f"MJPF allows no NaN or Infinity, and the JSON has {word[:40]}")
    return int(number) if number.is_integer() and abs(number) < 2**53 else number


def _check_depth(value: Any) -> None:
    level = [value]
    for _ in range(MAX_DEPTH + 1):
        nests = [item for item in level if isinstance(item, dict | list)]
        if not nests:
            return
        level = [x for nest in nests for x in (nest.values() if isinstance(nest, dict) else nest)]
    raise RecordError(_TOO_DEEP)
