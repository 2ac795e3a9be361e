// The keyboard. A key presses the button that shows it; failing that, the server says why not.

import { COMMANDS, perform } from "./commands.js";
import { ownHand } from "./hand.js";
import { play } from "./socket.js";
import { state, update } from "./store.js";

const STEPS = { ArrowLeft: -1, ArrowRight: 1, Home: -99, End: 99 };
const TRIED = { M: "m", K: "k", P: "p", C: "cA", N: "n" };

function inHand(event, key) {
  const onNothing = event.target === document.body;
  if (key in STEPS) ownHand.step(STEPS[key], event.shiftKey);
  else if (key === "D" || (onNothing && (key === "Enter" || key === " "))) ownHand.discard();
  else if (key in TRIED) play(TRIED[key]);
  else return false;
  return true;
}

function pressed(event) {
  const letter = event.key.length === 1;
  const key = letter ? event.key.toUpperCase() : event.key;
  const dialog = document.querySelector("dialog[open]");
  if (key === "Escape" && !dialog) {
    event.target.blur();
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
  else return Boolean(atTable && ownHand) && inHand(event, key);
  return true;
}

export function listenToKeys() {
  const { dataset } = document.documentElement;
  addEventListener("pointerdown", () => (dataset.input = "pointer"));
  addEventListener("keydown", (event) => {
    dataset.input = "keys";
    if (!(event.ctrlKey || event.metaKey || event.altKey) && event.key && pressed(event)) event.preventDefault();
  });
}
