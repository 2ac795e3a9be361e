// What a shared document holds, in words.

import { html, signed, WINDS } from "./html.js";

/**
 * @param {{ kind: string, holds: { match: number | null, hand: number, seat: number, name: string,
 *   gain: number | null, total: number | null } }} props
 */
export function Holds({ kind, holds: { match, hand, seat, name, gain, total } }) {
  const part = total === null ? `hand ${hand + 1}` : "all hands";
  const what = match === null ? part : `${part} of match ${match + 1}`;
  const whose = name ? html`<bdi>${name}</bdi>'s seat` : "the seat";
  const wind = total === null ? WINDS[seat] : `${WINDS[seat]} at the end`;
  let score = "";
  if (total !== null) score = `, with a total of ${signed(total)}`;
  else if (kind === "challenge") score = `, with ${signed(gain)} as the score to beat`;
  else if (gain !== null) score = `, with a score of ${signed(gain)}`;
  return html`<p class="holds">This holds ${what}, from ${whose} (${wind})${score}.</p>`;
}
