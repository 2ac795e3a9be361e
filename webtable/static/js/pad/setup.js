// Who plays with the real tiles, and by what rules.

import { RulesFields, usualChoice, valuesOf } from "../choosing.js";
import { club } from "../club/requests.js";
import { Button, Dialog, Field, Select } from "../dialog.js";
import { Component, html, WINDS } from "../html.js";
import { go } from "../routes.js";
import { LENGTHS } from "../setup.js";
import { closeDialog, state } from "../store.js";
import { addPad, allPads, changePad } from "./pads.js";

/** @typedef {import("./pads.js").Pad} Pad */

const PLACES = ["Deals first", "On East's right", "Opposite East", "On East's left"];

/** @param {string} name */
const tidy = (name) => name.replace(/[\s\p{Cc}]+/gu, " ").trim();

/**
 * With no `pad` it begins one, with the players of the last and, outside a club, its rules.
 * @extends {Component<{ pad?: Pad }, Pick<Pad, "rules" | "names"> & { refusal: string }>}
 */
export class PadSetup extends Component {
  /** @param {{ pad?: Pad }} props */
  constructor(props) {
    super(props);
    const like = props.pad ?? allPads()[0];
    const names = like?.names ?? ["", "", "", ""];
    const kept = props.pad || !club() ? like?.rules : undefined;
    this.state = { names, rules: kept ?? usualChoice(), refusal: "" };
  }

  save() {
    const { pad } = this.props;
    const names = this.state.names.map(tidy);
    if (new Set(names.filter(Boolean).map((name) => name.toLowerCase())).size < names.length) {
      return this.setState({ refusal: "Give four different names." });
    }
    const setup = { names, rules: this.state.rules };
    if (!pad) return go(`pad=${addPad(setup)}`);
    changePad(pad.id, setup);
    closeDialog();
  }

  /** @param {number} player */
  nameField(player) {
    const { names } = this.state;
    /** @param {{ target: HTMLInputElement }} event */
    const typed = ({ target }) =>
      this.setState({ names: names.with(player, target.value), refusal: "" });
    return html`
      <${Field} label=${WINDS[player]} note=${PLACES[player]}>
        <input required value=${names[player]} maxlength=${/** @type {any} */ (state.about).limits.name}
          data-first=${player === 0 || undefined} autocomplete="off" autocapitalize="words" onInput=${typed} />
      <//>`;
  }

  render() {
    const { pad } = this.props;
    const { names, rules, refusal } = this.state;
    const begun = Boolean(pad?.hands.length);
    /** @param {Pad["rules"]} choice */
    const choose = (choice) => this.setState({ rules: choice });
    /** @param {number} NumRounds */
    const setLength = (NumRounds) => choose({ ...rules, options: { ...rules.options, NumRounds } });
    const footer = html`
      ${refusal && html`<p class="refusal" role="alert">${refusal}</p>`}
      <${Button} type="submit" kind="primary">${pad ? "Apply" : "Begin"}<//>`;
    return html`
      <${Dialog} title="Players and rules" footer=${footer} onSubmit=${() => this.save()}
        subtitle=${begun && "A change applies to every hand, from the first."}>
        ${names.map((_, player) => this.nameField(player))}
        <${RulesFields} choice=${rules} fixed=${begun} onChange=${choose} />
        <${Field} label="Length" note="In a round, everybody is East at least once">
          <${Select} choices=${LENGTHS} value=${valuesOf(rules).NumRounds} onChange=${setLength} />
        <//>
      <//>`;
  }
}
