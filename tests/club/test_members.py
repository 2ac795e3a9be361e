"""Members, their links and their devices, with no server."""

import pytest

from mjserver.club.club import Club
from mjserver.club.passwords import hash_password, is_password
from mjserver.table.refusal import Refusal

DAY = 24 * 3600


@pytest.fixture
def written():
    return []


@pytest.fixture
def members(written):
    return Club([], lambda put, delete: written.extend(put)).members


def test_a_link_works_once_within_a_week_and_only_hashes_are_kept(members, written):
    ann, link = members.add(0, "Ann")
    with pytest.raises(Refusal, match="expired"):
        members.sign_in(7 * DAY, link, "Phone")
    cookie = members.sign_in(7 * DAY - 1, link, "Phone")
    assert members.device_with(cookie).member == ann.id
    with pytest.raises(Refusal, match="has been used"):
        members.sign_in(0, link, "Phone")
    values = [str(getattr(row, name)) for row in written for name in row.__slots__[:-1]]
    assert len(values) > 10 and not {link, cookie} & set(values)


def test_a_new_link_replaces_the_earlier_one(members):
    ann, first = members.add(0, "Ann")
    second = members.new_link(0, ann.id)
    with pytest.raises(Refusal):
        members.invited_by(0, first)
    assert members.invited_by(0, second) == ann


def test_the_first_link_makes_an_organiser_only_while_there_is_none(members):
    link = members.new_link(0, 0)
    with pytest.raises(Refusal, match="A name"):
        members.sign_in(0, link, "Phone", " ")
    members.add(0, "Ann", organiser=True)
    with pytest.raises(Refusal, match="has been used"):
        members.sign_in(0, link, "Phone", "Eve")


def test_the_oldest_of_eleven_devices_is_signed_out(members):
    ann, _ = members.add(0, "Ann")
    cookies = [members.sign_in(n, members.new_link(n, ann.id), "Phone") for n in range(11)]
    assert [bool(members.device_with(each)) for each in cookies] == [False] + [True] * 10


@pytest.mark.parametrize(
    "name",
    ["ANN  lee", "Ann\u200b Lee", "\uff21nn Lee", "", "\u200b", "a\x1b", "Bo (guest)", "x" * 65],
)
def test_a_name_cannot_pass_for_another(members, name):
    members.add(0, "Ann Lee")
    with pytest.raises(Refusal):
        members.add(0, name)


def test_removal_frees_the_name_but_not_the_id_and_ends_every_secret(members):
    ann, link = members.add(0, "Ann")
    cookie, unused = members.sign_in(0, link, "Phone"), members.new_link(0, ann.id)
    members.set_status(ann.id, "removed")
    assert members.device_with(cookie) is None
    with pytest.raises(Refusal):
        members.invited_by(0, unused)
    with pytest.raises(Refusal, match="no such member"):
        members.set_status(ann.id, "active")
    assert members.add(0, "Ann")[0].id == ann.id + 1


def test_a_club_keeps_an_organiser(members):
    ann, bo = members.add(0, "Ann", organiser=True)[0], members.add(0, "Bo")[0]
    for status in ("suspended", "removed"):
        with pytest.raises(Refusal, match="only organiser"):
            members.set_status(ann.id, status)
    with pytest.raises(Refusal, match="only organiser"):
        members.set_organiser(ann.id, False)
    members.set_organiser(bo.id, True)
    members.set_status(ann.id, "removed")


def test_a_change_that_cannot_be_written_has_not_happened():
    def full_disk(put, delete):
        raise OSError

    members = Club([], full_disk).members
    with pytest.raises(OSError):
        members.add(0, "Ann")
    assert members.current == []
    with pytest.raises(Refusal):
        members.named("Ann")


def test_passwords_are_salted_and_nothing_matches_a_missing_one():
    hashed = hash_password("abcd")
    assert hashed != hash_password("abcd")
    tried = [("abcd", hashed), ("abce", hashed), ("", "")]
    assert [is_password(*pair) for pair in tried] == [True, False, False]
