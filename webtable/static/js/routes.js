// Which screen an address leads to. Secrets go after the #, which no request carries.

import { ask, attempt } from "./api.js";
import { connect, disconnect } from "./socket.js";
import { keepKey, keyFor, remember, savedKeys, setPrefs, state, update } from "./store.js";

export const goHome = () => go("");
export const goToGame = (game) => go(`game=${game}`);
export const invitation = ({ game, invite }) => `game=${game}&invite=${invite}`;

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
  const held = savedKeys().map(({ game }) => game);
  await attempt(async () => sitDown(await ask("tables", { ...setup, held }))).finally(() => (starting = false));
}

export function route() {
  const asked = new URLSearchParams(location.hash.slice(1));
  const game = asked.get("game");
  const invite = asked.get("invite");
  const watch = asked.has("watch");
  disconnect();
  update({ live: {}, dialog: null, replay: null, online: true, unread: 0, side: null, calling: false });
  if (invite && state.about.remote) return sitDown({ ...keyFor(game), game, invite });
  if (invite && !watch) return update({ screen: "join", key: { game, invite } });
  const key = invite ? { game, invite } : game && keyFor(game);
  if (!key) return update({ screen: "lobby", key: null });
  update({ screen: "game", key });
  connect(watch);
}
