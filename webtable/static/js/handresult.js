// A finished hand of the pad or of an exercise, explained as a table explains one.

import { html } from "./html.js";
import { Payments, ScoredHand } from "./result.js";

/** @param {{ result: any }} props */
export function HandResult({ result }) {
  const { hands, winners } = result;
  const seats = [0, 1, 2, 3].map((n) => ((winners[0] ?? 0) + n) % 4);
  return html`
    <p class="how">${result.how}.</p>
    <ol class="hands">
      ${seats.map((seat) => html`<${ScoredHand} hand=${hands[seat]} wind=${seat} won=${winners.includes(seat)} />`)}
    </ol>
    <div class="reckoning"><div><${Payments} result=${result} /></div></div>`;
}
