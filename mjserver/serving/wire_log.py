"""The log of every message in and out, with secrets left out."""

import re
from collections.abc import Callable

from protocol.text import printable

# Loose on purpose: a mistyped message still holds the password.
_SECRET = re.compile(r"\s*(\w*auth\s*info|#\s*mjserver\s+(token|ticket))", re.IGNORECASE)
# A return code or an invitation, which follow a name after "#".
_AFTER_A_NAME = re.compile(r"(?<=\S)#[\w-]{8,}")


class WireLog:
    def __init__(self, write: Callable[[str], None]) -> None:
        self._write = write

    def received(self, connection: int, frame: bytes) -> None:
        self._write(f"<cnx{connection} {_shown(frame)}")

    def sent(self, connection: int, data: bytes) -> None:
        self._write("\n".join(f">cnx{connection} {_shown(line)}" for line in data.splitlines()))


def _shown(message: bytes) -> str:
    text = message.decode(errors="replace")
    secret = _SECRET.match(text.replace("\\", ""))
    return printable(f"{secret[1]} (hidden)" if secret else _AFTER_A_NAME.sub("#(hidden)", text))
