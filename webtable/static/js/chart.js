// The totals over a game. Lines differ in dash and marker as well as in colour.

import { figure, html } from "./html.js";

const [WIDTH, HEIGHT, LEFT, RIGHT, TOP, BOTTOM] = [420, 170, 46, 12, 10, 22];
const MARKERS = ["M-4 0a4 4 0 1 0 8 0a4 4 0 1 0-8 0", "M-3.5-3.5h7v7h-7z", "M0-5l5 8h-10z", "M0-5l5 5-5 5-5-5z"];

/** A result's hands in player order, which stays the same all game. */
export const byPlayer = ({ hands, dealer }) => hands.map((_, player) => hands[(player - dealer + 4) % 4]);

function ticks(low, high) {
  const rough = Math.max(high - low, 20) / 4;
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = [1, 2, 5, 10].find((n) => n * power >= rough) * power;
  const first = Math.floor(low / step);
  const count = Math.max(Math.ceil(high / step) - first, 1) + 1;
  return Array.from({ length: count }, (_, n) => (first + n) * step);
}

export function Chart({ results }) {
  const rows = results.map(byPlayer);
  const totals = [rows[0].map((hand) => hand.total - hand.change), ...rows.map((row) => row.map((h) => h.total))];
  const levels = ticks(Math.min(...totals.flat()), Math.max(...totals.flat()));
  const x = (index) => LEFT + (index / rows.length) * (WIDTH - LEFT - RIGHT);
  const y = (total) => TOP + ((levels.at(-1) - total) / (levels.at(-1) - levels[0])) * (HEIGHT - TOP - BOTTOM);
  const every = Math.ceil(rows.length / 12);
  const now = rows.at(-1);
  return html`
    <figure class="chart">
      <svg viewBox="0 0 ${WIDTH} ${HEIGHT}" role="img" aria-label="Chart of the totals after each hand, in ${results[0].unit}">
        ${levels.map(
          (level) => html`
            <path class=${level ? "level" : "level zero"} d="M${LEFT} ${y(level)}H${WIDTH - RIGHT}" />
            <text x=${LEFT - 6} y=${y(level) + 4} text-anchor="end">${figure(level)}</text>`,
        )}
        ${results.map(
          ({ hand }, index) =>
            index % every === 0 && html`<text x=${x(index + 1)} y=${HEIGHT - 4} text-anchor="middle">${hand + 1}</text>`,
        )}
        ${now.map(
          ({ total }, player) => html`
            <g class="series-${player}">
              <polyline points=${totals.map((row, index) => `${x(index)},${y(row[player])}`).join(" ")} />
              <path d=${MARKERS[player]} transform="translate(${x(rows.length)} ${y(total)})" />
            </g>`,
        )}
      </svg>
      <figcaption>
        ${now.map(
          ({ name, total }, player) => html`
            <span>
              <svg class="series-${player}" viewBox="-16 -6 32 12" aria-hidden="true">
                <polyline points="-16,0 16,0" /><path d=${MARKERS[player]} />
              </svg>
              <bdi>${name}</bdi> <b>${figure(total)}</b>
            </span>`,
        )}
      </figcaption>
    </figure>`;
}
