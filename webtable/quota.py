"""How many of something one address may have at once."""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager

from webtable.errors import RequestError


class Quota:
    def __init__(self, most: int) -> None:
        self._most = most
        self._held: Counter[str] = Counter()

    @contextmanager
    def taken_by(self, visitor: str) -> Iterator[None]:
        if self._held[visitor] >= self._most:
            raise RequestError("Too many requests at once")
        self._held[visitor] += 1
        try:
            yield
        finally:
            self._held[visitor] -= 1
            if not self._held[visitor]:
                del self._held[visitor]
