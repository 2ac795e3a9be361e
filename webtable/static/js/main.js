// Starts the page, and draws whichever screen is due.

import { Claim } from "./actions.js";
import { ask, Refusal } from "./api.js";
import { roomy } from "./commands.js";
import { Banner, Button, Toast } from "./dialog.js";
import { loadFaces } from "./faces.js";
import { keepFocus } from "./focus.js";
import { Game } from "./game.js";
import { html, render } from "./html.js";
import { Join, Notice } from "./invite.js";
import { listenToKeys } from "./keys.js";
import { Decisions } from "./learning/decisions.js";
import { Learn } from "./learning/lessons.js";
import { Practise } from "./learning/practice.js";
import { Lobby } from "./lobby.js";
import { LookUp } from "./lookup.js";
import { MoveHere } from "./moving.js";
import { FinalStandings } from "./overview.js";
import { ScorePad } from "./pad/screen.js";
import { Replay } from "./replay.js";
import { ResultDialog } from "./result.js";
import { route } from "./routes.js";
import { onChange, state, update } from "./store.js";

const Ended = () => html`
  <${Notice} text=${state.ended}><${Button} onClick=${() => location.reload()}>Try again<//>
    ${state.key && !state.about.remote && html`<${FinalStandings} gameKey=${state.key} />`}<//>`;

const SCREENS = { loading: () => null, lobby: Lobby, join: Join, move: MoveHere, game: Game, ended: Ended };
Object.assign(SCREENS, { learn: Learn, practise: Practise, decisions: Decisions, pad: ScorePad, lookup: LookUp });

let club = null; // only mj-club loads its pages

function draw() {
  const { prefs, live } = state;
  const root = document.documentElement;
  Object.assign(root.dataset, { felt: prefs.felt, motion: prefs.motion, numerals: prefs.numerals });
  root.style.setProperty("--own-colour", prefs.colour);
  root.style.setProperty("--size", prefs.size / 100);
  document.title = live.prompt?.moves.length ? "Your move · Mah-jong" : "Mah-jong";
  // The result of the last hand goes when the next is dealt.
  if (state.dialog?.view === ResultDialog && !(state.dialog.props.result ?? live.result)) state.dialog = null;
  const { dialog } = state;
  const page = html`
    <${state.replay ? Replay : SCREENS[state.screen]} key=${location.hash} />
    <${Banner.Provider} value=${html`<${Claim} />`}>
      ${dialog ? html`<${dialog.view} ...${dialog.props} />` : html`<${Toast} />`}
    <//>`;
  render(page, document.getElementById("app"));
  keepFocus();
  if (state.screen !== "loading") club?.keepInTouch();
}

onChange(draw);
listenToKeys();
roomy.addEventListener("change", () => update({ side: null }));
try {
  const [about] = await Promise.all([ask("about"), loadFaces()]);
  if (about.club) {
    club = await import("./club/screen.js");
    SCREENS.lobby = club.ClubScreen;
  }
  update({ about });
  // Going back from a replay leaves the table beneath it connected.
  addEventListener("popstate", () => (state.replay?.address === location.hash ? update({ replay: null, dialog: null }) : route()));
  route();
} catch (error) {
  update({ screen: "ended", ended: error instanceof Refusal ? error.message : "The page did not load whole." });
}
