// A game on the pad: the totals, who deals, and every hand so far.

import { WithAnswer } from "../answer.js";
import { byPlayer, Chart } from "../chart.js";
import { Button, Dialog } from "../dialog.js";
import { HandResult } from "../handresult.js";
import { figure, html, signed, WINDS } from "../html.js";
import { LookUpDialog } from "../lookup.js";
import { Page } from "../page.js";
import { Payments } from "../result.js";
import { go } from "../routes.js";
import { ruleSet } from "../rulesets.js";
import { ordinal } from "../standings.js";
import { closeDialog, openDialog, state } from "../store.js";
import { ForLeague } from "./league.js";
import { changePad, dateOf, padWithId } from "./pads.js";
import { RemoveDialog } from "./removing.js";
import { PadSetup } from "./setup.js";

/**
 * @typedef {import("./pads.js").Pad} Pad
 * @typedef {{ heading: string, before: object, result?: any, problem?: string }} Line
 * @typedef {{ seat: number, total: number, gain: number, rank: number }} Player
 * @typedef {{ players: Player[], lines: Line[], next: Line | null, csv: string }} Worked
 */

/** @param {number | null} winner */
const newEntry = (winner) => ({ winner, players: [{}, {}, {}, {}] });

/** @param {Pad} pad */
const isFull = (pad) => pad.hands.length >= /** @type {any} */ (state.about).limits.pad_hands;

/** @param {{ pad: Pad, at: number, line: Line }} props */
function LineDialog({ pad, at, line: { heading, before, result, problem } }) {
  /** @param {boolean} replaces */
  const enter = (replaces) => {
    const entry = replaces ? pad.hands[at] : newEntry(null);
    closeDialog();
    changePad(pad.id, { draft: { at, replaces, before, entry } });
  };
  const removing = {
    what: "hand",
    note: "The dealer and the payments of every later hand are worked out again.",
    remove: () => changePad(pad.id, { hands: padWithId(pad.id)?.hands.toSpliced(at, 1) }),
  };
  const footer = html`
    <${Button} onClick=${() => openDialog(RemoveDialog, removing)}>Remove<//>
    <${Button} disabled=${isFull(pad)} onClick=${() => enter(false)}>Insert before<//>
    <${Button} kind="primary" data-first onClick=${() => enter(true)}>Correct<//>`;
  return html`
    <${Dialog} title=${heading} kind="pad-hand" footer=${footer}>
      ${result ? html`<${HandResult} result=${result} />` : html`<p class="refusal">${problem}.</p>`}
    <//>`;
}

/** @param {{ pad: Pad, worked: Worked }} props */
function Totals({ pad, worked: { players, next } }) {
  const rows = players.map((player, n) => ({ ...player, name: pad.names[n] }));
  if (!next) rows.sort((a, b) => a.rank - b.rank);
  /** @param {Player} player */
  const place = ({ seat, rank }) =>
    next
      ? html`<span class="wind" title=${WINDS[seat]} role="img" aria-label=${WINDS[seat]}>${WINDS[seat][0]}</span>`
      : html`<span>${ordinal(rank)}</span>`;
  return html`
    <ul class="totals" aria-label="Totals">
      ${rows.map((row) => html`<li>${place(row)}<bdi>${row.name}</bdi><b>${figure(row.total)}</b></li>`)}
    </ul>`;
}

/** @param {{ pad: Pad, next: Line }} props */
function WhoWon({ pad, next: { before } }) {
  if (isFull(pad)) return html`<p class="refusal">A pad holds up to ${pad.hands.length} hands.</p>`;
  /** @param {number | null} winner */
  const enter = (winner) =>
    changePad(pad.id, {
      draft: { at: pad.hands.length, replaces: false, before, entry: newEntry(winner) },
    });
  return html`
    <div class="who-won" role="group" aria-labelledby="who-won">
      <h2 id="who-won" class="part">Who won this hand?</h2>
      ${pad.names.map((name, n) => html`<${Button} kind="primary" onClick=${() => enter(n)}><bdi>${name}</bdi><//>`)}
      <${Button} onClick=${() => enter(null)}>Nobody: a wash-out<//>
    </div>`;
}

/** @param {{ pad: Pad, worked: Worked }} props */
function Ledger({ pad, worked: { lines, players } }) {
  /** @param {any} result */
  const cells = (result) =>
    byPlayer(result).map((/** @type {any} */ hand) => {
      const won = result.winners.includes(result.hands.indexOf(hand));
      return html`<td>${won && html`<abbr title="Winner">★</abbr>`}${signed(hand.change)}</td>`;
    });
  const rows = lines.map(
    (line, at) => html`
      <tr>
        <th scope="row">
          <${Button} kind="link" onClick=${() => openDialog(LineDialog, { pad, at, line })}>Hand ${at + 1}<//>
        </th>
        ${line.result ? cells(line.result) : html`<td colspan="4" class="refusal">Not counted</td>`}
      </tr>`,
  );
  const results = lines.flatMap(({ result }) => result ?? []);
  return html`
    <section>
      <h2 class="part">Every hand</h2>
      <p class="note">Choose one to see its score, or to correct it.</p>
      <table class="ledger">
        <thead><tr><td />${pad.names.map((name) => html`<th scope="col"><bdi>${name}</bdi></th>`)}</tr></thead>
        <tbody>${rows}</tbody>
        <tfoot><tr><th scope="row">Total</th>${players.map(({ total }) => html`<td>${figure(total)}</td>`)}</tr></tfoot>
      </table>
      ${results.length > 1 && html`<${Chart} results=${results} />`}
    </section>`;
}

/**
 * @param {Pad} pad
 * @param {Worked} worked
 */
function drawSheet(pad, worked) {
  const { lines, next, csv } = worked;
  const last = lines.at(-1)?.result;
  const faulty = lines.findIndex(({ problem }) => problem);
  const fault = faulty >= 0 && `Hand ${faulty + 1} is not counted. ${lines[faulty].problem}.`;
  const gains = worked.players.map(({ gain }) => gain);
  const league = last && !fault && html`<${ForLeague} pad=${pad} gains=${gains} over=${!next} />`;
  return html`
    <h2>${next?.heading ?? "Game over"}</h2>
    ${fault && html`<p class="refusal" role="alert">${fault} Choose it below to correct or remove it.</p>`}
    <${Totals} pad=${pad} worked=${worked} />
    ${next ? html`<${WhoWon} pad=${pad} next=${next} />` : league}
    ${
      last &&
      html`
      <section class="reckoning">
        <div><h2 class="part">Hand ${lines.length}</h2><p>${last.how}.</p><${Payments} result=${last} /></div>
      </section>`
    }
    ${
      lines.length > 0 &&
      html`
      <${Ledger} pad=${pad} worked=${worked} />
      <a class="button" download="mah-jong-${dateOf(pad)}.csv"
        href="data:text/csv;charset=utf-8,${encodeURIComponent(csv)}">Export as CSV</a>`
    }
    ${next && league}`;
}

/** @param {{ pad: Pad }} props */
export function Sheet({ pad }) {
  const { version, rules, names, hands } = pad;
  return html`
    <${Page} title="Score pad" subtitle=${ruleSet(rules.rules).title}
      back=${{ label: "Your games on the pad", onClick: () => go("pad") }}>
      <${WithAnswer} path="pad" body=${{ version, rules, names, hands }}
        draw=${(/** @type {Worked} */ worked) => drawSheet(pad, worked)} />
      <div class="halves">
        <${Button} onClick=${() => openDialog(PadSetup, { pad })}>Players and rules<//>
        <${Button} onClick=${() => openDialog(LookUpDialog, { choice: rules })}>Look it up<//>
      </div>
    <//>`;
}
