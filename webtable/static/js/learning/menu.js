// The frame of the pages that list lessons, kinds of practice and decisions.

import { Bar } from "../game.js";
import { Component, html } from "../html.js";
import { IconButton } from "../icons.js";
import { go } from "../routes.js";

/** @param {{ to: string, label: string }} props */
export const Leave = ({ to, label }) =>
  html`<${IconButton} icon="close" label=${label} hotkey="Q" onClick=${() => go(to)} />`;

/** @extends {Component<{ title: string, leave?: unknown, children: unknown }>} */
export class MenuPage extends Component {
  componentDidMount() {
    /** @type {HTMLElement | null} */ (document.querySelector(".study [data-first]"))?.focus();
  }

  render() {
    const { title, leave, children } = this.props;
    return html`
      <div class="screen">
        <${Bar} title=${title}>${leave ?? html`<${Leave} to="" label="Back to the start" />`}<//>
        <main class="study"><div>${children}</div></main>
      </div>`;
  }
}

/** @param {{ badge: unknown, label: string, note: string, status?: string, to: string, first?: boolean }} props */
export const Entry = ({ badge, label, note, status, to, first }) => html`
  <li>
    <button type="button" class="entry" data-first=${first || undefined} onClick=${() => go(to)}>
      <span class="badge" aria-hidden="true">${badge}</span>
      <span><b>${label}</b><small>${note}</small></span>
      ${status && html`<span class="status">${status}</span>`}
    </button>
  </li>`;
