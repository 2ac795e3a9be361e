// The page's state, and the part of it that the browser remembers.

const STORAGE = "mj-table.1";

const USUAL_PREFS = {
  name: "",
  felt: "green",
  colour: "#5b3a78", // for the felt called "own"
  numerals: true,
  size: 100,
  wall: true,
  motion: !matchMedia("(prefers-reduced-motion: reduce)").matches,
  sound: true,
  keys: true,
  confirm: matchMedia("(pointer: coarse)").matches,
  sorting: "always",
  flowers: true,
  winning: true,
  losing: true,
  hints: false,
  pace: 5,
};

/** What the browser would not store. It lasts as long as the page. */
const unstored = new Map();

export function recall(name, storage = "localStorage") {
  try {
    return JSON.parse(unstored.get(`${storage}.${name}`) ?? window[storage].getItem(`${STORAGE}.${name}`));
  } catch {
    return null; // storage is switched off, or holds something else
  }
}

export function remember(name, value, storage = "localStorage") {
  try {
    window[storage].setItem(`${STORAGE}.${name}`, JSON.stringify(value));
    unstored.delete(`${storage}.${name}`);
  } catch {
    unstored.set(`${storage}.${name}`, JSON.stringify(value));
  }
}

export function storageWorks() {
  remember("prefs", recall("prefs"));
  return !unstored.has("localStorage.prefs");
}

function storedPrefs() {
  const { sorted, ...prefs } = recall("prefs") ?? {}; // `sorted` is the first release's form of `sorting`
  return { ...USUAL_PREFS, ...(sorted === false && { sorting: "deal" }), ...prefs };
}

export const state = {
  about: null, // what the server can do
  prefs: storedPrefs(),
  screen: "loading",
  key: null, // what lets this page into its game
  live: {}, // the table, as the server last sent it
  online: true,
  unseated: null, // why this page has lost its seat
  dialog: null,
  side: null, // whether the side panel is open; null leaves it to the screen's width
  replay: null,
  toast: null,
  refusal: null, // why the table last turned a command down
  calls: [], // by seat
  unread: 0,
  lit: null, // the kind of tile under the pointer
  calling: false, // the next discard goes with the call, such as riichi
};

let draw = () => {};
let drawing = false;

export function onChange(listener) {
  draw = listener;
}

export function update(changes) {
  Object.assign(state, changes);
  if (drawing) return;
  drawing = true;
  queueMicrotask(() => {
    drawing = false;
    draw();
  });
}

export function setPrefs(changes) {
  remember("prefs", { ...recall("prefs"), ...changes });
  update({ prefs: { ...state.prefs, ...changes } });
}

export const openDialog = (view, props = {}) => update({ dialog: { view, props } });
export const closeDialog = () => update({ dialog: null });

export const savedKeys = () => Object.values(recall("seats") ?? {});

/** A tab's own seat comes first, so that two tabs can be two players. */
export const keyFor = (game) =>
  recall(`seat.${game}`, "sessionStorage") ?? recall("seats")?.[game] ?? history.state?.seats?.[game];

export function keepKey(key) {
  const held = recall("seats")?.[key.game];
  const second = held?.token && held.token !== keyFor(key.game)?.token;
  remember(`seat.${key.game}`, key, "sessionStorage");
  if (!second) remember("seats", { ...recall("seats"), [key.game]: key });
  // Without storage, only the tab's history outlasts a reload.
  if (unstored.size) history.replaceState({ seats: { [key.game]: key } }, "");
}

export function forgetKey(game) {
  const { [game]: _, ...seats } = recall("seats") ?? {};
  remember("seats", seats);
  remember(`seat.${game}`, null, "sessionStorage");
}
