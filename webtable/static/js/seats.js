// Who holds each seat, whether they are here, and what can be done about it.

import { Button, Select } from "./dialog.js";
import { Component, classes, html } from "./html.js";
import { rulesInForce, tierUnder } from "./rulesets.js";
import { tiersOf } from "./setup.js";
import { send } from "./socket.js";
import { state } from "./store.js";

/**
 * @typedef {"wait" | "stand_in" | "release" | "robot"} SeatAction
 * @typedef {object} Person
 * @property {number} id
 * @property {number} place
 * @property {string} name
 * @property {boolean} robot
 * @property {boolean} you
 * @property {boolean} [manager]
 * @property {"here" | "idle" | "away" | "stand_in" | "free"} [presence]
 * @property {SeatAction[]} [actions]
 * @typedef {object} Table
 * @property {Person[]} people
 * @property {boolean} started
 * @property {boolean} over
 * @property {boolean} manager
 */

export const table = () => /** @type {{ table: Table }} */ (state.live).table;

const PRESENCE = {
  here: "",
  idle: "not answering",
  away: "away",
  stand_in: "a robot stands in",
  free: "",
};
const LABELS = {
  wait: "Wait for them",
  stand_in: "Let a robot stand in",
  release: "Free the seat",
  robot: "Give it to a robot",
};

/** @param {Person} person */
function about({ you, robot, manager, presence = "here" }) {
  const absence = !(you && presence === "idle") && PRESENCE[presence];
  const facts = [you && "you", robot && "robot", manager && "manager", absence];
  return facts.filter(Boolean).join(", ");
}

/** @extends {Component<{ person: Person }, { asked: SeatAction | null, tier: string }>} */
class SeatButtons extends Component {
  /** @type {{ asked: SeatAction | null, tier: string }} */
  state = { asked: null, tier: "veryGood" };

  /** @param {SeatAction} action */
  take(action) {
    send("ManageSeat", { player: this.props.person.id, action, tier: this.state.tier });
    this.setState({ asked: null });
  }

  /** @param {SeatAction} action */
  choose(action) {
    const lasting = action === "robot" || (action === "release" && table().started);
    if (lasting) this.setState({ asked: action });
    else this.take(action);
  }

  /** @param {SeatAction} action */
  confirmation(action) {
    const { name, presence } = this.props.person;
    const taker = action === "robot" ? "A robot takes" : "Whoever has the link can take";
    const loser = presence !== "free" && html` <bdi>${name}</bdi> cannot have it back.`;
    const tiers = html`
      <${Select} aria-label="Strength" choices=${tiersOf(rulesInForce())}
        value=${tierUnder(this.state.tier, rulesInForce())}
        onChange=${(/** @type {string} */ tier) => this.setState({ tier })} />`;
    return html`
      <p class="note" role="status">${taker} this seat for good.${loser}</p>
      <div class="row">
        <${Button} key="stay" onClick=${() => this.setState({ asked: null })}>Cancel<//>
        ${action === "robot" && tiers}
        <${Button} kind="primary" onClick=${() => this.take(action)}>Confirm<//>
      </div>`;
  }

  componentDidUpdate(/** @type {unknown} */ _, /** @type {{ asked: unknown }} */ before) {
    if (before.asked === this.state.asked) return;
    /** @type {HTMLElement | undefined} */ (this.base)?.querySelector("button")?.focus();
  }

  render() {
    const { actions = [], you } = this.props.person;
    const { asked } = this.state;
    const buttons = actions.map(
      (action) => html`
        <${Button} key=${action} onClick=${() => this.choose(action)}>
          ${you ? "I am back" : LABELS[action]}
        <//>`,
    );
    const confirming = asked !== null && actions.includes(asked);
    return html`
      <div class="seat-buttons">
        ${confirming ? this.confirmation(asked) : html`<div class="row">${buttons}</div>`}
      </div>`;
  }
}

/**
 * A `brief` list has buttons only for those who are not here.
 * @param {{ people: Person[], brief?: boolean }} props
 */
export function People({ people, brief }) {
  const seats = [0, 1, 2, 3].map((place) => {
    const person = people.find((each) => each.place === place);
    const free = !person || person.presence === "free";
    const actions = !(brief && person?.presence === "here") && person?.actions?.length;
    return html`
      <li key=${place} class=${classes(free && "free", actions && "managed")}>
        <div class="holder">
          ${free ? "Free seat" : html`<bdi>${person.name}</bdi><small>${about(person)}</small>`}
        </div>
        ${Boolean(actions) && html`<${SeatButtons} person=${person} />`}
      </li>`;
  });
  return html`<ul class="people">${seats}</ul>`;
}

/** Whether the table is waiting for somebody else, or playing without them. */
export const somebodyIsMissing = () =>
  !table().over && table().people.some(({ you, presence }) => !you && presence !== "here");

/** Takes the seat back from a robot, if one is standing in. */
export function comingBack() {
  const own = table().people.find(({ you, actions }) => you && actions?.includes("wait"));
  return own && (() => send("ManageSeat", { player: own.id, action: "wait" }));
}

const TAGS = { here: "", idle: "", away: "away", stand_in: "robot", free: "free" };

/** @param {{ presence?: keyof TAGS }} props */
export const PresenceTag = ({ presence = "here" }) =>
  TAGS[presence] && html`<span class="tag presence">${TAGS[presence]}</span>`;
