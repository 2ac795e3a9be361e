// What several of the club's pages are made of.

import { Button, Copyable, Dialog } from "../dialog.js";
import { html } from "../html.js";
import { closeDialog, openDialog, state } from "../store.js";
import { change, club } from "./requests.js";

/**
 * @typedef {{ member: number, name: string }} Named
 * @typedef {{ kind: string, id: number | null, name: string | null }} Occasion
 */

/**
 * @param {string} page
 * @param {Record<string, unknown>} values those that are empty are left out
 */
export function address(page, values = {}) {
  const given = Object.entries({ club: page, ...values }).filter(([, value]) => value);
  return new URLSearchParams(given.map(([name, value]) => [name, `${value}`])).toString();
}

/** @param {{ page: string, values?: Record<string, unknown>, kind?: string, children: unknown }} props */
export const Link = ({ page, values, kind, children }) =>
  html`<a class=${kind} href="#${address(page, values)}">${children}</a>`;

/** @param {Named} props */
export function MemberName({ member, name }) {
  const text = html`<bdi>${name}</bdi>`;
  return member ? html`<${Link} page="member" values=${{ id: member }}>${text}<//>` : text;
}

/** @param {{ occasion: Occasion }} props */
export function OccasionName({ occasion: { kind, id, name } }) {
  if (id) return html`<${Link} page=${kind} values=${{ id }}><bdi>${name}</bdi><//>`;
  return html`<span>${kind === "rated" ? "Rated game" : "Unrated game"}</span>`;
}

/** @param {{ at: number | string }} props a Unix time, or one in ISO form */
export function When({ at }) {
  const date = new Date(typeof at === "number" ? at * 1000 : at);
  const text = date.toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
  return html`<time datetime=${date.toISOString()}>${text}</time>`;
}

/** @param {{ title: string, note?: unknown, tools?: unknown, children: unknown }} props */
export const Section = ({ title, note, tools, children }) => html`
  <section class="card">
    <div class="section-head">
      <div><h2><bdi>${title}</bdi></h2>${note && html`<p class="note">${note}</p>`}</div>
      ${tools && html`<div class="row">${tools}</div>`}
    </div>
    ${children}
  </section>`;

/**
 * @template T
 * @param {{ of: T[], row: (item: T) => unknown, empty: string }} props
 */
export const List = ({ of, row, empty }) =>
  of.length ? html`<ul class="entries">${of.map(row)}</ul>` : html`<p class="note">${empty}</p>`;

/**
 * @template {Named & { rank: number }} T
 * @param {{ label: string, lines: T[], columns: [string, (line: T) => unknown][] }} props
 */
export const Ranking = ({ label, lines, columns }) => html`
  <table class="standings" aria-label=${label}>
    <thead>
      <tr>
        <th scope="col">Place</th><th scope="col">Member</th>
        ${columns.map(([title]) => html`<th scope="col">${title}</th>`)}
      </tr>
    </thead>
    <tbody>
      ${lines.map(
        (line) => html`
          <tr class=${line.member === club().member.id && "first"}>
            <td>${line.rank}</td>
            <th scope="row"><${MemberName} member=${line.member} name=${line.name} /></th>
            ${columns.map(([, cell]) => html`<td>${cell(line)}</td>`)}
          </tr>`,
      )}
    </tbody>
  </table>`;

/**
 * Ask first, and then make a change.
 * @param {string} title also the label of the button that makes it
 * @param {unknown} effect
 * @param {string} what
 * @param {object} asked
 */
export function confirmChange(title, effect, what, asked) {
  const make = async () => (await change(what, asked)) && closeDialog();
  const footer = html`
    <${Button} data-first onClick=${closeDialog}>Cancel<//>
    <${Button} kind="primary" onClick=${make}>${title}<//>`;
  openDialog(() => html`<${Dialog} title="${title}?" footer=${footer}><p>${effect}</p><//>`);
}

/** @param {{ title: string, note: string, link: string, qr: string }} props */
export function LinkDialog({ title, note, link, qr }) {
  const { local } = /** @type {any} */ (state.about).reach;
  return html`
    <${Dialog} title=${title} subtitle=${note}>
      <img class="seat-qr" src="data:image/png;base64,${qr}" alt="The link as a QR code" />
      <${Copyable} label="Sign-in link" text=${link} />
      ${local && html`<p class="note">It works only on this computer, because the club is not open to your network. The manual explains that under “Starting”.</p>`}
    <//>`;
}
