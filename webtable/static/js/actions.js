// The strip above the hand: what the player is asked, and a button for each thing they can do.

import { classes, Component, html } from "./html.js";
import { InviteDialog } from "./invite.js";
import { ResultDialog } from "./result.js";
import { play, press } from "./socket.js";
import { openDialog, state, update } from "./store.js";
import { Tiles } from "./tiles.js";

export const MOVE_KEYS = { win: "M", kong: "K", pung: "P", chow: "C", pair: "E", bonus: "F", pass: "N" };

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

function MoveButtons({ moves, claiming, advised }) {
  const offered = moves.filter(({ kind }) => kind in MOVE_KEYS);
  let digit = 0;
  return offered.map((move) => {
    // Where a kind has several, each has a digit, and the first has the letter too.
    const alike = offered.filter(({ kind }) => kind === move.kind);
    const keys = [alike.length > 1 && ++digit < 10 && digit, alike[0] === move && MOVE_KEYS[move.kind]];
    return html`
      <${Action} key=${move.word} kind=${classes(move.kind, alike[0] !== move && "another")}
        label=${move.label} hotkey=${keys.filter(Boolean).join(" ")} data-move=${move.word}
        advised=${move.word === advised} onClick=${() => play(move.word)}>
        ${!(claiming && move.kind !== "chow") && html`<${Tiles} codes=${move.tiles} />`}
      <//>`;
  });
}

export function readyLabel() {
  const { table, result } = state.live;
  return table.between_matches ? "Next match" : result ? "Next hand" : "Ready";
}

export function Actions() {
  const { prompt, board, table, clock, advice, result } = state.live;
  const moves = prompt?.moves ?? [];
  const claiming = moves.length > 0 && board.phase === "claims";
  return html`
    <div class=${classes("prompt", moves.length && "asked")}>
      <p class="question">
        ${claiming && html`<${Tiles} codes=${[board.offer]} />`}
        <span class="words">
          <span>${state.calling ? "Choose the tile to discard with Original Call" : prompt?.text}</span>
          ${advice?.move && html`<span class="tip">★ ${advice.move.text}</span>`}
        </span>
        ${claiming && clock && html`<${Countdown} clock=${clock} />`}
      </p>
      <div class="buttons">
        <${MoveButtons} moves=${moves} claiming=${claiming} advised=${advice?.move?.word} />
        ${moves.some(({ kind }) => kind === "call") &&
        html`<${Action} kind="quiet" label="Original Call" hotkey="O" aria-pressed=${state.calling}
          title="Discard, and then keep this hand unchanged until it wins, for a double"
          onClick=${() => update({ calling: !state.calling })} />`}
        ${moves.length > 0 && board.phase === "declaring" &&
        html`<${Action} kind="quiet" label="Declare for me" hotkey="A" onClick=${() => press("declare")} />`}
        ${!table.active && table.empty > 0 && !table.barred.host && !table.over &&
        html`<${Action} kind="quiet" label="Empty seats" onClick=${() => openDialog(InviteDialog)} />`}
        ${result &&
        html`<${Action} kind="quiet" label="Result" onClick=${() => openDialog(ResultDialog)} />`}
        ${table.must_ready &&
        html`<${Action} kind="go" label=${readyLabel()} hotkey="R" onClick=${() => press("ready")} />`}
      </div>
    </div>`;
}
