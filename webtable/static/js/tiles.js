// Tiles, and groups of them that a screen reader reads as one.

import { classes, html } from "./html.js";
import { state } from "./store.js";

export const HIDDEN = "--";
export const tileName = (code) => state.about.tiles[code];
export const tileNames = (codes) => codes.map(tileName).join(", ");

export const Face = ({ code }) => html`
  <svg viewBox="0 0 60 80" aria-hidden="true">
    <use href="#t-${code === HIDDEN ? "back" : code}" />
  </svg>`;

export const Tile = ({ code, mark, ...rest }) => html`
  <span class=${classes("tile", mark, state.lit === code && "lit")} title=${tileName(code)} ...${rest}>
    <${Face} code=${code} />
  </span>`;

export const Tiles = ({ codes, label, kind }) =>
  codes.length > 0 &&
  html`
    <span class=${classes("tiles", kind)} role="img"
      aria-label=${label ? `${label}: ${tileNames(codes)}` : tileNames(codes)}>
      ${codes.map((code) => html`<${Tile} code=${code} />`)}
    </span>`;

/** A concealed kong lies with its ends face down; other concealed sets are underlined. */
export function Meld({ meld: { shape, tiles, exposed } }) {
  const turned = (index) => shape === "kong" && !exposed && index % 3 === 0;
  return html`
    <span class=${classes("tiles meld", !exposed && "concealed")} role="img"
      data-from=${exposed ? ".compass" : null}
      aria-label="${exposed ? "Exposed" : "Concealed"} ${shape}: ${tileNames(tiles)}">
      ${tiles.map((code, index) => html`<${Tile} code=${turned(index) ? HIDDEN : code} />`)}
    </span>`;
}

export const Melds = ({ melds }) => melds.map((meld) => html`<${Meld} meld=${meld} />`);
