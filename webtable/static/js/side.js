// The panel beside the table: the coach, the latest moves and the chat.

import { hinting, roomy } from "./commands.js";
import { Select } from "./dialog.js";
import { WithTerms } from "./glossary.js";
import { classes, Component, html } from "./html.js";
import { IconButton } from "./icons.js";
import { Awards } from "./result.js";
import { clearIfShown, say as sayLine } from "./saying.js";
import { state, update } from "./store.js";
import { Tile, tileName } from "./tiles.js";

const Counted = ({ tiles }) => html`
  <ul class="counted">
    ${tiles.map(
      ({ tile, unseen, score }) => html`
        <li class=${classes(!unseen && "none")}>
          <${Tile} code=${tile} role="img" aria-label=${tileName(tile)} />
          <span>${unseen}<span class="unseen"> unseen</span></span>
          ${score !== undefined && html`<b title="The score if it is claimed"><span class="unseen">scores </span>${score}</b>`}
        </li>`,
    )}
  </ul>`;

const Advised = ({ move: { text, reason, waiting, helpers, others } }) => html`
  <div class="advised-move">
    <h3 class="tip">★ ${text}</h3>
    <p><${WithTerms} text=${reason} /></p>
    ${helpers.length > 0 && html`
      <h4><${WithTerms} text="${waiting ? "You then wait on" : "Tiles that then help"}, and how many are unseen" /></h4>
      <${Counted} tiles=${helpers} />`}
    ${others.length > 0 && html`
      <details>
        <summary>Next best</summary>
        ${others.map((other) => html`<p><b>${other.text}.</b> <${WithTerms} text=${other.reason} /></p>`)}
      </details>`}
  </div>`;

// Until the advice on a winning tile comes, the outlook is from before that tile.
const canWin = () => state.live.prompt?.moves.some(({ kind }) => kind === "win");

const Coach = ({ advice: { move, outlook, waits, barred, unit, worth, unseen } }) => html`
  ${(move || !canWin()) && html`<p><${WithTerms} text=${outlook} /></p>`}
  ${move && html`<${Advised} move=${move} />`}
  ${waits.length > 0 && html`
    <h3><${WithTerms} text="You wait on these: unseen, and your score in ${unit}" /></h3>
    <${Counted} tiles=${waits} />`}
  ${barred.map((reason) => html`<p><${WithTerms} text="${reason}." /></p>`)}
  ${worth && html`
    <h3>If somebody else goes out now</h3>
    <${Awards} awards=${worth.awards} />
    <p class="summary"><${WithTerms} text=${worth.summary} /></p>`}
  <details key="unseen">
    <summary>Unseen tiles</summary>
    <${Counted} tiles=${unseen} />
  </details>`;

class Lines extends Component {
  componentDidMount() {
    this.componentDidUpdate({});
  }

  componentDidUpdate({ lines }) {
    if (lines !== this.props.lines) this.base.scrollTop = this.base.scrollHeight;
  }

  render({ lines, label, kind }) {
    return html`
      <section class="lines ${kind}" aria-label=${label} tabindex="0">
        ${lines.map(
          ({ n, speaker, to, text }) => html`
            <p key=${n}>
              ${speaker && html`<b><bdi>${speaker}</bdi>${to && html` to <bdi>${to}</bdi>`}:</b> `}<bdi>${text}</bdi>
            </p>`,
        )}
      </section>`;
  }
}

class Say extends Component {
  state = { to: 0 };

  componentDidUpdate() {
    clearIfShown(this.base.querySelector("input"));
  }

  render({ people }, chosen) {
    const others = people.filter(({ you, robot }) => !you && !robot);
    const to = others.some(({ id }) => id === chosen.to) ? chosen.to : 0;
    const say = (event) => {
      event.preventDefault();
      sayLine(event.target.querySelector("input"), to);
    };
    return html`
      <form class="say" onSubmit=${say}>
        ${(others.length > 1 || to > 0) && html`
          <${Select} aria-label="Say it to" value=${to} onChange=${(id) => this.setState({ to: id })}
            choices=${[[0, "All"], ...others.map(({ id, name }) => [id, name])]} />`}
        <input aria-label="Say something" placeholder="Say something" maxlength=${state.about.limits.chat}
          enterkeyhint="send" autocomplete="off" />
        <${IconButton} type="submit" icon="forward" label="Send" />
      </form>`;
  }
}

export function Side() {
  const { advice, moves, talk, table } = state.live;
  return html`
    <aside class=${classes("side", !roomy.matches && "over")} aria-label="Hints, moves and chat">
      <div class="side-head">
        <h2>${hinting() ? "Hints" : "Moves"}</h2>
        <${IconButton} icon="close" label="Close the panel" onClick=${() => update({ side: false })} />
      </div>
      ${hinting() && html`
        <section class="coach" aria-label="Hints" tabindex="0">
          ${advice ? html`<${Coach} advice=${advice} />` : html`<p class="note">Hints come as the hand is played.</p>`}
        </section>
        <h2>Moves</h2>`}
      <${Lines} lines=${moves} label="Moves" kind="moves" />
      <h2>Chat</h2>
      <${Lines} lines=${talk} label="Chat" kind="talk" />
      ${!table.barred.seat && html`<${Say} people=${table.people} />`}
    </aside>`;
}
