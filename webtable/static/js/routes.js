// Which screen an address leads to. Secrets go after the #, which no request carries.

import { ask, attempt } from "./api.js";
import { connect, disconnect } from "./socket.js";
import { keepKey, keyFor, recall, remember, setPrefs, state, update } from "./store.js";

export const goHome = () => go("");
export const goToGame = (game) => go(`game=${game}`);
export const invitation = ({ game, invite }) => `game=${game}&invite=${invite}`;
export const heldKey = (game) => [keyFor(game), recall("seats")?.[game]].find((key) => key?.token);

const NOT_AN_INVITATION =
  "This address leads to a seat only in the browser that sat down there. To play or watch, ask somebody at the table " +
  "for the link under Invite. If the seat is yours, use Move to another device, in the menu of that browser.";

export function go(hash) {
  history.pushState(null, "", hash ? `#${hash}` : location.pathname);
  route();
}

/** A key with no token asks for a new seat. */
export function sitDown(key) {
  const { game } = key;
  remember(`seat.${game}`, key, "sessionStorage");
  keepKey(key);
  if (location.hash) history.replaceState(null, "", `#game=${game}`);
  else history.pushState(null, "", `#game=${game}`);
  route();
}

let starting = false; // so that a double click lays one table

export async function startGame(setup) {
  if (starting) return;
  starting = true;
  if (setup.training) setPrefs({ hints: true });
  await attempt(async () => sitDown({ ...(await ask("tables", setup)), name: setup.name })).finally(() => (starting = false));
}

export function route() {
  const asked = new URLSearchParams(location.hash.slice(1));
  const game = asked.get("game");
  const invite = asked.get("invite");
  const watch = asked.has("watch");
  disconnect();
  update({ live: {}, dialog: null, replay: null, online: true, unread: 0, side: null, calling: false, unseated: null });
  if (asked.has("seat")) return update({ screen: "move", key: null });
  const aside = !state.about.remote && ["learn", "practise", "decisions", "pad", "lookup"].find((screen) => asked.has(screen));
  if (aside) return update({ screen: aside, key: null });
  if (invite && state.about.remote) return sitDown({ ...keyFor(game), game, invite });
  if (invite && !watch && heldKey(game)) return sitDown(heldKey(game));
  if (invite && !watch) return update({ screen: "join", key: { game, invite } });
  const key = invite ? { game, invite } : game && (keyFor(game) ?? (state.about.club?.member && { game }));
  if (game && !key && !state.about.remote) return update({ screen: "ended", key: null, ended: NOT_AN_INVITATION });
  if (!key) return update({ screen: "lobby", key: null });
  update({ screen: "game", key });
  connect(watch);
}
