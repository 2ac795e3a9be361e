// The club's first page: who is here, the tables, a member's own games, and the chat.

import { ask, attempt } from "../api.js";
import { Button, Dialog } from "../dialog.js";
import { Component, counted, html } from "../html.js";
import { OpenDialog } from "../open.js";
import { go, goToGame } from "../routes.js";
import { ruleSet } from "../rulesets.js";
import { SetupDialog } from "../setup.js";
import { StartLinks } from "../startlinks.js";
import { closeDialog, openDialog, state } from "../store.js";
import { eventEntry } from "./events.js";
import { confirmChange, List, MemberName, OccasionName, Section } from "./parts.js";
import { realGameEntry } from "./realgames.js";
import { change, club, Loaded } from "./requests.js";

/**
 * @import { Named, Occasion } from "./parts.js"
 * @typedef {Named & { robot: string | null, away: boolean }} Seat
 * @typedef {{ game: string, table: string, occasion: Occasion }} OwnGame
 * @typedef {OwnGame & { rules: string, training: boolean, seeded: boolean, started: boolean,
 *   free: number, seats: Seat[] }} Table
 * @typedef {Named & { text: string }} Line
 */

const CLOSING =
  "Its players are sent back to the lobby, and its unfinished game counts for nothing.";

/** @param {Table} table */
function tableEntry({ game, table, rules, occasion, training, seeded, started, free, seats }) {
  const own = seats.some(({ member }) => member === club().member.id);
  const facts = [
    ruleSet(rules).title,
    started ? "in play" : "waiting",
    free > 0 && counted(free, "free seat"),
    training && "training, with hints for all",
    seeded && "from a deal that its host may have seen",
  ];
  /** @param {Seat} seat */
  const seat = ({ member, name, robot, away }) => html`
    <span><${MemberName} member=${member} name=${name} />${robot ? " (robot)" : away && " (away)"}</span>`;
  /** @type {(label: string, onClick: () => void, kind?: string) => unknown} */
  const button = (label, onClick, kind) =>
    html`<${Button} kind=${kind} aria-label="${label} table ${table}" onClick=${onClick}>${label}<//>`;
  const close = () => confirmChange("Close the table", CLOSING, "close-table", { game });
  return html`
    <li key=${game}>
      <div>
        <b>Table ${table} · <${OccasionName} occasion=${occasion} /></b>
        <p class="note">${facts.filter(Boolean).join(" · ")}</p>
        <p class="names">${seats.map(seat)}</p>
      </div>
      ${club().member.organiser && button("Close", close)}
      ${!own && occasion.kind !== "event" && button("Watch", () => go(`game=${game}&watch`))}
      ${(own || free > 0) && button(own ? "Return to" : "Join", () => goToGame(game), "primary")}
    </li>`;
}

/** @param {{ game: string }} props */
function GiveUpDialog({ game }) {
  const giveUp = async () => {
    await attempt(() => ask("end", { game }));
    closeDialog();
  };
  const footer = html`
    <${Button} data-first onClick=${closeDialog}>Keep it<//>
    <${Button} kind="primary" onClick=${giveUp}>Give it up<//>`;
  return html`
    <${Dialog} title="Give up this game?" footer=${footer}>
      <p>You cannot return to it. If you are the table's manager, it ends for everybody.</p>
    <//>`;
}

/** @param {OwnGame} own */
const ownEntry = ({ game, table, occasion }) => html`
  <li key=${game}>
    <div><b>Table ${table} · <${OccasionName} occasion=${occasion} /></b></div>
    ${occasion.kind === "friendly" && html`<${Button} onClick=${() => openDialog(GiveUpDialog, { game })}>Give up<//>`}
    <${Button} kind="primary" onClick=${() => goToGame(game)}>Resume<//>
  </li>`;

/** @extends {Component<{ lines: Line[], muted: boolean }>} */
class Chat extends Component {
  /** @param {SubmitEvent} event */
  async say(event) {
    event.preventDefault();
    const input = /** @type {HTMLFormElement} */ (event.currentTarget).elements[0];
    if (!(input instanceof HTMLInputElement)) return;
    const text = input.value;
    input.value = "";
    if (!(await change("say", { text }))) input.value ||= text;
  }

  render() {
    const { lines, muted } = this.props;
    /** @param {Line} line */
    const said = ({ name, text }) => html`<p><b><bdi>${name}</bdi>:</b> <bdi>${text}</bdi></p>`;
    return html`
      <${Section} title="Chat">
        <div class="said" role="log" aria-label="Chat" tabindex="0"><div>${lines.map(said)}</div></div>
        <form class="copyable" onSubmit=${(/** @type {SubmitEvent} */ event) => this.say(event)}>
          <input aria-label="Message" autocomplete="off" disabled=${muted}
            maxlength=${/** @type {any} */ (state.about).limits.chat}
            placeholder=${muted ? "An organiser has muted you" : "To everybody in the club"} />
          <${Button} type="submit" disabled=${muted}>Send<//>
        </form>
      <//>`;
  }
}

const starting = () => html`
  <${Button} onClick=${() => openDialog(OpenDialog)}>Open a file or code<//>
  <${Button} onClick=${() => openDialog(SetupDialog)}>Play robots<//>
  <${Button} kind="primary" onClick=${() => openDialog(SetupDialog, { withFriends: true })}>Open a table<//>`;

/**
 * @param {{ here: Named[], tables: Table[], unfinished: OwnGame[], chat: Line[], muted: boolean,
 *   events: unknown[], unconfirmed: unknown[] }} lobby
 */
const draw = ({ here, tables, unfinished, chat, muted, events, unconfirmed }) => html`
  <div class="columns">
    <div>
      ${unconfirmed.length > 0 && html`<${Section} title="Games with real tiles" note="Each counts once all four players have confirmed it."><${List} of=${unconfirmed} row=${realGameEntry} /><//>`}
      ${unfinished.length > 0 && html`<${Section} title="Your games"><${List} of=${unfinished} row=${ownEntry} /><//>`}
      <${Section} title="Tables" tools=${starting()}>
        <${List} of=${tables} row=${tableEntry} empty="No table is waiting or in play." />
      <//>
      ${events.length > 0 && html`<${Section} title="Duplicate events"><${List} of=${events} row=${eventEntry} /><//>`}
      <${StartLinks} />
    </div>
    <div>
      <${Section} title="Who is here">
        <p class="names">${here.map(({ member, name }) => html`<${MemberName} key=${member} member=${member} name=${name} />`)}</p>
      <//>
      <${Chat} lines=${chat} muted=${muted} />
    </div>
  </div>`;

export const LobbyPage = () => html`<${Loaded} what="lobby" live draw=${draw} />`;
