// Asks before something on the pad is lost.

import { Button, Dialog } from "../dialog.js";
import { html } from "../html.js";
import { closeDialog } from "../store.js";

/** @param {{ what: string, note: string, remove: () => void }} props */
export function RemoveDialog({ what, note, remove }) {
  const confirm = () => {
    closeDialog();
    remove();
  };
  const footer = html`
    <${Button} data-first onClick=${closeDialog}>Keep it<//>
    <${Button} kind="primary" onClick=${confirm}>Remove it<//>`;
  return html`<${Dialog} title="Remove this ${what}?" footer=${footer}><p>${note}</p><//>`;
}
