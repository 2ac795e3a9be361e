// A member's own devices, and their password for xmj or a robot.

import { Button, Copyable, Dialog } from "../dialog.js";
import { html } from "../html.js";
import { openDialog, state } from "../store.js";
import { confirmChange, LinkDialog, List, Section, When } from "./parts.js";
import { change, club, Loaded } from "./requests.js";

/** @typedef {{ id: string, name: string, added: number, own: boolean }} Device */

const SIGNING_OUT =
  "To sign it in again, you need a link from another device or from an organiser.";

async function addDevice() {
  const done = await change("device-link");
  const note = "Open it there within ten minutes. It works once, and signs in as you.";
  if (done) openDialog(LinkDialog, { title: "Add a device", note, ...done.answer });
}

/** @param {{ id: number, password: string }} props */
function PasswordDialog({ id, password }) {
  const { clients, tls } = /** @type {any} */ (state.about).reach;
  return html`
    <${Dialog} title="Your id and password" subtitle="The password is shown only this once, and replaces any earlier one.">
      <p>Server${tls && ", which speaks TLS only"}</p><${Copyable} label="Server" text=${clients} />
      <p>Id</p><${Copyable} label="Id" text=${id} />
      <p>Password</p><${Copyable} label="Password" text=${password} />
      <p class="note">
        The program waits until a round or an event gives you a seat. To join table 3 instead, give it the
        name <code>me@3</code>.
      </p>
    <//>`;
}

async function newPassword() {
  const done = await change("password");
  if (done) openDialog(PasswordDialog, done.answer);
}

/** @param {Device} device */
const entry = ({ id, name, added, own }) => html`
  <li key=${id} class="brief">
    <div>
      <b><bdi>${name}</bdi></b> ${own && html`<small>this one</small>`}
      <p class="note">Signed in on <${When} at=${added} /></p>
    </div>
    <${Button} onClick=${() => confirmChange("Sign it out", SIGNING_OUT, "sign-out", { device: id })}>Sign out<//>
  </li>`;

/** @param {{ devices: Device[], has_password: boolean }} account */
const draw = ({ devices, has_password }) => html`
  <${Section} title="Your devices" note=${html`You are signed in as <bdi>${club().member.name}</bdi>.`}
    tools=${html`<${Button} kind="primary" onClick=${addDevice}>Add a device<//>`}>
    <${List} of=${devices} row=${entry} />
  <//>
  <${Section} title="xmj and robots" note="With an id and a password, another program can play as you."
    tools=${html`<${Button} onClick=${newPassword}>${has_password ? "Replace your password" : "Get a password"}<//>`} />`;

export const AccountPage = () => html`<${Loaded} what="account" draw=${draw} />`;
