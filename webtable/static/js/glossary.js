// Words of the game that open their meanings. The words and the meanings come from the server.

import { html, render } from "./html.js";
import { IconButton } from "./icons.js";
import { state } from "./store.js";
import { Tiles } from "./tiles.js";

/** @typedef {{ name: string, meaning: string, tiles?: string[] }} Meaning */

const MARGIN = 8;

/** @returns {Record<string, { meaning: string, tiles: string[], forms: string[] }>} */
export const terms = () => /** @type {any} */ (state.about).glossary;

/** @param {string} text */
export const capitalised = (text) => text[0].toUpperCase() + text.slice(1);

/** @type {{ names: Map<string, string>, pattern: RegExp } | undefined} */
let spellings;

function findSpellings() {
  const entries = Object.entries(terms());
  const names = new Map(entries.flatMap(([name, { forms }]) => forms.map((form) => [form, name])));
  const longestFirst = [...names.keys()].sort((a, b) => b.length - a.length);
  return { names, pattern: new RegExp(`\\b(${longestFirst.join("|")})\\b`, "i") };
}

// A popover, so that it neither replaces a dialog nor keeps a player from a claim.
const popover = Object.assign(document.createElement("div"), {
  className: "meaning",
  tabIndex: -1,
});
popover.setAttribute("popover", "auto");
popover.setAttribute("role", "dialog");
popover.setAttribute("aria-labelledby", "meaning-name");
popover.setAttribute("aria-describedby", "meaning-text");

/** @type {HTMLElement | undefined} the word that the popover is beside */
let opener;

function close() {
  popover.hidePopover();
  opener?.focus();
}

popover.addEventListener("keydown", (event) => {
  // The table's keys would take these for a discard, or close what lies beneath.
  if (["Escape", "Enter", " "].includes(event.key)) event.stopPropagation();
  if (event.key !== "Escape") return;
  event.preventDefault();
  close();
});
popover.addEventListener("focusout", ({ relatedTarget: next }) => {
  if (next instanceof Node && !popover.contains(next)) popover.hidePopover();
});
addEventListener("popstate", () => popover.isConnected && popover.hidePopover());

/** @param {HTMLElement} word */
function placeBeside(word) {
  const { left, top, bottom } = word.getBoundingClientRect();
  const { width, height } = popover.getBoundingClientRect();
  const fitsBelow = bottom + height + 2 * MARGIN <= innerHeight;
  const y = fitsBelow ? bottom + MARGIN : top - height - MARGIN;
  popover.style.left = `${Math.max(MARGIN, Math.min(left, innerWidth - width - MARGIN))}px`;
  popover.style.top = `${Math.max(MARGIN, y)}px`;
}

/**
 * @param {HTMLElement} word
 * @param {Meaning} meaning
 */
function open(word, { name, meaning, tiles = [] }) {
  if (!popover.contains(word)) {
    opener = word;
    (word.closest("dialog") ?? document.body).append(popover); // all outside a dialog is inert
  }
  const contents = html`
    <h2 id="meaning-name">${capitalised(name)}</h2>
    <${IconButton} icon="close" label="Close the meaning" onClick=${close} />
    <p id="meaning-text"><${WithTerms} text=${meaning} except=${name} /></p>
    <${Tiles} codes=${tiles} label="For example" />`;
  render(contents, popover);
  popover.togglePopover(true);
  if (opener?.isConnected) placeBeside(opener);
  popover.focus();
}

/**
 * Words that open a meaning of their own, such as the name of a scoring item.
 * @param {Meaning & { children?: unknown }} props
 */
export function Explained({ children, ...meaning }) {
  /** @param {{ currentTarget: HTMLElement }} event */
  const show = ({ currentTarget }) => open(currentTarget, meaning);
  /** @param {KeyboardEvent & { currentTarget: HTMLElement }} event */
  const pressed = (event) => {
    if (event.key !== "Enter" && event.key !== " ") return;
    event.preventDefault();
    event.stopPropagation();
    show(event);
  };
  // A real button is a box, which would not wrap with its sentence.
  return html`
    <span role="button" tabindex="0" class="term" aria-haspopup="dialog"
      onClick=${show} onKeyDown=${pressed}>${children ?? meaning.name}</span>`;
}

/**
 * A term of the glossary, shown as its name unless it has other words for children.
 * @param {{ name: string, children?: unknown }} props
 */
export function Term({ name, children }) {
  const { meaning, tiles } = terms()[name];
  return html`<${Explained} name=${name} meaning=${meaning} tiles=${tiles}>${children ?? name}<//>`;
}

/**
 * Text in which the first use of each term opens its meaning. One of the `people` may be called Dora.
 * @param {{ text: string, except?: string, people?: string[] }} props
 */
export function WithTerms({ text, except, people = [] }) {
  spellings ??= findSpellings();
  const { names, pattern } = spellings;
  const marked = new Set([except]);
  const parts = text.split(pattern).map((part, index) => {
    const name = index % 2 ? names.get(part.toLowerCase()) : undefined;
    if (!name || marked.has(name) || people.some((person) => person.includes(part))) return part;
    marked.add(name);
    return html`<${Term} name=${name}>${part}<//>`;
  });
  return html`<span>${parts}</span>`;
}
