"""The secrets that open a seat or a table, and the addresses that clients come from."""

import hashlib
import hmac
import ipaddress
import re
import secrets

_CODE_LETTERS = "abcdefghjkmnpqrstuvwxyz23456789"  # none that is easily taken for another
RETURN_CODE = re.compile(r"#([a-z0-9]{4}-[a-z0-9]{4}-[a-z0-9]{4})(?![\w-])", re.IGNORECASE)
_THIS_MACHINE = ("", "::1", "127.0.0.1")


def digest(secret: str) -> str:
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()


def matches(secret: str | None, hashed: str) -> bool:
    return bool(secret and hashed and hmac.compare_digest(digest(secret), hashed))


def new_token() -> str:
    return secrets.token_urlsafe(24)


def new_return_code() -> str:
    """Short enough to type, and at 59 bits too long to guess."""
    return "-".join("".join(secrets.choice(_CODE_LETTERS) for _ in range(4)) for _ in range(3))


def take_return_code(text: str) -> tuple[str, str]:
    """The text without any `#CODE` in it, and the code."""
    found = RETURN_CODE.search(text)
    if found is None:
        return text, ""
    return text[: found.start()].rstrip() + text[found.end() :], found[1].lower()


def address_of(origin: str) -> str:
    """`localhost` leads now to one of its addresses and now to another, so these count as one."""
    return "localhost" if origin in _THIS_MACHINE else origin


def network_of(origin: str) -> str | None:
    """What counts as one address for limits; None for loopback, which has none."""
    try:
        address = ipaddress.ip_address(origin)
    except ValueError:
        return None
    if address.is_loopback:
        return None
    # One IPv6 host can use any address of its /64.
    return origin if address.version == 4 else f"{int(address) >> 64:016x}"
