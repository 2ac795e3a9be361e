"""Every message against its line on the wire."""

import random

import attrs
import pytest

from protocol import notices as nt
from protocol import requests as rq
from protocol.codec import ProtocolError, encode
from protocol.framing import MAX_NOTICE_BYTES, Framer
from protocol.tiles import HIDDEN, Place, parse_tiles
from tests.support import samples

B5, RD, F1 = parse_tiles("5B RD 1F")

REQUESTS = {
    "Connect 1111 0 Ann Lee": rq.Connect(version=1111, id=0, name="Ann Lee"),
    "AuthInfo basic open sesame": rq.AuthInfo(scheme="basic", password="open sesame"),
    "NewAuthInfo basic x": rq.NewAuthInfo(scheme="basic", password="x"),
    "Disconnect": rq.Disconnect(),
    "RequestReconnect": rq.RequestReconnect(),
    "Ready": rq.Ready(),
    "RequestPause for tea": rq.RequestPause("for tea"),
    "DeclareSpecial 1F": rq.DeclareSpecial(F1),
    "DeclareSpecial --": rq.DeclareSpecial(HIDDEN),
    "Discard 5B 1": rq.Discard(tile=B5, calling=True),
    "NoClaim 7": rq.NoClaim(7),
    "Chow 7 AnyPos": rq.Chow(serial=7, place=Place.ANY),
    "Pung 7": rq.Pung(7),
    "Kong 7": rq.Kong(7),
    "MahJong 0": rq.MahJong(0),
    "DeclareClosedKong RD": rq.DeclareClosedKong(RD),
    "AddToPung RD": rq.AddToPung(RD),
    "QueryMahJong --": rq.QueryMahJong(HIDDEN),
    "Pair": rq.Pair(),
    "SpecialSet": rq.SpecialSet(),
    "FormClosedPair RD": rq.FormClosedPair(RD),
    "FormClosedPung RD": rq.FormClosedPung(RD),
    "FormClosedChow 5B": rq.FormClosedChow(B5),
    "FormClosedSpecialSet": rq.FormClosedSpecialSet(),
    "ShowTiles": rq.ShowTiles(),
    "DeclareWashOut": rq.DeclareWashOut(),
    "SetPlayerOption DelayTime 0 5 ": rq.SetPlayerOption(option="DelayTime", ack=False, value=5),
    "SetGameOption NoLimit 1": rq.SetGameOption(name="NoLimit", value="1"),
    "QueryGameOption NoLimit": rq.QueryGameOption("NoLimit"),
    "ListGameOptions 1": rq.ListGameOptions(True),
    "ChangeManager -1": rq.ChangeManager(-1),
    "SendMessage 2 東風🀄": rq.SendMessage(addressee=2, text="東風🀄"),
    "SaveState ": rq.SaveState(""),
    "LoadState my game": rq.LoadState("my game"),
    "SwapTile 2 5B RD": rq.SwapTile(id=2, old=B5, new=RD),
    "# mjserver table north": rq.ChooseTable("north"),
    "# mjserver token ": rq.UseToken(""),
    "# mjserver game ab12": rq.ExpectGame("ab12"),
    "# mjserver tables": rq.ListTables(),
    "# mjserver watch north": rq.Watch("north"),
}

NOTICES = {
    "ConnectReply 1111 2 ": nt.ConnectReply(version=1111, id=2),
    "AuthReqd basic ": nt.AuthReqd("basic"),
    'Player 2 O\'Neil "x"': nt.Player(id=2, name='O\'Neil "x"'),
    "Game 2 3 4 1 S 5 1 -10 20 30 -40 1111 3": nt.Game(
        *(2, 3, 4, 1),
        east_total=-10,
        south_total=20,
        west_total=30,
        north_total=-40,
        wind=1,
        east_wins=5,
        first_east=1,
        version=1111,
        manager=3,
    ),
    "GameOption 3 SevenPairs bool 1020 1 0 in words": nt.GameOption(
        3, "SevenPairs", "bool", min_version=1020, enabled=True, value="0", description="in words"
    ),
    "StartPlay 0": nt.StartPlay(0),
    "StopPlay for now": nt.StopPlay("for now"),
    "Pause 1 0 to start": nt.Pause(exempt=1, requester=0, text="to start"),
    "PlayerReady 2": nt.PlayerReady(2),
    "NewRound N": nt.NewRound(3),
    "NewHand 2 3 17": nt.NewHand(east=2, side=3, stack=17),
    "PlayerDraws 2 --": nt.PlayerDraws(2, HIDDEN),
    "PlayerDrawsLoose 2 5B": nt.PlayerDrawsLoose(2, B5),
    "PlayerDeclaresSpecial 2 1F": nt.PlayerDeclaresSpecial(2, F1),
    "PlayerDiscards 2 5B 7 0": nt.PlayerDiscards(id=2, tile=B5, serial=7, calling=False),
    "PlayerDoesntClaim 2 7 1": nt.PlayerDoesntClaim(id=2, serial=7, timeout=True),
    "PlayerClaimsChow 2 7 Middle": nt.PlayerClaimsChow(id=2, serial=7, place=Place.MIDDLE),
    "PlayerClaimsPung 2 7": nt.PlayerClaimsPung(id=2, serial=7),
    "PlayerClaimsKong 2 7": nt.PlayerClaimsKong(id=2, serial=7),
    "PlayerClaimsMahJong 2 7": nt.PlayerClaimsMahJong(id=2, serial=7),
    "ClaimDenied 2 too low": nt.ClaimDenied(2, "too low"),
    "PlayerChows 2 5B Upper": nt.PlayerChows(2, B5, Place.UPPER),
    "PlayerPungs 2 5B": nt.PlayerPungs(2, B5),
    "PlayerKongs 2 5B": nt.PlayerKongs(2, B5),
    "PlayerPairs 2 5B": nt.PlayerPairs(2, B5),
    "PlayerDeclaresClosedKong 2 5B 7": nt.PlayerDeclaresClosedKong(id=2, tile=B5, serial=7),
    "PlayerAddsToPung 2 5B 7": nt.PlayerAddsToPung(id=2, tile=B5, serial=7),
    "DangerousDiscard 2 7 1": nt.DangerousDiscard(id=2, serial=7, no_choice=True),
    "CanMahJong 5B 0": nt.CanMahJong(B5, False),
    "PlayerMahJongs 2 --": nt.PlayerMahJongs(2, HIDDEN),
    "PlayerRobsKong 2 5B": nt.PlayerRobsKong(2, B5),
    "PlayerFormsClosedPair 2 5B": nt.PlayerFormsClosedPair(2, B5),
    "PlayerFormsClosedPung 2 5B": nt.PlayerFormsClosedPung(2, B5),
    "PlayerFormsClosedChow 2 5B": nt.PlayerFormsClosedChow(2, B5),
    "PlayerSpecialSet 2 RD 5B RD": nt.PlayerSpecialSet(2, RD, (B5, RD)),
    "PlayerFormsClosedSpecialSet 2 RD 5B": nt.PlayerFormsClosedSpecialSet(2, (RD, B5)),
    "PlayerShowsTiles 2 ": nt.PlayerShowsTiles(2, ()),
    "HandScore 2 44 one\\\r\ntwo": nt.HandScore(id=2, score=44, text="one\ntwo"),
    "Settlement -8 4 3 1 paid": nt.Settlement(east=-8, south=4, west=3, north=1, text="paid"),
    "WashOut no tiles": nt.WashOut("no tiles"),
    "GameOver": nt.GameOver(),
    "PlayerOptionSet DelayTime 1 5 ": nt.PlayerOptionSet(option="DelayTime", ack=True, value=5),
    "InfoTiles 2 -- * * 1F": nt.InfoTiles(2, "-- * * 1F"),
    "ChangeManager 2 3": nt.ChangeManager(requester=2, manager=3),
    "Message 2 0 \\\\ hi": nt.Message(sender=2, addressee=0, text=" hi"),
    "StateSaved 2 a\\\\b.mjs": nt.StateSaved(2, "a\\b.mjs"),
    "Error 9 no": nt.Error(9, "no"),
    "Reconnect": nt.Reconnect(),
    "Redirect localhost:5001": nt.Redirect("localhost:5001"),
    "SwapTile 2 5B RD": nt.SwapTile(id=2, old=B5, new=RD),
    "Wall 5B RD 1F": nt.Wall((B5, RD, F1)),
    "# a remark": nt.Comment("a remark"),
    "# mjserver from-the-future 1": nt.Comment("mjserver from-the-future 1"),
    "# mjserver hello 1.0": nt.Hello("1.0"),
    "# mjserver joined ab12 north": nt.Joined(game="ab12", table="north"),
    "# mjserver token cd34": nt.Token("cd34"),
    "# mjserver table north playing 4 2": nt.TableListed("north", "playing", present=4, watching=2),
    "# mjserver tables-end": nt.TablesEnd(),
    "# mjserver progress 9 1": nt.Progress(hands=9, rounds=1),
    "# mjserver stand-in 2 1": nt.StandIn(2, True),
    "# mjserver seed-hash ef56": nt.SeedPromised("ef56"),
    "# mjserver seed 18446744073709551615 salt": nt.SeedRevealed(2**64 - 1, "salt"),
}
BOTH_WAYS = [(rq.decode, REQUESTS), (nt.decode, NOTICES)]


def received(decode, data):
    (frame,) = Framer(MAX_NOTICE_BYTES).feed(data)
    return decode(frame)


@pytest.mark.parametrize(
    ("decode", "line", "message"),
    [
        pytest.param(decode, line, message, id=line)
        for decode, lines in BOTH_WAYS
        for line, message in lines.items()
    ],
)
def test_each_message_is_written_and_read(decode, line, message):
    assert encode(message) == f"{line}\r\n".encode()
    assert received(decode, encode(message)) == message


@pytest.mark.parametrize("decode", [rq.decode, nt.decode])
def test_every_kind_of_message_comes_back_as_it_went(decode):
    by_type = {
        field.type: getattr(message, field.name)
        for message in (*REQUESTS.values(), *NOTICES.values())
        for field in attrs.fields(type(message))
    }
    for kind in decode.kinds.values():
        message = kind(*(by_type[f.type] for f in attrs.fields(kind)))
        assert received(decode, encode(message)) == message


@pytest.mark.parametrize(
    ("line", "same_as"),
    [
        ("ds --", "DeclareSpecial --"),
        ("d 5B 1", "Discard 5B 1"),
        ("n 7", "NoClaim 7"),
        ("c 7 a", "Chow 7 AnyPos"),
        ("p 7", "Pung 7"),
        ("k 7", "Kong 7"),
        ("ck RD", "DeclareClosedKong RD"),
        ("st 2 5B RD", "SwapTile 2 5B RD"),
        ("Pung  \t+7   surplus ", "Pung 7"),
        ("SaveState", "SaveState "),
        ("LoadState m\\y game \t", "LoadState my game"),
    ],
)
def test_other_spellings(line, same_as):
    assert rq.decode(line.encode()) == REQUESTS[same_as]


def test_the_short_names_of_places():
    assert [rq.decode(b"c 1 %c" % letter).place for letter in b"lmua"] == list(Place)


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        ("ready", "unknown message 'ready'"),
        (" Ready", "unknown message"),
        ("# a remark", "unknown message '#'"),
        ("GET / HTTP/1.1", "unknown message 'GET'"),
        ("GameOver", "unknown message"),
        ("Pung", "Pung needs a whole number for its serial, and has nothing"),
        *((f"Pung {number}", "whole number") for number in ("1.5", "1_0", "٣", "9" * 21)),
        ("Discard 5b 0", "a tile for its tile, and has '5b'"),
        ("Discard 5B 2", "0 or 1"),
        ("Chow 1 Left", "a place in a chow"),
        ("SetGameOption NoLimit", "a word"),
    ],
)
def test_lines_that_are_not_requests(line, reason):
    with pytest.raises(ProtocolError, match=reason):
        rq.decode(line.encode())


def test_an_error_quotes_only_a_little_and_no_control_character():
    with pytest.raises(ProtocolError) as caught:
        rq.decode(b"\x1b[2J" + b"x" * 4000)
    assert str(caught.value).isprintable()
    assert len(str(caught.value)) < 80


def test_bytes_that_are_not_utf_8_are_accepted():
    assert rq.decode(b"Connect 1111 0 Ren\xe9").name == "Ren\ufffd"


def test_a_password_or_token_is_not_in_a_messages_repr():
    holders = [rq.AuthInfo("basic", "s3"), rq.NewAuthInfo("basic", "s3"), rq.UseToken("s3")]
    assert "s3" not in repr([*holders, nt.Token("s3")])


def test_any_text_stays_within_its_own_message():
    rng = random.Random(1)
    for _ in range(3000):
        text = "".join(rng.choices(" \t\\\n\r\0#a\x1b\x85\u2028東🀄", k=rng.randrange(8)))
        kept = text.replace("\r", "\ufffd").replace("\0", "\ufffd").rstrip(" \t\n")
        assert received(nt.decode, encode(nt.Message(1, 2, text))) == nt.Message(1, 2, kept)


def test_a_lone_surrogate_can_be_sent():
    assert encode(nt.Player(1, "\udce9")) == b"Player 1 ?\r\n"


@pytest.mark.parametrize(("decode", "lines"), BOTH_WAYS, ids=["requests", "notices"])
def test_damaged_lines_end_in_a_message_or_our_own_error(decode, lines):
    rng, read, refused = random.Random(1), 0, 0
    scraps = [b" ", b"\\", b"\n", b"\r", b"\0", b"\xff", b"-", b"9" * 30, b"--", b"#", b"", b""]
    for _ in range(10_000):
        data = bytearray(rng.choice(list(lines)).encode())
        for _ in range(rng.randint(1, 3)):
            at = rng.randrange(len(data) + 1)
            data[at : at + rng.randrange(3)] = rng.choice([*scraps, rng.randbytes(2)])
        for frame in Framer(MAX_NOTICE_BYTES).feed(bytes(data) + b"\n"):
            try:
                message = decode(frame)
            except ProtocolError:
                refused += 1
            else:
                read += 1
                again = received(decode, encode(message))
                assert encode(received(decode, encode(again))) == encode(again)
    assert min(read, refused) > 500


def test_everything_in_the_references_saves_and_captures_is_read():
    count = 0
    for name in [*(f"{n}.mjs" for n in samples.SAVES), *(f"{n}.txt" for n in samples.CAPTURES)]:
        for frame in Framer(MAX_NOTICE_BYTES).feed(samples.sample(name)):
            decode = rq.decode if frame.startswith(b"C ") else nt.decode
            line = frame[2:] if name.endswith(".txt") else frame
            assert encode(decode(line)).split()[:2] == line.split()[:2] or line.startswith(b"#")
            count += 1
    assert count > 2000
