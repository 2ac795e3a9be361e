"""A club's parts, put together."""

from collections.abc import Iterable, Mapping

from attrs import evolve, frozen

from mjserver.club import labels
from mjserver.club.duplicate import Events
from mjserver.club.leagues import Leagues
from mjserver.club.members import Members, tidy_name
from mjserver.club.membership import ClubMembership
from mjserver.club.records import ClubRecords, Write, read_only
from mjserver.rules.options import Options
from mjserver.rules.sets.registry import RULE_SETS
from mjserver.store.club_rows import ClubRow, Event, Round, Season, Void
from mjserver.table.refusal import Refusal


def options_of(rule_set: str, values: Mapping[str, int]) -> Options:
    """Raises `Refusal` or `OptionError`."""
    if rule_set not in RULE_SETS:
        raise Refusal("There is no such rule set")
    return RULE_SETS[rule_set].options.changed(values)


@frozen
class Occasion:
    """What a game is played for."""

    kind: str
    """It is friendly, rated, season or event."""
    id: int | None = None
    name: str | None = None


class Club:
    def __init__(self, rows: Iterable[ClubRow], write: Write = read_only) -> None:
        self.records = ClubRecords(rows, write)
        self.members = Members(self.records)
        self.membership = ClubMembership(self.records, self.members)
        self.leagues = Leagues(self.records)
        self.events = Events(self.records)

    @property
    def house_rules(self) -> Options:
        return options_of(self.records.settings.rule_set, self.records.settings.options)

    def occasion(self, label: str) -> Occasion:
        kind, number = labels.parse(label)
        if kind == "event":
            return Occasion(kind, number, self.records.get(Event, number).name)
        if kind == "round":
            season = self.records.get(Season, self.records.get(Round, number).season)
            return Occasion("season", season.id, season.name)
        return Occasion(kind)

    def link(self, secret: str) -> str:
        """The secret follows a #, so that no request and no proxy's log has it."""
        return f"{self.records.settings.url}#join={secret}"

    def set_url(self, url: str) -> None:
        self.records.save(evolve(self.records.settings, url=url))

    def set_up(self, name: str, house_rules: Options) -> None:
        rules, values = house_rules.rules, house_rules.differences()
        settings = self.records.settings
        self.records.save(evolve(settings, name=tidy_name(name), rule_set=rules, options=values))

    def set_void(self, now: int, game: int, organiser: int, void: bool) -> None:
        """A void game stays on record, and counts for nothing."""
        row = Void(game, organiser, now)
        self.records.save(*[row] * void, delete=[row])
