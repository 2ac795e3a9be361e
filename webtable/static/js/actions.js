// The strip above the hand: what the player is asked, and a button for each thing they can do.

import { classes, Component, html } from "./html.js";
import { SeatsDialog } from "./invite.js";
import { offers } from "./offers.js";
import { ResultDialog } from "./result.js";
import { comingBack, somebodyIsMissing } from "./seats.js";
import { play, press } from "./socket.js";
import { openDialog, state, update } from "./store.js";
import { Tiles } from "./tiles.js";

export const Action = ({ kind, label, hotkey, advised, children, ...rest }) => html`
  <button type="button" class=${classes("action", kind, advised && "advised")}
    aria-keyshortcuts=${hotkey} ...${rest}>
    <span class="label">${label}</span>${children}
    ${advised && html`<span class="unseen">advised</span>`}
    ${hotkey && html`<kbd aria-hidden="true">${hotkey.split(" ")[0]}</kbd>`}
  </button>`;

class Countdown extends Component {
  componentDidMount() {
    this.ticking = setInterval(() => this.forceUpdate(), 250);
  }

  componentWillUnmount() {
    clearInterval(this.ticking);
  }

  render({ clock: { ends, total } }) {
    const left = Math.max(0, (ends - performance.now()) / 1000);
    return html`
      <span class=${classes("countdown", left < 4 && "urgent")} role="timer"
        style=${{ "--left": left / total }}>
        ${Math.ceil(left)}<span class="unseen"> seconds left</span>
      </span>`;
  }
}

export const MoveButtons = ({ moves, claiming, advised }) =>
  offers(moves).map(
    (move) => html`
      <${Action} key=${move.word} kind=${classes(move.kind, !move.first && "another")}
        label=${move.label} hotkey=${move.keys.join(" ")} data-move=${move.word}
        advised=${move.word === advised} onClick=${() => play(move.word)}>
        ${!(claiming && move.kind !== "chow") && html`<${Tiles} codes=${move.tiles} />`}
      <//>`,
  );

/** The claim that is open, if any, for a dialog that lies over the table. */
export function Claim() {
  const { prompt, board, clock } = state.live;
  return prompt?.moves.length > 0 && board.phase === "claims" && html`
    <div class="claim" role="group" aria-label="Claim">
      <p class="question">
        <${Tiles} codes=${[board.offer]} /><span>${prompt.text}</span>
        ${clock && html`<${Countdown} clock=${clock} />`}
      </p>
      <div class="buttons"><${MoveButtons} moves=${prompt.moves} claiming /></div>
    </div>`;
}

const Tip = ({ move }) => html`
  <button type="button" class="tip" title="Show the hint's details" onClick=${() => update({ side: true, unread: 0 })}>
    ${move ? `★ ${move.text}` : "★ Hints"}
  </button>`;

export function readyLabel() {
  const { table, result } = state.live;
  return table.between_matches ? `Next ${table.match?.board ? "board" : "match"}` : result ? "Next hand" : "Ready";
}

export function Actions() {
  const { prompt, board, table, clock, advice, result, rules } = state.live;
  const moves = prompt?.moves ?? [];
  const claiming = moves.length > 0 && board.phase === "claims";
  return html`
    <div class=${classes("prompt", moves.length && "asked")}>
      ${prompt?.note && html`<p class="barred-win">${prompt.note}</p>`}
      <p class="question">
        ${claiming && html`<${Tiles} codes=${[board.offer]} />`}
        <span class="words">
          <span>${state.calling ? `Choose the tile to discard with ${rules.call.name}` : prompt?.text}</span>
          ${advice && html`<${Tip} move=${advice.move} />`}
        </span>
        ${(moves.length > 0 || table.must_ready) && clock && html`<${Countdown} clock=${clock} />`}
      </p>
      <div class="buttons">
        <${MoveButtons} moves=${moves} claiming=${claiming} advised=${advice?.move?.word} />
        ${moves.some(({ kind }) => kind === "call") &&
        html`<${Action} kind="quiet" label=${rules.call.name} hotkey="O" aria-pressed=${state.calling}
          title=${rules.call.meaning}
          onClick=${() => update({ calling: !state.calling })} />`}
        ${moves.length > 0 && board.phase === "declaring" &&
        html`<${Action} kind="quiet" label="Declare for me" hotkey="A" onClick=${() => press("declare")} />`}
        ${!moves.length && somebodyIsMissing() && !table.barred.host &&
        html`<${Action} kind="quiet" label="Seats" onClick=${() => openDialog(SeatsDialog)} />`}
        ${comingBack() && html`<${Action} kind="go" label="I am back" hotkey="R" onClick=${comingBack()} />`}
        ${result &&
        html`<${Action} kind="quiet" label="Result" onClick=${() => openDialog(ResultDialog)} />`}
        ${table.must_ready &&
        html`<${Action} kind="go" label=${readyLabel()} hotkey="R" onClick=${() => press("ready")} />`}
      </div>
    </div>`;
}
