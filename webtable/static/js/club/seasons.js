// Leagues: the list of seasons, and one season's standings and rounds.

import { Button, Field, Select } from "../dialog.js";
import { counted, html, signed } from "../html.js";
import { Whole } from "../options.js";
import { go } from "../routes.js";
import { ruleSet } from "../rulesets.js";
import { openDialog } from "../store.js";
import { FormDialog, houseRules, MemberTicks, NameInput, RulesInputs, TierInput } from "./forms.js";
import { address, confirmChange, Link, List, Ranking, Section, When } from "./parts.js";
import { realGameEntry } from "./realgames.js";
import { club, Loaded } from "./requests.js";

/**
 * @import { Form } from "./forms.js"
 * @typedef {{ games: number, byes: number, points: number, place_points: number }} Line
 * @typedef {{ id: number, number: number, started: number, ends: number | null, tables: number,
 *   playing: number, byes: string[] }} Round
 * @typedef {{ name: string, rules: string, scoring: "places" | "points", closed: boolean,
 *   standings: Line[], more: number | null, rounds: Round[], real_games: unknown[] }} Season
 */

const SCORINGS = [
  ["places", "Places"],
  ["points", "Points"],
];
const SCORED = {
  places: "A game gives 3, 2, 1 and 0 for its places, and a bye gives 1.5.",
  points: "The totals of the games are added up.",
};
const REMAINDERS = [
  ["robots", "Join robots"],
  ["byes", "Have a bye"],
];
const ENDING = "Each table finishes the hand that it is playing, and its totals then count.";
const CLOSING = "Any round in play ends. No more can be played, and the standings stay.";

/** @param {Form} form */
const seasonInputs = (form) => html`
  <${NameInput} ...${form} />
  <${Field} label="Standings by" note=${SCORED[/** @type {"places"} */ (form.values.scoring)]}>
    <${Select} choices=${SCORINGS} value=${form.values.scoring}
      onChange=${(/** @type {string} */ scoring) => form.set({ scoring })} />
  <//>
  <${RulesInputs} ...${form} />`;

const SeasonDialog = () => html`
  <${FormDialog} title="New season" subtitle="Its rules cannot be changed afterwards."
    button="Add the season" what="add-season" draw=${seasonInputs}
    first=${{ name: "", scoring: "places", ...houseRules() }}
    then=${(/** @type {number} */ id) => go(address("season", { id }))} />`;

/** @param {{ season: number, rules: string }} props */
function RoundDialog({ season, rules }) {
  /** @param {Form} form */
  const draw = ({ values, set }) => html`
    <${MemberTicks} values=${values} set=${set} />
    <${Field} label="Those left over">
      <${Select} choices=${REMAINDERS} value=${values.remainder}
        onChange=${(/** @type {string} */ remainder) => set({ remainder })} />
    <//>
    ${values.remainder === "robots" && html`<${TierInput} values=${values} set=${set} rules=${rules} />`}
    <${Field} label="Hands" note="0 for a whole game">
      <${Whole} value=${values.hands} max="1000" onChange=${(/** @type {number} */ hands) => set({ hands })} />
    <//>
    <${Field} label="Minutes" note="No new hand is dealt after that; 0 for no limit">
      <${Whole} value=${values.minutes} max="1440" onChange=${(/** @type {number} */ minutes) => set({ minutes })} />
    <//>`;
  const first = {
    season,
    members: [],
    remainder: "robots",
    tier: "veryGood",
    hands: 4,
    minutes: 0,
  };
  return html`
    <${FormDialog} title="Start a round" subtitle="Everybody who is ticked is taken to their table."
      button="Seat them" what="start-round" first=${first} draw=${draw} />`;
}

/** @param {Round} round */
function roundEntry({ id, number, started, ends, tables, playing, byes }) {
  const end = () => confirmChange("End the round", ENDING, "end-round", { id });
  return html`
    <li key=${id}>
      <div>
        <b>Round ${number} · <${When} at=${started} /></b>
        <p class="note">
          ${playing ? `${playing} of ${counted(tables, "table")} still playing` : `${counted(tables, "table")}, finished`}
          ${playing > 0 && ends && html`, until <${When} at=${ends} />`}
        </p>
        ${byes.length > 0 && html`<p class="note">Byes: <bdi>${byes.join(", ")}</bdi></p>`}
      </div>
      ${playing > 0 && club().member.organiser && html`<${Button} onClick=${end}>End the round<//>`}
      <${Link} kind="button" page="games" values=${{ round: id }}>Games<//>
    </li>`;
}

/** @param {Season} season */
function columns({ scoring, standings }) {
  const byes = standings.some((line) => line.byes);
  return [
    ["Games", (/** @type {Line} */ line) => line.games],
    byes && ["Byes", (/** @type {Line} */ line) => line.byes],
    ["Points", (/** @type {Line} */ line) => signed(line.points)],
    scoring === "places" && ["Score", (/** @type {Line} */ line) => line.place_points],
  ].filter(Boolean);
}

/** @param {{ id: string, offset?: string }} props */
export function SeasonPage(props) {
  const id = Number(props.id);
  /** @param {Season} season */
  const draw = (season) => {
    const { name, rules, scoring, closed, standings, more, rounds, real_games } = season;
    const tools = html`
      <${Button} onClick=${() => confirmChange("Close the season", CLOSING, "close-season", { id })}>Close the season<//>
      <${Button} kind="primary" onClick=${() => openDialog(RoundDialog, { season: id, rules })}>Start a round<//>`;
    return html`
      <${Section} title=${name} tools=${club().member.organiser && !closed && tools}
        note="${ruleSet(rules).title}. ${SCORED[scoring]}${closed ? " The season is over." : ""}">
        ${
          standings.length
            ? html`<${Ranking} label="Standings" lines=${standings} columns=${columns(season)} />`
            : html`<p class="note">No game has been finished yet.</p>`
        }
        ${more && html`<${Link} kind="button" page="season" values=${{ id, offset: more }}>Lower places<//>`}
      <//>
      <${Section} title="Latest rounds"><${List} of=${rounds} row=${roundEntry} empty="None has been started." /><//>
      ${real_games.length > 0 && html`<${Section} title="Latest games with real tiles"><${List} of=${real_games} row=${realGameEntry} /><//>`}`;
  };
  return html`<${Loaded} what="season" asked=${{ id, offset: Number(props.offset ?? 0) }} draw=${draw} />`;
}

/** @param {{ id: number, name: string, rules: string, closed: boolean }} season */
const seasonEntry = ({ id, name, rules, closed }) => html`
  <li key=${id}>
    <div>
      <b><${Link} page="season" values=${{ id }}><bdi>${name}</bdi><//></b>
      <p class="note">${ruleSet(rules).title}${closed && " · over"}</p>
    </div>
  </li>`;

export function SeasonsPage() {
  const add = html`<${Button} kind="primary" onClick=${() => openDialog(SeasonDialog)}>New season<//>`;
  /** @param {{ seasons: unknown[] }} found */
  const draw = ({ seasons }) =>
    html`<${List} of=${seasons} row=${seasonEntry} empty="There is no season yet." />`;
  return html`
    <${Section} title="Leagues" note="A season is a series of rounds, over any number of club nights."
      tools=${club().member.organiser && add}>
      <${Loaded} what="competitions" draw=${draw} />
    <//>`;
}
