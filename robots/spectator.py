"""Listing a server's tables, and following one in words."""

from collections.abc import Callable

from mjserver.rules import events as ev
from mjserver.rules.words import describe
from mjserver.wire.client_state import ClientState
from protocol import notices as nt
from protocol.joining import JoinOptions, list_tables, watch
from protocol.text import printable
from protocol.tiles import WIND_NAMES

_UNREMARKABLE = (ev.Drew, ev.Passed, ev.OpeningFinished, ev.OptionSet)


async def show_tables(entry: JoinOptions, say: Callable[[str], None]) -> None:
    tables = await list_tables(entry)
    width = max([len("Table"), *(len(table.name) for table in tables)])
    say(f"{'Table':{width}}  {'State':10}  Players  Watching")
    for t in tables:
        say(printable(f"{t.name:{width}}  {t.state:10}  {t.present:7}  {t.watching:8}"))


async def show_play(entry: JoinOptions, say: Callable[[str], None]) -> None:
    """Report a table's public play until its game is over."""
    table = ClientState()
    async with await watch(entry) as connection:
        say(printable(f"Watching {entry.table or 'the first table'} at {entry.address}"))
        while not table.over:
            if line := _line_for(table, await connection.receive()):
                say(printable(line))


def _line_for(table: ClientState, notice: nt.Notice) -> str | None:
    if event := table.hear(notice):
        if isinstance(event, _UNREMARKABLE):
            return None
        clause = describe(event)
        return clause[0].upper() + clause[1:]
    standing, names = table.standing, [table.names.get(who, "?") for who in table.ids]
    match notice:
        case nt.NewHand():
            seats = zip(WIND_NAMES, standing.by_seat(names), strict=False)
            players = ", ".join(f"{wind} is {name}" for wind, name in seats)
            return f"Hand {standing.hands + 1}, {WIND_NAMES[standing.wind]} round: {players}"
        case nt.Message():
            return f"{table.names.get(notice.sender, 'The server')} says: {notice.text}"
        case nt.StopPlay():
            return f"Play is suspended: {notice.text}"
        case nt.SeedRevealed() if table.unfair:
            return f"That hand was not dealt fairly: {table.unfair}"
        case nt.GameOver():
            totals = zip(names, standing.totals, strict=False)
            return "Game over: " + ", ".join(f"{name} {total:+}" for name, total in totals)
    return None
