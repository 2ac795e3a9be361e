"""Who belongs to the club, and the links and devices by which they sign in."""

import unicodedata

from attrs import evolve

from mjserver.club.records import ClubRecords
from mjserver.records.people import MAX_NAME
from mjserver.store.club_rows import ClubRow, Device, Link, Member, MemberStatus
from mjserver.table.access import FIRST_MEMBER_ID, GUEST_MARK
from mjserver.table.credentials import digest, new_token
from mjserver.table.refusal import Refusal

MAX_MEMBERS = 5000
MAX_DEVICES = 10
INVITATION_SECONDS = 7 * 24 * 3600
DEVICE_LINK_SECONDS = 600

DEAD_LINK = "This link has been used or has expired. Ask an organiser for a new one."


def tidy_name(text: str) -> str:
    """Of a member, a season or anything else. Raises `Refusal`."""
    name = unicodedata.normalize("NFC", " ".join(text.split()))
    if not 0 < len(name) <= MAX_NAME or any(unicodedata.category(c) in ("Cc", "Cs") for c in name):
        raise Refusal(f"A name is one line of 1 to {MAX_NAME} characters")
    return name


def _folded(name: str) -> str:
    """Names that look alike are one name."""
    visible = (c for c in unicodedata.normalize("NFKC", name) if unicodedata.category(c) != "Cf")
    return " ".join("".join(visible).casefold().split())


class Members:
    """Methods that change something raise `Refusal`, and return a secret only as it is made."""

    def __init__(self, records: ClubRecords) -> None:
        self._records = records
        self._ids = {_folded(member.name): member.id for member in self.current}

    @property
    def current(self) -> list[Member]:
        """All but those who have been removed."""
        return [member for member in self._records.all(Member) if member.status != "removed"]

    @property
    def organisers(self) -> list[Member]:
        return [m for m in self._records.all(Member) if m.organiser and m.status == "active"]

    def active(self, member_id: int) -> Member | None:
        member = self._records.find(Member, member_id)
        return member if member and member.status == "active" else None

    def with_id(self, member_id: int) -> Member:
        member = self._records.find(Member, member_id)
        if member is None or member.status == "removed":
            raise Refusal("There is no such member")
        return member

    def named(self, name: str) -> Member:
        """By name in any letter case, or else by id."""
        key = _folded(name)
        if key in self._ids or (key.isdecimal() and len(key) < 10):
            return self.with_id(self._ids.get(key) or int(key))
        raise Refusal(f"There is no member called {name[:MAX_NAME]}")

    def name_of(self, member_id: int) -> str:
        """Also of one who has been removed."""
        return self._records.get(Member, member_id).name

    def add(self, now: int, name: str, *, organiser: bool = False) -> tuple[Member, str]:
        """The new member, and the secret of their first link."""
        member, secret = self._new_member(now, name, organiser), new_token()
        self._records.save(member, Link(digest(secret), member.id, now + INVITATION_SECONDS))
        self._ids[_folded(member.name)] = member.id
        return member, secret

    def new_link(self, now: int, member_id: int, seconds: int = INVITATION_SECONDS) -> str:
        """It replaces their earlier one. For the id 0, it makes the club's first organiser."""
        if member_id:
            self.with_id(member_id)
        secret, links = new_token(), self._records.all(Link)
        spent = [link for link in links if link.member == member_id or link.expires <= now]
        self._records.save(Link(digest(secret), member_id, now + seconds), delete=spent)
        return secret

    def invited_by(self, now: int, secret: str) -> Member | None:
        """Whom a link signs in; None if it makes the first organiser."""
        link = self._records.find(Link, digest(secret))
        if link is None or link.expires <= now:
            raise Refusal(DEAD_LINK)
        member = self.active(link.member)
        if member is None and (link.member or self.organisers):
            raise Refusal(DEAD_LINK)
        return member

    def sign_in(self, now: int, secret: str, device_name: str, name: str = "") -> str:
        """Use a link up, and return the device's secret. The first organiser gives a `name`."""
        member = self.invited_by(now, secret) or self._new_member(now, name, organiser=True)
        spent: list[ClubRow] = [self._records.get(Link, digest(secret))]
        spent += self.devices_of(member.id)[: 1 - MAX_DEVICES]
        kept = new_token()
        device = Device(digest(kept), member.id, tidy_name(device_name), now)
        self._records.save(member, device, delete=spent)
        self._ids[_folded(member.name)] = member.id
        return kept

    def device_with(self, secret: str) -> Device | None:
        return self._records.find(Device, digest(secret))

    def devices_of(self, member_id: int) -> list[Device]:
        """Oldest first."""
        own = (device for device in self._records.all(Device) if device.member == member_id)
        return sorted(own, key=lambda device: device.added)

    def sign_out(self, device: Device) -> None:
        self._records.save(delete=[device])

    def set_password(self, member_id: int, hashed: str) -> None:
        self._records.save(evolve(self.with_id(member_id), password_hash=hashed))

    def set_muted(self, member_id: int, muted: bool) -> None:
        self._records.save(evolve(self.with_id(member_id), muted=muted))

    def set_organiser(self, member_id: int, organiser: bool) -> None:
        if not organiser:
            self._keep_an_organiser(member_id)
        self._records.save(evolve(self.with_id(member_id), organiser=organiser))

    def set_status(self, member_id: int, status: MemberStatus) -> None:
        """Whoever is removed keeps their name in the results, and nothing else."""
        member = evolve(self.with_id(member_id), status=status)
        if status != "active":
            self._keep_an_organiser(member_id)
        if status != "removed":
            self._records.save(member)
            return
        links = [link for link in self._records.all(Link) if link.member == member_id]
        gone = evolve(member, organiser=False, password_hash="")
        self._records.save(gone, delete=[*links, *self.devices_of(member_id)])
        del self._ids[_folded(member.name)]

    def _keep_an_organiser(self, member_id: int) -> None:
        if [member.id for member in self.organisers] == [member_id]:
            raise Refusal("That is the only organiser: make somebody else one first")

    def _new_member(self, now: int, name: str, organiser: bool) -> Member:
        name = tidy_name(name)
        if not _folded(name) or _folded(name).endswith(GUEST_MARK.strip()):
            raise Refusal("A member cannot have that name")
        if _folded(name) in self._ids:
            raise Refusal(f"There is already a member called {name}")
        if len(self._ids) >= MAX_MEMBERS:
            raise Refusal(f"A club can have up to {MAX_MEMBERS:,} members")
        member_id = self._records.next_id(Member, FIRST_MEMBER_ID)
        return Member(member_id, name, now, organiser=organiser)
