"""From the flags of `mj-server` to its settings, reading the files that they name."""

import os
from collections.abc import Callable
from pathlib import Path

import structlog
from attrs import field, frozen

from mjserver.cli.common import Failure
from mjserver.cli.new_game import GameFlags, game_from
from mjserver.cli.server_flags import read_password
from mjserver.cli.serving import certificate_from
from mjserver.records import files
from mjserver.records.disk import read_file
from mjserver.records.people import Tier
from mjserver.records.session import GameSession
from mjserver.records.tiers import tiers_played
from mjserver.serving.settings import Settings
from mjserver.table.policy import ManyTables, OneTable
from mjserver.table.settings import Seating, TableSettings
from protocol.address import Address, TcpAddress

MAX_PASSWORD_FILE_BYTES = 2**20

log = structlog.get_logger()


@frozen(kw_only=True)
class Flags(GameFlags):
    address: Address
    robots: int
    tier: Tier | None
    seating: str | None
    no_manager: bool
    no_id_required: bool
    pause: int
    end_on_disconnect: bool
    disconnect_penalties: tuple[int, int, int] | None
    exit_on_disconnect: bool
    save_on_exit: bool
    save_dir: Path
    hand_history: bool
    export_dir: Path | None
    nohist: bool
    tables: int | None
    store: Path | None
    stand_in: float | None
    abandon_after: float
    auth_basic: tuple[str, ...] = field(repr=False)
    password_file: Path | None
    tls_cert: Path | None
    tls_key: Path | None
    metrics: TcpAddress | None
    log_format: str
    logfile: Path | None
    debug: bool


def settings_from(flags: Flags) -> Settings:
    """Raises `Failure`, `RecordError` or `OSError`."""
    if flags.nohist and (flags.store or flags.stand_in):
        raise Failure("--store and --stand-in need the history that --nohist does without")
    certificate = certificate_from(flags.tls_cert, flags.tls_key)
    tables, new_game = _table_settings(flags), _new_game(flags)
    for folder in filter(None, (flags.save_dir, flags.export_dir)):
        folder.mkdir(parents=True, exist_ok=True)
    return Settings(
        address=_widened(flags.address),
        tables=tables,
        new_game=new_game,
        store=flags.store,
        save_dir=flags.save_dir,
        save_on_exit=flags.save_on_exit,
        hand_history=flags.hand_history,
        export_dir=flags.export_dir,
        certificate=certificate,
        metrics=flags.metrics,
    )


def _widened(address: Address) -> Address:
    host = os.environ.get("MJ_LISTEN_HOST", "").strip()
    if host and isinstance(address, TcpAddress) and address.host == "localhost":
        return TcpAddress(host.strip("[]"), address.port)
    return address


def _table_settings(flags: Flags) -> TableSettings:
    return TableSettings(
        policy=ManyTables(flags.tables, flags.abandon_after) if flags.tables else OneTable(),
        robots=flags.robots,
        tier=flags.tier,
        seating=Seating(flags.seating or "arrival"),
        no_manager=flags.no_manager,
        any_seat=flags.no_id_required,
        passwords=_passwords(flags),
        pause=flags.pause,
        end_on_disconnect=flags.end_on_disconnect,
        exit_on_disconnect=flags.exit_on_disconnect,
        penalties=flags.disconnect_penalties or (0, 0, 0),
        stand_in=flags.stand_in,
        debug=flags.debug,
        history=not flags.nohist,
    )


def _passwords(flags: Flags) -> dict[int, str]:
    entries = [("--auth-basic", text) for text in flags.auth_basic]
    if path := flags.password_file:
        data = read_file(path, MAX_PASSWORD_FILE_BYTES)
        try:
            lines = enumerate(data.decode("utf-8-sig").splitlines(), 1)
        except UnicodeError:
            raise Failure(f"{path}: save it as UTF-8 text") from None
        listed = [(f"{path}: line {n}", text) for n, text in lines if text.strip()[:1] not in "#"]
        if not listed:
            raise Failure(f"{path}: it lists nobody, and so would let everybody in")
        entries += listed
    passwords: dict[int, str] = {}
    for where, text in entries:
        try:
            player_id, password = read_password(text)
        except ValueError as error:
            raise Failure(f"{where}: {error}") from None
        if passwords.setdefault(player_id, password) != password:
            raise Failure(f"{where}: id {player_id} has another password already")
    return passwords


def _new_game(flags: Flags) -> Callable[[], GameSession]:
    """Every table starts with a copy of one game."""
    session = game_from(flags)
    if flags.load_game and os.path.isfile(flags.load_game):  # noqa: PTH113 - a code is too long for Path
        path = Path(flags.load_game)
        if path.parent.resolve() == flags.save_dir.resolve() and not flags.tables:
            session.file = files.name_to_save_over(session, path)
    for remark in session.remarks:
        log.warning(remark)
    if flags.tier and (played := tiers_played(session.game.options)[flags.tier]) != flags.tier:
        log.warning("under these rules the tier %s plays as %s", flags.tier, played)
    return session.snapshot()
