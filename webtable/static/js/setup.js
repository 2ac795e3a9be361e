// Laying a table: who sits at it, and by what rules.

import { Button, Dialog, Field, Select, Switch } from "./dialog.js";
import { Component, counted, html } from "./html.js";
import { HouseRuleFields, OptionFields, PresetField, unusualRules, usualOptions, Whole } from "./options.js";
import { startGame } from "./routes.js";
import { ruleSet, RuleSetField, tierUnder, unusualTitle, WithTiers } from "./rulesets.js";
import { recall, remember, setPrefs, state } from "./store.js";

const TIERS = [
  ["basic", "Beginner robot"],
  ["moderate", "Moderate robot"],
  ["veryGood", "Strong robot"],
  ["wizard", "Strongest robot"],
];
export const tiersOf = (rules) => TIERS.filter(([tier]) => rules.tiers[tier] === tier);
const PERSONALITIES = [
  [null, "Balanced"],
  ["quick", "Goes out quickly"],
  ["pungs", "Collects pungs"],
  ["concealed", "Claims only to win"],
  ["majors", "Likes major tiles"],
  ["oneSuit", "Goes for one suit"],
  ["erratic", "Erratic"],
];
const PLACES = ["On your right", "Opposite", "On your left"];
const PLAYS = ["The robot to the right", "The robot across", "The robot to the left"];
export const LENGTHS = [[1, "One round"], [2, "Two rounds"], [4, "Four rounds"], [8, "Eight rounds"], [16, "Sixteen rounds"]];
const FRIENDS_SECONDS = 20;

export const claimSeconds = (opponents) => (opponents.every(({ tier }) => tier) ? 0 : FRIENDS_SECONDS);

/** The last table that was laid; at first, three robots and no hurry. */
function usualSetup(withFriends) {
  const { club } = state.about; // where every table starts from the house rules
  const kept = { ...recall(withFriends ? "friends" : "robots"), ...(club?.member && { rules: club.rules, options: club.options }) };
  const opponents = PLACES.map(() => ({ tier: withFriends ? null : "veryGood", name: "" }));
  return { opponents, ...kept, options: { ...usualOptions(ruleSet(kept?.rules)), Timeout: claimSeconds(opponents), ...kept?.options } };
}

/** How the game that `playRobots` starts differs from the usual one. */
export function robotsGameNotes() {
  const { opponents, options, training, random_seats, rules: id } = usualSetup(false);
  const rules = ruleSet(id);
  const { NumRounds, Timeout } = options;
  return [
    unusualTitle(rules),
    unusualRules(options, rules),
    NumRounds !== usualOptions(rules).NumRounds && counted(NumRounds, "round"),
    Timeout > 0 && `${counted(Timeout, "second")} to claim`,
    opponents.some(({ personality }) => personality) && "robots with personalities",
    random_seats && "random seats",
    training && "training",
  ].filter(Boolean);
}

export const playRobots = () => startGame(usualSetup(false));

export const NameField = (props) => !state.about.club?.member && html`
  <${Field} label="Your name">
    <input value=${state.prefs.name} maxlength=${state.about.limits.name} autocomplete="nickname"
      placeholder="Player" onInput=${({ target }) => setPrefs({ name: target.value })} ...${props} />
  <//>`;

export const Opponents = ({ rules, opponents, onChange }) =>
  opponents.map((opponent, index) => {
    const change = (changes) => onChange(opponents.with(index, { ...opponent, ...changes }));
    return html`
      <div class="field opponent">
        <span>${PLACES[index]}</span>
        <${Select} aria-label=${PLACES[index]} choices=${[...tiersOf(rules), [null, "A friend"]]} value=${tierUnder(opponent.tier, rules)}
          onChange=${(tier) => change({ tier })} />
        <input aria-label="${PLACES[index]}: name" maxlength=${state.about.limits.name}
          disabled=${!opponent.tier} value=${opponent.tier ? opponent.name : ""}
          placeholder=${opponent.tier ? "Name" : "By link"}
          onInput=${({ target }) => change({ name: target.value })} />
      </div>`;
  });

export function Personalities({ opponents, onChange }) {
  const count = opponents.filter(({ tier, personality }) => tier && personality).length;
  return opponents.some(({ tier }) => tier) && html`
    <details>
      <summary><span>Robots' personalities${count > 0 && ` (${count} set)`}</span></summary>
      ${opponents.map((opponent, index) => opponent.tier && html`
        <${Field} label=${PLAYS[index]}>
          <${Select} choices=${PERSONALITIES} value=${opponent.personality ?? null}
            onChange=${(personality) => onChange(opponents.with(index, { ...opponent, personality }))} />
        <//>`)}
    </details>`;
}

export const TrainingSwitch = (props) =>
  html`<${Switch} label="Training table" note="Everybody may have hints and take moves back" ...${props} />`;

export const ClockField = ({ note = "In seconds; 0 for no limit", ...props }) =>
  html`<${Field} label="Time to claim" note=${note}><${Whole} ...${props} /><//>`;

export const TurnClockField = ({ value = state.about.turn_clock, onChange }) => html`
  <${Field} label="Time for a move" note="In seconds, before a robot stands in; 0 for no limit">
    <${Whole} value=${value} max=${state.about.limits.turn_clock} onChange=${onChange} />
  <//>`;

export class SetupDialog extends Component {
  state = usualSetup(this.props.withFriends);
  presetsChosen = 0; // each choice makes the fields afresh, whatever was typed in them

  render(_, setup) {
    const { opponents, options } = setup;
    const rules = ruleSet(setup.rules);
    const withFriends = opponents.some(({ tier }) => !tier);
    const setOptions = (changes) => this.setState({ options: { ...options, ...changes } });
    const start = () => {
      remember(withFriends ? "friends" : "robots", setup);
      startGame({ ...setup, rated: Boolean(withFriends && setup.rated) });
    };
    const { Timeout, NumRounds } = options;
    const seat = (changed) => {
      if (Timeout === claimSeconds(opponents)) setOptions({ Timeout: claimSeconds(changed) });
      this.setState({ opponents: changed });
    };
    const choosePreset = (values, before) => {
      const own = { Timeout: "Timeout" in before ? claimSeconds(opponents) : Timeout };
      if (!("NumRounds" in before)) own.NumRounds = NumRounds;
      this.presetsChosen++;
      this.setState({ options: { ...usualOptions(rules), ...own, ...values } });
    };
    const chooseRules = (id) => {
      this.presetsChosen++;
      this.setState({ rules: id, options: { ...usualOptions(ruleSet(id)), Timeout } });
    };
    const footer = html`<${Button} type="submit" kind="primary">${withFriends ? "Open the table" : "Start the game"}<//>`;
    return html`
      <${Dialog} title="New game" onSubmit=${start} footer=${footer}>
        <${NameField} required=${withFriends} />
        <${RuleSetField} rules=${rules} onChange=${chooseRules} />
        <${WithTiers} rules=${rules} options=${options}
          draw=${(played) => html`<${Opponents} rules=${played} opponents=${opponents} onChange=${seat} />`} />
        <${Personalities} opponents=${opponents} onChange=${seat} />
        ${withFriends && state.about.club && html`
          <${Switch} label="Rated" note="For members only, with random seats and no hints" value=${setup.rated}
            onChange=${(rated) => this.setState({ rated })} />`}
        <${Switch} label="Random seats" note="Otherwise you start as East" value=${setup.random_seats}
          onChange=${(value) => this.setState({ random_seats: value })} />
        <${TrainingSwitch} value=${setup.training} onChange=${(training) => this.setState({ training })} />
        <${Field} label="Length" note="In a round, everybody is East at least once">
          <${Select} choices=${LENGTHS} value=${NumRounds} onChange=${(n) => setOptions({ NumRounds: n })} />
        <//>
        <${ClockField} key="clock ${this.presetsChosen}" value=${Timeout} onChange=${(n) => setOptions({ Timeout: n })} />
        ${withFriends && html`<${TurnClockField} value=${setup.turn_clock} onChange=${(n) => this.setState({ turn_clock: n })} />`}
        ${Object.keys(rules.presets).length > 0 && html`<${PresetField} rules=${rules} options=${options} onChange=${choosePreset} />`}
        <details>
          <summary>Every rule and score</summary>
          <div key=${this.presetsChosen}>
            <${OptionFields} rules=${rules} values=${options} onChange=${setOptions} except=${["Timeout", "NumRounds"]} />
          </div>
        </details>
        <${HouseRuleFields} key="house ${this.presetsChosen}" rules=${rules} values=${options} onChange=${setOptions} />
      <//>`;
  }
}
