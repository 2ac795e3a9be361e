"""`mj-table`."""

import getpass
import threading
import webbrowser
from pathlib import Path
from typing import Any, NoReturn

import click
import platformdirs

from mjserver.cli.common import CONTEXT_SETTINGS, Failure, run
from mjserver.cli.flags import ADDRESS, FOLDER, TCP_ADDRESS, version_option
from mjserver.cli.join_flags import join_flags, join_options_from
from mjserver.system import no_imports_from_working_folder
from protocol.address import Address, TcpAddress
from robots.threads import use_one_thread
from webtable.hosts import parse_host

_USUAL_LISTEN = "127.0.0.1:8144"


@click.command("mj-table", context_settings=CONTEXT_SETTINGS)
@click.option(
    "--listen",
    type=TCP_ADDRESS,
    default=_USUAL_LISTEN,
    help=f"Where to serve the page. 0.0.0.0:PORT lets other machines in. Default: {_USUAL_LISTEN}.",
)
@click.option("--no-browser", is_flag=True, help="Only print the page's address.")
@click.option(
    "--data-dir",
    type=FOLDER,
    help="Where games are kept. Default: mjserver in your data folder.",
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
    help="Where xmj and other clients can connect. Default: a free port on loopback.",
)
@click.option(
    "--server",
    type=ADDRESS,
    help="Play on this server, in place of running one. The flags from here to --tls-ca need it.",
)
@click.option("--name", help="The name to play under. Default: your login name.")
@join_flags
@version_option
def command(
    listen: TcpAddress,
    no_browser: bool,
    data_dir: Path | None,
    allow_host: tuple[str, ...],
    clients: Address | None,
    server: Address | None,
    **flags: Any,
) -> None:
    """Play or learn mah-jong in your browser, with robots or friends, or score real tiles.

    It prints "OK: URL" once the page is served. Ctrl-C stops it, and every game is kept.
    """
    for flag, given in flags.items():
        if given and not server:
            raise Failure(f"--{flag.replace('_', '-')} needs --server")
    if server and clients:
        raise Failure("--clients is for mj-table's own server, and cannot go with --server")
    try:
        allowed_hosts = tuple(map(parse_host, allow_host))
    except ValueError as error:
        raise Failure(f"--allow-host: {error}") from None
    use_one_thread()
    # These are slow to import, and --help needs none of them.
    import trio

    from mjserver.cli.serving import serving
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
    settings.data_dir.mkdir(mode=0o700, parents=True, exist_ok=True)
    with serving(), no_imports_from_working_folder():
        trio.run(serve, settings, announce)


def main() -> NoReturn:
    run(command)
