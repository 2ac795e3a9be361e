// The start page: begin a game, or go back to one.

import { ask, attempt } from "./api.js";
import { Button, Dialog } from "./dialog.js";
import { HelpDialog } from "./help.js";
import { Component, figure, html } from "./html.js";
import { Icon, IconButton } from "./icons.js";
import { openBlob, OpenDialog } from "./open.js";
import { openStandings, Particulars, stage } from "./overview.js";
import { PrefsDialog } from "./prefs.js";
import { openReplay } from "./replaying.js";
import { goToGame } from "./routes.js";
import { playRobots, robotsGameNotes, SetupDialog } from "./setup.js";
import { ordinal } from "./standings.js";
import { StartLinks } from "./startlinks.js";
import { closeDialog, forgetKey, openDialog, savedKeys, state, storageWorks } from "./store.js";
import { Tile } from "./tiles.js";

const FAN = ["1B", "5D", "EW", "RD", "GD", "8C", "1F"];
const NO_STORAGE = "This browser stores nothing for this page. You can play, but save a game before you close its tab.";

function EndDialog({ game, onEnd }) {
  const others = game.people.some(({ you, robot }) => !you && !robot);
  const warning = game.manager && others ? "It ends for everybody at the table." : "You cannot return to it.";
  const footer = html`
    <${Button} data-first onClick=${closeDialog}>Keep it<//>
    <${Button} kind="primary" onClick=${onEnd}>Remove it<//>`;
  return html`<${Dialog} title="Remove this game?" footer=${footer}><p>${warning}</p><//>`;
}

class Games extends Component {
  state = { games: [] };

  async componentDidMount() {
    const keys = savedKeys().reverse().slice(0, state.about.limits.listed);
    const found = (keys.length && (await attempt(() => ask("look", { keys })))) || [];
    this.setState({ games: found.map((game, n) => game && { ...game, key: keys[n] }).filter(Boolean) });
  }

  async end(game) {
    closeDialog();
    if (!game.over && !(await attempt(() => ask("end", game.key).then(() => true)))) return;
    forgetKey(game.key.game);
    this.setState({ games: this.state.games.filter((other) => other !== game) });
  }

  row(game) {
    const { key, over, people, standings } = game;
    const placing = ({ rank, name, total, you }) =>
      html`<span class=${you && "own"}>${over && `${ordinal(rank)} `}<bdi>${name}</bdi> ${figure(total)}</span>`;
    return html`
      <li>
        <div>
          <b>${stage(game)}</b>
          <p><${Particulars} game=${game} /></p>
          <p>${standings.length ? standings.map(placing) : people.map(({ name }) => html`<bdi>${name}</bdi>`)}</p>
        </div>
        ${(over || game.match) && html`<${Button} onClick=${() => openStandings(key)}>Standings<//>`}
        ${over
          ? html`<${Button} onClick=${() => openReplay({ key })}>Replay<//>`
          : html`<${Button} onClick=${() => goToGame(key.game)}>Resume<//>`}
        <${IconButton} icon="close" label="Remove this game"
          onClick=${() => openDialog(EndDialog, { game, onEnd: () => this.end(game) })} />
      </li>`;
  }

  render(_, { games }) {
    return games.length > 0 && html`
      <section class="games" aria-labelledby="games">
        <h2 id="games">Your games</h2>
        <ul>${games.map((game) => this.row(game))}</ul>
      </section>`;
  }
}

const Choice = ({ icon, label, note, ...rest }) => html`
  <button type="button" class="choice" ...${rest}>
    <${Icon} name=${icon} /><b>${label}</b><small>${note}</small>
  </button>`;

const LastSetup = ({ notes }) =>
  notes.length > 0 && html`<p class="note last-setup">As in your last new game: ${notes.join(", ")}.</p>`;

function dropped(event) {
  event.preventDefault();
  if (event.dataTransfer.files[0]) openBlob(event.dataTransfer.files[0]);
}

export const Lobby = () => html`
  <main class="lobby" onDragOver=${(event) => event.preventDefault()} onDrop=${dropped}>
    <div class="corner">
      <${IconButton} icon="help" label="How to play" hotkey="?" onClick=${() => openDialog(HelpDialog)} />
      <${IconButton} icon="sliders" label="Preferences" hotkey="," onClick=${() => openDialog(PrefsDialog)} />
    </div>
    <div class="fan" aria-hidden="true">
      ${FAN.map((code, n) => html`<${Tile} code=${code} style=${{ "--turn": n - 3, "--drop": (n - 3) ** 2 }} />`)}
    </div>
    <h1>Mah-jong</h1>
    <p class="motto">Chinese Classical</p>
    ${state.about.remote
      ? html`<p>To take your seat, open the address that mj-table printed when it started.</p>`
      : html`
        <button type="button" class="begin" aria-keyshortcuts="P" onClick=${playRobots}>Play against three robots</button>
        <${LastSetup} notes=${robotsGameNotes()} />
        <div class="choices">
          <${Choice} icon="invite" label="With friends" note="Invite them by link" aria-keyshortcuts="F"
            onClick=${() => openDialog(SetupDialog, { withFriends: true })} />
          <${Choice} icon="rules" label="New game" note="Robots and rules" aria-keyshortcuts="N"
            onClick=${() => openDialog(SetupDialog)} />
          <${Choice} icon="open" label="Open" note="A file, code or QR" aria-keyshortcuts="O"
            onClick=${() => openDialog(OpenDialog)} />
        </div>
        <${StartLinks} />
        ${!storageWorks() && html`<p class="note">${NO_STORAGE}</p>`}
        <${Games} />`}
  </main>`;
