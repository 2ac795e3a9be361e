// The decisions that cost most in a game, and playing a hand again from one of them.

import { WithAnswer } from "../answer.js";
import { ask } from "../api.js";
import { Button } from "../dialog.js";
import { Component, counted, html } from "../html.js";
import { IconButton } from "../icons.js";
import { go } from "../routes.js";
import { keyFor } from "../store.js";
import { Tiles } from "../tiles.js";
import { Exercise } from "./exercise.js";
import { Paragraphs } from "./marked.js";
import { Leave, MenuPage } from "./menu.js";

/**
 * @typedef {{ hand: number, step: number, when: string, tiles: string[], text: string }} Decision
 * @typedef {{ hands: number, decisions: Decision[] }} Review
 */

/**
 * By game. A review is slow work, and is returned to after each decision.
 * @type {Map<string, Review>}
 */
const reviews = new Map();

/** @param {string} game */
const keyOf = (game) => keyFor(game) ?? { game };

/** @param {{ game: string, decision: Decision }} props */
function DecisionCard({ game, decision: { hand, step, when, tiles, text } }) {
  const again = () => go(`decisions=${game}&hand=${hand}&step=${step}`);
  return html`
    <li class="card decision">
      <h2>Hand ${hand + 1}</h2>
      <${Paragraphs} text=${when} />
      <${Tiles} codes=${tiles} label="Your tiles" kind="held" />
      <${Paragraphs} text=${text} />
      <div class="row"><${Button} kind="primary" onClick=${again}>Play it again<//></div>
    </li>`;
}

/** @param {Review} review */
function summary({ hands, decisions }) {
  const looked = `The strongest robot has looked through ${counted(hands, "hand")}, seeing only what you could see.`;
  return decisions.length
    ? `${looked} By its estimate, this is where you lost most.`
    : `${looked} It found no move of yours that cost anything to speak of.`;
}

/** @param {{ game: string }} props */
function DecisionList({ game }) {
  /** @type {(path: string, body: object) => Promise<unknown>} */
  const askOnce = async (path, body) => {
    if (!reviews.has(game)) reviews.set(game, await ask(path, body));
    return reviews.get(game);
  };
  /** @param {Review} review */
  const draw = (review) => html`
    <p role="status">${summary(review)}</p>
    <ol>${review.decisions.map((decision) => html`<${DecisionCard} game=${game} decision=${decision} />`)}</ol>`;
  return html`
    <${MenuPage} title="What cost you most">
      <${WithAnswer} path="decisions" body=${{ key: keyOf(game) }} request=${askOnce} draw=${draw}
        meanwhile="The strongest robot is looking through your game…" />
    <//>`;
}

/** @extends {Component<{ game: string, hand: number, step: number }, { tries: number }>} */
class Retry extends Component {
  state = { tries: 0 };
  /** @type {string[]} */
  moves = [];

  /** @param {string[]} answer */
  fetch = async (answer) => {
    const { game, hand, step } = this.props;
    const { tries } = this.state;
    const moves = answer.length ? [...this.moves, ...answer] : [];
    const scene = await ask("retry", { source: { key: keyOf(game), hand, step }, moves });
    if (tries === this.state.tries) this.moves = moves;
    return scene;
  };

  render() {
    const list = `decisions=${this.props.game}`;
    const restart = () => this.setState({ tries: this.state.tries + 1 });
    return html`
      <${Exercise} title="Play it again" heading="Hand ${this.props.hand + 1}" position=${this.state.tries}
        fetch=${this.fetch} onward="Back to the list" onOnward=${() => go(list)}>
        <${IconButton} icon="undo" label="Back to the decision" hotkey="U" onClick=${restart} />
        <${Leave} to=${list} label="Back to the list" />
      <//>`;
  }
}

export function Decisions() {
  const asked = new URLSearchParams(location.hash.slice(1));
  const game = asked.get("decisions") ?? "";
  if (!asked.has("step")) return html`<${DecisionList} game=${game} />`;
  return html`<${Retry} game=${game} hand=${Number(asked.get("hand"))} step=${Number(asked.get("step"))} />`;
}
