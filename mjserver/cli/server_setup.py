"""From the flags of `mj-server` to its settings, reading the files that they name."""

import math
import os
import ssl
from collections.abc import Callable
from pathlib import Path

import structlog
from attrs import evolve, field, frozen

from mjserver.cli.common import Failure
from mjserver.cli.server_flags import read_password
from mjserver.records import files
from mjserver.records.disk import read_file
from mjserver.records.people import Tier
from mjserver.records.presets import read_file_or_preset
from mjserver.records.session import GameSession
from mjserver.records.wall_file import read_wall_file
from mjserver.rules import moves as mv
from mjserver.rules.game import Game
from mjserver.rules.options import Options
from mjserver.rules.standing import Standing
from mjserver.rules.wall import Schedule
from mjserver.serving.settings import Settings
from mjserver.table.house import HouseRules, Seating
from protocol.address import Address, TcpAddress

MAX_PASSWORD_FILE_BYTES = 2**20

log = structlog.get_logger()


@frozen(kw_only=True)
class Flags:
    address: Address
    seed: int | None
    match_seed: int | None
    wallfile: Path | None
    load_game: str | None
    matches: int | None
    option_file: Path | None
    timeout: int | None
    no_special_scores: bool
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
    metrics: Address | None
    log_format: str
    logfile: Path | None
    debug: bool


def settings_from(flags: Flags) -> Settings:
    """Raises `Failure`, `RecordError` or `OSError`."""
    if flags.seed is not None and flags.match_seed is not None:
        raise Failure("give --seed or --match-seed, not both")
    if flags.nohist and (flags.store or flags.stand_in):
        raise Failure("--store and --stand-in need the history that --nohist does without")
    if flags.tls_key and not flags.tls_cert:
        raise Failure("--tls-key needs --tls-cert")
    if not isinstance(flags.metrics, TcpAddress | None):
        raise Failure("--metrics needs HOST:PORT")
    rules, new_game, tls = _house_rules(flags), _new_game(flags), _tls(flags)
    for folder in filter(None, (flags.save_dir, flags.export_dir)):
        folder.mkdir(parents=True, exist_ok=True)
    return Settings(
        address=_widened(flags.address),
        rules=rules,
        new_game=new_game,
        alone=tls is None,  # TLS is relayed by other tasks
        store=flags.store,
        save_dir=flags.save_dir,
        save_on_exit=flags.save_on_exit,
        hand_history=flags.hand_history,
        export_dir=flags.export_dir,
        tls=tls,
        metrics=flags.metrics,
    )


def _widened(address: Address) -> Address:
    host = os.environ.get("MJ_LISTEN_HOST", "").strip()
    if host and isinstance(address, TcpAddress) and address.host == "localhost":
        return TcpAddress(host.strip("[]"), address.port)
    return address


def _house_rules(flags: Flags) -> HouseRules:
    return HouseRules(
        tables=flags.tables,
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
        abandon_after=flags.abandon_after if flags.tables else math.inf,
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


def _tls(flags: Flags) -> ssl.SSLContext | None:
    if flags.tls_cert is None:
        return None
    context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    try:
        context.load_cert_chain(flags.tls_cert, flags.tls_key, password="")
    except OSError as error:
        names = " and ".join(str(path) for path in (flags.tls_cert, flags.tls_key) if path)
        raise Failure(
            f"{names}: no PEM certificate with its unencrypted key ({error.strerror})"
        ) from None
    return context


def _new_game(flags: Flags) -> Callable[[], GameSession]:
    """Every table starts with a copy of one game."""
    changes = {}
    if path := flags.option_file:
        changes = read_file_or_preset(path)
    if flags.timeout is not None:
        changes["Timeout"] = flags.timeout
    seed = flags.seed if flags.match_seed is None else flags.match_seed
    wall = read_wall_file(flags.wallfile) if flags.wallfile else None
    schedule = Schedule(seed, is_match=flags.match_seed is not None, wall=wall)
    usual = Options(bonus_scores=not flags.no_special_scores)
    if flags.load_game is None:
        session = GameSession(Game(usual.changed(changes), schedule))
    else:
        session = files.load_game(flags.load_game, matches=flags.matches, options=usual)
        _apply_to_loaded(flags, flags.load_game, session, changes, schedule)
    return session.snapshot()


def _apply_to_loaded(
    flags: Flags, source: str, session: GameSession, changes: dict[str, int], schedule: Schedule
) -> None:
    game, remarks = session.game, list(session.remarks)
    # An .mjs file does not count its hands.
    if not (session.dealt or (session.from_mjs and game.standing != Standing())):
        scoring = game.options.bonus_scores and not flags.no_special_scores
        game.options = evolve(game.options.changed(changes), bonus_scores=scoring)
    else:
        if flags.option_file:
            remarks.append("a game in progress keeps its own options: --option-file is not used")
        if flags.no_special_scores and game.options.bonus_scores:
            remarks.append("this game was begun with bonus tiles scoring, and goes on so")
        if flags.timeout is not None:
            game.play(0, mv.SetOption("Timeout", flags.timeout))
    if game.schedule.is_secret:
        game.schedule = schedule
    elif not schedule.is_secret and schedule != game.schedule:
        remarks.append("this game has its own walls: the seed or wall file given is not used")
    if os.path.isfile(source):  # noqa: PTH113 - a code is too long for Path
        path = Path(source)
        if path.parent.resolve() == flags.save_dir.resolve() and not flags.tables:
            session.file = files.name_to_save_over(session, path)
    for remark in remarks:
        log.warning(remark)
