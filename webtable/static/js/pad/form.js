// Entering one hand: who won and how, and each player's tiles or score.

import { Button, Switch } from "../dialog.js";
import { HandResult } from "../handresult.js";
import { Component, classes, html, WINDS } from "../html.js";
import { Page } from "../page.js";
import { openDialog } from "../store.js";
import { Tile, tileName } from "../tiles.js";
import { HandEditor, wordsOf } from "./editor.js";
import { Keypad, OneOf } from "./keypad.js";
import { changePad } from "./pads.js";
import { RemoveDialog } from "./removing.js";

/**
 * @typedef {import("./pads.js").Entry} Entry
 * @typedef {import("./pads.js").Pad & { draft: import("./pads.js").Draft }} Pad
 */

const MAX_SCORE = 100_000_000;

/**
 * The winner's hand goes with the win, since the usual slip is to tap the wrong name.
 * @param {Entry} entry
 * @param {number | null} winner
 * @returns {Entry}
 */
function wonBy(entry, winner) {
  const { players, winner: before, supplier } = entry;
  if (before === null || winner === null) return { ...entry, winner };
  const swapped = players.with(before, players[winner]).with(winner, players[before]);
  const from = supplier === before ? winner : supplier === winner ? null : supplier;
  return { ...entry, winner, supplier: from, players: swapped };
}

const showKeypad = () => document.querySelector(".keypad")?.scrollIntoView({ block: "nearest" });

/** @extends {Component<{ pad: Pad }, { tapping?: number }>} */
export class HandForm extends Component {
  editor = new HandEditor(this.props.pad.id);

  componentDidMount() {
    this.componentDidUpdate();
  }

  componentDidUpdate() {
    if (this.editor.stale) this.editor.change((entry) => entry);
  }

  cancel() {
    const { id, draft, hands } = this.props.pad;
    const remove = () => changePad(id, { draft: null });
    const changed = draft.replaces
      ? JSON.stringify(draft.entry) !== JSON.stringify(hands[draft.at])
      : draft.entry.players.some(({ tiles }) => tiles);
    if (!changed) return remove();
    const what = draft.replaces ? "correction" : "hand";
    openDialog(RemoveDialog, { what, note: "It has not been saved.", remove });
  }

  ending() {
    const { editor } = this;
    const { names, draft } = this.props.pad;
    const { winner, supplier, all_won } = draft.entry;
    const people = names.map((name, player) => [player, html`<bdi>${name}</bdi>`]);
    const sources = [[winner, "Self-drawn"], ...people.filter(([player]) => player !== winner)];
    /** @param {Partial<Entry>} changes */
    const set = (changes) => editor.change((entry) => ({ ...entry, ...changes }));
    /** @param {number} to */
    const chooseSupplier = (to) => {
      set({ supplier: to });
      if (supplier === undefined) showKeypad();
    };
    return html`
      <${OneOf} label="Winner" choices=${[...people, [null, "Nobody"]]} value=${winner}
        onChange=${(/** @type {number | null} */ to) => editor.change((entry) => wonBy(entry, to))} />
      ${
        winner !== null &&
        html`
        <${OneOf} label="The winning tile came from" choices=${sources} value=${supplier}
          onChange=${chooseSupplier} />`
      }
      ${
        editor.form.all_may_win &&
        html`
        <${Switch} label="All three won on this tile" value=${all_won}
          onChange=${(/** @type {boolean} */ on) => set({ all_won: on })} />`
      }`;
  }

  /** @param {number} player */
  scoreField(player) {
    const { names, draft } = this.props.pad;
    const { unit, players } = this.editor.form;
    const { score } = draft.entry.players[player];
    /** @param {{ target: HTMLInputElement }} event */
    const typed = ({ target }) => {
      target.value = target.value.replace(/\D/g, "");
      const value = target.value ? Math.min(Number(target.value), MAX_SCORE) : null;
      this.editor.changePlayer(player, () => ({ score: value }));
    };
    /** @param {HTMLInputElement | null} input */
    const show = (input) => {
      const typing = input === document.activeElement && !this.editor.refusal;
      if (input && !typing && !this.editor.waiting) input.value = `${score ?? ""}`;
    };
    return html`
      <input key="score" inputmode="numeric" maxlength="9" autocomplete="off" ref=${show} onInput=${typed}
        aria-label="The score of ${names[player]}, in ${unit}" placeholder=${players[player].won ? `or its ${unit}` : `0 ${unit}`} />`;
  }

  /** @param {number} player */
  statements(player) {
    const { statements } = this.editor.form.players[player];
    const marks = wordsOf(this.props.pad.draft.entry.players[player].marks);
    /** @param {[string, string]} statement */
    const asSwitch = ([name, label]) => {
      /** @param {boolean} on */
      const turn = (on) =>
        this.editor.changePlayer(player, (own) => {
          const rest = wordsOf(own.marks).filter((mark) => mark !== name);
          return { marks: (on ? [...rest, name] : rest).join(" ") };
        });
      return html`<${Switch} key=${name} label=${label} value=${marks.includes(name)} onChange=${turn} />`;
    };
    return html`<div key="statements" class="statements">${statements.map(asSwitch)}</div>`;
  }

  /** @param {number} player */
  winningTile(player) {
    const { winning, could_have_won } = this.editor.form.players[player];
    const choices = could_have_won.map((/** @type {string} */ code) => [
      code,
      html`<${Tile} code=${code} role="img" aria-label=${tileName(code)} />`,
    ]);
    /** @param {string} code */
    const choose = (code) => this.editor.changePlayer(player, () => ({ winning: code }));
    return (
      winning &&
      html`<${OneOf} key="winning" label="The winning tile" kind="of-tiles" choices=${choices} value=${winning} onChange=${choose} />`
    );
  }

  /** @param {number} player */
  section(player) {
    const { names, draft } = this.props.pad;
    const { form } = this.editor;
    const { seat, scored, taps, statements } = form.players[player];
    if (!scored && !statements.length) return null;
    const tapping = scored && player === (this.state.tapping ?? draft.entry.winner);
    const score = form.result?.hands[seat].score;
    const toggle = () => this.setState({ tapping: tapping ? -1 : player }, showKeypad);
    return html`
      <section key=${player} class="pad-player" aria-label=${names[player]}>
        <div class="whose">
          <h2><span class="wind" title=${WINDS[seat]} aria-hidden="true">${WINDS[seat][0]}</span><bdi>${names[player]}</bdi></h2>
          ${scored && html`<${Button} key="tiles" aria-expanded=${tapping} onClick=${toggle}>Tiles<//>`}
          ${scored && (taps.length ? html`<b>${score ?? "…"} ${form.unit}</b>` : this.scoreField(player))}
        </div>
        ${tapping && html`<${Keypad} key="keypad" editor=${this.editor} player=${player} />`}
        ${tapping && this.winningTile(player)}
        ${this.statements(player)}
      </section>`;
  }

  footer() {
    const { form, refusal, waiting } = this.editor;
    const { result, problem, unfinished } = form ?? {};
    const summary = result?.hands[result.winners[0]]?.summary ?? result?.how;
    const { names, draft } = this.props.pad;
    const unentered = names.filter((_, player) => {
      const { tiles, score } = draft.entry.players[player];
      return result && form.players[player].scored && !tiles && typeof score !== "number";
    });
    const reminder = unentered.length > 0 && `Taken as 0 so far: ${unentered.join(", ")}`;
    const amiss = refusal || (problem && !unfinished);
    const retry = !form && refusal;
    return html`
      <footer key="footer" class=${classes(waiting && "waiting")}>
        <div role="status">
          <p class=${classes(amiss && "refusal")}>${refusal || problem || summary || "One moment…"}</p>
          ${reminder && html`<p class="note">${reminder}</p>`}
        </div>
        ${retry && html`<${Button} onClick=${() => this.editor.change((entry) => entry)}>Try again<//>`}
        ${form && html`<${Button} kind="primary" aria-disabled=${!result} onClick=${() => this.editor.save()}>Save<//>`}
      </footer>`;
  }

  render() {
    const { form } = this.editor;
    const { winner } = this.props.pad.draft.entry;
    const order = [0, 1, 2, 3].map((n) => ((winner ?? 0) + n) % 4);
    return html`
      <${Page} title=${form?.heading ?? "Score pad"} back=${{ label: "Back, without saving", onClick: () => this.cancel() }}>
        ${form && html`<div key="ending">${this.ending()}</div>`}
        ${form && order.map((player) => this.section(player))}
        ${
          form?.result &&
          html`<section key="result" class="pad-hand"><h2 class="part">The result</h2><${HandResult} result=${form.result} /></section>`
        }
        ${this.footer()}
      <//>`;
  }
}
