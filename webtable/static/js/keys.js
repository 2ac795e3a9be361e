// The keyboard. A key presses the button that shows it; failing that, the server says why not.

import { COMMANDS, perform } from "./commands.js";
import { focusHand, focusPrompt, focusTable, keepFocus, stepInPrompt } from "./focus.js";
import { ownHand } from "./hand.js";
import { keyOf } from "./keyboard.js";
import { play } from "./socket.js";
import { state, update } from "./store.js";

const STEPS = { ArrowLeft: -1, ArrowRight: 1, Home: -99, End: 99 };
const TRIED = { M: "m", K: "k", P: "p", C: "cA", N: "n" };

/** The keys that act on what has the focus. */
function onFocused(event, key) {
  const within = (selector) => Boolean(document.activeElement.closest(selector));
  if (key in TRIED) play(TRIED[key]);
  else if (key === "D") within(".hand") ? ownHand.discard() : focusHand();
  else if (within(".side")) return false; // where the arrows scroll
  else if (key in STEPS) within(".action") ? stepInPrompt(STEPS[key]) : ownHand.step(STEPS[key], event.shiftKey);
  else if (key === "ArrowUp") return focusPrompt();
  else if (key === "ArrowDown") return focusHand();
  else if (key === " " && within(".hand")) ownHand.chooseOrDiscard();
  else return false;
  return true;
}

function pressed(event) {
  const key = keyOf(event);
  const letter = key.length === 1;
  const dialog = document.querySelector("dialog[open]");
  if (key === "Escape" && !dialog) {
    if (!focusTable()) event.target.blur();
    if (event.target.closest(".side, body:has(.side.over)")) update({ side: null });
    return false;
  }
  if (event.target.matches("input:not([type=checkbox]), textarea, select")) return false;
  if (letter && key !== " " && !state.prefs.keys) return false;
  // A key that is held down must not answer the next prompt too.
  if (event.repeat && !(key in STEPS)) return key === "Enter" || letter;
  const buttons = [...(dialog ?? document).querySelectorAll("[aria-keyshortcuts]")];
  const button = buttons.find((each) => each.getAttribute("aria-keyshortcuts").split(" ").includes(key));
  const atTable = !dialog && !state.replay && state.live.table;
  const command = atTable && Object.values(COMMANDS).find((each) => each.key === key);
  if (command) perform(command);
  else if (button) button.click();
  else return Boolean((atTable || (!dialog && state.live.onMove)) && ownHand) && onFocused(event, key);
  return true;
}

export function listenToKeys() {
  const { dataset } = document.documentElement;
  dataset.input = matchMedia("(pointer: coarse)").matches ? "touch" : "mouse";
  addEventListener("pointerdown", ({ pointerType }) => (dataset.input = pointerType));
  addEventListener("click", keepFocus); // one on the bare table leaves the focus nowhere
  addEventListener("keydown", (event) => {
    dataset.input = "keys";
    if (!(event.ctrlKey || event.metaKey || event.altKey) && event.key && pressed(event)) event.preventDefault();
  });
}
