"""Members' passwords for the protocol. Both functions are slow on purpose: use a thread."""

import hashlib
import hmac
import secrets

_COST = 2**14


def _scrypt(password: str, salt: str, cost: int) -> str:
    data = password.encode(errors="replace")
    return hashlib.scrypt(data, salt=salt.encode(), n=cost, r=8, p=1, dklen=32).hex()


def hash_password(password: str) -> str:
    salt = secrets.token_hex(16)
    return f"scrypt${_COST}${salt}${_scrypt(password, salt, _COST)}"


def is_password(password: str, hashed: str) -> bool:
    """It takes as long with no hash, so that the time does not tell which ids are in use."""
    _, cost, salt, expected = (hashed or f"scrypt${_COST}$$").split("$")
    return hmac.compare_digest(_scrypt(password, salt, int(cost)), expected)
