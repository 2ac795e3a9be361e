// Which screen an address leads to. Secrets go after the #, which no request carries.

import { ask, attempt } from "./api.js";
import { connect, disconnect } from "./socket.js";
import { keepKey, keyFor, remember, setPrefs, state, update } from "./store.js";

export const goHome = () => go("");
export const goToGame = (game) => go(`game=${game}`);
export const invitation = ({ game, invite }) => `game=${game}&invite=${invite}`;

export function go(hash) {
  history.pushState(null, "", hash ? `#${hash}` : location.pathname);
  route();
}

/** Ask for a new seat with an invitation. */
export function sitDown({ game, invite }) {
  remember(`seat.${game}`, { game, invite }, "sessionStorage");
  keepKey({ game, invite });
  if (location.hash) history.replaceState(null, "", `#game=${game}`);
  else history.pushState(null, "", `#game=${game}`);
  route();
}

export function startGame(setup) {
  if (setup.training) setPrefs({ hints: true });
  return attempt(async () => sitDown(await ask("tables", setup)));
}

export function route() {
  const asked = new URLSearchParams(location.hash.slice(1));
  const game = asked.get("game");
  const invite = asked.get("invite");
  const watch = asked.has("watch");
  disconnect();
  update({ live: {}, dialog: null, replay: null, online: true, unread: 0, side: null });
  if (invite && state.about.remote) return sitDown({ game, invite });
  if (invite && !watch) return update({ screen: "join", key: { game, invite } });
  const key = invite ? { game, invite } : game && keyFor(game);
  if (!key) return update({ screen: "lobby", key: null });
  update({ screen: "game", key });
  connect(watch);
}
