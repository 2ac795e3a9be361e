// The score pad's screen: the list of games, one game's sheet, or the hand being entered.

import { Button } from "../dialog.js";
import { counted, html } from "../html.js";
import { IconButton } from "../icons.js";
import { Page } from "../page.js";
import { ruleSet } from "../rulesets.js";
import { openDialog, storageWorks } from "../store.js";
import { HandForm } from "./form.js";
import { allPads, dateOf, MAX_PADS, padWithId, removePad } from "./pads.js";
import { RemoveDialog } from "./removing.js";
import { PadSetup } from "./setup.js";
import { Sheet } from "./sheet.js";

/** @param {import("./pads.js").Pad} pad */
function padRow(pad) {
  const title = pad.names.join(", ");
  const removing = {
    what: "game",
    note: `${title}. Its hands go with it.`,
    remove: () => removePad(pad.id),
  };
  return html`
    <li key=${pad.id}>
      <a href="#pad=${pad.id}">
        <b>${pad.names.map((name, n) => html`${n > 0 && ", "}<bdi>${name}</bdi>`)}</b>
        <small>${dateOf(pad)}, ${ruleSet(pad.rules.rules).title}, ${counted(pad.hands.length, "hand")}</small>
      </a>
      <${IconButton} icon="close" label="Remove the game of ${title}" onClick=${() => openDialog(RemoveDialog, removing)} />
    </li>`;
}

/** @param {{ missing: boolean }} props */
function Pads({ missing }) {
  const pads = allPads();
  const full = pads.length >= MAX_PADS;
  return html`
    <${Page} title="Score pad">
      <p>For four people with real tiles. Enter each hand, and the pad scores it, says who pays whom, and keeps the dealer and the totals.</p>
      ${missing && html`<p class="refusal">That game is not in this browser. A pad stays on the device that began it.</p>`}
      ${!storageWorks() && html`<p class="refusal">This browser stores nothing for this page, so a reload loses the pad.</p>`}
      ${full && html`<p class="refusal">A browser keeps up to ${MAX_PADS} games. Remove one to begin another.</p>`}
      <${Button} kind="primary" disabled=${full} onClick=${() => openDialog(PadSetup)}>Begin a game<//>
      ${pads.length > 0 && html`<h2 class="part">Your games</h2><ul class="pads">${pads.map(padRow)}</ul>`}
    <//>`;
}

export function ScorePad() {
  const id = new URLSearchParams(location.hash.slice(1)).get("pad");
  const pad = padWithId(id);
  if (!pad) return html`<${Pads} missing=${Boolean(id)} />`;
  return pad.draft ? html`<${HandForm} pad=${pad} />` : html`<${Sheet} pad=${pad} />`;
}
