// The standings of a game or a tournament, and a challenge's verdict, as text made from values.

import { classes, figure, html, signed } from "./html.js";

/**
 * @typedef {{ rank: number, place: number, name: string, you: boolean, total: number,
 *   penalty: number }} Placing
 * @typedef {{ number: number, of: number, board?: boolean }} Match
 * @typedef {{ to_beat: number, gained: number | null, verdict: string | null, name: string,
 *   you: boolean }} Challenge
 */

const ENDINGS = /** @type {Record<string, string>} */ ({ one: "st", two: "nd", few: "rd" });
const ORDINALS = new Intl.PluralRules("en", { type: "ordinal" });

/** @param {number} rank */
export const ordinal = (rank) => `${rank}${ENDINGS[ORDINALS.select(rank)] ?? "th"}`;

/** @param {Match} match */
export const matchName = ({ number, of, board }) =>
  `${board ? "Board" : "Match"} ${number + 1} of ${of}`;

/** @param {{ standings: Placing[], over: boolean }} props */
export function Leaders({ standings, over }) {
  const first = standings.filter(({ rank }) => rank === 1);
  const names = first.map(({ name }, n) => {
    const before = n === 0 ? "" : n < first.length - 1 ? ", " : " and ";
    return html`${before}<bdi>${name}</bdi>`;
  });
  const [alone, shared] = over ? ["wins", "share first place"] : ["leads", "share the lead"];
  return html`<p class="leaders">${names} ${first.length > 1 ? shared : alone}</p>`;
}

/** @param {{ standings: Placing[] }} props */
export function StandingsTable({ standings }) {
  /** @param {Placing} placing */
  const row = ({ rank, name, you, total, penalty }) => {
    const shared = standings.filter((other) => other.rank === rank).length > 1;
    return html`
      <tr class=${classes(rank === 1 && "first")}>
        <td>${shared ? `Joint ${ordinal(rank)}` : ordinal(rank)}</td>
        <th scope="row">
          <bdi>${name}</bdi>${you && html` <small>(you)</small>`}
          ${penalty > 0 && html`<small class="penalty">after a penalty of ${penalty}</small>`}
        </th>
        <td>${figure(total)}</td>
      </tr>`;
  };
  return html`
    <table class="standings" aria-label="Standings">
      <thead>
        <tr><th scope="col">Place</th><th scope="col">Player</th><th scope="col">Total</th></tr>
      </thead>
      <tbody>${standings.map(row)}</tbody>
    </table>`;
}

/** @param {Challenge} challenge */
export const challengeInBrief = ({ to_beat, verdict }) =>
  verdict ? `${signed(to_beat)} ${verdict}` : `To beat: ${signed(to_beat)}`;

/** @param {{ challenge: Challenge }} props */
export function Verdict({ challenge: { to_beat, gained, verdict, name, you } }) {
  if (gained === null) {
    return html`<p class="verdict">The score to beat in the first hand is ${signed(to_beat)}.</p>`;
  }
  const who = you ? "you" : html`<bdi>${name}</bdi>`;
  return html`
    <p class="verdict">
      <b>Challenge ${verdict}.</b> The score to beat was ${signed(to_beat)}, and ${who} made ${signed(gained)}.
    </p>`;
}

/**
 * What the table's bar says is being played for.
 * @param {{ table: { match?: Match, challenge?: Challenge, between_matches: boolean } }} props
 */
export function PlayedFor({ table: { match, challenge, between_matches } }) {
  const shown = match && { ...match, number: match.number - Number(between_matches) };
  const text = shown ? matchName(shown) : challenge && challengeInBrief(challenge);
  return text && html`<small class="played-for">${text}</small>`;
}
