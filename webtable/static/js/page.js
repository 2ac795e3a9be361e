// The frame of a screen that is read or filled in, away from any table.

import { Component, html } from "./html.js";
import { IconButton } from "./icons.js";
import { goHome } from "./routes.js";

/**
 * It takes the focus when it opens, so that a keyboard or a screen reader starts at its top.
 * @typedef {{ label: string, onClick: () => void }} Back
 * @extends {Component<{ title: string, subtitle?: string, back?: Back, children?: unknown }>}
 */
export class Page extends Component {
  componentDidMount() {
    document.getElementById("app")?.scrollTo(0, 0);
    if (!document.querySelector("dialog[open]")) document.getElementById("page-title")?.focus();
  }

  render() {
    const { title, subtitle, back = { label: "Back to the start", onClick: goHome } } = this.props;
    return html`
      <main class="card page">
        <header>
          <${IconButton} icon="back" ...${back} />
          <div id="page-title" tabindex="-1">
            <h1>${title}</h1>
            ${subtitle && html`<p class="note">${subtitle}</p>`}
          </div>
        </header>
        ${this.props.children}
      </main>`;
  }
}
