// The ratings under one rule set, and one member's record.

import { counted, html } from "../html.js";
import { go } from "../routes.js";
import { RuleSetField, ruleSet } from "../rulesets.js";
import { GameList } from "./games.js";
import { address, Link, Ranking, Section } from "./parts.js";
import { club, Loaded } from "./requests.js";

/**
 * @typedef {{ rule_set: string, hands: number, wins: number, deal_ins: number, stood_in: number,
 *   games: number, history: number[] }} Played
 * @typedef {{ rating: number, games: number }} Line
 */

const [WIDTH, HEIGHT, LEFT, MARGIN] = [420, 130, 46, 10];
const COLUMNS = [
  ["Games", (/** @type {Line} */ line) => line.games],
  ["Rating", (/** @type {Line} */ line) => line.rating],
];

/** @param {{ rules?: string, offset?: string }} props */
export function RatingsPage({ rules = club().rules, offset }) {
  /** @param {{ standings: Line[], more: number | null }} found */
  const draw = ({ standings, more }) => html`
    ${
      standings.length
        ? html`<${Ranking} label="Ratings" lines=${standings} columns=${COLUMNS} />`
        : html`<p class="note">No rated game has been finished under these rules.</p>`
    }
    ${more && html`<${Link} kind="button" page="ratings" values=${{ rules, offset: more }}>Lower places<//>`}`;
  return html`
    <${Section} title="Ratings" note="From rated games and league rounds. Everybody starts at 1000.">
      <${RuleSetField} rules=${ruleSet(rules)}
        onChange=${(/** @type {string} */ id) => go(address("ratings", { rules: id }))} />
      <${Loaded} what="ratings" asked=${{ rules, offset: Number(offset ?? 0) }} draw=${draw} />
    <//>`;
}

/** @param {{ history: number[] }} props */
function RatingChart({ history }) {
  const low = Math.floor(Math.min(...history) / 50) * 50;
  const high = Math.floor(Math.max(...history) / 50) * 50 + 50;
  const x = (/** @type {number} */ n) =>
    LEFT + (n / (history.length - 1)) * (WIDTH - LEFT - MARGIN);
  const y = (/** @type {number} */ value) =>
    MARGIN + ((high - value) / (high - low)) * (HEIGHT - 2 * MARGIN);
  const label = `The rating went from ${history[0]} to ${history.at(-1)} in ${counted(history.length - 1, "game")}`;
  return html`
    <figure class="chart">
      <svg viewBox="0 0 ${WIDTH} ${HEIGHT}" role="img" aria-label=${label}>
        ${[low, (low + high) / 2, high].map(
          (level) => html`
            <path class="level" d="M${LEFT} ${y(level)}H${WIDTH - MARGIN}" />
            <text x=${LEFT - 6} y=${y(level) + 4} text-anchor="end">${level}</text>`,
        )}
        <polyline class="series-0" points=${history.map((value, n) => `${x(n)},${y(value)}`).join(" ")} />
      </svg>
    </figure>`;
}

/** @param {Played} played */
function record({ rule_set, hands, wins, deal_ins, stood_in, games, history }) {
  const share = (/** @type {number} */ count) =>
    hands ? `${count} (${Math.round((100 * count) / hands)}%)` : "0";
  const facts = [
    ["Rating", history.at(-1) ?? "None yet"],
    ["Rated games", games],
    ["Hands played", hands],
    ["Wins", share(wins)],
    ["Deal-ins", share(deal_ins)],
    ["Hands by a stand-in", stood_in],
  ];
  return html`
    <h3>${ruleSet(rule_set).title}</h3>
    <dl class="facts">${facts.map(([name, value]) => html`<div><dt>${name}</dt><dd>${value}</dd></div>`)}</dl>
    ${history.length > 1 && html`<${RatingChart} history=${history} />`}`;
}

/** @param {{ id: string }} props */
export function MemberPage({ id }) {
  /** @param {{ name: string, removed: boolean, rule_sets: Played[] }} member */
  const draw = ({ name, removed, rule_sets }) => html`
    <${Section} title=${name} note=${removed && "No longer a member."}>
      ${rule_sets.length ? rule_sets.map(record) : html`<p class="note">No game has been finished yet.</p>`}
    <//>
    <${Section} title="History"><${GameList} search=${{ member: id }} /><//>`;
  return html`<${Loaded} what="member" asked=${{ id: Number(id) }} draw=${draw} />`;
}
