"""A TLS certificate, which can be renewed while the server runs."""

import ssl
from contextlib import suppress
from pathlib import Path
from typing import NoReturn

import structlog
import trio

RENEWAL_SECONDS = 1.0
"""How often the certificate's files are looked at."""

log = structlog.get_logger()


class CertificateError(Exception):
    """The files do not hold a certificate and its key. The message says why."""


class Certificate:
    def __init__(self, chain: Path, key: Path | None) -> None:
        """Raises `CertificateError`."""
        self._chain, self._key = chain, key
        self._paths = [path for path in (chain, key) if path]
        self._seen = self._stamps()
        self.context = self._read()

    async def follow_renewals(self) -> NoReturn:
        """New connections get the new certificate. One that cannot be read leaves the old."""
        while True:
            await trio.sleep(RENEWAL_SECONDS)
            if (stamps := await trio.to_thread.run_sync(self._stamps)) != self._seen:
                self._seen = stamps
                try:
                    self.context = await trio.to_thread.run_sync(self._read)
                except CertificateError as error:
                    log.warning("the earlier certificate stays in use", reason=str(error))
                else:
                    log.info("certificate renewed")

    def _stamps(self) -> list[tuple[int, ...]]:
        stamps: list[tuple[int, ...]] = []
        for path in self._paths:
            with suppress(OSError):
                found = path.stat()
                stamps.append((found.st_ino, found.st_size, found.st_mtime_ns, found.st_ctime_ns))
        return stamps

    def _read(self) -> ssl.SSLContext:
        context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
        try:
            context.load_cert_chain(self._chain, self._key, password="")
        except OSError as error:
            names = " and ".join(map(str, self._paths))
            raise CertificateError(
                f"{names}: no PEM certificate with its unencrypted key ({error.strerror})"
            ) from None
        return context
