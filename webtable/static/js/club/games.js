// Finished games: finding them by player or date, and replaying them.

import { Button, Field } from "../dialog.js";
import { counted, html, signed } from "../html.js";
import { openReplay } from "../replaying.js";
import { go } from "../routes.js";
import { ruleSet } from "../rulesets.js";
import {
  address,
  confirmChange,
  Link,
  List,
  MemberName,
  OccasionName,
  Section,
  When,
} from "./parts.js";
import { change, club, Loaded } from "./requests.js";

/**
 * @import { Named, Occasion } from "./parts.js"
 * @typedef {Named & { robot: string | null, total: number, stood_in: number[] }} Seat
 * @typedef {{ number: number, game: string, match: number, finished: string, rules: string,
 *   hands: number, void: boolean, occasion: Occasion, seats: Seat[] }} Game
 * @typedef {{ member?: string, round?: string, from?: string, to?: string, before?: string }} Search
 */

const VOIDING = "It stays on record, and counts for no rating, league or event. You can undo this.";

/** @param {Game} game */
export function gameEntry(game) {
  const { number: id, match, occasion, seats } = game;
  /** @param {Seat} seat */
  const seat = ({ member, name, robot, total }) => html`
    <span><${MemberName} member=${member} name=${name} />${robot && " (robot)"} ${signed(total)}</span>`;
  /** @param {Seat} seat */
  const standIn = ({ name, stood_in }) =>
    stood_in.length > 0 &&
    html`<p class="note">A stand-in played for <bdi>${name}</bdi> in hand ${stood_in.map((hand) => hand + 1).join(", ")}.</p>`;
  const voiding = game.void
    ? html`<${Button} onClick=${() => change("void", { id, on: false })}>Restore<//>`
    : html`<${Button} onClick=${() => confirmChange("Void the game", VOIDING, "void", { id, on: true })}>Void<//>`;
  const length = occasion.kind === "event" ? `board ${match + 1}` : counted(game.hands, "hand");
  return html`
    <li key=${id}>
      <div>
        <b><${OccasionName} occasion=${occasion} /> ${game.void && html`<span class="tag">Void</span>`}</b>
        <p class="note"><${When} at=${game.finished} /> · ${ruleSet(game.rules).title} · ${length}</p>
        <p class="names">${seats.toSorted((a, b) => b.total - a.total).map(seat)}</p>
        ${seats.map(standIn)}
      </div>
      ${club().member.organiser && voiding}
      <${Button} onClick=${() => openReplay({ key: { game: game.game }, match, hand: 0 })}>Replay<//>
    </li>`;
}

/**
 * The start of a day here, or of one so many days later, as the store writes times.
 * @param {string | undefined} day
 * @param {number} later
 */
function startOf(day, later) {
  const date = new Date(`${day}T00:00`);
  date.setDate(date.getDate() + later);
  return Number.isNaN(date.getTime()) ? "" : date.toISOString().slice(0, 19).replace("T", " ");
}

/** @param {{ search: Search }} props */
export function GameList({ search }) {
  const asked = {
    member: Number(search.member ?? 0),
    round: Number(search.round ?? 0),
    before: Number(search.before ?? 0),
    since: startOf(search.from, 0),
    until: startOf(search.to, 1),
  };
  /** @param {{ games: Game[], more: number | null }} found */
  const draw = ({ games, more }) => html`
    <${List} of=${games} row=${gameEntry} empty="No finished game has been found." />
    ${more && html`<${Link} kind="button" page="games" values=${{ ...search, before: more }}>Earlier games<//>`}`;
  return html`<${Loaded} what="games" asked=${asked} draw=${draw} />`;
}

/** @param {Search} search */
export function GamesPage(search) {
  /** @param {SubmitEvent} event */
  const find = (event) => {
    event.preventDefault();
    const form = new FormData(/** @type {HTMLFormElement} */ (event.currentTarget));
    go(address("games", Object.fromEntries(form)));
  };
  /** @param {Named[]} members */
  const players = (members) => html`
    <select name="member">
      <option value="">Anybody</option>
      ${members.map(({ member, name }) => html`<option value=${member} defaultSelected=${`${member}` === search.member}>${name}</option>`)}
    </select>`;
  return html`
    <${Section} title=${search.round ? "The games of one round" : "Finished games"}>
      <form class="search" onSubmit=${find}>
        <${Loaded} what="members" draw=${(/** @type {Named[]} */ all) => html`<${Field} label="Player">${players(all)}<//>`} />
        <${Field} label="From"><input type="date" name="from" defaultValue=${search.from} /><//>
        <${Field} label="To"><input type="date" name="to" defaultValue=${search.to} /><//>
        <${Button} type="submit" kind="primary">Find<//>
      </form>
      <${GameList} search=${search} />
    <//>`;
}
