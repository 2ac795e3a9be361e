"""Changes from the command line. A store has one writer, so a running server makes them itself."""

import hmac
import json
import secrets
import socket
import time
from collections.abc import Callable
from contextlib import closing, suppress
from pathlib import Path
from typing import Literal

import attrs
import trio

from mjserver.club.club import Club
from mjserver.records.disk import write_atomically
from mjserver.records.errors import RecordError
from mjserver.store.database import StoreInUse
from mjserver.store.writer import Store
from mjserver.table.refusal import Refusal
from webtable import messages as ms
from webtable import parsing
from webtable.club.folder import CONTROL
from webtable.errors import RequestError

ANSWER_SECONDS = 10.0
_LOOPBACK = "127.0.0.1"


@attrs.frozen
class Change:
    action: Literal["add", "link", "remove"]
    name: str
    organiser: bool = False


def carry_out(club: Club, change: Change, send_away: Callable[[int], None]) -> str:
    """Returns what to print. Raises `Refusal` or `RecordError`."""
    now = int(time.time())
    if change.action == "add":
        return club.link(club.members.add(now, change.name, organiser=change.organiser)[1])
    member = club.members.named(change.name)
    if change.action == "link":
        return club.link(club.members.new_link(now, member.id))
    club.members.set_status(member.id, "removed")
    send_away(member.id)
    return f"{member.name} has been removed."


def make_change(store: Path, change: Change, usual_url: str) -> str:
    """Through the server, if one has the store. Raises `Refusal` or `RecordError`."""
    deadline = time.monotonic() + ANSWER_SECONDS
    while True:
        try:
            with closing(Store(store)) as opened:
                club = Club(opened.club_rows(), opened.change_club)
                if not club.records.settings.url:
                    club.set_url(usual_url)
                return carry_out(club, change, lambda member: None)
        except StoreInUse:
            if time.monotonic() > deadline:
                raise
        # Whoever has the store may be a server that is still starting, or another command.
        with suppress(FileNotFoundError, ConnectionRefusedError):
            return _ask_server(store.with_name(CONTROL), change)
        time.sleep(0.1)


def _ask_server(control: Path, change: Change) -> str:
    port, secret = control.read_text("ascii").split()
    with socket.create_connection((_LOOPBACK, int(port)), ANSWER_SECONDS) as link:
        link.sendall(f"{secret} {json.dumps(attrs.asdict(change))}\n".encode())
        line = link.makefile("rb").readline()
    if not line:
        raise Refusal("The server did not answer")
    done, text = json.loads(line)
    if not done:
        raise Refusal(text)
    return str(text)


async def serve_changes(
    folder: Path, make: Callable[[Change], str], task_status: trio.TaskStatus[None]
) -> None:
    """Until cancelled. Only somebody who can read the folder has the secret."""
    secret, control = secrets.token_hex(16).encode(), folder / CONTROL

    async def serve(stream: trio.SocketStream) -> None:
        with trio.move_on_after(ANSWER_SECONDS), suppress(trio.BrokenResourceError):
            line = b""
            while not line.endswith(b"\n"):
                data = await stream.receive_some()
                if not data or len(line := line + data) > ms.MAX_MESSAGE_BYTES:
                    return
            shown, _, text = line.partition(b" ")
            if hmac.compare_digest(shown, secret):
                try:
                    answer = True, make(parsing.read(text, Change))
                except (Refusal, RequestError, RecordError) as error:
                    answer = False, str(error)
                await stream.send_all(f"{json.dumps(answer)}\n".encode())

    listeners = await trio.open_tcp_listeners(0, host=_LOOPBACK)
    write_atomically(control, b"%d %s\n" % (listeners[0].socket.getsockname()[1], secret))
    task_status.started()
    try:
        await trio.serve_listeners(serve, listeners)
    finally:
        control.unlink(missing_ok=True)
