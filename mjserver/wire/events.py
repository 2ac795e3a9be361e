"""Events to notices, and notices to events. `ids` are the players' ids in seat order."""

from collections.abc import Sequence
from typing import Any

from mjserver.rules import events as ev
from mjserver.rules import moves as mv
from mjserver.rules.melds import Shape
from mjserver.rules.option import OptionError
from mjserver.rules.options import Options
from mjserver.rules.sets.registry import DEFAULT_RULES
from mjserver.wire.options import option_notice
from protocol import notices as nt
from protocol.codec import TILE_WORDS, encode, template
from protocol.tiles import HIDDEN, Place

ABANDONED = "a player has left"

_CLAIMS = {
    mv.Pung(): nt.PlayerClaimsPung,
    mv.Kong(): nt.PlayerClaimsKong,
    mv.MahJong(): nt.PlayerClaimsMahJong,
}
_TOOK = {Shape.PUNG: nt.PlayerPungs, Shape.KONG: nt.PlayerKongs, Shape.PAIR: nt.PlayerPairs}
_FORMED = {
    Shape.CHOW: nt.PlayerFormsClosedChow,
    Shape.PUNG: nt.PlayerFormsClosedPung,
    Shape.PAIR: nt.PlayerFormsClosedPair,
}
_MEANING: dict[type, Any] = {
    kind: key for table in (_CLAIMS, _TOOK, _FORMED) for key, kind in table.items()
}
_PASSES, _DISCARDS = template(nt.PlayerDoesntClaim), template(nt.PlayerDiscards)
_DRAWS = template(nt.PlayerDraws), template(nt.PlayerDrawsLoose)


def encode_event(event: ev.Event, ids: Sequence[int]) -> bytes:
    """The event's notice, encoded. For the three events of every turn, no notice is made."""
    if type(event) is ev.Passed:
        return _PASSES % (ids[event.seat], event.serial, event.timed_out)
    if type(event) is ev.Drew:
        return _DRAWS[event.loose] % (ids[event.seat], TILE_WORDS[event.tile])
    if type(event) is ev.Discarded:
        return _DISCARDS % (ids[event.seat], TILE_WORDS[event.tile], event.serial, event.calling)
    return encode(notice_for(event, ids))


def notice_for(event: ev.Event, ids: Sequence[int]) -> nt.Notice:
    match event:
        case ev.Settled():
            east, south, west, north = event.changes
            return nt.Settlement(east, south, west, north, event.explanation)
        case ev.Paid():
            east, south, west, north = event.changes
            return nt.Paid(east, south, west, north, event.explanation)
        case ev.IndicatorShown():
            return nt.Indicator(event.tile)
        case ev.WashedOut():
            return nt.WashOut(ABANDONED if event.abandoned else "no tile is left to draw")
        case ev.OptionSet():
            return option_notice(Options().changed({event.name: event.value}), event.name)
    who = ids[event.seat]
    match event:
        case ev.Passed():
            return nt.PlayerDoesntClaim(who, event.serial, event.timed_out)
        case ev.Drew():
            return (nt.PlayerDrawsLoose if event.loose else nt.PlayerDraws)(who, event.tile)
        case ev.Discarded():
            return nt.PlayerDiscards(who, event.tile, event.serial, event.calling)
        case ev.BonusDeclared():
            return nt.PlayerDeclaresSpecial(who, event.tile)
        case ev.OpeningFinished():
            return nt.PlayerDeclaresSpecial(who, HIDDEN)
        case ev.KongDeclared():
            kong = nt.PlayerAddsToPung if event.annexed else nt.PlayerDeclaresClosedKong
            return kong(who, event.tile, event.serial)
        case ev.KongShown():
            return nt.KongShown(who, event.tile)
        case ev.BonusOffered():
            return nt.BonusOffered(who, event.tile, event.serial)
        case ev.Claimed():
            if isinstance(event.claim, mv.Chow):
                return nt.PlayerClaimsChow(who, event.serial, event.claim.place)
            return _CLAIMS[event.claim](who, event.serial)
        case ev.ClaimDenied():
            return nt.ClaimDenied(who, "Another player's claim ranks higher")
        case ev.ChowGranted():
            return nt.PlayerChows(who, event.tile, Place.ANY)
        case ev.Took():
            if event.place:
                return nt.PlayerChows(who, event.tile, event.place)
            return _TOOK[event.shape](who, event.tile)
        case ev.DangerAnnounced():
            return nt.DangerousDiscard(who, event.serial, event.no_choice)
        case ev.WentOut():
            return (nt.PlayerRobsKong if event.robbed else nt.PlayerMahJongs)(who, event.tile)
        case ev.Formed():
            return _FORMED[event.shape](who, event.tile)
        case ev.WondersShown():
            if event.claimed == HIDDEN:
                return nt.PlayerFormsClosedSpecialSet(who, event.tiles)
            return nt.PlayerSpecialSet(who, event.claimed, event.tiles)
        case ev.TilesShown():
            return nt.PlayerShowsTiles(who, event.tiles)
        case ev.Scored():
            return nt.HandScore(who, event.score, event.explanation)
        case ev.TileSwapped():
            return nt.SwapTile(who, event.old, event.new)


def event_for(
    notice: nt.Notice, ids: Sequence[int], options: Options = DEFAULT_RULES.options
) -> ev.Event | None:
    """The event that a notice reports; None if it is not about play, or not about these players."""
    match notice:
        case nt.Settlement():
            return ev.Settled((notice.east, notice.south, notice.west, notice.north), notice.text)
        case nt.WashOut():
            return ev.WashedOut(abandoned=notice.text == ABANDONED)
        case nt.Paid():
            return ev.Paid((notice.east, notice.south, notice.west, notice.north), notice.text)
        case nt.Indicator():
            return ev.IndicatorShown(notice.tile)
        case nt.GameOption() | nt.HouseRule():
            try:
                option = options.find(notice.name)
                return ev.OptionSet(option.name, option.parse(str(notice.value)))
            except OptionError:
                return None
    who = getattr(notice, "id", None)
    if who not in ids:
        return None
    seat = ids.index(who)
    match notice:
        case nt.PlayerDoesntClaim():
            return ev.Passed(seat, notice.serial, notice.timeout)
        case nt.PlayerDraws() | nt.PlayerDrawsLoose():
            return ev.Drew(seat, notice.tile, isinstance(notice, nt.PlayerDrawsLoose))
        case nt.PlayerDiscards():
            return ev.Discarded(seat, notice.tile, notice.serial, notice.calling)
        case nt.PlayerDeclaresSpecial():
            finished = notice.tile == HIDDEN
            return ev.OpeningFinished(seat) if finished else ev.BonusDeclared(seat, notice.tile)
        case nt.PlayerAddsToPung() | nt.PlayerDeclaresClosedKong():
            annexed = isinstance(notice, nt.PlayerAddsToPung)
            return ev.KongDeclared(seat, notice.tile, notice.serial, annexed)
        case nt.KongShown():
            return ev.KongShown(seat, notice.tile)
        case nt.BonusOffered():
            return ev.BonusOffered(seat, notice.tile, notice.serial)
        case nt.PlayerClaimsChow():
            return ev.Claimed(seat, notice.serial, mv.Chow(notice.place))
        case nt.PlayerClaimsPung() | nt.PlayerClaimsKong() | nt.PlayerClaimsMahJong():
            return ev.Claimed(seat, notice.serial, _MEANING[notice.__class__])
        case nt.ClaimDenied():
            return ev.ClaimDenied(seat)
        case nt.PlayerChows(place=Place.ANY):
            return ev.ChowGranted(seat, notice.tile)
        case nt.PlayerChows():
            return ev.Took(seat, Shape.CHOW, notice.tile, notice.place)
        case nt.PlayerPungs() | nt.PlayerKongs() | nt.PlayerPairs():
            return ev.Took(seat, _MEANING[notice.__class__], notice.tile)
        case nt.DangerousDiscard():
            return ev.DangerAnnounced(seat, notice.serial, notice.no_choice)
        case nt.PlayerMahJongs() | nt.PlayerRobsKong():
            return ev.WentOut(seat, notice.tile, isinstance(notice, nt.PlayerRobsKong))
        case nt.PlayerFormsClosedChow() | nt.PlayerFormsClosedPung() | nt.PlayerFormsClosedPair():
            return ev.Formed(seat, _MEANING[notice.__class__], notice.tile)
        case nt.PlayerSpecialSet():
            return ev.WondersShown(seat, notice.tiles, notice.tile)
        case nt.PlayerFormsClosedSpecialSet():
            return ev.WondersShown(seat, notice.tiles)
        case nt.PlayerShowsTiles():
            return ev.TilesShown(seat, notice.tiles)
        case nt.HandScore():
            return ev.Scored(seat, notice.score, notice.text)
        case nt.SwapTile():
            return ev.TileSwapped(seat, notice.old, notice.new)
    return None
