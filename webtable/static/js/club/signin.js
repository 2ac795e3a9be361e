// What somebody sees who is not signed in, or who has opened a link that signs them in.

import { ask, attempt, Refusal } from "../api.js";
import { Button } from "../dialog.js";
import { Component, html } from "../html.js";
import { Notice } from "../invite.js";
import { NameInput } from "./forms.js";
import { club } from "./requests.js";

const SYSTEMS = ["iPhone", "iPad", "Android", "Windows", "Mac", "Linux"];
const BROWSERS = [
  ["Edg", "Edge"],
  ["Firefox", "Firefox"],
  ["Chrome", "Chrome"],
  ["Safari", "Safari"],
];

/** So that a member can tell their devices apart. */
function deviceName() {
  const { userAgent } = navigator;
  const browser = BROWSERS.find(([word]) => userAgent.includes(word))?.[1] ?? "A browser";
  const system = SYSTEMS.find((word) => userAgent.includes(word));
  return system ? `${browser} on ${system}` : browser;
}

export const Stranger = () => html`
  <main class="centred">
    <div class="card">
      <h1>A mah-jong club</h1>
      <p>
        ${
          club().suspended
            ? "An organiser has suspended your membership."
            : "This club is for its members. To sign in, open a link from an organiser, or one from Account on a device where you are signed in."
        }
      </p>
    </div>
  </main>`;

/**
 * @extends {Component<{ secret: string }, { name: string, refusal?: string,
 *   invited?: { club: string, name: string | null } }>}
 */
export class SignIn extends Component {
  async componentDidMount() {
    try {
      this.setState({ name: "", invited: await ask("club/invitation", this.props) });
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      this.setState({ refusal: error.message });
    }
  }

  /** @param {Event} event */
  async signIn(event) {
    event.preventDefault();
    const asked = { secret: this.props.secret, name: this.state.name, device: deviceName() };
    if (!(await attempt(() => ask("club/sign-in", asked)))) return;
    history.replaceState(null, "", location.pathname);
    location.reload();
  }

  render() {
    const { invited, refusal } = this.state;
    if (!invited) return refusal ? html`<${Notice} text=${refusal} />` : null;
    const first = html`
      <p>This link makes you the club's first organiser.</p>
      <${NameInput} label="Your name" values=${this.state}
        set=${(/** @type {{ name: string }} */ changes) => this.setState(changes)} />`;
    const { member } = club();
    return html`
      <main class="centred">
        <form class="card" onSubmit=${(/** @type {Event} */ event) => this.signIn(event)}>
          <h1><bdi>${invited.club}</bdi></h1>
          ${invited.name ? html`<p>This link signs this browser in as <b><bdi>${invited.name}</bdi></b>. It works once.</p>` : first}
          ${member && member.name !== invited.name && html`<p role="alert">That signs <bdi>${member.name}</bdi> out of this browser.</p>`}
          <div class="row"><${Button} type="submit" kind="primary">Sign in<//></div>
        </form>
      </main>`;
  }
}
