"""`mjpf store`: looking into a store, and backing it up."""

import json
from pathlib import Path

import click

from mjserver.cli.flags import FILE
from mjserver.cli.mjpf_output import force_option, output_option, write_document
from mjserver.records.documents import write
from mjserver.store.database import back_up
from mjserver.store.readers import list_games, read_game
from mjserver.store.rows import GameStatus, GameSummary
from protocol.text import printable

_UNFINISHED = {GameStatus.OPEN: "in play", GameStatus.PARKED: "parked"}


@click.group()
def store() -> None:
    """Look into a server's store of games, or back it up. The server may be running."""


@store.command("list")
@click.argument("file", type=FILE, metavar="STORE")
@click.option("--latest", type=click.IntRange(1), metavar="N", help="Only the latest N games.")
@click.option(
    "--before", type=click.IntRange(1), metavar="NUMBER", help="Only games with lower numbers."
)
@click.option("--json", "as_json", is_flag=True, help="Write a JSON array, for programs.")
def list_command(file: Path, latest: int | None, before: int | None, as_json: bool) -> None:
    """List the games, oldest first, with their totals after penalties."""
    games = list_games(file, latest, before)
    if as_json:
        click.echo(json.dumps([_as_json(game) for game in games], indent=2))
        return
    click.echo(f"{'Game':>5}  {'Updated (UTC)':<19}  {'Table':<12}  {'State':<10}  Hands  Players")
    for game in games:
        scores = zip(game.people, game.totals, strict=True)
        players = ", ".join(f"{p.label} {total:+}" for p, total in scores)
        head = f"{game.number:5d}  {game.updated:<19}  {game.table.name:<12}  {_state(game):<10}"
        click.echo(printable(f"{head}  {game.hands:5d}  {players}"))


@store.command("export")
@click.argument("file", type=FILE, metavar="STORE")
@click.argument("number", type=int)
@output_option
@force_option
def export_game(file: Path, number: int, output: Path | None, force: bool) -> None:
    """Write one game as a save, with its players' names."""
    _, _, session = read_game(file, number)
    write_document(write.resume(session), output, force, str(file))


@store.command("backup")
@click.argument("file", type=FILE, metavar="STORE")
@click.argument("copy", type=FILE, metavar="FILE")
def backup_command(file: Path, copy: Path) -> None:
    """Copy the store to a new FILE that only you can read."""
    back_up(file, copy)


def _state(game: GameSummary) -> str:
    if game.status is GameStatus.DAMAGED:
        return "damaged"
    return "finished" if game.over else _UNFINISHED.get(game.status, "unfinished")


def _iso(time: str | None) -> str | None:
    return f"{time.replace(' ', 'T')}Z" if time else None


def _as_json(game: GameSummary) -> dict[str, object]:
    """With no seed, hash or address, so that the list can be published."""
    kinds = {player.place: player.kind for player in game.table.players}
    players = zip(game.people, game.totals, game.penalties, strict=True)
    return {
        "number": game.number,
        "table": game.table.name,
        "state": _state(game),
        "started": _iso(game.started),
        "updated": _iso(game.updated),
        "rule_set": game.rule_set,
        "revision": game.revision,
        "hands": game.hands,
        "players": [
            {
                "id": person.id,
                "name": person.name,
                "kind": "robot" if person.robot else kinds.get(place) or None,
                "tier": person.robot,
                "total": total,
                "penalty": penalty,
            }
            for place, (person, total, penalty) in enumerate(players)
        ],
    }
