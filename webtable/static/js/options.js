// The game options with their meanings: for a new game, and for the manager of one in play.

import { Button, Dialog, Field, Select, Switch } from "./dialog.js";
import { Component, html } from "./html.js";
import { send } from "./socket.js";
import { closeDialog, state } from "./store.js";

const sentence = (text) => text[0].toUpperCase() + text.slice(1);
const spaced = (name) => name.replace(/([a-z])([A-Z0-9])|([0-9])([A-Z])/g, "$1$3 $2$4");

export const usualOptions = () => Object.fromEntries(state.about.options.map((o) => [o.name, o.default]));

export const Whole = ({ value, onChange, max = 2 ** 31 - 1, ...rest }) => html`
  <input type="number" required min="0" max=${max} defaultValue=${value} ...${rest}
    onInput=${({ target }) => target.validity.valid && onChange(target.valueAsNumber)} />`;

/** A worth is one number on the wire: points, doubles and hundredths of the limit. */
function Worth({ label, note, value, onChange, disabled }) {
  const { double, percent } = state.about.worth;
  const parts = [
    ["points", 1, value % double, double - 1],
    ["doubles", double, Math.floor((value % percent) / double), percent / double - 1],
    ["% of limit", percent, Math.floor(value / percent), 1000],
  ];
  return html`
    <div class="field worth" role="group" aria-label=${label}>
      <span>${label}<small>${note}</small></span>
      <span class="parts">
        ${parts.map(
          ([unit, step, part, max]) => html`
            <label>
              <${Whole} value=${part} max=${max} disabled=${disabled}
                onChange=${(n) => onChange(value + (n - part) * step)} />
              <small>${unit}</small>
            </label>`,
        )}
      </span>
    </div>`;
}

export function OptionFields({ values, onChange, disabled, except = [] }) {
  return state.about.options
    .filter(({ name }) => !except.includes(name))
    .map(({ name, kind, meaning }) => {
      const text = { label: spaced(name), note: sentence(meaning) };
      const control = { value: values[name], disabled, onChange: (value) => onChange({ [name]: Number(value) }) };
      if (kind === "bool") return html`<${Switch} ...${text} ...${control} />`;
      if (kind === "score") return html`<${Worth} ...${text} ...${control} />`;
      return html`<${Field} ...${text}><${Whole} ...${control} /><//>`;
    });
}

export function PresetField({ preset, onChange }) {
  const { presets } = state.about;
  const choices = [["", "Usual rules"], ...Object.keys(presets).map((name) => [name, sentence(name.replaceAll("-", " "))])];
  return html`
    <${Field} label="Rules" note=${presets[preset]?.description ?? "Chinese Classical, as xmj plays it"}>
      <${Select} choices=${choices} value=${preset}
        onChange=${(name) => onChange(name, { ...usualOptions(), ...presets[name]?.values })} />
    <//>`;
}

export class OptionsDialog extends Component {
  state = { changes: {} };

  render(_, { changes }) {
    const { options, table } = state.live;
    const apply = () => {
      const values = Object.fromEntries(Object.entries(changes).filter(([name, n]) => options[name] !== n));
      send("SetOptions", { values });
      closeDialog();
    };
    return html`
      <${Dialog} title="Game options" onSubmit=${apply}
        subtitle=${table.manager ? "Changes apply at once, and everybody is told." : "Only the table's manager can change these."}
        footer=${table.manager && html`<${Button} type="submit" kind="primary">Apply<//>`}>
        <${OptionFields} values=${{ ...options, ...changes }} disabled=${!table.manager}
          onChange=${(change) => this.setState({ changes: { ...changes, ...change } })} />
      <//>`;
  }
}
