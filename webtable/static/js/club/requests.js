// Asking the club, and keeping what it has answered up to date.

import { ask, attempt, Refusal } from "../api.js";
import { Button } from "../dialog.js";
import { Component, html } from "../html.js";
import { state, update } from "../store.js";

/**
 * @typedef {{ id: number, name: string, organiser: boolean }} Me
 * @typedef {{ member: Me, suspended: boolean, name: string, rules: string,
 *   options: Record<string, number> }} Club
 */

/** @returns {Club} with no `member` for a stranger */
export const club = () => /** @type {any} */ (state.about).club;

/** Each changes when something on the server has: who is where, or else anything on record. */
const versions = { lobby: "", results: "", own: 0 };

/** @param {Partial<typeof versions>} latest */
export function noteVersions(latest) {
  Object.assign(versions, latest);
  update({});
}

/**
 * Make a change, and show the reason if it is refused.
 * @param {string} what
 * @param {object} asked
 * @returns {Promise<{ answer: any } | undefined>} nothing if it was refused
 */
export async function change(what, asked = {}) {
  const done = await attempt(async () => ({ answer: await ask(`club/${what}`, asked) }));
  noteVersions({ own: versions.own + 1 });
  return done;
}

/**
 * Has `draw` draw the answer to a request, and asks again whenever it may have changed.
 * With `live`, that includes each time that somebody comes or goes.
 * @extends {Component<{ what: string, asked?: object, live?: boolean,
 *   draw: (answer: any) => unknown }, { answer?: unknown, refusal?: string }>}
 */
export class Loaded extends Component {
  askedFor = "";
  waiting = false;

  componentDidMount() {
    this.componentDidUpdate();
  }

  async componentDidUpdate() {
    const { what, asked = {}, live } = this.props;
    const wanted = JSON.stringify([asked, live && versions.lobby, versions.results, versions.own]);
    if (this.waiting || wanted === this.askedFor) return;
    this.askedFor = wanted;
    this.waiting = true;
    try {
      this.setState({ answer: await ask(`club/${what}`, asked), refusal: undefined });
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      this.setState({ refusal: error.message });
    } finally {
      this.waiting = false;
    }
  }

  render() {
    const { answer, refusal } = this.state;
    if (answer !== undefined) return html`${this.props.draw(answer)}`;
    const again = () => noteVersions({ own: versions.own + 1 });
    return html`
      <div class="pending">
        <p role="status">${refusal ?? "One moment…"}</p>
        ${refusal && html`<${Button} onClick=${again}>Try again<//>`}
      </div>`;
  }
}
