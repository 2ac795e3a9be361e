// Moving a seat to another device: the link that does it, and the screen that the link opens.

import { ask, attempt } from "./api.js";
import { Button, Copyable, Dialog } from "./dialog.js";
import { Component, html } from "./html.js";
import { LocalOnly, pageAddress } from "./reach.js";
import { goHome, sitDown } from "./routes.js";
import { forgetKey, state } from "./store.js";

/** @extends {Component<{}, { link?: string, qr?: string }>} */
export class MoveSeatDialog extends Component {
  async componentDidMount() {
    const made = await attempt(() => ask("seat-link", { key: state.key, page: pageAddress() }));
    if (made) this.setState(made);
  }

  render() {
    const { link, qr } = this.state;
    const made = html`
      <img class="seat-qr" src="data:image/png;base64,${qr}" alt="The link as a QR code" />
      <${Copyable} label="Link to your seat" text=${link} />`;
    return html`
      <${Dialog} title="Move to another device">
        <p>
          Open this on your other device. It works once, within ten minutes, and whoever opens it
          gets your seat and sees your tiles.
        </p>
        ${link && made}
        <${LocalOnly} />
      <//>`;
  }
}

/** It waits for a press, since a camera's preview or a chat app may open the link first. */
export function MoveHere() {
  const code = new URLSearchParams(location.hash.slice(1)).get("seat");
  const move = () =>
    attempt(async () => {
      const key = await ask("move-seat", { code });
      forgetKey(key.game);
      sitDown(key);
    });
  return html`
    <main class="centred">
      <div class="card">
        <h1>Move your seat here</h1>
        <p>You play on with this device, and the other one leaves the table.</p>
        <div class="row">
          <${Button} onClick=${goHome}>Not now<//>
          <${Button} kind="primary" onClick=${move}>Play here<//>
        </div>
      </div>
    </main>`;
}
