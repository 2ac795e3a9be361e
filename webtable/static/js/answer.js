// A part of the page that is drawn from the server's answer to one request.

import { ask, Refusal } from "./api.js";
import { Button } from "./dialog.js";
import { Component, html } from "./html.js";

const PATIENCE_MS = 20_000;

/**
 * Like `ask`, but a silent network is refused too.
 * @param {string} path
 * @param {object} body
 * @returns {Promise<any>}
 */
export function askPromptly(path, body) {
  return new Promise((resolve, reject) => {
    const silence = () => reject(new Refusal("The server does not answer. Are you connected?"));
    const timer = setTimeout(silence, PATIENCE_MS);
    ask(path, body)
      .then(resolve, reject)
      .finally(() => clearTimeout(timer));
  });
}

/**
 * It asks again whenever `body` changes, and never draws the answer to an earlier one.
 * @typedef {object} Props
 * @property {string} path
 * @property {object} body
 * @property {(answer: any) => unknown} draw
 * @property {typeof askPromptly} [request] for work that may take longer
 * @property {string} [meanwhile]
 */

/**
 * @extends {Component<Props, { asked?: string, answer?: unknown, refusal?: string }>}
 */
export class WithAnswer extends Component {
  asked = "";

  componentDidMount() {
    this.load();
  }

  componentDidUpdate() {
    if (JSON.stringify(this.props.body) !== this.asked) this.load();
  }

  async load() {
    const { path, body, request = askPromptly } = this.props;
    const asked = JSON.stringify(body);
    this.asked = asked;
    let outcome;
    try {
      outcome = { answer: await request(path, body), refusal: "" };
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      outcome = { refusal: error.message };
    }
    if (asked === this.asked) this.setState({ asked, ...outcome });
  }

  render() {
    const { asked, answer, refusal } = this.state;
    if (asked !== JSON.stringify(this.props.body)) {
      return html`<p class="note" role="status">${this.props.meanwhile ?? "One moment…"}</p>`;
    }
    if (!refusal) return html`${this.props.draw(answer)}`;
    const again = () => this.setState({ asked: "" }, () => this.load());
    return html`
      <p class="refusal" role="alert">${refusal}</p>
      <p><${Button} onClick=${again}>Try again<//></p>`;
  }
}
