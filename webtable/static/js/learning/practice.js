// Endless questions about positions from robot play.

import { ask, attempt } from "../api.js";
import { Component, html } from "../html.js";
import { Icon } from "../icons.js";
import { dateInWords } from "../overview.js";
import { recall, remember, savedKeys, state } from "../store.js";
import { Exercise } from "./exercise.js";
import { Entry, Leave, MenuPage } from "./menu.js";

const KINDS = [
  { id: "waits", icon: "hint", title: "Waits", note: "Which tiles complete this hand?" },
  { id: "score", icon: "chart", title: "Scores", note: "What does this hand score?" },
  { id: "discard", icon: "sort", title: "Discards", note: "Which discard is best?" },
];

const newSeed = () => crypto.getRandomValues(new Uint32Array(1))[0];

/**
 * @param {string} kind
 * @returns {{ right: number, asked: number }}
 */
const tallyOf = (kind) => ({ right: 0, asked: 0, ...recall("practice")?.[kind] });

/** @param {string} kind */
function tallyInWords(kind) {
  const { right, asked } = tallyOf(kind);
  return asked ? `${right} of ${asked} right` : "";
}

/** @extends {Component<{ kind: (typeof KINDS)[number] }, { seed: number }>} */
class Questions extends Component {
  state = { seed: newSeed() };

  /** @param {string[]} answer */
  fetch = async (answer) => {
    const kind = this.props.kind.id;
    const scene = await ask("question", { kind, seed: this.state.seed, answer });
    if (answer.length) {
      const { right, asked } = tallyOf(kind);
      const tally = { right: right + Number(scene.right), asked: asked + 1 };
      remember("practice", { ...recall("practice"), [kind]: tally });
      this.forceUpdate();
    }
    return scene;
  };

  render() {
    const { id, title, note } = this.props.kind;
    return html`
      <${Exercise} title=${[title, tallyInWords(id)].filter(Boolean).join(": ")} heading=${note}
        position=${this.state.seed} fetch=${this.fetch}
        onward="Another" onOnward=${() => this.setState({ seed: newSeed() })}>
        <${Leave} to="practise" label="All practice" />
      <//>`;
  }
}

/** @extends {Component<{}, { games: { id: string, date: string, rules: string }[] }>} */
class PracticeList extends Component {
  /** @type {{ games: { id: string, date: string, rules: string }[] }} */
  state = { games: [] };

  async componentDidMount() {
    const { listed } = /** @type {any} */ (state.about).limits;
    const keys = savedKeys().reverse().slice(0, listed);
    /** @type {any[]} */
    const found = (keys.length && (await attempt(() => ask("look", { keys })))) || [];
    const games = found.map((game, n) => ({ ...game, id: keys[n].game }));
    this.setState({ games: games.filter(({ over }) => over) });
  }

  render() {
    const kinds = KINDS.map(
      ({ id, icon, title, note }, index) => html`
        <${Entry} badge=${html`<${Icon} name=${icon} />`} label=${title} note=${note}
          status=${tallyInWords(id)} to="practise=${id}" first=${index === 0} />`,
    );
    const games = this.state.games.map(
      ({ id, date, rules }) => html`
        <${Entry} badge=${html`<${Icon} name="replay" />`} note=${rules} to="decisions=${id}"
          label=${dateInWords(date)} />`,
    );
    return html`
      <${MenuPage} title="Practise">
        <p>Positions from games between robots, under Chinese Classical rules. Every answer is explained.</p>
        <ul>${kinds}</ul>
        <h2>What cost you most</h2>
        <p>When you finish a game, you can see your three costliest decisions and play them again.</p>
        ${games.length > 0 && html`<ul>${games}</ul>`}
      <//>`;
  }
}

export function Practise() {
  const id = new URLSearchParams(location.hash.slice(1)).get("practise");
  const kind = KINDS.find((each) => each.id === id);
  return kind ? html`<${Questions} kind=${kind} />` : html`<${PracticeList} />`;
}
