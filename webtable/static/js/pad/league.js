// In a club: offering a game on the pad to a league. Its other players confirm it in the lobby.

import { scoreAlike, valuesOf } from "../choosing.js";
import { FormDialog } from "../club/forms.js";
import { club, Loaded } from "../club/requests.js";
import { Button, Dialog, Field, Select } from "../dialog.js";
import { html, signed } from "../html.js";
import { ruleSet } from "../rulesets.js";
import { closeDialog, openDialog } from "../store.js";
import { changePad } from "./pads.js";

/**
 * @typedef {{ pad: import("./pads.js").Pad, gains: number[], over: boolean }} Game
 * @typedef {import("../choosing.js").Choice & { id: number, name: string, closed: boolean }} Season
 * @typedef {{ member: number, name: string }} Member
 */

const TITLE = "Count it for a league";
const OTHER_OPTIONS = "This game has been scored with other options than that season's.";
const TWICE =
  "Offer it again only if the last offer has been disputed or voided, or it will count twice.";

/**
 * A ref for a `Select`, which keeps its form from being sent while there is a `fault`.
 * @param {string} fault
 */
const barredBy = (fault) => (/** @type {{ base: HTMLSelectElement } | null} */ select) =>
  select?.base?.setCustomValidity(fault);

/** @param {{ pad: Game["pad"], open: Season[], form: import("../club/forms.js").Form }} props */
function SeasonField({ pad, open, form: { values, set } }) {
  const { rules, options } = open.find(({ id }) => id === values.season) ?? open[0];
  const fault = scoreAlike(pad.rules, { rules, options }) ? "" : OTHER_OPTIONS;
  const rescore = () => {
    const { NumRounds } = valuesOf(pad.rules);
    changePad(pad.id, { rules: { rules, options: { ...options, NumRounds } } });
    closeDialog();
  };
  return html`
    <${Field} label="Season">
      <${Select} data-first ref=${barredBy(fault)} choices=${open.map(({ id, name }) => [id, name])}
        value=${values.season} onChange=${(/** @type {number} */ season) => set({ season })} />
    <//>
    ${
      fault &&
      html`
      <p class="refusal">${fault}</p>
      <p><${Button} onClick=${rescore}>Score it with the season's options<//></p>`
    }`;
}

/** @param {Game & { seasons: Season[], members: Member[] }} props */
function OfferDialog({ pad, gains, over, seasons, members }) {
  const { rules, options } = pad.rules;
  const open = seasons.filter((season) => !season.closed && season.rules === rules);
  if (!open.length) {
    return html`<${Dialog} title=${TITLE}><p>No open season is played under the ${ruleSet(rules).title} rules.</p><//>`;
  }
  /** @param {string} typed */
  const called = (typed) => members.find(({ name }) => name.toLowerCase() === typed.toLowerCase());
  const seats = pad.names.map((name, n) => ({ member: called(name)?.member, total: gains[n] }));
  const everybody = [[undefined, "Choose…"], ...members.map(({ member, name }) => [member, name])];
  /** @param {import("../club/forms.js").Form} form */
  const draw = ({ values, set }) => html`
    ${pad.offered && html`<p class="refusal">${TWICE}</p>`}
    ${!over && html`<p class="refusal">This game is not over. Hands that you add later will not count.</p>`}
    <${SeasonField} pad=${pad} open=${open} form=${{ values, set }} />
    ${pad.names.map((name, n) => {
      /** @param {number} member */
      const choose = (member) => set({ seats: values.seats.with(n, { member, total: gains[n] }) });
      const { member } = values.seats[n];
      return html`
        <${Field} label=${html`<bdi>${name}</bdi>`} note=${signed(gains[n])}>
          <${Select} ref=${barredBy(member ? "" : "Choose a member")} choices=${everybody} value=${member} onChange=${choose} />
        <//>`;
    })}`;
  /** @param {{ season: string }} game */
  const note = ({ season }) => changePad(pad.id, { offered: { season, gains } });
  return html`
    <${FormDialog} title=${TITLE} button="Offer it" what="offer-game" draw=${draw} then=${note}
      subtitle="Say which member each player is. The other three are then asked in the lobby to confirm these totals."
      first=${{ season: open[0].id, rules, options, seats }} />`;
}

/** @param {Game} game */
function offerButton(game) {
  /** @param {{ seasons: Season[] }} competitions */
  const withSeasons = ({ seasons }) => {
    /** @param {Member[]} members */
    const button = (members) => html`
      <${Button} kind=${game.over && !game.pad.offered && "primary"}
        onClick=${() => openDialog(OfferDialog, { ...game, seasons, members })}>${TITLE}<//>`;
    return html`<${Loaded} what="members" draw=${button} />`;
  };
  return html`<${Loaded} what="competitions" draw=${withSeasons} />`;
}

/** @param {Game} game */
export function ForLeague(game) {
  if (!club()?.member) return null;
  const { offered } = game.pad;
  const changed = offered && `${offered.gains}` !== `${game.gains}`;
  return html`
    ${offered && html`<p role="status">Offered to <bdi>${offered.season}</bdi>. It counts once all four players have confirmed it in the lobby.</p>`}
    ${changed && html`<p class="refusal">The totals have changed since. Have one of the others dispute that offer, or an organiser void it, and then offer it again.</p>`}
    ${offerButton(game)}`;
}
