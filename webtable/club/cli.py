"""`mj-club`. What is slow to import is imported by the command that needs it."""

import io
import sys
from pathlib import Path
from typing import Literal, NoReturn
from urllib.parse import urlsplit

import click
import platformdirs

from mjserver.cli.common import CONTEXT_SETTINGS, Failure, run
from mjserver.cli.flags import (
    ADDRESS,
    FILE,
    FOLDER,
    SECONDS,
    SERVING_FLAGS,
    TCP_ADDRESS,
    Choice,
    version_option,
)
from mjserver.system import no_imports_from_working_folder
from mjserver.table.refusal import Refusal
from protocol.address import Address, TcpAddress
from protocol.text import printable
from robots.threads import use_one_thread
from webtable.club.folder import store_in
from webtable.hosts import parse_host

USUAL_LISTEN = "127.0.0.1:8145"

data_dir_option = click.option(
    "--data-dir",
    type=FOLDER,
    default=lambda: platformdirs.user_data_path("mjserver") / "club",
    help="Where the club is kept. Default: mjserver/club in your data folder.",
)


@click.group("mj-club", context_settings=CONTEXT_SETTINGS)
@version_option
def command() -> None:
    """Run a mah-jong club: members, a lobby, ratings, leagues and duplicate events."""


@command.command()
@click.option(
    "--listen",
    type=TCP_ADDRESS,
    default=USUAL_LISTEN,
    help=f"Where to serve the page. 0.0.0.0:PORT lets other machines in. Default: {USUAL_LISTEN}.",
)
@click.option(
    "--clients",
    type=ADDRESS,
    help="Where xmj and other clients connect. Default: the port after the page's.",
)
@data_dir_option
@click.option(
    "--url",
    metavar="URL",
    help="The page's address as members reach it, such as https://club.example.org/.",
)
@click.option(
    "--stand-in",
    type=SECONDS,
    default=60,
    help="Let a robot play for somebody who has been gone this long. Default: 60.",
)
def serve(
    listen: TcpAddress,
    clients: Address | None,
    data_dir: Path,
    url: str | None,
    stand_in: float,
    tls_cert: Path | None,
    tls_key: Path | None,
    metrics: TcpAddress | None,
    log_format: str,
) -> None:
    """Serve the club until Ctrl-C, which keeps every game.

    It prints "OK: URL" and, while the club has no organiser, a link that makes one.
    """
    url = url and _page_url(url)
    use_one_thread()
    import trio

    from mjserver.cli.serving import certificate_from, serving
    from webtable.club.serving import ClubServerSettings, serve_club

    settings = ClubServerSettings(
        listen=listen,
        clients=clients or TcpAddress(listen.host, listen.port and listen.port % 65535 + 1),
        store=store_in(data_dir),
        url=url,
        stand_in=stand_in,
        certificate=certificate_from(tls_cert, tls_key),
        metrics=metrics,
    )
    data_dir.mkdir(mode=0o700, parents=True, exist_ok=True)
    with serving(log_format), no_imports_from_working_folder():
        trio.run(serve_club, settings, click.echo)


serve.params += SERVING_FLAGS


def _page_url(text: str) -> str:
    try:
        parts = urlsplit(text.strip())
        parse_host(parts.netloc)
        if parts.scheme in ("http", "https") and not (parts.query or parts.fragment):
            return f"{parts.scheme}://{parts.netloc.lower()}{parts.path.rstrip('/')}/"
    except ValueError:
        pass
    raise Failure("--url takes an address such as https://club.example.org/")


@command.group()
def members() -> None:
    """Add, list and remove members, also while the server runs."""


@members.command()
@click.argument("name")
@click.option("--organiser", is_flag=True, help="Make them an organiser.")
@data_dir_option
def add(name: str, organiser: bool, data_dir: Path) -> None:
    """Add a member, and print the link that signs them in."""
    data_dir.mkdir(mode=0o700, parents=True, exist_ok=True)
    is_new = not (store := store_in(data_dir)).exists()
    _change(store, "add", name, organiser)
    if is_new:
        click.echo(printable(f"Note: this has started a new club in {data_dir}."), err=True)


@members.command()
@click.argument("name")
@data_dir_option
def link(name: str, data_dir: Path) -> None:
    """Print a new link for a member, who is given by name or id."""
    _change(_existing_store(data_dir), "link", name)


@members.command()
@click.argument("name")
@data_dir_option
def remove(name: str, data_dir: Path) -> None:
    """Remove a member, who is given by name or id. Their results stay."""
    _change(_existing_store(data_dir), "remove", name)


@members.command("list")
@data_dir_option
def list_members(data_dir: Path) -> None:
    """Print each member's id and name."""
    from mjserver.club.club import Club
    from mjserver.store.club_results import club_rows

    for member in Club(club_rows(_existing_store(data_dir))).members.current:
        facts = {"organiser": member.organiser, "muted": member.muted}
        facts["suspended"] = member.status == "suspended"
        notes = ", ".join(word for word, true in facts.items() if true)
        click.echo(f"{member.id}\t{printable(member.name)}\t{notes}".rstrip())


@command.command()
@click.argument("what", type=Choice("members", "games", "hands", "standings"), metavar="WHAT")
@click.option("--json", "as_json", is_flag=True, help="Write JSON in place of CSV.")
@data_dir_option
def export(what: str, as_json: bool, data_dir: Path) -> None:
    """Write CSV in UTF-8 to stdout. WHAT is members, games, hands or standings."""
    from webtable.club.exports import write_export

    store = _existing_store(data_dir)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", newline="")
    write_export(store, what, as_json, sys.stdout)
    sys.stdout.flush()


@command.command()
@click.argument("file", type=FILE)
@data_dir_option
def backup(file: Path, data_dir: Path) -> None:
    """Copy the whole club to a new FILE. To restore it, serve a new folder that has it."""
    from mjserver.store.database import back_up

    back_up(_existing_store(data_dir), file)


def _existing_store(folder: Path) -> Path:
    if not (store := store_in(folder)).exists():
        raise Failure(f"there is no club in {folder}: give its folder with --data-dir")
    return store


def _change(
    store: Path, action: Literal["add", "link", "remove"], name: str, organiser: bool = False
) -> None:
    from webtable.club.control import Change, make_change

    try:
        text = make_change(store, Change(action, name, organiser), f"http://{USUAL_LISTEN}/")
    except Refusal as refusal:
        raise Failure(str(refusal)) from None
    click.echo(printable(text))


def main() -> NoReturn:
    run(command)
