// Leaving a table, at which others may be left waiting.

import { Button, Dialog } from "./dialog.js";
import { html } from "./html.js";
import { goHome } from "./routes.js";
import { table } from "./seats.js";
import { press, send } from "./socket.js";
import { closeDialog, openDialog, state } from "./store.js";

/** @param {boolean} withStandIn */
function go(withStandIn) {
  const own = table().people.find(({ you }) => you);
  if (state.online && own) {
    if (withStandIn) send("ManageSeat", { player: own.id, action: "stand_in" });
    press("leave");
  }
  goHome();
}

const otherPeople = () =>
  table().people.filter(({ you, robot, presence }) => !you && !robot && presence !== "free");

function LeaveDialog() {
  const { started, manager } = table();
  const playing = otherPeople().some(({ presence }) => presence === "here" || presence === "idle");
  const footer = html`
    <${Button} data-first onClick=${closeDialog}>Stay<//>
    ${started && playing && html`<${Button} onClick=${() => go(true)}>Let a robot play for me<//>`}
    <${Button} kind="primary" onClick=${() => go(false)}>Leave<//>`;
  const effect = started
    ? "The others cannot play on until you return or your seat is filled. The game stays in Your games."
    : "Your seat becomes free for somebody else.";
  return html`
    <${Dialog} title="Leave the table?" footer=${footer}>
      <p>${effect}</p>
      ${manager && html`<p>Somebody who is here becomes the table's manager.</p>`}
    <//>`;
}

/** With a warning first, if other people depend on the player. */
export function leave() {
  const { people, over } = table();
  if (!over && people.some(({ you }) => you) && otherPeople().length) openDialog(LeaveDialog);
  else go(false);
}
