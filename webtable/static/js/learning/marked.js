// Text for a learner: [[term]] or [[term|words]] stresses a word of the glossary, and {1B 2B}
// pictures tiles.

import { Term, WithTerms } from "../glossary.js";
import { html } from "../html.js";
import { Tiles, tileNames } from "../tiles.js";

// A stop after tiles goes with them, so that it never starts a line.
const MARK = /(\[\[.*?\]\]|\{.*?\}[.,]?)/;

/** @param {string} mark */
function pictureIn(mark) {
  const [codes, stop] = mark.slice(1).split("}");
  return { codes: codes.split(" "), stop };
}

/** @param {string} mark */
const wordsIn = (mark) => mark.slice(2, -2).split("|");

/** @param {string} part */
function drawn(part) {
  if (part.startsWith("{")) {
    const { codes, stop } = pictureIn(part);
    return html`<span class="pictured"><${Tiles} codes=${codes} />${stop}</span>`;
  }
  if (!part.startsWith("[[")) return html`<${WithTerms} text=${part} />`;
  const words = wordsIn(part);
  return html`<dfn><${Term} name=${words[0]}>${words.at(-1)}<//></dfn>`;
}

/** @param {string} part */
function said(part) {
  if (!part.startsWith("{")) return part.startsWith("[[") ? wordsIn(part).at(-1) : part;
  const { codes, stop } = pictureIn(part);
  return `(${tileNames(codes)})${stop}`;
}

/** @param {{ text: string }} props */
export const Marked = ({ text }) => text.split(MARK).map(drawn);

/** @param {{ text: string }} props */
export const Paragraphs = ({ text }) =>
  text
    .split("\n")
    .filter(Boolean)
    .map((line) => html`<p class="marked"><${Marked} text=${line} /></p>`);

/** @param {string} text */
export const spokenForm = (text) => text.split(MARK).map(said).join("");
