// A finished hand, step by step with every tile shown.

import { Action } from "./actions.js";
import { Board } from "./board.js";
import { roomy } from "./commands.js";
import { Button, Dialog, Select } from "./dialog.js";
import { Bar } from "./game.js";
import { WithTerms } from "./glossary.js";
import { Component, counted, html } from "./html.js";
import { IconButton } from "./icons.js";
import { changeReplay, openReplay, reviewSeat } from "./replaying.js";
import { ResultDialog } from "./result.js";
import { startGame } from "./routes.js";
import { ShareDialog } from "./share.js";
import { closeDialog, openDialog, state } from "./store.js";

const STEP_MS = 800;

const goTo = (at) => changeReplay({ at: Math.max(0, Math.min(state.replay.frames.length - 1, at)) });

const stopped = (text) => (text.endsWith("!") ? text : `${text}.`);

function Differences() {
  const { differences, failed, at, frames, seat } = state.replay;
  if (failed) return html`<p class="note">This hand could not be reviewed.</p>`;
  if (!differences) return html`<p class="note">The strongest robot is looking through the hand…</p>`;
  const show = (difference) => {
    closeDialog();
    goTo(difference.at);
  };
  return html`
    <p>
      In <bdi>${frames[0].board.seats[seat].name}</bdi>'s place, and seeing no more, the strongest robot
      would have ${differences.length ? `made ${counted(differences.length, "move")} differently` : "made every move the same"}.
    </p>
    ${differences.map(
      (each) => html`
        <div class="difference" aria-current=${each.at === at}>
          <p><b>Played: ${stopped(each.played.text)}</b> <${WithTerms} text=${each.played.reason} /></p>
          <p><b class="tip">★ ${stopped(each.advised.text)}</b> <${WithTerms} text=${each.advised.reason} /></p>
          <${Button} kind="link" onClick=${() => show(each)}>Go to this move<//>
        </div>`,
    )}`;
}

const ReviewDialog = () => html`<${Dialog} title="Review"><${Differences} /><//>`;

class Controls extends Component {
  componentWillUnmount() {
    clearInterval(this.state.playing);
  }

  toggle() {
    const step = () => {
      const { at, frames } = state.replay;
      if (at + 1 < frames.length) goTo(at + 1);
      else this.toggle();
    };
    clearInterval(this.state.playing);
    this.setState({ playing: this.state.playing ? null : setInterval(step, STEP_MS) });
  }

  render({ here }, { playing }) {
    const { at, frames, differences, result, view_only } = state.replay;
    const { text, board } = frames[at];
    const difference = differences?.find((each) => each.at === at);
    const takeOver = () => startGame({ source: here });
    const open = !view_only && board.phase !== "over" && board.phase !== "declaring";
    return html`
      <div class="prompt replaying">
        <p class="question" role="status">
          <span class="words">
            <span>${text}</span>
            ${difference && html`<span class="tip">★ The robot: ${difference.advised.text}</span>`}
          </span>
        </p>
        <div class="buttons">
          <${IconButton} icon="first" label="Start" hotkey="Home" class="tool extra" onClick=${() => goTo(0)} />
          <${IconButton} icon="back" label="Step back" hotkey="ArrowLeft" onClick=${() => goTo(at - 1)} />
          <${IconButton} icon=${playing ? "pause" : "play"} label=${playing ? "Stop" : "Play"} hotkey="P"
            onClick=${() => this.toggle()} />
          <${IconButton} icon="forward" label="Step on" hotkey="ArrowRight" onClick=${() => goTo(at + 1)} />
          <${IconButton} icon="last" label="End" hotkey="End" class="tool extra" onClick=${() => goTo(Infinity)} />
          <input type="range" aria-label="Step" min="0" max=${frames.length - 1} value=${at}
            onInput=${({ target }) => goTo(target.valueAsNumber)} />
          ${open && html`<${Action} kind="go" label="Take over" hotkey="T" onClick=${takeOver} />`}
          ${!open && result &&
          html`<${Action} kind="quiet" label="Result" hotkey="L" onClick=${() => openDialog(ResultDialog, { result })} />`}
        </div>
      </div>`;
  }
}

export function Replay() {
  const { source, hand, hands, frames, at, seat, differences, view_only } = state.replay;
  const { board, step } = frames[at];
  const here = { ...source, step, seat };
  const nextDifference = () => {
    const next = differences?.find((each) => each.at > at) ?? differences?.[0];
    if (!roomy.matches) openDialog(ReviewDialog);
    else if (next) goTo(next.at);
  };
  const share = () => openDialog(ShareDialog, { source: here, kind: board.phase === "over" ? "result" : "position" });
  const wanted = state.live.prompt?.moves.length > 0 && (state.live.table.among_people || state.live.clock);
  return html`
    <div class="screen">
      <${Bar} title=${source.match === null ? "Replay" : `Replay of match ${source.match + 1}`} kind="crowded">
        <${Select} aria-label="Hand" value=${hand} choices=${hands.map((n) => [n, `Hand ${n + 1}`])}
          onChange=${(chosen) => openReplay({ ...source, hand: chosen })} />
        <${Select} aria-label="Seat" value=${seat} choices=${board.seats.map(({ name }, n) => [n, name])}
          onChange=${reviewSeat} />
        ${!view_only && html`
          <${IconButton} icon="hint" label="Where the robot differs" hotkey="H" onClick=${nextDifference} />
          <${IconButton} icon="share" label="Share" hotkey="X" onClick=${share} />`}
        <${IconButton} icon="close" label="Close the replay" hotkey="Q" onClick=${() => history.back()} />
      <//>
      <main>
        <${Board} key="${hand}.${seat}" board=${board} bottom=${seat}><${Controls} here=${here} /><//>
        ${wanted && html`<p class="offline" role="alert">It is your move at the table</p>`}
      </main>
      ${roomy.matches && !view_only && html`
        <aside class="side" aria-label="Review">
          <div class="side-head"><h2>Review</h2></div>
          <div class="coach"><${Differences} /></div>
        </aside>`}
    </div>`;
}
