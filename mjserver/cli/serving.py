"""What the commands that listen share: their log, their certificate and how they fail."""

import errno
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

import click

from mjserver.cli.common import Failure
from mjserver.serving.background_writer import BackgroundWriter
from mjserver.serving.certificate import Certificate, CertificateError
from mjserver.serving.listening import ListenError
from mjserver.serving.logs import log_to


@contextmanager
def serving(log_format: str = "text", *, verbose: bool = False) -> Iterator[None]:
    """Log to stderr without waiting for it. An address that cannot be had raises `Failure`."""
    as_json = log_format == "json"
    with closing(BackgroundWriter(2)) as stderr:
        log_to(stderr.write, as_json=as_json, verbose=verbose or as_json)
        try:
            yield
        except ListenError as error:
            name = click.get_current_context().find_root().command.name
            in_use = getattr(error.__cause__, "errno", None) == errno.EADDRINUSE
            raise Failure(
                f"{error}; is {name} running already?" if in_use else str(error)
            ) from None


def certificate_from(chain: Path | None, key: Path | None) -> Certificate | None:
    if key and not chain:
        raise Failure("--tls-key needs --tls-cert")
    try:
        return Certificate(chain, key) if chain else None
    except CertificateError as error:
        raise Failure(str(error)) from None
