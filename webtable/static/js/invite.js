// Bringing people to a table: the invitation, the wait for them, and the screen that they see.

import { ask, attempt } from "./api.js";
import { Button, Copyable, Dialog, Select } from "./dialog.js";
import { Component, counted, html } from "./html.js";
import { LocalOnly, pageAddress } from "./reach.js";
import { go, goHome, heldKey, invitation, sitDown } from "./routes.js";
import { tierUnder } from "./rulesets.js";
import { People, somebodyIsMissing } from "./seats.js";
import { NameField, tiersOf } from "./setup.js";
import { send } from "./socket.js";
import { state } from "./store.js";

const TRAINING = "This is a training table: everybody may have hints and take moves back.";
const SEEDED = "The tiles come from a shared deal, which whoever opened it may have seen.";

const MembersOnly = () => html`
  <p>
    Members join and watch from the lobby, where this is table ${state.live.table.name}.${" "}
    ${state.live.table.binding ? "A game that counts has no guests." : "Whoever opened the table can invite guests."}
  </p>`;

function Invitation() {
  const { clients } = state.about.reach;
  if (state.about.club && (state.live.table.binding || !state.key.invite)) return html`<${MembersOnly} />`;
  const nearby = /^(127\.|\[::1]|[^:]*$)/.test(clients) ? ` on the computer that runs ${state.about.club ? "mj-club" : "mj-table"}` : "";
  return html`
    <p>${state.about.club && "Members can join from the lobby. "}Whoever has this link can take a free seat, or watch.</p>
    <${Copyable} label="Invitation link" text="${pageAddress()}#${invitation(state.key)}" />
    <${LocalOnly} />
    <details>
      <summary>With xmj or another original client</summary>
      <p class="note">Connect${nearby} to <code>${clients}</code>, and give this as the name, with your own in place of NAME.</p>
      <${Copyable} label="Name for an original client" text="NAME@${state.live.table.name}#${state.key.invite}" />
    </details>`;
}

export class FillSeats extends Component {
  state = { tier: "veryGood" };

  render(_, { tier }) {
    const { manager, empty, started } = state.live.table;
    return manager && !started && empty > 0 && html`
      <div class="row">
        <${Select} aria-label="Strength" choices=${tiersOf(state.live.rules)} value=${tierUnder(tier, state.live.rules)} onChange=${(t) => this.setState({ tier: t })} />
        <${Button} kind="primary" onClick=${() => send("FillSeats", { tier })}>
          Fill ${counted(empty, "empty seat")} with ${empty > 1 ? "robots" : "a robot"}
        <//>
      </div>`;
  }
}

export const InviteDialog = () => html`<${Dialog} title="Invite"><${Invitation} /><${FillSeats} /><//>`;

function TurnClock() {
  const { turn_clock: seconds, people } = state.live.table;
  return seconds > 0 && people.filter(({ robot }) => robot).length < 3 && html`
    <p class="note">A robot stands in for whoever keeps the others waiting ${counted(seconds, "second")}, until they are back.</p>`;
}

export function SeatsDialog() {
  const { people, manager } = state.live.table;
  return html`
    <${Dialog} title="Seats">
      <${People} people=${people} />
      ${!manager && somebodyIsMissing() && html`<p class="note">The manager can fill the seat of somebody who is missing.</p>`}
      <${TurnClock} />
      ${people.some(({ presence }) => presence === "free") && html`<${Invitation} />`}
    <//>`;
}

export function Waiting() {
  const { people, training, empty } = state.live.table;
  if (!empty && !state.about.remote && !somebodyIsMissing()) return html`<p class="standby">Shuffling the tiles…</p>`;
  return html`
    <div class="centred">
      <div class="card">
        <h2>Waiting for players</h2>
        <p class="note">${state.live.rules.title}. ${state.live.rules.summary}</p>
        <${People} people=${people} brief />
        ${training && html`<p>${TRAINING}</p>`}
        ${!state.about.remote && html`<${FillSeats} /><${Invitation} /><${TurnClock} />`}
      </div>
    </div>`;
}

export class Join extends Component {
  async componentDidMount() {
    const tables = await attempt(() => ask("look", { keys: [state.key] }));
    if (state.about.club?.member && tables?.[0]?.people.some(({ you }) => you)) return sitDown(state.key);
    this.setState({ table: tables?.[0] ?? null, unanswered: !tables });
  }

  render(_, { table, unanswered }) {
    const { key } = state;
    if (table === undefined) return null;
    if (unanswered) return html`
      <${Notice} text="The table did not answer."><${Button} onClick=${() => this.componentDidMount()}>Try again<//><//>`;
    if (table === null) return html`<${Notice} text="This invitation is to a table that has closed." />`;
    const sit = (event) => {
      event.preventDefault();
      if (table.free) sitDown(heldKey(key.game) ?? key); // another tab may have sat down meanwhile
    };
    return html`
      <main class="centred">
        <form class="card" onSubmit=${sit}>
          <h1>${state.unseated ? "You no longer have a seat" : "You are invited to mah-jong"}</h1>
          ${state.unseated && html`<p role="alert">${state.unseated}</p>`}
          <p>The rules are ${table.rules}.</p>
          <${People} people=${table.people} />
          ${table.training && html`<p>${TRAINING} By sitting down you agree to that.</p>`}
          ${table.seeded && html`<p>${SEEDED}</p>`}
          ${table.free > 0 && html`<${NameField} required />`}
          <div class="row">
            <${Button} onClick=${() => go(`${invitation(key)}&watch`)}>Watch<//>
            ${table.free > 0 && html`<${Button} type="submit" kind="primary">Take a seat<//>`}
          </div>
        </form>
      </main>`;
  }
}

export const Notice = ({ text, children }) => html`
  <main class="centred">
    <div class="card">
      <h1>Mah-jong</h1>
      <p role="alert">${text}</p>
      <div class="row">
        ${children}
        ${state.about && !state.about.remote && html`<${Button} kind="primary" onClick=${goHome}>Back to the start<//>`}
      </div>
    </div>
  </main>`;
