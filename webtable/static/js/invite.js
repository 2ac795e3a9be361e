// Bringing people to a table: the invitation, the wait for them, and the screen that they see.

import { ask, attempt } from "./api.js";
import { Button, Copyable, Dialog, Select } from "./dialog.js";
import { Component, counted, html } from "./html.js";
import { go, goHome, goToGame, invitation, sitDown } from "./routes.js";
import { NameField, TIERS } from "./setup.js";
import { send } from "./socket.js";
import { keyFor, state } from "./store.js";

const TRAINING = "This is a training table: everybody may have hints and take moves back.";
const SEEDED = "The tiles come from a shared deal, which whoever opened it may have seen.";

function Invitation() {
  const { origin, local, clients } = state.about.reach;
  const here = ["localhost", "127.0.0.1", "[::1]"].includes(location.hostname);
  const nearby = /^(127\.|\[::1]|[^:]*$)/.test(clients) ? " on the computer that runs mj-table" : "";
  const link = `${(here && origin) || location.origin}${location.pathname}#${invitation(state.key)}`;
  return html`
    <p>Whoever has this link can take a free seat, or watch.</p>
    <${Copyable} label="Invitation link" text=${link} />
    ${here && local && html`
      <p class="note">
        It works only on this computer. For friends on your network, start with${" "}
        <code>mj-table --listen 0.0.0.0:${location.port}</code>.
      </p>`}
    <p class="note">
      With xmj or another original client${nearby}, connect to <code>${clients}</code> with the name${" "}
      <code>Name@${state.live.table.name}</code>.
    </p>`;
}

export class FillSeats extends Component {
  state = { tier: "veryGood" };

  render(_, { tier }) {
    const { manager, empty } = state.live.table;
    return manager && empty > 0 && html`
      ${state.live.board && html`<p class="note">A player whose seat goes to a robot cannot have it back.</p>`}
      <div class="row">
        <${Select} aria-label="Strength" choices=${TIERS} value=${tier} onChange=${(t) => this.setState({ tier: t })} />
        <${Button} kind="primary" onClick=${() => send("FillSeats", { tier })}>
          Fill ${counted(empty, "empty seat")} with robots
        <//>
      </div>`;
  }
}

export const InviteDialog = () => html`<${Dialog} title="Invite"><${Invitation} /><${FillSeats} /><//>`;

const People = ({ people }) => html`
  <ul class="people">
    ${[0, 1, 2, 3].map((place) =>
      people[place]
        ? html`<li><bdi>${people[place].name}</bdi><small>${people[place].you ? "you" : people[place].robot && "robot"}</small></li>`
        : html`<li class="free">Free seat</li>`,
    )}
  </ul>`;

export function Waiting() {
  const { people, training, empty } = state.live.table;
  if (!empty && !state.about.remote) return html`<p class="standby">Shuffling the tiles…</p>`;
  return html`
    <div class="centred">
      <div class="card">
        <h2>Waiting for players</h2>
        <${People} people=${people} />
        ${training && html`<p>${TRAINING}</p>`}
        ${!state.about.remote && html`<${Invitation} /><${FillSeats} />`}
      </div>
    </div>`;
}

export class Join extends Component {
  async componentDidMount() {
    const tables = await attempt(() => ask("look", { keys: [state.key] }));
    this.setState({ table: tables?.[0] ?? null });
  }

  render(_, { table }) {
    const { key } = state;
    if (table === undefined) return null;
    if (table === null) return html`<${Notice} text="This invitation is to a table that has closed." />`;
    const seated = keyFor(key.game)?.token;
    const sit = (event) => {
      event.preventDefault();
      if (table.free) sitDown(key);
    };
    return html`
      <main class="centred">
        <form class="card" onSubmit=${sit}>
          <h1>You are invited to mah-jong</h1>
          <${People} people=${table.people} />
          ${table.training && html`<p>${TRAINING} By sitting down you agree to that.</p>`}
          ${table.seeded && html`<p>${SEEDED}</p>`}
          ${table.free > 0 && html`<${NameField} required />`}
          <div class="row">
            <${Button} onClick=${() => go(`${invitation(key)}&watch`)}>Watch<//>
            ${seated && html`<${Button} onClick=${() => goToGame(key.game)}>Return to your seat<//>`}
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
