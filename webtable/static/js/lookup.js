// Everything that scores, with an example of each, and the words of the game.

import { WithAnswer } from "./answer.js";
import { RulesFields, usualChoice } from "./choosing.js";
import { Dialog } from "./dialog.js";
import { capitalised, terms, WithTerms } from "./glossary.js";
import { Component, html } from "./html.js";
import { Page } from "./page.js";
import { ruleSet } from "./rulesets.js";
import { Melds, Tiles } from "./tiles.js";

/**
 * @typedef {import("./choosing.js").Choice} Choice
 * @typedef {{ name: string, worth: string, meaning: string, drops: string[], example: any }} Item
 */

/** @param {{ example: any }} props */
const Example = ({ example: { melds, in_hand, winning, bonus, how, summary, why_not } }) => html`
  <div class="laid">
    <${Melds} melds=${melds} />
    ${in_hand.map((/** @type {string[]} */ group) => html`<${Tiles} codes=${group} label="In hand" />`)}
    <${Tiles} codes=${winning} label="Winning tile" kind="winning" />
    <${Tiles} codes=${bonus} label="Bonus tiles" />
  </div>
  <p class="note">${[...how, `In all, ${summary.toLowerCase()}`, why_not].filter(Boolean).join(". ")}.</p>`;

/** @param {Item} item */
const itemRow = ({ name, worth, meaning, drops, example }) => html`
  <div key=${name}>
    <dt><span>${name}</span><span>${worth}</span></dt>
    <dd>
      <p><${WithTerms} text=${meaning} />${drops.length > 0 && ` It leaves out: ${drops.join(", ")}.`}</p>
      <${Example} example=${example} />
    </dd>
  </div>`;

/** @param {{ name: string, meaning: string, tiles: string[] }} term */
const termRow = ({ name, meaning, tiles }) => html`
  <div key=${name}>
    <dt>${capitalised(name)}</dt>
    <dd><p>${meaning}</p><div class="laid"><${Tiles} codes=${tiles} label="For example" /></div></dd>
  </div>`;

/**
 * Those that have every word of the search, with a match in the name first.
 * @template {{ name: string, meaning: string, forms?: string[] }} T
 * @param {T[]} rows
 * @param {string} search
 */
function matching(rows, search) {
  const words = search.toLowerCase().split(/\s+/);
  const has = (/** @type {string} */ text) =>
    words.every((word) => text.toLowerCase().includes(word));
  const named = rows.filter(({ name, forms = [] }) => has(`${name} ${forms.join(" ")}`));
  return [
    ...named,
    ...rows.filter((row) => !named.includes(row) && has(`${row.name} ${row.meaning}`)),
  ];
}

/** @param {{ rows: unknown[] }} props */
const Rows = ({ rows }) =>
  rows.length
    ? html`<dl class="items">${rows}</dl>`
    : html`<p class="note">Nothing here matches.</p>`;

/** @extends {Component<{ choice: Choice, guided?: boolean, level: string }, { search: string }>} */
class Reference extends Component {
  state = { search: "" };

  render() {
    const { choice, guided, level } = this.props;
    const { search } = this.state;
    const words = Object.entries(terms()).map(([name, term]) => ({ name, ...term }));
    /** @param {{ guide: string[], items: Item[] }} table */
    const draw = ({ guide, items }) => html`
      ${guided && !search && guide.map((text) => html`<p><${WithTerms} text=${text} /></p>`)}
      ${!search && html`<p class="note">In each example the sets that were declared come first, and the winning tile has a ring.</p>`}
      <${Rows} rows=${matching(items, search).map(itemRow)} />`;
    return html`
      <div class="reference">
        <input type="search" aria-label="Find a pattern or a word" placeholder="Find a pattern or a word"
          onInput=${(/** @type {any} */ { target }) => this.setState({ search: target.value.trim() })} />
        <${level} class="part">Scoring table<//>
        <${WithAnswer} path="scoring" body=${choice} draw=${draw} />
        <${level} class="part">Words of the game<//>
        <${Rows} rows=${matching(words, search).map(termRow)} />
      </div>`;
  }
}

/**
 * A reference that is fetched only once it is unfolded.
 * @extends {Component<{ choice: Choice }, { open?: boolean }>}
 */
export class FoldedReference extends Component {
  render() {
    return html`
      <details onToggle=${() => this.setState({ open: true })}>
        <summary>Everything that scores, and the words of the game</summary>
        ${this.state.open && html`<${Reference} choice=${this.props.choice} level="h4" />`}
      </details>`;
  }
}

/** @param {{ choice: Choice }} props */
export const LookUpDialog = ({ choice }) => html`
  <${Dialog} title="Look it up" kind="help" subtitle=${ruleSet(choice.rules).title}>
    <${Reference} choice=${choice} guided level="h3" />
  <//>`;

/** @extends {Component<{}, { choice: Choice }>} */
export class LookUp extends Component {
  state = { choice: usualChoice() };

  render() {
    const { choice } = this.state;
    return html`
      <${Page} title="Look it up">
        <div>
          <${RulesFields} choice=${choice} onChange=${(/** @type {Choice} */ to) => this.setState({ choice: to })} />
        </div>
        <${Reference} choice=${choice} guided level="h2" />
      <//>`;
  }
}
