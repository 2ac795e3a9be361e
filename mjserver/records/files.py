"""Games from and to files of any kind."""

from pathlib import Path

from attrs import evolve

from mjserver.records.disk import read_file, write_atomically
from mjserver.records.documents.write import position, resume, without_secrets
from mjserver.records.mjs import write_hand_history, write_mjs
from mjserver.records.session import GameSession
from mjserver.records.sources import read_game, read_source
from mjserver.rules.options import Options
from mjserver.rules.ruleset import RuleSet

SAVE_SUFFIXES = (".mjpf", ".mjs")


def load_game(
    source: str,
    *,
    matches: int | None = None,
    options: Options | None = None,
    rules: RuleSet | None = None,
) -> GameSession:
    """The game in a file, in an MJQR code, or for "-" on standard input.

    `matches` is the length of a tournament bundle. `options` are for what the source does not set.
    `rules` chooses among the rule sets under which a deal can be played.
    """
    return read_game(*read_source(source), matches, options, rules)


def load_file(path: Path, options: Options | None = None) -> GameSession:
    return read_game(read_file(path), str(path), options=options)


def name_to_save_over(session: GameSession, source: Path) -> str:
    """The name of the file that a game came from, if that is a save and not a deal or a code."""
    return source.name if session.people and source.suffix.lower() in SAVE_SUFFIXES else ""


def save_game(session: GameSession, path: Path, *, new: bool = False) -> None:
    """As an .mjs file if the name ends so, or else as an MJPF resume.

    Here and below, `new` raises `NameTaken` in place of replacing a file.
    """
    as_mjs = path.suffix.lower() == ".mjs"
    data = write_mjs(session) if as_mjs else resume(session).json().encode()
    write_atomically(path, data, new=new)


def save_hand_history(session: GameSession, path: Path, *, new: bool = False) -> None:
    """The last finished hand, as the reference's --hand-history writes it."""
    write_atomically(path, write_hand_history(session), new=new)


def export_hand(session: GameSession, path: Path, *, new: bool = False) -> None:
    """The last finished hand, with no names and no seed that reveals a hand still to be played.

    A wall that was chosen may be dealt again, here or at another table, so its file is private.
    """
    last = evolve(session, game=evolve(session.game, history=session.game.history[-1:]))
    data = position(without_secrets(last)).json().encode()
    write_atomically(path, data, new=new, private=not session.game.schedule.is_secret)
