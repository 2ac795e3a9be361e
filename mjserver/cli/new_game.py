"""The game that the flags of `mj-server` ask for."""

from pathlib import Path

from attrs import evolve, frozen

from mjserver.cli.common import Failure
from mjserver.records import files
from mjserver.records.presets import read_file_or_preset
from mjserver.records.session import GameSession, mjpf_draws
from mjserver.records.wall_file import read_wall_file
from mjserver.rules import moves as mv
from mjserver.rules.game import Game
from mjserver.rules.options import Options
from mjserver.rules.sets.registry import rule_set
from mjserver.rules.standing import Standing
from mjserver.rules.wall import Schedule


@frozen(kw_only=True)
class GameFlags:
    rules: str | None
    seed: int | None
    match_seed: int | None
    wallfile: Path | None
    load_game: str | None
    matches: int | None
    option_file: Path | None
    timeout: int | None
    no_special_scores: bool


def game_from(flags: GameFlags) -> GameSession:
    """Its `remarks` say which flags were not used. Raises `Failure` or `RecordError`."""
    rules = rule_set(flags.rules) if flags.rules else None
    schedule = _schedule(flags)
    usual = Options(bonus_scores=not flags.no_special_scores)
    if flags.load_game is None:
        session = GameSession(Game(rules.options if rules else usual))
    else:
        session = files.load_game(
            flags.load_game, matches=flags.matches, options=usual, rules=rules
        )
    game = session.game
    changes = read_file_or_preset(flags.option_file, game.options) if flags.option_file else {}
    if flags.timeout is not None:
        changes["Timeout"] = flags.timeout
    if flags.no_special_scores and not rule_set(game.options.rules).known_to_xmj:
        raise Failure("--no-special-scores is for Chinese Classical: set the option Flowers to 0")
    # An .mjs file does not count its hands.
    begun = session.dealt or (session.from_mjs and game.standing != Standing())
    if begun:
        _apply_to_game_in_progress(flags, session)
    else:
        if game.schedule.is_secret and schedule.seed_for(0) is not None:
            changes = mjpf_draws(game.options) | changes
        scoring = game.options.bonus_scores and not flags.no_special_scores
        game.options = evolve(game.options.changed(changes), bonus_scores=scoring)
    if game.schedule.is_secret:
        game.schedule = schedule
    elif not schedule.is_secret and schedule != game.schedule:
        session.remarks += ("this game has its own walls: the seed or wall file given is not used",)
    return session


def _schedule(flags: GameFlags) -> Schedule:
    if flags.seed is not None and flags.match_seed is not None:
        raise Failure("give --seed or --match-seed, not both")
    seed = flags.seed if flags.match_seed is None else flags.match_seed
    wall = read_wall_file(flags.wallfile) if flags.wallfile else None
    return Schedule(seed, is_match=flags.match_seed is not None, wall=wall)


def _apply_to_game_in_progress(flags: GameFlags, session: GameSession) -> None:
    if flags.option_file:
        session.remarks += ("a game in progress keeps its own options: --option-file is not used",)
    if flags.no_special_scores and session.game.options.bonus_scores:
        session.remarks += ("this game was begun with bonus tiles scoring, and goes on so",)
    if flags.timeout is not None:
        session.game.play(0, mv.SetOption("Timeout", flags.timeout))
