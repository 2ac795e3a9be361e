// A game as the store has it: its particulars, its standings so far, and its matches to replay.

import { WithAnswer } from "./answer.js";
import { ask } from "./api.js";
import { Button, Dialog } from "./dialog.js";
import { Component, figure, html, WINDS } from "./html.js";
import { openReplay } from "./replaying.js";
import { challengeInBrief, Leaders, matchName, StandingsTable, Verdict } from "./standings.js";
import { openDialog } from "./store.js";

/**
 * @import { Challenge, Match, Placing } from "./standings.js"
 * @typedef {{ number: number, totals: number[], replayable: boolean }} PlayedMatch
 * @typedef {{ date: string, rules: string, origin: keyof typeof ORIGINS, hand: number,
 *   wind: number, started: boolean, over: boolean, match: Match | null,
 *   challenge: Challenge | null, standings: Placing[], matches: PlayedMatch[] }} Overview
 */

const ORIGINS = {
  new: "New game",
  deal: "From a deal",
  save: "From a save",
  take_over: "Taken over",
  document: "From a file or code",
  challenge: "Challenge",
  tournament: "Tournament",
};

/** @param {Overview} game */
export function stage({ over, started, wind, hand, match }) {
  if (over) return "Finished";
  if (!started) return "Waiting for players";
  return `${match ? `${matchName(match)}: ` : ""}${WINDS[wind]} round, hand ${hand + 1}`;
}

/** @param {string} date */
export const dateInWords = (date) =>
  new Date(date).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });

/** @param {{ game: Overview }} props */
export function Particulars({ game: { date, rules, origin, challenge } }) {
  const brief = challenge ? ` (${challengeInBrief(challenge)})` : "";
  return html`<span><time datetime=${date}>${dateInWords(date)}</time> · ${rules} · ${ORIGINS[origin]}${brief}</span>`;
}

/** @param {{ gameKey: object, draw: (game: Overview) => unknown }} props */
export const WithOverview = ({ gameKey, draw }) =>
  html`<div class="overview"><${WithAnswer} path="standings" body=${gameKey} draw=${draw} /></div>`;

/** @param {{ standings: Placing[], over: boolean }} game */
export const ranking = ({ standings, over }) => html`
  <${Leaders} standings=${standings} over=${over} /><${StandingsTable} standings=${standings} />`;

/** @param {{ game: Overview, gameKey: object }} props */
function Matches({ game: { standings, matches, match: latest, over }, gameKey }) {
  /** @param {PlayedMatch} played */
  const row = ({ number, totals, replayable }) => {
    const name = `Match ${number + 1}${number === latest?.number && !over ? ", so far" : ""}`;
    const replay = () => openReplay({ key: gameKey, match: number });
    const button = html`<${Button} aria-label="Replay match ${number + 1}" onClick=${replay}>Replay<//>`;
    return html`
      <li>
        <div>
          <b>${name}</b>
          <p>${standings.map(({ name, place }) => html`<span><bdi>${name}</bdi> ${figure(totals[place])}</span>`)}</p>
        </div>
        ${replayable ? button : html`<small>Played elsewhere</small>`}
      </li>`;
  };
  return html`<h3>Matches</h3><ol class="matches">${matches.map(row)}</ol>`;
}

/** @param {{ gameKey: object }} props */
function StandingsDialog({ gameKey }) {
  const replay = () => openReplay({ key: gameKey });
  /** @param {Overview} game */
  const played = (game) => html`
    ${ranking(game)}
    ${
      game.match
        ? html`<${Matches} game=${game} gameKey=${gameKey} />`
        : html`<div class="row"><${Button} onClick=${replay}>Replay<//></div>`
    }`;
  /** @param {Overview} game */
  const draw = (game) => html`
    <p class="note">${stage(game)}<br /><${Particulars} game=${game} /></p>
    ${game.challenge && html`<${Verdict} challenge=${game.challenge} />`}
    ${game.matches.length ? played(game) : html`<p>No hand has been finished yet.</p>`}`;
  return html`<${Dialog} title="Standings"><${WithOverview} gameKey=${gameKey} draw=${draw} /><//>`;
}

/** @param {object} gameKey */
export const openStandings = (gameKey) => openDialog(StandingsDialog, { gameKey });

/**
 * For a page whose table has closed: if its game was finished, the standings open.
 * @extends {Component<{ gameKey: object }, { over?: boolean }>}
 */
export class FinalStandings extends Component {
  async componentDidMount() {
    const [game] = await ask("look", { keys: [this.props.gameKey] }).catch(() => []);
    if (!game?.over || !this.base) return;
    this.setState({ over: true });
    openStandings(this.props.gameKey);
  }

  render() {
    const open = () => openStandings(this.props.gameKey);
    return html`<span>${this.state.over && html`<${Button} onClick=${open}>Standings<//>`}</span>`;
  }
}
