// A deal, a result, a position or a whole game, as a file, a code and a QR code.

import { ask, Refusal } from "./api.js";
import { Button, Copyable, Dialog, Field, Select } from "./dialog.js";
import { Holds } from "./holds.js";
import { Component, html } from "./html.js";
import { press } from "./socket.js";
import { closeDialog, state } from "./store.js";

const KINDS = {
  deal: ["The deal", "Whoever opens it plays the same tiles from the start."],
  challenge: ["A challenge", "The deal of a finished hand, with one seat's result as the score to beat."],
  result: ["The result", "A finished hand, to be replayed move by move."],
  position: ["The position", "The hand as it stands, to be played on."],
};

class Shared extends Component {
  async componentDidMount() {
    try {
      const made = await ask("share", { source: this.props.source, kind: this.props.kind });
      this.file = URL.createObjectURL(new Blob([made.file], { type: "application/vnd.mahjong.mjpf+json" }));
      this.setState({ made });
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      this.setState({ refusal: error.message });
    }
  }

  componentWillUnmount() {
    URL.revokeObjectURL(this.file);
  }

  render({ kind }, { made, refusal }) {
    if (!made) return html`<p class="shared note" role="status">${refusal ?? "One moment…"}</p>`;
    const name = `mah-jong-${kind}-${new Date().toLocaleDateString("sv")}`;
    const picture = `data:image/png;base64,${made.qr}`;
    return html`
      <div class="shared">
        ${kind !== "save" && html`<${Holds} kind=${kind} holds=${made.holds} />`}
        ${made.partial && html`<p class="note">Other people are playing, so this holds finished hands only.</p>`}
        ${made.qr
          ? html`<img class="qr" src=${picture} alt="QR code" />`
          : html`<p class="note">This is too long for a QR code: use the file or the code.</p>`}
        <${Copyable} label="MJQR code" text=${made.code} />
        <div class="row">
          ${made.qr && html`<a class="button" href=${picture} download="${name}.png">Download the picture</a>`}
          <a class="button primary" href=${this.file} download="${name}.mjpf">Download the file</a>
        </div>
      </div>`;
  }
}

export class ShareDialog extends Component {
  state = { kind: this.props.kind ?? "deal" };

  render({ source }, { kind }) {
    const choices = Object.entries(KINDS).map(([name, [label]]) => [name, label]);
    return html`
      <${Dialog} title="Share" subtitle="What you share holds no names.">
        <${Field} label="What to share" note=${KINDS[kind][1]}>
          <${Select} choices=${choices} value=${kind} onChange=${(chosen) => this.setState({ kind: chosen })} />
        <//>
        <${Shared} key=${kind} source=${source} kind=${kind} />
      <//>`;
  }
}

export function SaveDialog() {
  const saveThere = () => {
    press("save");
    closeDialog();
  };
  const footer = html`<${Button} onClick=${saveThere}>Save a file on the server<//>`;
  if (state.about.remote) {
    return html`<${Dialog} title="Save" footer=${footer}><p>The server writes the file, in its own folder.</p><//>`;
  }
  return html`
    <${Dialog} title="Save" footer=${!state.about.club && footer}
      subtitle="Every move is kept already: you can leave, and resume from the start page. This is a copy to take away.">
      <${Shared} source=${{ key: state.key }} kind="save" />
    <//>`;
}
