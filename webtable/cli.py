"""`mj-table`."""

import errno
import getpass
import sys
import threading
import webbrowser
from pathlib import Path
from typing import Any, NoReturn

import click
import platformdirs

from mjserver.cli.common import ADDRESS, Failure, run, version_option
from mjserver.cli.join_flags import join_flags, join_options_from
from protocol.address import Address, TcpAddress
from robots.threads import use_one_thread
from webtable.hosts import parse_host

_OWN_SERVER_ONLY = "--clients is for mj-table's own server, and cannot go with --server"


@click.command("mj-table")
@click.option(
    "--listen",
    type=ADDRESS,
    default="127.0.0.1:8144",
    show_default=True,
    metavar="HOST:PORT",
    help="Where to serve the page. 0.0.0.0:PORT lets friends on your network in.",
)
@click.option("--no-browser", is_flag=True, help="Only print the page's address.")
@click.option(
    "--data-dir",
    type=click.Path(file_okay=False, path_type=Path),
    help="Where games are kept.  [default: mjserver in your data folder]",
)
@click.option(
    "--allow-host",
    multiple=True,
    metavar="NAME[:PORT]",
    help="Another name under which the page is reached, as through a proxy.",
)
@click.option(
    "--clients",
    type=ADDRESS,
    help="Where xmj and other clients can connect.  [default: a free port on loopback]",
)
@click.option(
    "--server",
    type=ADDRESS,
    help="Play on this server, in place of running one. The flags from here to --tls-ca need it.",
)
@click.option("--name", help="The name to play under.  [default: your login name]")
@join_flags
@version_option
def command(
    listen: Address,
    no_browser: bool,
    data_dir: Path | None,
    allow_host: tuple[str, ...],
    clients: Address | None,
    server: Address | None,
    **flags: Any,
) -> None:
    """Play Chinese Classical mah-jong in your browser, against robots or with friends.

    It prints "OK: URL" once the page is served. Ctrl-C stops it, and every game is kept.
    """
    if not isinstance(listen, TcpAddress):
        raise click.UsageError("--listen takes HOST:PORT")
    for flag, given in flags.items():
        if given and not server:
            raise click.UsageError(f"--{flag.replace('_', '-')} must go with --server")
    if server and clients:
        raise click.UsageError(_OWN_SERVER_ONLY)
    try:
        allowed_hosts = tuple(map(parse_host, allow_host))
    except ValueError as error:
        raise click.UsageError(f"--allow-host: {error}") from None
    use_one_thread()
    # These are slow to import, and --help needs none of them.
    import trio

    from mjserver.serving.listening import ListenError
    from mjserver.serving.logs import log_to
    from webtable.serving import WebSettings, serve

    def announce(url: str) -> None:
        click.echo(f"OK: {url}")
        if not no_browser:
            threading.Thread(target=webbrowser.open, args=[url], daemon=True).start()

    join_options = None
    if server:
        name = " ".join((flags["name"] or "").split()) or getpass.getuser()
        join_options = join_options_from(flags, server, name)
    settings = WebSettings(
        listen=listen,
        clients=clients or TcpAddress("127.0.0.1", 0),
        data_dir=data_dir or platformdirs.user_data_path("mjserver"),
        allowed_hosts=allowed_hosts,
        join_options=join_options,
    )
    log_to(lambda line: print(line, file=sys.stderr), as_json=False, verbose=False)
    try:
        settings.data_dir.mkdir(mode=0o700, parents=True, exist_ok=True)
        trio.run(serve, settings, announce)
    except ListenError as error:
        in_use = getattr(error.__cause__, "errno", None) == errno.EADDRINUSE
        raise Failure(f"{error}{'; is mj-table running already?' * in_use}") from None
    except OSError as error:
        raise Failure(f"{error.filename}: {error.strerror}") from None


def main() -> NoReturn:
    run(command)
