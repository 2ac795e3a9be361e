// The club's screen, in place of mj-table's start page. The address says which page it shows.

import { ask, attempt } from "../api.js";
import { HelpDialog } from "../help.js";
import { html } from "../html.js";
import { IconButton } from "../icons.js";
import { PrefsDialog } from "../prefs.js";
import { openDialog } from "../store.js";
import { AccountPage } from "./account.js";
import { BoardPage } from "./board.js";
import { EventPage, EventsPage } from "./events.js";
import { GamesPage } from "./games.js";
import { isLost } from "./live.js";
import { LobbyPage } from "./lobby.js";
import { MembersPage } from "./members.js";
import { address } from "./parts.js";
import { MemberPage, RatingsPage } from "./ratings.js";
import { club } from "./requests.js";
import { SeasonPage, SeasonsPage } from "./seasons.js";
import { SettingsPage } from "./settings.js";
import { SignIn, Stranger } from "./signin.js";

export { keepInTouch } from "./live.js";

/** Each page's name in the address, the tab that it comes under, and what draws it. */
const PAGES = /** @type {[string, string, unknown][]} */ ([
  ["lobby", "Lobby", LobbyPage],
  ["games", "Games", GamesPage],
  ["ratings", "Ratings", RatingsPage],
  ["seasons", "Leagues", SeasonsPage],
  ["season", "Leagues", SeasonPage],
  ["events", "Events", EventsPage],
  ["event", "Events", EventPage],
  ["board", "Events", BoardPage],
  ["members", "Members", MembersPage],
  ["member", "Members", MemberPage],
  ["account", "Account", AccountPage],
  ["settings", "Settings", SettingsPage],
]);
const TABS = PAGES.filter(([, tab], n) => tab !== PAGES[n - 1]?.[1]);

const showHelp = () =>
  attempt(async () => {
    openDialog(HelpDialog, { rules: await ask("club/house-rules", {}), options: club().options });
  });

export function ClubScreen() {
  const {
    club: name,
    join,
    ...asked
  } = Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
  if (join !== undefined) return html`<${SignIn} secret=${join} />`;
  if (!club().member) return html`<${Stranger} />`;
  const [, current, Page] = PAGES.find(([page]) => page === name) ?? PAGES[0];
  const tabs = TABS.filter(([page]) => page !== "settings" || club().member.organiser);
  return html`
    <div class="club">
      <header>
        <h1><img src="favicon.svg" alt="" /><bdi>${club().name}</bdi></h1>
        <${IconButton} icon="help" label="How to play" hotkey="?" onClick=${showHelp} />
        <${IconButton} icon="sliders" label="Preferences" hotkey="," onClick=${() => openDialog(PrefsDialog)} />
        <nav aria-label="Club">
          ${tabs.map(([page, tab]) => html`<a href="#${address(page)}" aria-current=${tab === current && "page"}>${tab}</a>`)}
        </nav>
      </header>
      <main>
        <${Page} ...${asked} />
        ${isLost() && html`<p class="offline" role="alert">The connection is lost. Trying again…</p>`}
      </main>
    </div>`;
}
