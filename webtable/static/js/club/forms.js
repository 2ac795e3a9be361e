// The forms with which an organiser chooses rules and members.

import { Button, Dialog, Field, Select } from "../dialog.js";
import { Component, html } from "../html.js";
import { HouseRuleFields, OptionFields, usualOptions } from "../options.js";
import { RuleSetField, ruleSet, tierUnder } from "../rulesets.js";
import { tiersOf } from "../setup.js";
import { closeDialog, state } from "../store.js";
import { change, club, Loaded } from "./requests.js";

/**
 * @typedef {Record<string, any>} Values
 * @typedef {{ values: Values, set: (changes: Values) => void }} Form
 */

/**
 * A dialog whose values go to the club as one request. It stays open if that is refused.
 * @extends {Component<{ title: string, subtitle?: string, button: string, what: string,
 *   first: Values, draw: (form: Form) => unknown, then?: (answer: any) => void }, Values>}
 */
export class FormDialog extends Component {
  state = this.props.first;
  sending = false;

  async send() {
    if (this.sending) return;
    this.sending = true;
    const done = await change(this.props.what, this.state);
    this.sending = false;
    if (!done) return;
    closeDialog();
    this.props.then?.(done.answer);
  }

  render() {
    const { title, subtitle, button, draw } = this.props;
    const footer = html`<${Button} type="submit" kind="primary">${button}<//>`;
    return html`
      <${Dialog} title=${title} subtitle=${subtitle} footer=${footer} onSubmit=${() => this.send()}>
        ${draw({ values: this.state, set: (changes) => this.setState(changes) })}
      <//>`;
  }
}

/** @param {Form & { label?: string }} props */
export const NameInput = ({ values, set, label = "Name" }) => html`
  <${Field} label=${label}>
    <input required data-first autocomplete="off" value=${values.name}
      maxlength=${/** @type {any} */ (state.about).limits.name}
      onInput=${(/** @type {any} */ event) => set({ name: event.target.value })} />
  <//>`;

export const houseRules = () => ({ rules: club().rules, options: club().options });

/** @param {Form} props */
export function RulesInputs({ values, set }) {
  const rules = ruleSet(values.rules);
  const form = {
    rules,
    values: { ...usualOptions(rules), ...values.options },
    onChange: (/** @type {Values} */ changes) =>
      set({ options: { ...values.options, ...changes } }),
  };
  const choose = (/** @type {string} */ id) =>
    set(id === club().rules ? houseRules() : { rules: id, options: {} });
  return html`
    <${RuleSetField} rules=${rules} onChange=${choose} />
    <details key="options ${rules.id}">
      <summary>Every rule and score</summary>
      <${OptionFields} ...${form} />
    </details>
    <${HouseRuleFields} key="house ${rules.id}" ...${form} />`;
}

/** @param {Form & { rules: string }} props */
export const TierInput = ({ values, set, rules }) => html`
  <${Field} label="Robots' strength">
    <${Select} choices=${tiersOf(ruleSet(rules))} value=${tierUnder(values.tier, ruleSet(rules))}
      onChange=${(/** @type {string} */ tier) => set({ tier })} />
  <//>`;

/** @param {Form & { except?: number[] }} props */
export function MemberTicks({ values, set, except = [] }) {
  /** @type {number[]} */
  const ticked = values.members;
  /** @typedef {import("./members.js").Listed} Listed */
  /** @param {Listed} listed */
  const tick = ({ member, name, here }) => {
    const others = ticked.filter((id) => id !== member);
    const on = others.length < ticked.length;
    return html`
      <label key=${member}>
        <input type="checkbox" checked=${on}
          onChange=${() => set({ members: on ? others : [...others, member] })} />
        <bdi>${name}</bdi>${here && html`<small>here</small>`}
      </label>`;
  };
  /** @param {Listed[]} all */
  const draw = (all) => {
    const offered = all.filter(({ member, suspended }) => !suspended && !except.includes(member));
    const here = offered.filter((each) => each.here).map(({ member }) => member);
    return html`
      <fieldset class="ticks">
        <legend>Who has come (${ticked.length})</legend>
        <${Button} onClick=${() => set({ members: here })}>Tick those who are here<//>
        <div>${offered.map(tick)}</div>
      </fieldset>`;
  };
  return html`<${Loaded} what="members" live draw=${draw} />`;
}
