// The socket on which the club says that something has changed, or calls a member to a table.

import { goHome, goToGame } from "../routes.js";
import { state, update } from "../store.js";
import { club, noteVersions } from "./requests.js";

const RETRY_MS = 1000;
const SILENCE_MS = 12000; // the server sends something every five seconds

/** @type {WebSocket | null} */
let socket = null;
let timer = 0;
let lost = false;
/** The games that this page has shown. Whoever leaves one is not called back to it. */
const visited = new Set();

export const isLost = () => lost;

function close() {
  clearTimeout(timer);
  if (socket) socket.onclose = socket.onmessage = null;
  socket?.close();
}

function open() {
  close();
  const again = () => {
    close();
    timer = setTimeout(open, RETRY_MS);
    lost = true;
    update({});
  };
  socket = new WebSocket(new URL("lobby", location.href).href.replace("http", "ws"));
  timer = setTimeout(again, SILENCE_MS);
  socket.onclose = again;
  socket.onmessage = ({ data }) => {
    clearTimeout(timer);
    timer = setTimeout(again, SILENCE_MS);
    lost = false;
    const { called, club: latest, ...versions } = JSON.parse(data);
    update({ about: Object.assign({}, state.about, { club: latest }) });
    noteVersions(versions);
    if (!latest.member) goHome();
    else if (called && !visited.has(called)) goToGame(called);
  };
}

/** Call it once the page is drawn. A seat in a game that goes on has a socket of its own. */
export function keepInTouch() {
  const { screen, key, live } = /** @type {any} */ (state);
  const seated = screen === "game" && !live.table?.over && !live.table?.barred.seat;
  if (seated) visited.add(key.game);
  if (club().member && !seated) {
    if (!socket) open();
  } else {
    close();
    socket = null;
    lost = false;
  }
}
