// Changes to the hand that is being entered. The server judges each in turn, before it is kept.

import { speak } from "../announce.js";
import { askPromptly } from "../answer.js";
import { Refusal } from "../api.js";
import { update } from "../store.js";
import { changePad, padWithId } from "./pads.js";

/**
 * @typedef {import("./pads.js").Entry} Entry
 * @typedef {import("./pads.js").PlayerEntry} PlayerEntry
 */

/** @param {string | undefined} text */
export const wordsOf = (text) => text?.split(" ").filter(Boolean) ?? [];

export class HandEditor {
  /** @type {any} the server's form for the draft */
  form = null;
  /** Why the last change was not made. */
  refusal = "";
  /** How many changes wait for the server. */
  waiting = 0;
  #id;
  #seen = "";
  #queue = Promise.resolve();

  /** @param {string} id the pad's */
  constructor(id) {
    this.#id = id;
  }

  /** Whether the stored draft is new to the editor: at first, and when a second tab changes it. */
  get stale() {
    const draft = padWithId(this.#id)?.draft;
    return Boolean(draft) && !this.waiting && JSON.stringify(draft) !== this.#seen;
  }

  /**
   * @param {(entry: Entry) => Entry} edit
   * @param {boolean} [adds] whether it adds tiles, and so is stopped if they are impossible
   */
  change(edit, adds = false) {
    this.#inTurn(async (pad, before) => {
      this.#seen = JSON.stringify(before);
      const draft = { ...before, entry: edit(before.entry) };
      const { rules, names } = pad;
      const form = await askPromptly("pad-hand", { rules, names, ...draft });
      if (adds && form.impossible) throw new Refusal(form.problem);
      // It may have been given up meanwhile, or saved in another tab.
      if (JSON.stringify(padWithId(pad.id)?.draft) !== this.#seen) return;
      this.form = form;
      this.#seen = JSON.stringify(draft);
      changePad(pad.id, { draft });
    });
  }

  /**
   * @param {number} player
   * @param {(own: PlayerEntry) => PlayerEntry} edit gives the fields that change
   * @param {boolean} [adds]
   */
  changePlayer(player, edit, adds) {
    this.change((entry) => {
      const own = entry.players[player];
      return { ...entry, players: entry.players.with(player, { ...own, ...edit(own) }) };
    }, adds);
  }

  save() {
    const behindAChange = this.waiting > 0;
    this.#inTurn(async (pad, { at, replaces, entry }, refusal) => {
      if (behindAChange && refusal) throw new Refusal(refusal);
      if (!this.form.result) throw new Refusal(this.form.problem);
      changePad(pad.id, { hands: pad.hands.toSpliced(at, Number(replaces), entry), draft: null });
      speak(`Hand ${at + 1} is saved`);
    });
  }

  /** @param {(pad: import("./pads.js").Pad, draft: import("./pads.js").Draft, refusal: string) => Promise<void>} step */
  #inTurn(step) {
    this.waiting++;
    update({});
    this.#queue = this.#queue.then(async () => {
      const pad = padWithId(this.#id);
      try {
        if (pad?.draft) await step(pad, pad.draft, this.refusal);
        this.refusal = "";
      } catch (error) {
        if (!(error instanceof Refusal)) throw error;
        this.refusal = error.message;
      } finally {
        this.waiting--;
        update({});
      }
    });
  }
}
