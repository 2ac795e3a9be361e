// Choosing a rule set. All that is known of one comes from the server.

import { ask } from "./api.js";
import { Field, Select } from "./dialog.js";
import { Component, html } from "./html.js";
import { state } from "./store.js";

/**
 * @typedef {{ name: string, default: number, meaning: string, kind: string, house: boolean,
 *   of_play: boolean }} Option
 * @typedef {{ id: string, title: string, summary: string, tiers: Record<string, string>, options: Option[] }} Rules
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
    <${Select} class="rule-set" choices=${among.map(({ id, title }) => [id, title])} value=${rules.id}
      disabled=${among.length < 2} onChange=${onChange} />
  <//>`;

/**
 * The tier that plays for this one under these rules.
 * @param {string | null} tier null for a friend
 * @param {Rules} rules
 */
export const tierUnder = (tier, rules) => tier && rules.tiers[tier];

/**
 * Draws its child with the tiers that a new game would have, which its options can change.
 * @typedef {{ rules: Rules, options: object, draw: (rules: Rules) => unknown }} Props
 * @extends {Component<Props, { id?: string, tiers?: Rules["tiers"] }>}
 */
export class WithTiers extends Component {
  componentDidMount() {
    this.componentDidUpdate();
  }

  /** @param {Props} [before] */
  async componentDidUpdate(before) {
    const { rules, options } = this.props;
    if (options === before?.options) return;
    // Bad options are reported when the game is started.
    const tiers = await ask("tiers", { rules: rules.id, options }).catch(() => null);
    if (tiers && options === this.props.options) this.setState({ id: rules.id, tiers });
  }

  render() {
    const { rules, draw } = this.props;
    const { id, tiers } = this.state;
    return html`${draw(tiers && id === rules.id ? { ...rules, tiers } : rules)}`;
  }
}
