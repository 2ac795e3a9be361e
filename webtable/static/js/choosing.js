// Choosing a rule set and its options, for what is not a table of ours.

import { Component, html } from "./html.js";
import { HouseRuleFields, OptionFields, PresetField, usualOptions } from "./options.js";
import { RuleSetField, ruleSet } from "./rulesets.js";
import { state } from "./store.js";

/** @typedef {{ rules: string, options: Record<string, number> }} Choice the options that are not usual */

/** @returns {Choice} in a club, its house rules */
export function usualChoice() {
  const { rules = ruleSet().id, options = {} } = /** @type {any} */ (state.about).club ?? {};
  return { rules, options };
}

/**
 * @param {Choice} choice
 * @returns {Record<string, number>}
 */
export const valuesOf = ({ rules, options }) => ({ ...usualOptions(ruleSet(rules)), ...options });

/**
 * Whether two choices of one rule set score and pay alike.
 * @param {Choice} one
 * @param {Choice} other
 */
export function scoreAlike(one, other) {
  const [ours, theirs] = [one, other].map(valuesOf);
  const { options } = ruleSet(one.rules);
  return options.every(({ name, of_play }) => of_play || ours[name] === theirs[name]);
}

/** @extends {Component<{ choice: Choice, fixed?: boolean, onChange: (choice: Choice) => void }>} */
export class RulesFields extends Component {
  presetsChosen = 0; // each choice makes the fields afresh, whatever was typed in them

  render() {
    const { choice, fixed, onChange } = this.props;
    const rules = ruleSet(choice.rules);
    const values = valuesOf(choice);
    const usual = usualOptions(rules);
    /** @param {Record<string, number>} all */
    const choose = (all) => {
      const unusual = Object.entries(all).filter(([name, value]) => value !== usual[name]);
      onChange({ rules: rules.id, options: Object.fromEntries(unusual) });
    };
    /** @param {Record<string, number>} preset */
    const choosePreset = (preset) => {
      this.presetsChosen++;
      choose({ NumRounds: values.NumRounds, ...preset });
    };
    const form = {
      rules,
      values,
      onChange: (/** @type {{}} */ some) => choose({ ...values, ...some }),
    };
    const ofPlay = rules.options.filter((option) => option.of_play).map(({ name }) => name);
    const hasPresets = Object.keys(/** @type {any} */ (rules).presets).length > 0;
    return html`
      <${RuleSetField} rules=${rules} among=${fixed ? [rules] : undefined}
        onChange=${(/** @type {string} */ id) => onChange({ rules: id, options: {} })} />
      ${hasPresets && html`<${PresetField} rules=${rules} options=${values} onChange=${choosePreset} />`}
      <details key="options">
        <summary>Options</summary>
        <div key="${rules.id} ${this.presetsChosen}">
          <${OptionFields} ...${form} except=${ofPlay} />
          <${HouseRuleFields} ...${form} />
        </div>
      </details>`;
  }
}
