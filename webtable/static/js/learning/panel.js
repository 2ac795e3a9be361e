// The panel beside an exercise's board: what there is to learn, and the verdict on an answer.

import { classes, html } from "../html.js";
import { Awards, Payments } from "../result.js";
import { Marked, Paragraphs } from "./marked.js";

/**
 * @typedef {{ word: string, label?: string, tile?: string }} Choice
 * @typedef {object} Task
 * @property {string} ask
 * @property {import("../offers.js").Move[]} moves
 * @property {number} pick how many tiles are to be picked from the hand
 * @property {Choice[]} choices
 * @property {boolean} several
 *
 * @typedef {{ board: any, text: string, seat: number, call: string | null }} Frame
 * @typedef {object} Scene what the server sends for every exercise
 * @property {Frame[]} frames the play that leads to `board`
 * @property {any} board
 * @property {string} text
 * @property {Task | null} task
 * @property {any} result
 * @property {boolean} [right] whether the answer was
 * @property {string} [remark]
 * @property {"awards" | "payments" | null} [show] a part of `result`
 * @property {{ awards: object[], summary: string }} [score]
 * @property {string} [advised]
 */

/** @param {Scene} scene */
export const verdict = ({ right }) => (right ? "Right." : "Not quite.");

/** @param {{ scene: Scene }} props */
function Figures({ scene: { show, result, score, board } }) {
  if (score) {
    return html`
      <div class="card"><${Awards} awards=${score.awards} /><p class="summary">${score.summary}</p></div>`;
  }
  if (!show || !result) return null;
  const awards = html`<${Awards} awards=${result.hands[board.seat].awards} />`;
  return html`<div class="card">${show === "awards" ? awards : html`<${Payments} result=${result} />`}</div>`;
}

/** @param {{ scene: Scene }} props */
const Teaching = ({ scene }) => html`
  ${
    scene.remark &&
    html`<p class=${classes("marked verdict-line", scene.right ? "right" : "wrong")}>
      <b>${verdict(scene)}</b> <${Marked} text=${scene.remark} />
    </p>`
  }
  <${Paragraphs} text=${scene.text} />
  <${Figures} scene=${scene} />`;

/** @param {{ heading: string, scene: Scene | null, note: string }} props */
export const Panel = ({ heading, scene, note }) => html`
  <section class="side teacher" tabindex="0" aria-labelledby="teacher">
    <h2 id="teacher">${heading}</h2>
    ${scene ? html`<${Teaching} scene=${scene} />` : html`<p class="note">${note}</p>`}
  </section>`;
