// The screen of a game in play.

import { Actions } from "./actions.js";
import { Board } from "./board.js";
import { COMMANDS, MenuDialog, perform, sideIsOpen, whyBarred } from "./commands.js";
import { Hand } from "./hand.js";
import { classes, Component, html } from "./html.js";
import { IconButton } from "./icons.js";
import { Waiting } from "./invite.js";
import { ResultDialog } from "./result.js";
import { rulesInForce, unusualTitle } from "./rulesets.js";
import { Side } from "./side.js";
import { PlayedFor } from "./standings.js";
import { closeDialog, openDialog, state } from "./store.js";

export const Bar = ({ title, kind, children }) => html`
  <header class=${classes("bar", kind)}>
    <h1><img src="favicon.svg" alt="" /><span>${title}</span></h1>
    ${children}
  </header>`;

function Tool({ command, ...rest }) {
  return !whyBarred(command) && html`
    <${IconButton} icon=${command.icon} label=${command.label} hotkey=${command.key}
      onClick=${command.toggle ?? (() => perform(command))} ...${rest} />`;
}

function Tools() {
  const { hints, undo, sort, scores, chat, help } = COMMANDS;
  return html`
    ${state.prefs.hints && html`<${Tool} command=${undo} />`}
    <${Tool} command=${hints} aria-pressed=${state.prefs.hints} />
    <${Tool} command=${sort} class="tool extra" />
    <${Tool} command=${scores} />
    <${Tool} command=${chat} aria-expanded=${sideIsOpen()}>
      ${state.unread > 0 && html`<span class="unread" />`}
    <//>
    <${Tool} command=${help} class="tool extra" />
    <${IconButton} icon="menu" label="Menu" onClick=${() => openDialog(MenuDialog)} />`;
}

function Table() {
  const { board, prompt, advice, table } = state.live;
  const { tiles, drawn } = board.seats[board.seat];
  const wanted = state.calling ? "call" : "discard";
  const discards = new Set(prompt.moves.filter(({ kind }) => kind === wanted).map((move) => move.tiles[0]));
  const hand = table.barred.seat || board.phase === "dealing" ? null : html`
    <${Hand} tiles=${tiles} drawn=${drawn} deal="${state.key.game}.${board.hand}" discards=${discards}
      opening=${board.phase === "opening"} advised=${advice?.move?.discard} />`;
  return html`<${Board} board=${board} bottom=${board.seat} hand=${hand} calls=${state.calls}><${Actions} /><//>`;
}

let resultShown = null;

export class Game extends Component {
  componentDidMount() {
    this.componentDidUpdate();
  }

  /** A result opens by itself, once, and closes when the player is ready for the next hand. */
  componentDidUpdate() {
    const { result, table } = state.live;
    const showing = state.dialog?.view === ResultDialog && !state.dialog.props.result;
    const due = result ? `${state.key.game}.${result.hand}` : null;
    // The rest of a half-typed message would press the result's buttons.
    const typing = document.querySelector(".say input:focus")?.value;
    if (due && due !== resultShown && !state.dialog && !typing) {
      resultShown = due;
      openDialog(ResultDialog);
    } else if (showing && this.mustReady && !table.must_ready && table.active) {
      closeDialog();
    }
    if (!due) resultShown = null;
    this.mustReady = table?.must_ready;
  }

  render() {
    const { table, board } = state.live;
    const title = table?.barred.seat ? "Watching" : table?.training ? "Training" : unusualTitle(rulesInForce()) || "Mah-jong";
    return html`
      <div class="screen">
        <${Bar} title=${html`${title}${table && html`<${PlayedFor} table=${table} />`}`}>${table && html`<${Tools} />`}<//>
        <main>
          ${board ? html`<${Table} />` : table ? html`<${Waiting} />` : html`<p class="standby">Taking your seat…</p>`}
          ${!state.online && html`<p class="offline" role="alert">The connection is lost. Trying again…</p>`}
        </main>
        ${table && sideIsOpen() && html`<${Side} />`}
      </div>`;
  }
}
