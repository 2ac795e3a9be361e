// Duplicate events: the list of them, and one event's entrants and standings.

import { Button, Field, Select, Switch } from "../dialog.js";
import { counted, html, signed } from "../html.js";
import { Whole } from "../options.js";
import { go, goToGame } from "../routes.js";
import { ruleSet } from "../rulesets.js";
import { openDialog } from "../store.js";
import { FormDialog, houseRules, MemberTicks, NameInput, RulesInputs, TierInput } from "./forms.js";
import { address, confirmChange, Link, List, MemberName, Ranking, Section, When } from "./parts.js";
import { change, club, Loaded } from "./requests.js";

/**
 * @import { Form } from "./forms.js"
 * @import { Named } from "./parts.js"
 * @typedef {{ id: number, name: string, rules: string, boards: number, alone: boolean,
 *   closes: number | null, open: boolean, entered: boolean }} Event
 * @typedef {{ boards: number, share: number, over_robot: number }} Line
 */

const LASTING = [
  [0, "When told to"],
  [180, "In three hours"],
  [1440, "In a day"],
  [10080, "In a week"],
];
const CLOSING =
  "Its tables close, boards that have not been finished count as nothing, and everybody can see the results.";

/** @param {number} share */
export const percent = (share) => `${(share * 100).toFixed(1)}%`;

const COLUMNS = [
  ["Boards", (/** @type {Line} */ line) => line.boards],
  ["Over robot", (/** @type {Line} */ line) => signed(line.over_robot)],
  ["Score", (/** @type {Line} */ line) => percent(line.share)],
];

/** @param {Form} form */
const eventInputs = ({ values, set }) => html`
  <${NameInput} values=${values} set=${set} />
  <${Field} label="Boards" note="Each is one hand">
    <${Whole} value=${values.boards} min="1" max="64" onChange=${(/** @type {number} */ boards) => set({ boards })} />
  <//>
  <${Switch} label="Members may play it alone" note="Against robots, when they like" value=${values.alone}
    onChange=${(/** @type {boolean} */ alone) => set({ alone })} />
  <${Field} label="It closes">
    <${Select} choices=${LASTING} value=${values.minutes} onChange=${(/** @type {number} */ minutes) => set({ minutes })} />
  <//>
  <${TierInput} values=${values} set=${set} rules=${values.rules} />
  <${RulesInputs} values=${values} set=${set} />`;

const EventDialog = () => html`
  <${FormDialog} title="New duplicate event" button="Add the event" what="add-event" draw=${eventInputs}
    first=${{ name: "", boards: 8, alone: true, minutes: 0, tier: "veryGood", ...houseRules() }}
    then=${(/** @type {number} */ id) => go(address("event", { id }))} />`;

/** @param {{ event: number, entrants: Named[] }} props */
const SeatingDialog = ({ event, entrants }) => html`
  <${FormDialog} title="Seat players" subtitle="They are taken to their tables, and robots fill the other seats."
    button="Seat them" what="seat-event" first=${{ event, members: [] }}
    draw=${(/** @type {Form} */ form) => html`<${MemberTicks} ...${form} except=${entrants.map(({ member }) => member)} />`} />`;

/** @param {Event} event */
function playAlone({ id, open, alone, entered }) {
  const play = async () => {
    const done = await change("play-alone", { id });
    if (done) goToGame(done.answer);
  };
  return open && alone && !entered && html`<${Button} onClick=${play}>Play it alone<//>`;
}

/** @param {Event} event */
function particulars({ rules, boards, open, closes, entered }) {
  const until = closes ? html`open until <${When} at=${closes} />` : "open";
  return html`
    ${ruleSet(rules).title} · ${counted(boards, "board")} · ${open ? until : "closed"}${entered && " · you have entered"}`;
}

/** @param {Event} event */
export const eventEntry = (event) => html`
  <li key=${event.id}>
    <div>
      <b><${Link} page="event" values=${{ id: event.id }}><bdi>${event.name}</bdi><//></b>
      <p class="note">${particulars(event)}</p>
    </div>
    ${playAlone(event)}
  </li>`;

/** @param {Event & { entrants: Named[], standings: Line[] | null }} event */
function drawEvent(event) {
  const { id, open, entrants, standings } = event;
  const organising = html`
    <${Button} onClick=${() => confirmChange("Close the event", CLOSING, "close-event", { id })}>Close the event<//>
    <${Button} kind="primary" onClick=${() => openDialog(SeatingDialog, { event: id, entrants })}>Seat players<//>`;
  const tools = open && html`${playAlone(event)}${club().member.organiser && organising}`;
  const boards = Array.from({ length: event.boards }, (_, n) => n + 1);
  const results = () => html`
    <${Ranking} label="Standings" lines=${standings} columns=${COLUMNS} />
    <p class="note">
      The score is the share of other results in the same seat that a member beat, with the strongest robot's as one of them.
    </p>
    <nav class="boards" aria-label="Boards">
      ${boards.map((board) => html`<${Link} kind="button" page="board" values=${{ id, board }}>Board ${board}<//>`)}
    </nav>`;
  const waiting = () => html`
    <p>${open ? "The results stay secret until the event closes." : "The results are being worked out…"}</p>
    <h3>Entrants</h3>
    <p class="names">
      ${entrants.length ? entrants.map(({ member, name }) => html`<${MemberName} member=${member} name=${name} />`) : "Nobody yet."}
    </p>`;
  return html`
    <${Section} title=${event.name} note=${particulars(event)} tools=${tools}>${standings ? results() : waiting()}<//>`;
}

/** @param {{ id: string }} props */
export const EventPage = ({ id }) =>
  html`<${Loaded} what="event" asked=${{ id: Number(id) }} draw=${drawEvent} />`;

export function EventsPage() {
  const add = html`<${Button} kind="primary" onClick=${() => openDialog(EventDialog)}>New event<//>`;
  /** @param {{ events: Event[] }} found */
  const draw = ({ events }) =>
    html`<${List} of=${events} row=${eventEntry} empty="There is no event yet." />`;
  return html`
    <${Section} title="Duplicate events" tools=${club().member.organiser && add}
      note="Every table plays the same walls, and you are compared with those who had your seat.">
      <${Loaded} what="competitions" draw=${draw} />
    <//>`;
}
