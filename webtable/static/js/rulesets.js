// Choosing a rule set. All that is known of one comes from the server.

import { Field, Select } from "./dialog.js";
import { html } from "./html.js";
import { state } from "./store.js";

/**
 * @typedef {{ name: string, default: number, meaning: string, kind: string, house: boolean }} Option
 * @typedef {{ id: string, title: string, summary: string, tiers: string[], options: Option[] }} Rules
 */

/** @returns {Rules[]} */
const ruleSets = () => /** @type {any} */ (state.about).rule_sets;

/**
 * The default, unless the id names another.
 * @param {string} [id]
 */
export const ruleSet = (id) => ruleSets().find((rules) => rules.id === id) ?? ruleSets()[0];

/** @returns {Rules} those of the table, or away from one the default */
export const rulesInForce = () => /** @type {any} */ (state.live).rules ?? ruleSet();

/**
 * What to call a rule set, unless it is the default.
 * @param {Rules} rules
 */
export const unusualTitle = (rules) => rules.id !== ruleSet().id && rules.title;

/** @param {{ rules: Rules, among?: Rules[], onChange: (id: string) => void }} props */
export const RuleSetField = ({ rules, among = ruleSets(), onChange }) => html`
  <${Field} label="Rule set" note=${rules.summary}>
    <${Select} choices=${among.map(({ id, title }) => [id, title])} value=${rules.id}
      disabled=${among.length < 2} onChange=${onChange} />
  <//>`;

/**
 * A tier that the rule set lacks gives way to the next one down that it has.
 * @param {string | null} tier null for a friend
 * @param {Rules} rules
 */
export function tierUnder(tier, rules) {
  const all = ruleSet().tiers;
  if (tier === null) return null;
  return rules.tiers.findLast((own) => all.indexOf(own) <= all.indexOf(tier)) ?? rules.tiers[0];
}
