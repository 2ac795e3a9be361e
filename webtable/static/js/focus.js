// Where the focus is at a table: in the hand, or on the buttons of a prompt that needs one.

import { state } from "./store.js";

/** The prompt for which the focus was last placed. */
let placedFor = "";

/** @param {string} selector */
const all = (selector) => /** @type {HTMLElement[]} */ ([...document.querySelectorAll(selector)]);

const handTile = () => all('.hand [tabindex="0"]')[0];
const promptButtons = () => all(".actions .action");

/** Going out comes before a discard, and a discard before a kong. */
function wanted() {
  const [button] = all(".actions .win, .actions .go");
  if (button) return button;
  return (all(".hand.live").length ? undefined : all(".actions [data-move]")[0]) ?? handTile();
}

/** @param {HTMLElement | undefined} element */
function focus(element) {
  element?.focus({ preventScroll: true });
  return Boolean(element);
}

export const focusTable = () => focus(wanted());
export const focusHand = () => focus(handTile());
export const focusPrompt = () => focus(promptButtons()[0]);

/**
 * Go along the prompt's buttons: round and round by single steps, or else to an end.
 * @param {number} by
 */
export function stepInPrompt(by) {
  const buttons = promptButtons();
  const at = buttons.indexOf(/** @type {HTMLElement} */ (document.activeElement));
  const end = by < 0 ? 0 : -1;
  focus(buttons.at(Math.abs(by) > 1 ? end : (at + by) % buttons.length));
}

/** Call it once the page is drawn. A new prompt takes the focus, but never from a dialog or the panel. */
export function keepFocus() {
  if (state.dialog || state.replay) return;
  const { prompt, table } = /** @type {any} */ (state.live);
  const asked = prompt?.moves.length ? `${prompt.stamp}` : table?.must_ready ? "ready" : "";
  const fresh = asked !== "" && asked !== placedFor;
  placedFor = asked;
  const active = document.activeElement ?? document.body;
  if (active === document.body || (fresh && !active.closest(".side"))) focusTable();
}
