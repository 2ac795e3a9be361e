// The game options with their meanings: for a new game, and for the manager of one in play.

import { Button, Dialog, Field, Select, Switch } from "./dialog.js";
import { HouseRules, itemName } from "./houserules.js";
import { Component, html } from "./html.js";
import { send } from "./socket.js";
import { closeDialog, state, update } from "./store.js";

const sentence = (text) => text[0].toUpperCase() + text.slice(1);
const spaced = (name) => name.replace(/[a-z](?=[A-Z0-9])|[0-9](?=[A-Z])/g, "$& ");

export const usualOptions = (rules) => Object.fromEntries(rules.options.map((o) => [o.name, o.default]));

export const Whole = ({ value, onChange, max = 2 ** 31 - 1, ...rest }) => html`
  <input type="number" required min="0" max=${max} defaultValue=${value} ...${rest}
    onInput=${({ target }) => target.validity.valid && onChange(target.valueAsNumber)} />`;

function showUnlessTyping(input, value) {
  if (input && input !== document.activeElement && input.validity.valid) input.value = value;
}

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
              <${Whole} ref=${(whole) => showUnlessTyping(whole?.base, part)} value=${part} max=${max} disabled=${disabled}
                onChange=${(n) => onChange(value + (n - part) * step)} />
              <small>${unit}</small>
            </label>`,
        )}
      </span>
    </div>`;
}

function optionField(option, { values, onChange, disabled, inPlay }) {
  const { name, kind, meaning, applies, choices, most, house } = option;
  const when = inPlay ? `A change applies ${applies}.` : "";
  const text = house && kind === "score"
    ? { label: itemName(option), note: when }
    : { label: spaced(name), note: sentence(meaning) + (when && `. ${when}`) };
  const control = { value: values[name], disabled, onChange: (value) => onChange({ [name]: Number(value) }) };
  if (kind === "bool") return html`<${Switch} ...${text} ...${control} />`;
  if (kind === "score") return html`<${Worth} ...${text} ...${control} />`;
  if (choices.length) return html`<${Field} ...${text}><${Select} choices=${choices} ...${control} /><//>`;
  return html`<${Field} ...${text}><${Whole} max=${most} ...${control} /><//>`;
}

export const OptionFields = ({ rules, except = [], ...form }) =>
  rules.options.filter(({ name, house }) => !house && !except.includes(name)).map((option) => optionField(option, form));

export function HouseRuleFields({ rules, ...form }) {
  const options = rules.options.filter(({ house }) => house);
  return options.length > 0 && html`
    <${HouseRules} options=${options} field=${(option) => optionField(option, form)} ...${form} />`;
}

const CUSTOM = "custom";

/** The name of the rules that these options make: a preset's, "" for the usual ones, or CUSTOM. */
function presetOf(options, rules) {
  const { Timeout, NumRounds } = options; // these have fields of their own
  const fits = (values) =>
    Object.entries({ ...usualOptions(rules), Timeout, NumRounds, ...values }).every(([name, n]) => options[name] === n);
  const { presets } = rules;
  return Object.keys(presets).find((name) => fits(presets[name].values)) ?? (fits({}) ? "" : CUSTOM);
}

const presetLabel = (name) =>
  name === CUSTOM ? "Custom rules" : name ? sentence(name.replaceAll("-", " ")) : "Usual rules";

/** What to call these options, unless they are the usual ones. */
export const unusualRules = (options, rules) => presetOf(options, rules) && presetLabel(presetOf(options, rules));

/** `onChange` is given what the chosen preset sets, and what the one before it set. */
export function PresetField({ rules, options, onChange }) {
  const { presets } = rules;
  const preset = presetOf(options, rules);
  const names = ["", ...Object.keys(presets), ...(preset === CUSTOM ? [CUSTOM] : [])];
  const changed = Object.entries(usualOptions(rules)).filter(
    ([name, n]) => options[name] !== n && name !== "Timeout" && name !== "NumRounds",
  );
  const note = preset === CUSTOM
    ? `Changed: ${changed.map(([name]) => spaced(name)).join(", ")}`
    : (presets[preset]?.description ?? `${rules.title}, with no option changed`);
  return html`
    <${Field} label="Rules" note=${note}>
      <${Select} choices=${names.map((name) => [name, presetLabel(name)])} value=${preset}
        onChange=${(name) => onChange(presets[name]?.values ?? {}, presets[preset]?.values ?? {})} />
    <//>`;
}

export class OptionsDialog extends Component {
  state = { changes: {}, applied: false };

  get pending() {
    return Object.entries(this.state.changes).filter(([name, n]) => state.live.options[name] !== n);
  }

  /** It closes only once the table has taken every change. */
  componentDidUpdate() {
    if (this.state.applied && !this.pending.length) closeDialog();
    else if (this.state.applied && state.toast?.text === state.refusal) update({ toast: null }); // it is in the footer
  }

  render(_, { changes, applied }) {
    const { options, rules, table } = state.live;
    const apply = () => {
      update({ refusal: null });
      send("SetOptions", { values: Object.fromEntries(this.pending) });
      this.setState({ applied: true });
    };
    const refusal = applied && state.refusal?.replace(/\w+/g, (word) => (Object.hasOwn(options, word) ? spaced(word) : word));
    const form = {
      rules, values: { ...options, ...changes }, disabled: !table.manager, inPlay: table.manager,
      onChange: (change) => this.setState({ changes: { ...changes, ...change }, applied: false }),
    };
    const footer = html`
      ${refusal && html`<p class="refusal">${refusal}</p>`}
      <${Button} type="submit" kind="primary">Apply<//>`;
    return html`
      <${Dialog} title="Game options" onSubmit=${apply} footer=${table.manager && footer}
        subtitle=${table.manager ? "Everybody is told of a change, and when it applies." : "Only the table's manager can change these."}>
        <p class="note">${rules.title}. ${rules.summary}</p>
        <${HouseRuleFields} ...${form} />
        <${OptionFields} ...${form} />
      <//>`;
  }
}
