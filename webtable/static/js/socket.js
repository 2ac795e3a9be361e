// The line to a seat: it brings the table's state, and comes back by itself when it drops.

import { callOut, chime, speak, toast } from "./announce.js";
import { offers } from "./offers.js";
import { forgetKey, keepKey, state, update } from "./store.js";
import { tileNames } from "./tiles.js";

const RETRY_MS = [200, 500, 1000, 2000];
const SILENCE_MS = 5000; // the server sends something every two seconds
const CONNECT_MS = 10000;

const page = crypto.getRandomValues(new Uint32Array(4)).join(); // lets the server know this page again

let socket = null;
let retry;
let watchdog;

function habits() {
  const { flowers, winning, losing, hints, pace } = state.prefs;
  return { flowers, winning, losing, hints, pace };
}

export function connect(watch, tries = 0) {
  disconnect();
  const opened = (socket = new WebSocket(new URL("seat", location.href).href.replace("http", "ws")));
  const again = () => {
    disconnect();
    // Nothing can be answered now, and the table stops its clocks.
    const prompt = state.live.prompt && { ...state.live.prompt, moves: [], text: "Not connected" };
    const table = state.live.table && { ...state.live.table, must_ready: false };
    update({ online: false, live: { ...state.live, prompt, table, clock: null, advice: null } });
    retry = setTimeout(() => connect(watch, tries + 1), RETRY_MS[tries] ?? RETRY_MS.at(-1));
  };
  const expectMore = (within) => {
    clearTimeout(watchdog);
    watchdog = setTimeout(again, within);
  };
  expectMore(CONNECT_MS);
  opened.onclose = again;
  opened.onopen = () =>
    opened.send(JSON.stringify({ key: state.key, name: state.key.name ?? state.prefs.name, watch, page, habits: habits() }));
  opened.onmessage = ({ data }) => {
    tries = 0;
    expectMore(SILENCE_MS);
    if (data !== "{}") receive(JSON.parse(data));
  };
}

export function disconnect() {
  clearTimeout(retry);
  clearTimeout(watchdog);
  if (!socket) return;
  socket.onclose = socket.onmessage = socket.onopen = null;
  socket.close();
  socket = null;
}

export function send(type, fields) {
  if (socket?.readyState === WebSocket.OPEN) socket.send(JSON.stringify({ type, ...fields }));
  else toast("Not connected to the table");
}

export const press = (button) => send("Press", { button });
export const sendHabits = () => socket && send("SetHabits", { habits: habits() });

export function play(word) {
  if (state.live.onMove) return state.live.onMove(word); // an exercise, which has no table
  update({ calling: false });
  send("Play", { word, stamp: state.live.prompt?.stamp ?? 0 });
}

function receive({ news = [], token, ended, unseated, results_kept, moves_kept, board_changes, ...changes }) {
  if (token) {
    update({ key: { ...state.key, token } });
    keepKey(state.key);
  }
  if (unseated) {
    const { game, invite } = state.key;
    disconnect();
    forgetKey(game);
    if (invite) history.replaceState(null, "", `#game=${game}&invite=${invite}`);
    update({ screen: "join", key: { game, invite }, live: {}, unseated: ended, dialog: null, replay: null, online: true });
    return;
  }
  if (ended) {
    disconnect();
    update({ screen: "ended", ended, dialog: null, online: true });
    return;
  }
  const before = state.live.prompt;
  if (results_kept) changes.results = [...state.live.results.slice(0, results_kept), ...changes.results];
  if (moves_kept) changes.moves = [...state.live.moves.slice(-moves_kept), ...changes.moves];
  if (board_changes) {
    const { board } = state.live;
    const seats = board.seats.map((seat, n) => ({ ...seat, ...board_changes.seats[n] }));
    changes.board = { ...board, ...board_changes, seats };
  }
  const spoken = (talk) => talk?.findLast(({ speaker, own }) => speaker && !own)?.text;
  const missed = !state.online && changes.talk && spoken(changes.talk) !== spoken(state.live.talk);
  if (missed && !document.querySelector(".side")) update({ unread: state.unread + 1 });
  if (changes.clock) changes.clock.ends = performance.now() + changes.clock.left * 1000;
  update({ live: { ...state.live, ...changes }, online: true });
  news.forEach(report);
  const { prompt } = changes;
  if (prompt?.moves.length && !(before?.moves.length && before.stamp === prompt.stamp)) ask(prompt);
}

function report(item) {
  if (item.refusal) {
    update({ refusal: item.refusal });
    return toast(item.refusal);
  }
  if (item.call) callOut(item.seat, item.call);
  if (!item.talk) return speak(item.text);
  const line = item.speaker ? `${item.speaker}: ${item.text}` : item.text;
  if (document.querySelector(".side") || item.own) return speak(line);
  update({ unread: state.unread + 1 });
  toast(line);
}

function ask({ text, moves }) {
  update({ calling: false });
  const spoken = ({ label, tiles, keys, alone }) =>
    (alone ? label : `${label} of ${tileNames(tiles)}`) + (state.prefs.keys && keys.length ? `, key ${keys[0]}` : "");
  speak([text, ...offers(moves).map(spoken)].join(". "));
  if (moves.some(({ word }) => word === "m")) chime("win");
  else if (state.live.board.phase === "claims") chime("claim");
}
