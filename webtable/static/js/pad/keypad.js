// Tapping in one player's tiles.

import { Component, classes, html } from "../html.js";
import { IconButton } from "../icons.js";
import { Face, Meld, Tile, tileName, tileNames } from "../tiles.js";
import { wordsOf } from "./editor.js";

/** @typedef {{ kind: string, label: string, shape: string, tiles: string[], exposed: boolean }} Tap */

const ONE_TILE = "tile";

/**
 * Buttons of which one is chosen.
 * @template T
 * @param {{ label: string, kind?: string, choices: [T, unknown][], value: T, onChange: (value: T) => void }} props
 */
export const OneOf = ({ label, kind, choices, value, onChange }) => html`
  <div class=${classes("one-of", kind)} role="group" aria-label=${label}>
    <p aria-hidden="true">${label}</p>
    ${choices.map(
      ([choice, words]) => html`
        <button type="button" aria-pressed=${choice === value} onClick=${() => onChange(choice)}>${words}</button>`,
    )}
  </div>`;

/**
 * The keys are one stop for Tab, and the arrows move among them.
 * @param {KeyboardEvent & { target: HTMLElement, currentTarget: HTMLElement }} event
 */
function moveAmongKeys(event) {
  const rows = [...event.currentTarget.children].map((row) => [...row.querySelectorAll("button")]);
  const y = rows.findIndex((row) => row.some((key) => key === event.target));
  const x = rows[y].indexOf(/** @type {HTMLButtonElement} */ (event.target));
  const step = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] }[
    event.key
  ];
  if (!step) return;
  event.preventDefault();
  const row = rows[y + step[1]] ?? [];
  row[Math.min(x + step[0], row.length - 1)]?.focus();
}

/**
 * @typedef {{ editor: import("./editor.js").HandEditor, player: number }} Props
 * @extends {Component<Props>}
 */
export class Keypad extends Component {
  /** What the next tap adds. It is read at once, since a second tap can come before the next drawing. */
  kind = ONE_TILE;
  /** The key that Tab stops at. */
  stop = "";

  /** @param {string} kind */
  choose(kind) {
    this.kind = kind;
    this.forceUpdate();
  }

  /** @param {string} code */
  add(code) {
    const { editor, player } = this.props;
    const word = `${this.kind}:${code}`;
    editor.changePlayer(
      player,
      ({ tiles }) => ({ tiles: [...wordsOf(tiles), word].join(" "), score: null }),
      true,
    );
    this.stop = code;
    this.choose(ONE_TILE);
  }

  /** @param {number} at counted from the end if it is negative */
  remove(at) {
    const { editor, player } = this.props;
    if (at >= 0 && editor.waiting) return; // the places that are drawn may be out of date
    editor.changePlayer(player, ({ tiles }) => ({
      tiles: wordsOf(tiles).toSpliced(at, 1).join(" "),
    }));
  }

  /**
   * @param {Tap} tap
   * @param {number} at
   */
  tapped(tap, at) {
    const { kind, label, tiles, exposed } = tap;
    const what =
      kind === ONE_TILE ? tileNames(tiles) : `${label.toLowerCase()}: ${tileNames(tiles)}`;
    const caption = (exposed && "claimed") || (kind === "indicator" && "dora");
    return html`
      <button type="button" aria-label="Take away ${what}" onClick=${() => this.remove(at)}>
        ${tiles.length > 1 ? html`<${Meld} meld=${tap} />` : html`<${Tile} code=${tiles[0]} />`}
        ${caption && html`<small>${caption}</small>`}
      </button>`;
  }

  render() {
    const { editor, player } = this.props;
    const { keys, kinds, players } = editor.form;
    const { taps, advice } = players[player];
    /** @param {string} code */
    const key = (code) => html`
      <button type="button" class="tile" aria-label=${tileName(code)} tabindex=${code === (this.stop || keys[0][0]) ? 0 : -1}
        onClick=${() => this.add(code)}><${Face} code=${code} /></button>`;
    const hint = this.kind.endsWith("chow") ? "Tap the chow's lowest tile" : "The next tap adds";
    return html`
      <div class="keypad">
        <div class="tapped" role="group" aria-label="The tiles so far">
          <div>
            ${taps.map((/** @type {Tap} */ tap, /** @type {number} */ at) => this.tapped(tap, at))}
            ${!taps.length && html`<p class="note">${advice}</p>`}
          </div>
          <${IconButton} icon="undo" label="Take back the last tap" onClick=${() => this.remove(-1)} />
        </div>
        <${OneOf} label=${hint} kind="kinds" choices=${kinds} value=${this.kind}
          onChange=${(/** @type {string} */ kind) => this.choose(kind)} />
        <div class="tile-keys" role="group" aria-label="Tiles: choose with the arrow keys" onKeyDown=${moveAmongKeys}>
          ${keys.map((/** @type {string[]} */ row) => html`<div>${row.map(key)}</div>`)}
        </div>
      </div>`;
  }
}
