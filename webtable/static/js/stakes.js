// What lies on the table besides the players' tiles: indicators, counters and sticks.

import { html } from "./html.js";
import { Tiles } from "./tiles.js";

/** @param {{ of: { indicators: string[], stakes: string[] } }} props a board or a result */
export const Stakes = ({ of: { indicators, stakes } }) =>
  indicators.length + stakes.length > 0 &&
  html`
    <span class="stakes">
      ${
        indicators.length > 0 &&
        html`
        <span class="indicator">
          <span aria-hidden="true">Dora<br />indicator</span>
          <${Tiles} codes=${indicators} label="Dora indicator" />
        </span>`
      }
      ${stakes.length > 0 && html`<span class="carried">${stakes.map((text) => html`<span>${text}</span>`)}</span>`}
    </span>`;

/**
 * The mark of a seat that has made the call: its stick, if the call costs one.
 * @param {{ call: { name: string, deposit: number } }} props
 */
export function CallMark({ call: { name, deposit } }) {
  const label = `${name}: ${deposit} points staked`;
  if (deposit) return html`<span class="stick" role="img" aria-label=${label} title=${label} />`;
  return html`<abbr class="tag" title=${name}>${name.replace(/\B\w+ ?/g, "")}</abbr>`;
}
