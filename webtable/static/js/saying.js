// A line of chat stays in its box until the table has shown it, so that none is lost unnoticed.

import { send } from "./socket.js";
import { state } from "./store.js";

const RESEND_MS = 5000;

/** @type {{ text: string, shown: number, at: number } | null} */
let waiting = null;

/** @param {string} text */
const oneLine = (text) => text.trim().split(/\s+/).join(" ");

/** @param {string} text */
function timesShown(text) {
  const { talk } = /** @type {{ talk: { own: boolean, text: string }[] }} */ (state.live);
  return talk.filter((line) => line.own && oneLine(line.text) === text).length;
}

/**
 * @param {HTMLInputElement} input
 * @param {number} to
 */
export function say(input, to) {
  const text = oneLine(input.value);
  const onItsWay = waiting?.text === text && performance.now() < waiting.at + RESEND_MS;
  if (!text || (onItsWay && state.online)) return;
  waiting = { text, shown: timesShown(text), at: state.online ? performance.now() : -RESEND_MS };
  send("Chat", { text, to });
}

/**
 * Empty the box of a line that has been shown, and keep what was typed after it.
 * @param {HTMLInputElement} input
 */
export function clearIfShown(input) {
  if (waiting && !state.online) waiting.at = -RESEND_MS; // it may have gone with the connection
  if (!waiting || timesShown(waiting.text) <= waiting.shown) return;
  const typed = input.value.trimStart().replace(/\s+/g, " ");
  if (typed.startsWith(waiting.text)) input.value = typed.slice(waiting.text.length).trimStart();
  waiting = null;
}
