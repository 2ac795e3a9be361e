// The score pads that this browser keeps. Each holds what was entered; the server works out the rest.

import { recall, remember, update } from "../store.js";

/**
 * @typedef {{ tiles?: string, winning?: string, score?: number | null, marks?: string }} PlayerEntry
 * @typedef {{ winner: number | null, supplier?: number | null, all_won?: boolean, players: PlayerEntry[] }} Entry
 * @typedef {object} Draft the hand that is being entered
 * @property {number} at its place among the hands
 * @property {boolean} replaces whether it corrects the hand that is there
 * @property {object} before the standing before it, as the server gave it
 * @property {Entry} entry
 * @typedef {object} Pad
 * @property {1} version
 * @property {string} id
 * @property {number} started
 * @property {import("../choosing.js").Choice} rules
 * @property {string[]} names in the order of the first hand's seats
 * @property {Entry[]} hands
 * @property {Draft | null} [draft]
 * @property {{ season: string, gains: number[] }} [offered] what a club's league was last sent
 */

export const MAX_PADS = 100;

/** @returns {Pad[]} the latest first. They are read afresh, since another tab may have written. */
export const allPads = () => recall("pads") ?? [];

/** @param {string | null} id */
export const padWithId = (id) => allPads().find((pad) => pad.id === id);

/** @param {Pad[]} pads */
function keep(pads) {
  remember("pads", pads);
  update({});
}

/** @param {Pick<Pad, "rules" | "names">} setup */
export function addPad(setup) {
  const started = Date.now();
  const id = started.toString(36);
  keep([{ version: 1, id, started, ...setup, hands: [] }, ...allPads()]);
  return id;
}

/**
 * @param {string} id
 * @param {Partial<Pad>} changes
 */
export const changePad = (id, changes) =>
  keep(allPads().map((pad) => (pad.id === id ? { ...pad, ...changes } : pad)));

/** @param {string} id */
export const removePad = (id) => keep(allPads().filter((pad) => pad.id !== id));

/** @param {Pad} pad */
export const dateOf = ({ started }) => new Date(started).toLocaleDateString("sv");

window.addEventListener("storage", ({ key }) => key?.endsWith(".pads") && update({}));
