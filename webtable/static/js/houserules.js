// A club's house rules. Only the scoring items that are changed, or asked for, take up room.

import { Field, Select, Switch } from "./dialog.js";
import { Component, html } from "./html.js";

/**
 * @typedef {import("./rulesets.js").Option} Option
 * @typedef {object} Props
 * @property {Option[]} options
 * @property {Record<string, number>} values
 * @property {(changes: Record<string, number>) => void} onChange
 * @property {(option: Option) => unknown} field draws one option
 * @property {boolean} [disabled]
 */

/** @param {Option} option */
export const itemName = ({ meaning }) => meaning.replace(/^worth of /, "");

/** @extends {Component<Props, { listed: string[] }>} */
export class HouseRules extends Component {
  state = { listed: this.changed().map(({ name }) => name) };

  changed() {
    const { options, values } = this.props;
    return options.filter((option) => values[option.name] !== option.default);
  }

  /** @param {Option} item */
  item(item) {
    const { values, onChange, field, disabled } = this.props;
    /** @param {boolean} on */
    const turn = (on) => onChange({ [item.name]: on ? item.default : 0 });
    return html`
      <div key=${item.name}>
        ${field(item)}
        ${
          item.default > 0 &&
          html`
          <${Switch} label="${itemName(item)} counts" value=${values[item.name]}
            disabled=${disabled} onChange=${turn} />`
        }
      </div>`;
  }

  render() {
    const { options, field, disabled } = this.props;
    const changed = this.changed();
    const items = options.filter(({ kind }) => kind === "score");
    const listed = [...new Set([...this.state.listed, ...changed.map(({ name }) => name)])];
    const shown = listed.flatMap((name) => items.filter((item) => item.name === name));
    const others = items.filter((item) => !shown.includes(item));
    const choices = [["", "Choose…"], ...others.map((item) => [item.name, itemName(item)])];
    // The choice is added by a button, since arrow keys change a closed list at every press.
    /** @param {{ currentTarget: HTMLElement }} event */
    const add = ({ currentTarget }) => {
      const select = currentTarget.closest("details")?.querySelector("select");
      if (!select) return;
      this.setState({ listed: [...listed, choices[select.selectedIndex][0]] });
      select.selectedIndex = 0;
    };
    return html`
      <details class="house">
        <summary><span>House rules${changed.length > 0 && ` (${changed.length} set)`}</span></summary>
        ${options.filter((option) => !items.includes(option)).map(field)}
        ${shown.map((item) => this.item(item))}
        ${
          !disabled &&
          html`
          <div class="adding" key="adding">
            <${Field} label="A scoring item or limit hand" note="Change its worth, or switch it off">
              <${Select} choices=${choices} onChange=${() => {}} />
            <//>
            <button type="button" class="button" onClick=${add}>Change it</button>
          </div>`
        }
      </details>`;
  }
}
